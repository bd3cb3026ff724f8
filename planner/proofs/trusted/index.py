"""A bundle's index.csv, and whether a certificate is what its row says."""

from __future__ import annotations

import csv
import io
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import NamedTuple

from planner.formats.names import as_on_disk
from planner.proofs.trusted.certificate import reading
from planner.proofs.trusted.check_layers import read_json
from planner.proofs.trusted.claim import CERTIFICATE_FILES, Claim, version_in
from planner.proofs.trusted.verdict import Verdict
from planner.puzzle.errors import InputError
from planner.wording.stops import Stop

BUNDLE_FORMAT = "virus-planner-bundle"
BUNDLE_VERSION = 3  # of the whole layout
DIGITS_IN_VERSION_1 = 12  # of a fingerprint
COLUMNS_BEFORE_VERSION_3 = 6  # without the bounds, which were both the turns
UNFINISHED = "`prove` has not finished here, and the same command resumes it"


class IndexRow(NamedTuple):
    """A line of index.csv. Its certificate is the folder certificates/`level`."""

    level: str
    fingerprint: str
    status: str = "unknown"
    turns: str = ""
    kind: str = ""
    size: str = ""  # in bytes
    lower_bound: str = ""
    upper_bound: str = ""

    @property
    def claims_nothing(self) -> bool:
        return self == IndexRow(self.level, self.fingerprint)


def folder_of(row: IndexRow, bundle: Path) -> Path:
    return as_on_disk(bundle / "certificates", row.level)


def row_of(name: str, fingerprint: str, claim: Claim, size: int) -> IndexRow:
    numbers = claim.turns, claim.lower_bound, claim.upper_bound
    turns, lower, upper = ("" if number is None else str(number) for number in numbers)
    return IndexRow(name, fingerprint, claim.status, turns, claim.kind, str(size), lower, upper)


def files_of(certificate: Path) -> list[Path]:
    return [path for path in map(certificate.joinpath, CERTIFICATE_FILES) if path.is_file()]


def size_of(certificate: Path) -> int:
    """A certificate's size in bytes.

    A line ending counts as one byte, since a checkout may turn LF into CRLF.
    """
    size = 0
    for path in files_of(certificate):
        with path.open("rb") as file:
            while whole_lines := file.read(1 << 20) + file.readline():
                size += len(whole_lines) - whole_lines.count(b"\r\n")
    return size


def is_bundle(folder: Path) -> bool:
    """Whether the folder is a bundle.

    Beside a certificate, an index.csv about something else may be just a neighbour.
    """
    index = folder / "index.csv"
    if (folder / "bundle.json").is_file():
        return True
    if index.is_file() and (folder / "claim.json").is_file():
        with reading(index), index.open("rb") as file:
            return b"fingerprint" in file.readline(1000).lower()
    return index.is_file()


def bundle_version(folder: Path) -> int:
    path = folder / "bundle.json"
    if not path.exists():
        return 1
    with reading(path):
        return version_in(read_json(path), BUNDLE_FORMAT, BUNDLE_VERSION)


def read_index(folder: Path) -> list[IndexRow]:
    """Read a bundle's index.csv. A spreadsheet may have saved it again, with its own delimiter."""
    path = folder / "index.csv"
    with reading(path):
        text = path.read_text("utf-8-sig")
    header, _, _ = text.partition("\n")
    delimiter = max(",;\t", key=header.count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter)
    try:
        columns = tuple(next(reader, ()))
        if columns not in (IndexRow._fields, IndexRow._fields[:COLUMNS_BEFORE_VERSION_3]):
            raise ValueError(f"expected the header {','.join(IndexRow._fields)}")
        return [_row(fields, len(columns)) for fields in reader if any(fields)]
    except (ValueError, csv.Error) as error:
        raise InputError(str(error), reader.line_num or 1, str(path)) from None


def _row(fields: list[str], columns: int) -> IndexRow:
    if len(fields) != columns:
        raise ValueError(f"expected {columns} fields but found {len(fields)}")
    name = fields[0].removeprefix("'")  # which keeps a spreadsheet from running the name
    has_part_of_dots = not all(part.strip(".") for part in name.split("/"))
    if has_part_of_dots or any(mark in name for mark in "\\:\0"):
        raise ValueError("the level's name leads out of this folder")
    row = IndexRow(name, *fields[1:])
    if columns == COLUMNS_BEFORE_VERSION_3:
        return row._replace(lower_bound=row.turns, upper_bound=row.turns)
    return row


def against_row(verdict: Verdict, listed: IndexRow, version: int) -> Verdict:
    """The verdict, after comparing the certificate with its row.

    One that verifies is rejected all the same if the index says something else.
    """
    if not (verdict.verified and verdict.claim and verdict.fingerprint):
        return verdict
    if listed.claims_nothing or _says_less(listed, verdict):
        reason = f"the index does not list its claim yet; {UNFINISHED}"
        return replace(verdict, verified=False, reason=reason, stopped=Stop.UNPROVED)
    fingerprint = verdict.fingerprint
    if version == 1 and len(listed.fingerprint) == DIGITS_IN_VERSION_1:
        fingerprint = fingerprint[:DIGITS_IN_VERSION_1]
    size = sum(path.stat().st_size for path in files_of(verdict.folder))
    if listed.size != str(size):  # only then is it worth reading them all
        size = size_of(verdict.folder)
    actual = row_of(listed.level, fingerprint, verdict.claim, size)
    for column, said, found in zip(IndexRow._fields, listed, actual, strict=True):
        if said != found:
            reason = f"index.csv gives the {column} as {said[:70]!r}, not {found!r}"
            return replace(verdict, verified=False, reason=reason)
    return verdict


def _says_less(listed: IndexRow, verdict: Verdict) -> bool:
    """Whether the row has a wider interval, as after a kill of a `prove` that has narrowed it."""
    if (listed.status, listed.turns, listed.fingerprint) != ("bounded", "", verdict.fingerprint):
        return False
    try:
        said = int(listed.lower_bound), int(listed.upper_bound) if listed.upper_bound else inf
    except ValueError:
        return False
    lower = inf if verdict.lower_bound is None else verdict.lower_bound
    upper = inf if verdict.upper_bound is None else verdict.upper_bound
    return said != (lower, upper) and said[0] <= lower and upper <= said[1]
