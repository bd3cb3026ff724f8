"""Running the user's code from copies of its files, in a task's own process."""

from __future__ import annotations

import builtins
import hashlib
import io
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from importlib.machinery import SourceFileLoader
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from planner.outputs.scratch import scratch_folder


class FileCopy(NamedTuple):
    content: bytes
    origin: str  # see `origin_of`
    is_relative: bool  # whether the code names it from the working directory
    import_root: str | None


def origin_of(path: str | os.PathLike[str]) -> str:
    """A digest of the file's full path, which may hold the user's name and so is not stored."""
    return hashlib.sha256(os.fsencode(os.path.abspath(path))).hexdigest()[:16]  # noqa: PTH100


class Workspace(NamedTuple):
    """The copies of a method's files.

    The names of files and of import roots are relative to the original working directory.
    """

    files: dict[str, FileCopy]
    is_away: bool  # from the originals; if not, the copies only stand in for some of them

    @contextmanager
    def entered(self) -> Iterator[dict[str, str]]:
        """Lay the copies out.

        It gives the path under which each is to be loaded, if that is not its own.
        """
        if not self.files:
            yield {}
            return
        with scratch_folder() as scratch:
            home = self._unpacked(Path(scratch).resolve())
            paths = {name: str(_below(home, name)) for name in self.files}
            _redirect({copy.origin: paths[name] for name, copy in self.files.items()})
            names = dict.fromkeys(copy.import_root for copy in self.files.values())
            roots = [str(_below(home, name)) for name in names if name]
            sys.path[:] = [*roots, *sys.path] if self.is_away else [*sys.path, *roots]
            needs_home = self.is_away and any(copy.is_relative for copy in self.files.values())
            with chdir(home) if needs_home else nullcontext():
                yield paths if self.is_away else {}

    def _unpacked(self, scratch: Path) -> Path:
        """Write the copies, and return what stands for the working directory.

        That lies deep enough for names such as ../x.
        """
        depth = max(PurePosixPath(name).parts.count("..") for name in self.files)
        home = scratch.joinpath(*["_"] * depth)
        home.mkdir(parents=True, exist_ok=True)
        for name, copy in self.files.items():
            path = _below(home, name)
            if not path.is_relative_to(scratch):
                raise OSError(f"{name} lies outside the study")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(copy.content)
        return home


def _below(home: Path, name: str) -> Path:
    """The path of a copy.

    A file on another drive has no relative name, and comes to lie in `home`.
    """
    return (home / name.removeprefix(Path(name).anchor)).resolve()


def _redirect(copies: dict[str, str]) -> None:
    """Make whoever opens or imports an original by its own path get the copy from now on."""
    plain_open = builtins.open
    plain_code = SourceFileLoader.get_code

    def redirected_open(file: Any, mode: str = "r", *more: Any, **keywords: Any) -> Any:
        is_reading = isinstance(file, str | os.PathLike) and set(mode) <= set("rbt")
        source = copies.get(origin_of(file), file) if is_reading else file
        return plain_open(source, mode, *more, **keywords)

    def redirected_code(loader: SourceFileLoader, name: str) -> Any:
        if copy := copies.get(origin_of(loader.path)):
            return loader.source_to_code(Path(copy).read_bytes(), loader.path)
        return plain_code(loader, name)

    builtins.open = io.open = redirected_open
    SourceFileLoader.get_code = redirected_code  # type: ignore[method-assign,assignment]
