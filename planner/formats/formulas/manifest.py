"""What an exported formula is: in its own header, and in its folder's manifest.csv."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from planner.formats.tables import as_csv
from planner.wording.phrases import printable

MANIFEST = "manifest.csv"
VERSION = 1

Row = Mapping[str, object]


class Header(NamedTuple):
    expected: str  # sat, unsat or unknown
    level: str
    fingerprint: str
    encoding: str
    horizon: int
    generator: str


def header_lines(header: Header, comment: str) -> Iterator[str]:
    for name, value in header._asdict().items():
        yield f"{comment} {name}: {printable(str(value))}\n"


def format_manifest(rows: Mapping[str, Row]) -> str:
    """The text of a manifest, from its rows by the path of their file."""
    body = [
        [_inert_path(file), *map(row.get, Header._fields), VERSION] for file, row in rows.items()
    ]
    return as_csv([["file", *Header._fields, "version"], *body])


def load_manifest(path: Path) -> dict[str, Row]:
    """Read a manifest that we have written."""
    with path.open(encoding="utf-8", newline="") as file:
        rows: Iterable[dict[str, str]] = csv.DictReader(file)
        return {row["file"].removeprefix("./"): row for row in rows}


def _inert_path(file: str) -> str:
    """The path in a form that a spreadsheet takes for text. `./=1.cnf` still opens the file."""
    return file if file[0].isalnum() else f"./{file}"
