"""Putting a certificate in place so that an unfinished one never looks finished."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from planner.proofs.claim import Claim
from planner.puzzle.errors import InputError

FILES = (  # claim.json marks a finished certificate: it goes first and arrives last
    *("claim.json", "level.txt", "level.json", "plan.txt"),
    *("layers.txt", "relaxed.txt", "formula.cnf", "proof.drat"),
)


@contextmanager
def draft_in(folder: Path, *, force: bool) -> Iterator[Path]:
    """A hidden folder to write in, which is gone afterwards."""
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder", source=str(folder))
    for name in () if force else FILES:
        if os.path.lexists(folder / name):
            raise InputError("it exists already; --force replaces it", source=str(folder / name))
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=".unfinished-", dir=folder))
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if it is still empty


def publish(draft: Path, claim: Claim) -> None:
    (draft / "claim.json").write_text(claim.as_text(), encoding="ascii")
    for name in FILES:
        (draft.parent / name).unlink(missing_ok=True)
    for name in reversed(FILES):
        if (draft / name).exists():
            (draft / name).replace(draft.parent / name)
