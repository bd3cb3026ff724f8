"""Temporary folders named after their process, so that what a kill leaves can be cleared away."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil


def scratch_folder(parent: Path | None = None) -> tempfile.TemporaryDirectory[str]:
    """In the system's temporary folder, or hidden in `parent`."""
    remove_abandoned(parent)
    return tempfile.TemporaryDirectory(prefix=f"{_stem(parent)}{os.getpid()}-", dir=parent)


def remove_abandoned(parent: Path | None = None) -> None:
    stem = _stem(parent)
    for folder in Path(parent or tempfile.gettempdir()).glob(stem + "*"):
        # Release 0.1.0 put no process number in the name of a draft.
        name = re.fullmatch(r"(?:([0-9]{1,9})-)?\w{8}", folder.name.removeprefix(stem))
        if name and (not _is_alive(int(name[1])) if name[1] else parent):
            shutil.rmtree(folder, ignore_errors=True)


def _stem(parent: Path | None) -> str:
    return ".unfinished-" if parent else "virus-planner-"


def _is_alive(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False
