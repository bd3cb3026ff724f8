"""Taking a folder for one command at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from planner.formats.files import folder_path
from planner.formats.text import Source
from planner.outputs.output import Output, Remark, faults_named
from planner.outputs.receipts import Receipts
from planner.outputs.scratch import remove_drafts
from planner.puzzle.errors import InputError

# It is never removed: a command that waits for it would get a lock on a file that is gone, while
# the next one locks a new file.
LOCK_FILE = ".virus-planner-lock"
_FOR_EVERY_USER = 0o666  # or it would keep the others out of a folder that they share


@contextmanager
def writing_in(
    out: Source,
    receipts: Callable[[Path], Receipts],
    remark: Remark,
    require_fit: Callable[[Output], None] = lambda output: None,
) -> Iterator[Output]:
    """Lock a folder, and give the way to write in it.

    Look at what it holds only within this block, since another command may just have filled it.

    `require_fit` refuses a folder that holds other work, by raising InputError.
    """
    folder = folder_path(out)
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder", source=str(folder))
    if folder.exists() and not (folder / LOCK_FILE).exists():
        require_fit(Output(folder, receipts(folder), remark))  # before we leave a lock there
    folder.mkdir(parents=True, exist_ok=True)
    lock = _lock(folder, remark)
    with lock or nullcontext():
        if lock:
            remove_drafts(folder)
        output = Output(folder, receipts(folder), remark)
        require_fit(output)
        yield output


def require_absent(folder: Path, names: Iterable[str], cause: str) -> None:
    for name in names:
        if os.path.lexists(folder / name):
            raise InputError(cause, source=str(folder / name))


def _lock(folder: Path, remark: Remark) -> AbstractContextManager[object] | None:
    """Take the folder's lock. Returns None on a file system without locks."""
    lock = FileLock(folder / LOCK_FILE, timeout=1, mode=_FOR_EVERY_USER, fallback_to_soft=False)
    with faults_named(folder):
        try:
            return lock.acquire()
        except Timeout:
            raise InputError("another virus-planner is writing here", source=str(folder)) from None
        except OSError as error:
            if error.filename:  # it could not even be opened, so nothing can be written here
                raise
            remark(
                f"{folder} cannot be locked ({error.strerror}), so run one command at a time there"
            )
            return None
