"""Finding level files, and writing files so that none is ever left half written."""

from __future__ import annotations

import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count, product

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


def protect_inputs(outputs: Iterable[Source | None], inputs: Iterable[Source | None]) -> None:
    """Refuse to write over a file that is being read, under whatever name."""
    for output, source in product(filter(None, outputs), list(filter(None, inputs))):
        with suppress(OSError):
            read = os.stat(0 if source == "-" else source)  # noqa: PTH116
            if stat.S_ISREG(read.st_mode) and os.path.samestat(read, os.stat(output)):  # noqa: PTH116
                raise InputError(
                    "this is an input file; write to another", source=os.fspath(output)
                )


def save(target: Source, text: str, tell: Callable[[str], None], ours: str | None = None) -> None:
    """Write a file that the user named. What it held is kept, unless it has the pattern `ours`."""
    from pathlib import Path

    old = Path(target).read_bytes() if Path(target).is_file() else b""
    if old not in (b"", text.encode()) and not (ours and re.search(ours.encode(), old)):
        names = (f"{target}.bak{number or ''}" for number in count())
        backup = shutil.copy2(target, next(name for name in names if not os.path.lexists(name)))
        tell(f"{target} held something else, which is kept as the backup {backup}")
    write_file(target, text)


def write_file(target: Source, text: str) -> None:
    from pathlib import Path

    from planner.scratch import scratch_folder

    path = Path(target)
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_text(text, encoding="utf-8")
            return
        path = path.resolve()
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.write_text(text, encoding="utf-8", errors="replace", newline="")
            put_in_place(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(target)) from None


def put_in_place(draft: Source, target: Source) -> None:
    """A file that is replaced keeps its mode."""
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)
    os.replace(draft, target)  # noqa: PTH105
