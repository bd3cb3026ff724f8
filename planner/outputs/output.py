"""Writing, replacing and removing files in a user's folder, so that a kill spoils none.

Other modules write only in the folders of `scratch.py`, and move their work in from there.
"""

from __future__ import annotations

import errno
import filecmp
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from planner.formats.text import Source
from planner.outputs.receipts import Receipts, digest_of
from planner.outputs.scratch import scratch_folder
from planner.outputs.streams import is_stream, open_stream, require_open

_RESERVED = ".virus-planner-"  # how the names of our hidden files and folders begin

Remark = Callable[[str], None]  # shows the user a remark
Content = str | Iterable[str] | Iterable[bytes]  # whole, or in parts


class Output:
    """A folder that we write in. A name is a path below it, with `/` between its parts.

    A file that is not ours is kept as a backup before it is replaced, unless the user has said
    --force. It is never just removed.
    """

    def __init__(self, folder: Path, receipts: Receipts, remark: Remark) -> None:
        self.folder = folder
        self.receipts = receipts
        self.remark = remark

    def is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and self.receipts.has(name, digest_of(path))

    def require_writable(self, names: Iterable[str]) -> None:
        """Raise, before the work, the OSError that writing these files would raise."""
        tried = set()
        for path in map(self.folder.joinpath, names):
            with faults_named(path):
                if is_stream(path):
                    require_open(path)
                elif (home := _nearest_folder(path)) not in tried:
                    tried.add(home)
                    scratch_folder(home).cleanup()

    def write(self, name: str, content: Content, *, force: bool = False) -> None:
        path = self.folder / name
        with faults_named(path):
            if is_stream(path):
                write_and_close(content, open_stream(path))
                return
            real = path.resolve()
            with scratch_folder(_nearest_folder(real)) as scratch:
                draft = Path(scratch, "draft")
                write_and_close(content, draft.open("wb"))
                self._replace(name, real, draft, force)

    def append(self, name: str, line: str) -> None:
        """Add a line to a log, whose reader passes over a last line that a kill has cut short."""
        path = self.folder / name
        with faults_named(path), path.open("ab") as file:
            file.write(line.encode())
            file.flush()
            os.fsync(file.fileno())

    def move_in(self, name: str, draft: Path, *, force: bool = False) -> None:
        """Put in place a file that was written elsewhere on the same disk."""
        path = self.folder / name
        with faults_named(path):
            if is_stream(path):
                with draft.open("rb") as source, open_stream(path) as stream:
                    shutil.copyfileobj(source, stream)
            else:
                self._replace(name, path, draft, force)

    def move_in_hidden_folder(self, name: str, draft: Path) -> None:
        """Put a whole folder in place at one stroke, under a name that is reserved for us."""
        self.remove_hidden_folder(name)
        draft.rename(self.folder / name)

    def remove_hidden_folder(self, name: str) -> None:
        """Remove a folder whose name is reserved for us, or one within it, with all it holds."""
        assert f"/{_RESERVED}" in f"/{name}", name
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def remove(self, name: str) -> None:
        """Remove a file if it is ours."""
        if self.is_ours(name):
            (self.folder / name).unlink()

    def remove_others(self, subfolder: str, wanted: Iterable[str]) -> None:
        """Remove our files in a subfolder that an earlier command wanted, and this one does not."""
        present = {f"{subfolder}/{path.name}" for path in (self.folder / subfolder).glob("*")}
        for name in present.difference(wanted):
            self.remove(name)

    def remove_empty_folders(self, subfolder: str) -> None:
        for home, _, _ in os.walk(self.folder / subfolder, topdown=False):
            with suppress(OSError):  # it is not empty
                Path(home).rmdir()

    def vacate(self, name: str, *, force: bool = False) -> None:
        """Free a name, even if somebody else's file has it."""
        if (self.folder / name).is_file():
            if not force:
                self._back_up_unless_ours(name)
            (self.folder / name).unlink()

    def back_up(self, name: str) -> str:
        path = self.folder / name
        backup = _free_backup_of(path)
        with scratch_folder(path.parent) as scratch:  # a full disk may cut the copy short
            Path(shutil.copy2(path, Path(scratch, "backup"))).replace(backup)
        return backup

    def set_aside(self, name: str) -> None:
        """Rename a file that is of no use to us, whoever has written it."""
        path = self.folder / name
        if path.is_file():
            with faults_named(path):
                backup = path.rename(_free_backup_of(path))
            self.remark(f"{path} is kept as {backup}")

    def copy_aside(self, names: Iterable[str]) -> Path:
        """Copy these files to a new folder beside this one, NAME.1 or the next free number."""
        here = self.folder if self.folder.name not in ("", "..") else self.folder.resolve()
        # Beside a container's volume, a copy would be lost with the container.
        if os.path.ismount(here) or not os.access(here.parent, os.W_OK):
            here /= here.name
        numbered = (Path(f"{here}.{number}") for number in count(1))
        target = next(folder for folder in numbered if not os.path.lexists(folder))
        with faults_named(target), scratch_folder(target.parent) as scratch:
            for name in names:
                copy = Path(scratch, "draft", name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.folder / name, copy)
            Path(scratch, "draft").rename(target)  # so that it is there whole, or not at all
        return target

    def note_as_ours(self, name: str, draft: Path) -> None:
        """Keep a receipt for the draft's content, so that a file with the same counts as ours."""
        self.receipts.add(name, digest_of(draft))

    def _replace(self, name: str, path: Path, draft: Path, force: bool) -> None:
        self.note_as_ours(name, draft)
        if path.is_file() and filecmp.cmp(draft, path, shallow=False):
            return
        if not force:
            self._back_up_unless_ours(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)

    def _back_up_unless_ours(self, name: str) -> None:
        path = self.folder / name
        if path.is_file() and path.stat().st_size and not self.is_ours(name):
            backup = self.back_up(name)
            self.remark(f"{path} held something else, which is kept as the backup {backup}")


def write_and_close(content: Content, file: BinaryIO) -> None:
    """Write it, text as UTF-8, and close the file."""
    with file:
        for part in [content] if isinstance(content, str) else content:
            file.write(part if isinstance(part, bytes) else part.encode("utf-8", "replace"))


@contextmanager
def faults_named(target: Source) -> Iterator[None]:
    """The user knows the target, and not the draft or the lock at which a fault may show."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(target)) from None


def _free_backup_of(path: Path) -> str:
    backups = (f"{path}.bak{number or ''}" for number in count())
    return next(each for each in backups if not os.path.lexists(each))


def _nearest_folder(file: Path) -> Path:
    """The deepest one that exists already. Raises OSError if no file can have this path."""
    with suppress(FileNotFoundError):
        file.stat()
    if file.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    return next(folder for folder in file.resolve().parents if folder.exists())
