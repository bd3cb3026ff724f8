"""Temporary folders that say whose they are, so that what a kill leaves can be cleared away."""

from __future__ import annotations

import os
import re
import shutil
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

_OWNER_FILE = ".virus-planner-scratch"
_TEMPORARY = "virus-planner-"  # how the name begins, in the system's temporary folder
_DRAFT = ".unfinished-"  # and in a folder that we write in


def scratch_folder(parent: Path | None = None) -> tempfile.TemporaryDirectory[str]:
    """Make a scratch folder in the system's temporary folder, or hidden in `parent`."""
    remove_abandoned(parent)
    stem = _DRAFT if parent else _TEMPORARY
    scratch = tempfile.TemporaryDirectory(prefix=f"{stem}{os.getpid()}-", dir=parent)
    folder = Path(scratch.name)
    try:
        (folder / _OWNER_FILE).write_bytes(_mark(folder) + os.fsencode(f"{socket.gethostname()}\n"))
    except BaseException:
        scratch.cleanup()
        raise
    return scratch


def is_in_scratch(path: str) -> bool:
    """Whether a path lies in a temporary scratch folder, by its name alone."""
    return re.search(rf"{_TEMPORARY}[0-9]+-\w{{8}}(?:[\\/]|$)", path) is not None


def remove_abandoned(parent: Path | None = None) -> None:
    """Remove the scratch folders that we made on this machine, in a process that has ended."""
    stem = _DRAFT if parent else _TEMPORARY
    for folder in Path(parent or tempfile.gettempdir()).glob(stem + "*"):
        pid = re.match(r"[0-9]{1,9}(?=-)", folder.name.removeprefix(stem))
        if _host_of(folder) == socket.gethostname() and pid and not _is_alive(int(pid[0])):
            shutil.rmtree(folder, ignore_errors=True)


def remove_drafts(parent: Path) -> None:
    """Remove our scratch folders, from whatever machine.

    This is for the holder of the folder's lock, who is alone there.
    """
    for folder in parent.glob(_DRAFT + "*"):
        if _host_of(folder) is not None:
            shutil.rmtree(folder, ignore_errors=True)


def _mark(folder: Path) -> bytes:
    """How the file that marks a scratch folder begins.

    It has the folder's name, since a copy under another name is somebody's own.
    """
    return os.fsencode(f"version 1: {folder.name} on ")


def _host_of(folder: Path) -> str | None:
    """The machine on which we made this folder. None if it is not ours."""
    with suppress(OSError):
        owner = (folder / _OWNER_FILE).read_bytes()
        if owner.startswith(_mark(folder)):
            return os.fsdecode(owner.removeprefix(_mark(folder)).strip())
    return None


def _is_alive(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False
