"""A bundle: a certificate for each level of a folder, an index, the checkers and instructions."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import ClassVar, NamedTuple

from msgspec import Struct

from planner.formats import records
from planner.formats.files import natural_order, write_file
from planner.formats.levels import fingerprint
from planner.formats.tables import as_csv
from planner.formats.text import read_text
from planner.proofs import staging
from planner.proofs.claim import Claim
from planner.proofs.verifier import read_certificate
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.wording import printable

CHECKERS = ("check_layers.py", "check_lrat.py")
FILES = ("index.csv", "README.html", *CHECKERS, "certificates")


class Mark(Struct):
    """bundle.json, which gives the version of the whole layout."""

    FORMAT: ClassVar[str] = "virus-planner-bundle"
    NEWEST: ClassVar[int] = 1


class Row(NamedTuple):
    """A line of index.csv. Its certificate is the folder certificates/`level`."""

    level: str
    fingerprint: str
    status: str = "unknown"
    turns: str = ""
    kind: str = ""
    size: str = ""  # in bytes

    @classmethod
    def of(cls, name: str, level: Level, claim: Claim, folder: Path) -> Row:
        size = sum(
            path.stat().st_size for path in map(folder.joinpath, staging.FILES) if path.is_file()
        )
        turns = "" if claim.turns is None else str(claim.turns)
        return cls(name, fingerprint(level), claim.status, turns, claim.kind, str(size))


class Bundle(NamedTuple):
    folder: Path

    def exists(self) -> bool:
        has_index = (self.folder / "index.csv").exists() and not (
            self.folder / "claim.json"
        ).exists()
        return has_index or (self.folder / "bundle.json").exists()

    def certificate(self, name: str) -> Path:
        return self.folder / "certificates" / name

    def certified(self) -> list[str]:
        home = self.certificate("")
        names = [
            claim.parent.relative_to(home) for claim in home.rglob("claim.json") if claim.is_file()
        ]
        visible = [name.as_posix() for name in names if not name.name.startswith(".")]
        return sorted(visible, key=natural_order)

    def row_on_disk(self, name: str) -> Row:
        claim, level, _ = read_certificate(self.certificate(name))
        return Row.of(name, level, claim, self.certificate(name))

    def take(self) -> None:
        """Refuse a folder in which we would overwrite somebody's files."""
        if (self.folder / "bundle.json").exists():
            records.load(self.folder / "bundle.json", Mark)
            return
        for path in filter(Path.exists, map(self.folder.joinpath, (*FILES, "claim.json"))):
            raise InputError("it is not part of a bundle; choose another folder", source=str(path))
        write_file(self.folder / "bundle.json", records.encode(Mark()))

    def write(self, rows: Iterable[Row]) -> None:
        from planner.views.templating import render

        table = [Row._fields, *sorted(rows, key=lambda row: natural_order(row.level))]
        write_file(self.folder / "index.csv", as_csv(table))
        write_file(self.folder / "README.html", render("bundle.html", index=table))
        for name in CHECKERS:
            write_file(
                self.folder / name, files("planner.proofs").joinpath(name).read_text("utf-8")
            )

    def rows(self) -> list[Row]:
        path, rows = self.folder / "index.csv", []
        if (self.folder / "bundle.json").exists():
            records.load(self.folder / "bundle.json", Mark)
        text = read_text(path, 1 << 28)
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        try:
            if tuple(next(reader, ())) != Row._fields:
                raise InputError(f"expected the header {','.join(Row._fields)}")
            for fields in filter(any, reader):
                if len(fields) != len(Row._fields):
                    raise InputError(f"expected {len(Row._fields)} fields but found {len(fields)}")
                name = (
                    fields[0][1:]
                    if as_csv([[fields[0][1:]]]) == as_csv([fields[:1]])
                    else fields[0]
                )
                if name != safe_name(name):
                    raise InputError("the level's name leads out of this folder")
                rows.append(Row(name, *fields[1:]))
        except (InputError, csv.Error) as error:
            raise InputError(str(error), reader.line_num or 1, str(path)) from None
        return rows


def safe_name(relative: str) -> str:
    """As it stands in the index, and as its certificate's folder is called."""
    parts = PurePosixPath(printable(relative).replace("\\", "_").replace(":", "_")).parts
    return "/".join(part for part in parts if part.strip("./")).lstrip("'") or "_"
