"""Writing a bundle: a certificate for each level of a folder, an index, checkers and a page."""

from __future__ import annotations

import json
from pathlib import Path

from planner.formats.files import natural_order
from planner.formats.tables import as_csv
from planner.outputs.folders import require_absent
from planner.outputs.output import Output
from planner.proofs.bundles.companions import COMPANIONS, companions_of
from planner.proofs.trusted.certificate import read_certificate
from planner.proofs.trusted.index import (
    BUNDLE_FORMAT,
    BUNDLE_VERSION,
    IndexRow,
    bundle_version,
    row_of,
    size_of,
)
from planner.proofs.trusted.inventory import files_below


def require_bundle_or_free(output: Output) -> None:
    if (output.folder / "bundle.json").exists():
        bundle_version(output.folder)  # which refuses anybody else's file of that name
    else:
        names = ("index.csv", *COMPANIONS, "certificates", "claim.json")
        require_absent(output.folder, names, "it is not part of a bundle; choose another folder")


class Bundle:
    def __init__(self, output: Output) -> None:
        self.output = output
        self.folder = output.folder
        self._rows: dict[str, IndexRow] = {}
        output.require_writable(["bundle.json", "index.csv", *COMPANIONS])
        if not (self.folder / "bundle.json").exists():
            self._write_version()

    def certificate(self, name: str) -> Path:
        return self.folder / "certificates" / name

    def certified(self) -> list[str]:
        home = self.certificate("")
        claims = [path for path in files_below(self.folder) if path.name == "claim.json"]
        names = [c.parent.relative_to(home).as_posix() for c in claims if home in c.parent.parents]
        return sorted(names, key=natural_order)

    def row_on_disk(self, name: str) -> IndexRow:
        certificate = read_certificate(self.certificate(name))
        fingerprint = certificate.setup.fingerprint()
        return row_of(name, fingerprint, certificate.claim, size_of(self.certificate(name)))

    def enter(self, row: IndexRow) -> None:
        self._rows[row.level] = row

    def write(self) -> None:
        """Write the index, the checkers and the page.

        The version comes last, since an older one also admits the new index.
        """
        ordered = sorted(self._rows.values(), key=lambda row: natural_order(row.level))
        self.output.write("index.csv", as_csv([IndexRow._fields, *ordered]))
        for name, text in companions_of(self.folder, ordered).items():
            self.output.write(name, text)
        self._write_version()

    def _write_version(self) -> None:
        mark = {"format": BUNDLE_FORMAT, "version": BUNDLE_VERSION}
        self.output.write("bundle.json", json.dumps(mark) + "\n")
