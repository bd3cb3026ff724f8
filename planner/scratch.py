"""Temporary folders named after their process, so that its parent can clean up after a kill."""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=_prefix(os.getpid()))


def remove_scratch_of(pid: int) -> None:
    for folder in Path(tempfile.gettempdir()).glob(_prefix(pid) + "*"):
        shutil.rmtree(folder, ignore_errors=True)


def _prefix(pid: int) -> str:
    return f"virus-planner-{pid}-"
