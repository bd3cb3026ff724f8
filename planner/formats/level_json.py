"""The JSON form of a level: the only one that can give its own board."""

from __future__ import annotations

import json
from collections.abc import Callable

from planner.formats.assembly import Entry, assemble
from planner.formats.text import quoted
from planner.puzzle.board import STANDARD_BOARD, Board, Cell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

FORMAT = "virus-planner-level"
VERSION = 1
MAX_COORDINATE = 500


def read(text: str) -> Level:
    document = parse_json(text, _whole_if_possible)
    if isinstance(document, dict) and "version" in document:
        require_version(document, FORMAT, VERSION)
    optional = {"format", "title", "max_turns", "board", "dead"}
    fields = _fields(document, "the level", {"version", "molecules"}, optional)
    entries = [Entry(None, cell) for cell in _cells(fields.get("dead", []), "dead")]
    ids: set[int] = set()
    for index, item in enumerate(_list(fields["molecules"], "molecules")):
        place = f"molecules[{index}]"
        molecule = _fields(item, place, {"id", "cells"}, set())
        id_ = _natural(molecule["id"], f"{place}.id")
        cells = _cells(molecule["cells"], f"{place}.cells")
        if id_ in ids or not cells:
            raise InputError(f"{place} " + (f"repeats the id {id_}" if cells else "has no cells"))
        ids.add(id_)
        entries += [Entry(id_, cell) for cell in cells]
    limit = fields.get("max_turns")
    max_turns = None if limit is None else _natural(limit, "max_turns")
    return assemble(entries, max_turns, _board(fields.get("board")))


def write(level: Level) -> str:
    fields: dict[str, object] = {"format": FORMAT, "version": VERSION, "max_turns": level.max_turns}
    if level.board != STANDARD_BOARD:
        board = level.board
        fields["board"] = {"exit": board.exit, "cells": sorted(board.cells - {board.exit})}
    fields["dead"] = sorted(level.dead)
    lines = [f'  "{name}": {json.dumps(value)},' for name, value in fields.items()]
    molecules = [f"    {json.dumps({'id': m.id, 'cells': m.cells})}" for m in level.molecules]
    return "\n".join(["{", *lines, '  "molecules": [', ",\n".join(molecules), "  ]", "}", ""])


def parse_json(text: str, parse_float: Callable[[str], float] = float) -> object:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=parse_float)
    except json.JSONDecodeError as error:
        raise InputError(f"bad JSON: {error.msg} (column {error.colno})", error.lineno) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("bad JSON: it nests too deeply or holds a huge number") from None


def require_version(document: dict[str, object], format_name: str, newest: int) -> None:
    if document.get("format", format_name) != format_name:
        raise InputError(f"the format is {quoted(str(document['format']))}, not '{format_name}'")
    version = document.get("version")
    if type(version) is not int or not 1 <= version <= newest:
        found = quoted(json.dumps(version))
        raise InputError(f"the version is {found}, and this release reads up to version {newest}")


def _whole_if_possible(text: str) -> float:
    """Spreadsheets and NumPy write 3 as 3.0."""
    return int(float(text)) if float(text).is_integer() else float(text)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"the field {quoted(name)} is given twice")
        fields[name] = value
    return fields


def _board(value: object) -> Board:
    if value is None:
        return STANDARD_BOARD
    fields = _fields(value, "board", {"cells", "exit"}, set())
    cells = frozenset(_cells(fields["cells"], "board.cells"))
    return Board(cells, _cell(fields["exit"], "board.exit"))


def _fields(value: object, place: str, needed: set[str], optional: set[str]) -> dict[str, object]:
    if not isinstance(value, dict):
        raise InputError(f"{place} must be an object")
    for name in sorted(needed - set(value)):
        raise InputError(f"{place} has no '{name}' field")
    for name in sorted(set(value) - needed - optional):
        known = ", ".join(sorted(needed | optional))
        raise InputError(f"{place} has an unknown field {quoted(name)}; the fields are {known}")
    return value


def _list(value: object, place: str) -> list[object]:
    if not isinstance(value, list):
        raise InputError(f"{place} must be a list")
    return value


def _natural(value: object, place: str) -> int:
    if type(value) is not int or not 0 <= value < 10**18:
        raise InputError(f"{place} must be a whole number, 0 or more")
    return value


def _cells(value: object, place: str) -> list[Cell]:
    return [_cell(item, f"{place}[{index}]") for index, item in enumerate(_list(value, place))]


def _cell(value: object, place: str) -> Cell:
    if isinstance(value, list) and [type(part) for part in value] == [int, int]:
        x, y = value
        if max(abs(x), abs(y)) <= MAX_COORDINATE:
            return x, y
    raise InputError(f"{place} must be [x, y], two whole numbers within ±{MAX_COORDINATE}")
