"""Putting a certificate in place so that an unfinished one never looks finished."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from planner.outputs.output import Output
from planner.proofs.trusted.claim import CERTIFICATE_FILES


def publish(draft: Path, output: Output, folder: Path, *, force: bool) -> None:
    """claim.json marks a finished certificate: it goes first and arrives last."""
    prefix = _prefix(output, folder)
    output.require_writable(prefix + path.name for path in draft.iterdir())
    output.note_as_ours(prefix + "claim.json", draft / "claim.json")
    with suppress(FileNotFoundError):
        (draft / "claim.json").chmod((folder / "claim.json").stat().st_mode)
    output.vacate(prefix + "claim.json", force=force)
    for name in reversed(CERTIFICATE_FILES):
        if (draft / name).exists():
            output.move_in(prefix + name, draft / name, force=force)
        elif name in ("level.txt", "level.json"):  # a certificate has only one
            output.vacate(prefix + name)
        else:
            output.remove(prefix + name)


def _prefix(output: Output, folder: Path) -> str:
    return "".join(f"{part}/" for part in folder.relative_to(output.folder).parts)
