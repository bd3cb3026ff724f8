"""Finding level files, and writing files so that none is ever left half written."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from planner.formats.text import Source
from planner.puzzle.errors import InputError


def level_paths(sources: Iterable[Source]) -> Iterator[str]:
    """Files as given; a folder stands for the .txt and .json files below it, in natural order."""
    for source in [os.fspath(source) for source in sources]:
        if not os.path.isdir(source):  # noqa: PTH112  (pathlib loads slowly)
            yield source
            continue
        from pathlib import Path

        found = [
            str(path)
            for path in Path(source).rglob("*")
            if path.suffix.lower() in (".txt", ".json")
            and not any(part.startswith(".") for part in path.relative_to(source).parts)
        ]
        if not found:
            raise InputError("this folder holds no .txt or .json file", source=source)
        yield from sorted(found, key=natural_order)


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def write_file(target: Source, text: str) -> None:
    from pathlib import Path

    path = Path(target)
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        path.write_text(text, encoding="utf-8")
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(target)) from None
    finally:
        if draft.exists():
            draft.unlink()
