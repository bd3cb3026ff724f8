"""A certificate's directory. Whenever we are killed, the last certificate there verifies.

Only one file can be replaced at a stroke, and that is claim.json. So a narrower certificate first
goes whole into a subfolder, and its claim says that it is *moving*. Then its files take the place
of the old ones, and at last the claim is written without that mark.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from planner.formats import records
from planner.formats.plans import format_plan
from planner.outputs.output import Output
from planner.outputs.receipts import digest_of
from planner.outputs.scratch import scratch_folder
from planner.proofs.scripts import MARK, guides_for
from planner.proofs.trusted.check_layers import MOVING, level_file_in
from planner.proofs.trusted.claim import CERTIFICATE_FILES, EVIDENCE_FILES, KINDS, Claim, read_claim
from planner.proofs.trusted.index import files_of
from planner.puzzle.level import Plan

LEVEL_FILES = ("level.txt", "level.json")


class Directory:
    def __init__(self, output: Output, folder: Path, *, force: bool = False) -> None:
        self.folder = folder
        self.is_renewed = False  # whether this command has published here
        self.output = output
        self._force = force
        self.prefix = "".join(f"{part}/" for part in folder.relative_to(output.folder).parts)

    def publish(self, draft: Path, claim: Claim, plan: Plan | None) -> None:
        """Make the draft the certificate, which uses it up.

        It has the level and the evidence, which has been checked.
        """
        (draft / "plan.txt").write_bytes(format_plan(plan or ()).encode())
        self.output.require_writable(self.prefix + name for name in CERTIFICATE_FILES)
        if (self.folder / "claim.json").is_file():
            self.output.move_in_hidden_folder(self.prefix + MOVING, draft)
            self._write_claim(replace(claim, moving=True))
            self.finish_moving()
        else:
            self.set_aside(EVIDENCE_FILES)  # somebody may have removed its claim
            self._move_in(draft, claim)
            shutil.rmtree(draft)
        self.note_as_sound()
        self.is_renewed = True

    def share_evidence(self, claim: Claim, draft: Path) -> None:
        if claim.lower_bound == 0:  # it needs none
            return
        for name in KINDS[claim.kind].files:
            if (self.folder / name).is_file():
                share(self.folder / name, draft)

    def set_aside(self, names: Iterable[str]) -> None:
        """Keep these files as backups. With --force, they are left to be replaced."""
        if not self._force:
            for name in names:
                self.output.set_aside(self.prefix + name)

    def back_up_claim(self) -> None:
        """Keep a copy of the claim, without which evidence that is set aside means nothing."""
        if not self._force:
            self.output.back_up(self.prefix + "claim.json")

    def adopt(self, names: Iterable[str]) -> None:
        """Keep receipts for these files. What verifies is ours, wherever it was written."""
        for name in names:
            if (self.folder / name).is_file():
                self.output.note_as_ours(self.prefix + name, self.folder / name)

    def finish_moving(self) -> None:
        claim = read_claim(self.folder / "claim.json")
        if not claim.moving:  # a kill may have come just before the move, or just after
            self.output.remove_hidden_folder(self.prefix + MOVING)
            return
        with scratch_folder(self.output.folder) as scratch:
            for path in files_of(self.folder / MOVING):
                share(path, Path(scratch))
            self._move_in(Path(scratch), replace(claim, moving=False))

    def note_as_sound(self) -> None:
        """Note that all of the certificate has just been checked.

        One receipt covers its files together.
        """
        self.output.receipts.add(*self._receipt())

    def is_known_sound(self) -> bool:
        return self.output.receipts.has(*self._receipt())

    def _move_in(self, draft: Path, claim: Claim) -> None:
        for name in reversed(CERTIFICATE_FILES[1:]):
            if (draft / name).exists():
                self.output.move_in(self.prefix + name, draft / name, force=self._force)
            elif name in LEVEL_FILES:  # a certificate has only one
                self.output.vacate(self.prefix + name)
            else:
                self.output.remove(self.prefix + name)
        self._write_guides(claim)
        self._write_claim(claim)
        self.output.remove_hidden_folder(self.prefix + MOVING)

    def _write_guides(self, claim: Claim) -> None:
        """Write the README and the script.

        Their names are common ones, so a file of the user's own keeps its name.
        """
        for name, text in guides_for(claim, level_file_in(self.folder)).items():
            path = self.folder / name
            if not os.path.lexists(path) or _is_guide(path):
                self.output.write(self.prefix + name, text, force=self._force)
            elif not self.is_renewed:
                self.output.remark(f"{path} is yours, so the certificate goes without its own")

    def _write_claim(self, claim: Claim) -> None:
        self.output.write(self.prefix + "claim.json", records.encode(claim), force=self._force)

    def _receipt(self) -> tuple[str, str]:
        return self.prefix + "(checked)", digest_of(*files_of(self.folder))


def _is_guide(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MARK)) == MARK.encode()


def share(path: Path, folder: Path) -> None:
    """Give a file a second name there. A proof may be too large to copy, unless we have to."""
    try:
        os.link(path, folder / path.name)
    except OSError:
        shutil.copyfile(path, folder / path.name)
