"""Finding level files, and keeping a command from writing over them."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from planner.formats.text import STANDARD_STREAM, Source
from planner.puzzle.errors import InputError

# Our own folders, by the file that marks each kind: what it holds that could be taken for a level.
_NO_LEVELS = {
    "claim.json": ("level.txt", "level.json", "plan.txt", "layers.txt", "relaxed.txt"),
    "bundle.json": ("certificates",),
    "study.json": ("sources",),
    "census.jsonl": ("census.json", "sample.json", "deepest"),
}
_OUR_RECORD = re.compile(rb'"format": *"virus-planner-(?!level)')


def level_paths(sources: Iterable[Source]) -> Iterator[str]:
    """The paths of these files, and of the levels below these folders in natural order."""
    for source in sources:
        if not is_folder(source):
            yield os.fspath(source)
            continue
        found = list(map(str, _levels_below(Path(source))))
        if not found:
            cause = "this folder holds no level as a .txt or .json file"
            raise InputError(cause, source=os.fspath(source))
        yield from sorted(found, key=natural_order)


def _levels_below(top: Path) -> Iterator[Path]:
    """The level files below a folder.

    Hidden files are passed over, and so are our certificates, bundles, studies and censuses.
    """
    for home, folders, files in os.walk(top):
        passed_over = {name for name in folders + files if name.startswith(".")}
        for mark, others in _NO_LEVELS.items():
            if mark in files and _is_our_record(Path(home, mark)):
                passed_over.update([mark, *others])
        folders[:] = [name for name in folders if name not in passed_over]
        paths = [Path(home, name) for name in files if name not in passed_over]
        yield from (path for path in paths if path.suffix.lower() in (".txt", ".json"))


def _is_our_record(path: Path) -> bool:
    """Whether we wrote the file. That goes by its content, since a level may have any name."""
    with suppress(OSError), path.open("rb") as file:
        return _OUR_RECORD.search(file.read(1000)) is not None
    return False


def is_folder(source: object) -> bool:
    """Whether the source names a folder.

    Whatever is wrong with a path is reported when it is read. Path("") would be this folder.
    """
    if isinstance(source, str | os.PathLike) and source not in ("", STANDARD_STREAM):
        with suppress(OSError):
            return Path(source).is_dir()
    return False


def folder_path(source: Source) -> Path:
    """The path of a folder that the user has named."""
    if source == STANDARD_STREAM:
        raise InputError("- stands for a standard stream, but a folder is needed here")
    if source == "":
        raise InputError("the name of the folder is empty")
    return Path(source)


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def protect_inputs(outputs: Iterable[Source | None], inputs: Iterable[Source | None]) -> None:
    """Refuse to write over a file that is being read, under whatever name."""
    for output, source in product(filter(None, outputs), list(filter(None, inputs))):
        with suppress(OSError):
            read = os.fstat(0) if source == STANDARD_STREAM else Path(source).stat()
            if stat.S_ISREG(read.st_mode) and os.path.samestat(read, Path(output).stat()):
                raise InputError(
                    "this is an input file; write to another", source=os.fspath(output)
                )
