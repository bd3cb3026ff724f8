"""Putting a certificate in place so that an unfinished one never looks finished."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from planner.formats.files import put_in_place
from planner.proofs.kinds import KINDS
from planner.puzzle.errors import InputError
from planner.scratch import scratch_folder

_EVIDENCE = dict.fromkeys(name for kind in KINDS.values() for name in kind.files)
FILES = ("claim.json", "level.txt", "level.json", "plan.txt", *_EVIDENCE)


def require_room(folder: Path, *, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder", source=str(folder))
    for name in () if force else FILES:
        if os.path.lexists(folder / name):
            raise InputError("it exists already; --force replaces it", source=str(folder / name))


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in. If a kill leaves it, the next draft here clears it away."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with scratch_folder(folder) as draft:
            yield Path(draft)
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if it is still empty


def publish(draft: Path, folder: Path) -> None:
    """claim.json marks a finished certificate: it goes first and arrives last."""
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        (draft / "claim.json").chmod((folder / "claim.json").stat().st_mode)
        (folder / "claim.json").unlink()
    for name in reversed(FILES):
        new, old = draft / name, folder / name
        if not new.exists():
            old.unlink(missing_ok=True)
        elif not (old.is_file() and filecmp.cmp(new, old, shallow=False)):
            put_in_place(new, old)
