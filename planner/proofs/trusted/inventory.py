"""Accounting for everything in a folder that is to be verified.

A claim that nobody checks could be taken for a checked one, so it is rejected. Any other file that
no check covers is named.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from planner.proofs.trusted.certificate import reading
from planner.proofs.trusted.index import (
    UNFINISHED,
    IndexRow,
    against_row,
    bundle_version,
    folder_of,
    is_bundle,
    read_index,
)
from planner.proofs.trusted.verdict import Verdict
from planner.puzzle.errors import InputError
from planner.wording.stops import Stop

# What `prove` keeps for itself. None of it says anything about a level.
_BOOKKEEPING = (".virus-planner-receipts", ".virus-planner-lock", ".lock")
_DRAFTS = ".unfinished-*"  # the folders in which it works, and which a kill leaves behind
FRAGMENTS = ".virus-planner-fragments"  # the finished parts of a proof that is to come
OLD_CUBES = ".virus-planner-cubes"  # those of release 0.4.0


class Inventory:
    """What a folder holds.

    `certificates` are still to be checked. `faults` are what is wrong apart from them.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_bundle = False
        self.certificates: list[Path] = []
        self.faults: list[Verdict] = []
        self.rows: dict[Path, IndexRow] = {}  # by certificate
        self._files: list[Path] = []
        try:
            self.is_bundle = is_bundle(folder)
            if self.is_bundle:
                self._take_bundle()
            else:
                self._take_certificate()
        except InputError as error:
            self.certificates = []
            self.faults = [Verdict(folder, False, str(error), Stop.UNREADABLE)]

    def as_listed(self, verdict: Verdict) -> Verdict:
        """The verdict on one of the certificates, once it has been compared with the index."""
        if not self.is_bundle:
            return verdict
        return against_row(verdict, self.rows[verdict.folder], self._version)

    def unvouched(self, verdicts: Iterable[Verdict], genuine: Mapping[Path, str]) -> list[Path]:
        """The files that no check covers.

        `genuine` has the true text of files that make no claim of their own.
        """
        known = {self.folder / name for name in _BOOKKEEPING}
        if self.is_bundle:
            known |= {self.folder / "index.csv", self.folder / "bundle.json"}
        known |= {path for path, text in genuine.items() if holds(path, text)}
        reported = set()
        for verdict in verdicts:
            known.update(verdict.checked)
            if not verdict.verified:
                reported.add(verdict.folder)
        hidden = FRAGMENTS, OLD_CUBES
        files = [path for path in self._files if path.parent.parent.name not in hidden]
        return [path for path in files if path not in known and path.parent not in reported]

    def _take_certificate(self) -> None:
        self.certificates = [self.folder]
        if (self.folder / "claim.json").is_file():
            self._files = files_below(self.folder)
            self.faults = list(self._strays([self.folder], "it lies within another certificate"))

    def _take_bundle(self) -> None:
        self._version = bundle_version(self.folder)
        rows = read_index(self.folder)
        self._files = files_below(self.folder)
        folders = [folder_of(row, self.folder) for row in rows]
        self.rows = dict(zip(folders, rows, strict=True))
        if not rows:
            self.faults.append(Verdict(self.folder, False, "index.csv lists nothing"))
        self.faults += self._strays(self.rows, "index.csv does not list it")
        listings = Counter(folders)
        present = set(self._files)
        for folder, row in self.rows.items():
            if listings[folder] > 1:
                self.faults.append(Verdict(folder, False, "index.csv lists it more than once"))
            elif folder / "claim.json" in present:
                self.certificates.append(folder)
            elif row.claims_nothing:
                reason = "the index says that it has not been proved"
                self.faults.append(Verdict(folder, False, reason, Stop.UNPROVED))
            else:
                reason = "index.csv lists it, but the certificate is missing"
                self.faults.append(Verdict(folder, False, reason))

    def _strays(self, certificates: Iterable[Path], cause: str) -> Iterator[Verdict]:
        claims = {folder / "claim.json" for folder in certificates}
        drafts = set(self.folder.glob(_DRAFTS))
        for path in self._files:
            name = path.name.lower()
            if name == "claim.json" and path.parent.parent in drafts:
                yield Verdict(path.parent, False, f"this is a draft; {UNFINISHED}", Stop.UNPROVED)
            elif name == "claim.json" and path not in claims:
                yield Verdict(path.parent, False, f"its {path.name} is a stray claim: {cause}")
            elif name == "bundle.json" and path.parent != self.folder:
                yield Verdict(path.parent, False, f"this is a stray bundle: {cause}")
            elif path.is_dir():
                yield Verdict(path, False, "this is a link to a folder, which could hide a claim")


def holds(path: Path, text: str) -> bool:
    wanted = text.encode()
    if not path.is_file():
        return False
    with reading(path), path.open("rb") as file:
        return file.read(2 * len(wanted) + 1).replace(b"\r\n", b"\n") == wanted


def files_below(top: Path) -> list[Path]:
    """Every file below a folder, hidden ones too.

    A link to a folder is listed, not followed, unless it is `certificates`.
    """
    files = []
    folders = [top]
    for folder in folders:
        with reading(folder):
            for path in sorted(folder.iterdir()):
                is_followed = not path.is_symlink() or path == top / "certificates"
                if is_followed and path.is_dir():
                    folders.append(path)
                else:
                    files.append(path)
    return files
