"""expected.csv: known answers, for level files named relative to it."""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from planner.formats.names import as_on_disk
from planner.formats.tables import as_csv
from planner.formats.text import STANDARD_STREAM, numbered_lines, quoted, read_text
from planner.puzzle.errors import InputError

VERSION = 1

Row = tuple[int, dict[str, str]]  # a line's number, and its fields by column


@dataclass(frozen=True)
class KnownAnswer:
    turns: int | None  # None for "unsolvable"
    file: str

    @property
    def lower_bound(self) -> int | None:
        return self.turns

    @property
    def upper_bound(self) -> int | None:
        return self.turns


def format_expected(turns_by_file: Iterable[tuple[str, int]], seed: int | None = None) -> str:
    rows = [(name, "optimal", turns, seed, VERSION) for name, turns in turns_by_file]
    return as_csv([("level", "status", "turns", "seed", "version"), *rows])


class KnownAnswers:
    """What the nearest expected.csv at or above a level says, by the level's path.

    A row for a file that does not exist may be the mistyped answer of a level that has no row. Then
    the table is refused; otherwise the row is only worth one of the `remarks`.
    """

    def __init__(self) -> None:
        self._tables: dict[Path, dict[str, list[Row]]] = {}
        self._orphans: dict[Path, list[InputError]] = {}

    @property
    def remarks(self) -> list[str]:
        return [
            f"{orphan}, so it is not used" for each in self._orphans.values() for orphan in each
        ]

    def __getitem__(self, name: str) -> KnownAnswer | None:
        level = Path(os.path.abspath(name))  # noqa: PTH100  (a link stands where it is named)
        is_file = name != STANDARD_STREAM and level.is_file()
        tables = (folder / "expected.csv" for folder in level.parents if is_file)
        table = next((path for path in tables if path.is_file()), None)
        if table is None:
            return None
        try:
            if table not in self._tables:
                self._tables[table] = _rows_by_level(table)
                self._orphans[table] = _orphans(self._tables[table], table)
            rows = self._tables[table].get(_one_spelling(level), [])
            if not rows and self._orphans[table]:
                orphan = self._orphans[table][0]
                raise InputError(f"{orphan.cause}, and {name} has no row", orphan.line)
            answers = {known for row in rows if (known := _answer(row, table))}
            if len(answers) > 1:
                raise InputError("this level is listed above with another answer", rows[-1][0])
        except InputError as error:
            raise error.within(str(table)) from None
        return next(iter(answers), None)


def _one_spelling(absolute: Path) -> str:
    return os.path.normcase(as_on_disk(Path(), os.path.normpath(absolute)))


def _orphans(rows_by_level: dict[str, list[Row]], table: Path) -> list[InputError]:
    return [
        InputError(
            f"this row names {quoted(fields.get('level', ''))}, which is no file",
            number,
            str(table),
        )
        for path, rows in rows_by_level.items()
        if not os.path.isfile(path)  # noqa: PTH113  (Path's raises for a name that is too long)
        for number, fields in rows
        if fields.get("status") or fields.get("turns")
    ]


def _rows_by_level(table: Path) -> dict[str, list[Row]]:
    header: list[str] = []
    found: dict[str, list[Row]] = {}
    for number, line in numbered_lines(read_text(table, 1 << 28), strip=False):
        if not header:  # a title may stand above it
            delimiter = max(",;\t|", key=line.count)
            names = [name.lower() for name in _fields(line, delimiter, number)]
            header = names if {"level", "turns"} <= set(names) else []
            continue
        fields = dict(zip(header, _fields(line, delimiter, number), strict=False))
        path = table.parent / fields.get("level", "").replace("\\", "/")
        found.setdefault(_one_spelling(path), []).append((number, fields))
    if not header:
        raise InputError("expected a header with the columns level, status and turns", 1)
    return found


def _fields(line: str, delimiter: str, number: int) -> list[str]:
    try:
        (fields,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(str(error), number) from None
    return [field.strip() for field in fields]


def _answer(row: Row, table: Path) -> KnownAnswer | None:
    number, fields = row
    status = fields.get("status", "").lower()
    turns = fields.get("turns", "")
    count = re.fullmatch(r"([0-9]{1,9})(?:[.,]0*)?", turns)
    if status in ("unknown", "exceeds_max_turns") or not (status or turns):
        return None
    if status == "unsolvable" and not count:
        return KnownAnswer(None, str(table))
    if status in ("optimal", "") and count:
        return KnownAnswer(int(count[1]), str(table))
    found = f"{quoted(status)} with {quoted(turns)}"
    raise InputError(f"expected optimal with a number of turns, or unsolvable, not {found}", number)
