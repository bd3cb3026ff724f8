"""The JSON form of a level: the only one that can give its own board."""

from __future__ import annotations

import json
from typing import Annotated, Any

from msgspec import Meta, Struct

from planner.formats.json_documents import parse_json, require_version, typed
from planner.formats.levels.assembly import Entry, assemble
from planner.puzzle.board import STANDARD_BOARD, Board
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

FORMAT = "virus-planner-level"
VERSION = 1
MAX_COORDINATE = 500

_Natural = Annotated[int, Meta(ge=0, lt=10**18)]
_Coordinate = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Cell = tuple[_Coordinate, _Coordinate]


class _MoleculeFields(Struct, forbid_unknown_fields=True):
    id: _Natural
    cells: Annotated[list[_Cell], Meta(min_length=1)]


class _BoardFields(Struct, forbid_unknown_fields=True):
    cells: list[_Cell]
    exit: _Cell


class _LevelFields(Struct, forbid_unknown_fields=True):
    version: int
    molecules: list[_MoleculeFields]
    format: str = FORMAT
    title: Any = None  # allowed, and ignored
    max_turns: _Natural | None = None
    board: _BoardFields | None = None
    dead: list[_Cell] = []


def read(text: str) -> Level:
    document = parse_json(text, _whole_if_possible)
    if isinstance(document, dict) and "version" in document:
        require_version(document, FORMAT, VERSION)  # first, since a later one may have other fields
    fields = typed(document, _LevelFields)
    entries = [Entry(None, cell) for cell in fields.dead]
    ids: set[int] = set()
    for index, molecule in enumerate(fields.molecules):
        if molecule.id in ids:
            raise InputError(f"molecules[{index}] repeats the id {molecule.id}")
        ids.add(molecule.id)
        entries += [Entry(molecule.id, cell) for cell in molecule.cells]
    own = fields.board
    board = Board(frozenset(own.cells), own.exit) if own else STANDARD_BOARD
    return assemble(entries, fields.max_turns, board)


def write(level: Level) -> str:
    fields: dict[str, object] = {"format": FORMAT, "version": VERSION, "max_turns": level.max_turns}
    if level.board != STANDARD_BOARD:
        board = level.board
        fields["board"] = {"exit": board.exit, "cells": sorted(board.cells - {board.exit})}
    fields["dead"] = sorted(level.dead)
    lines = [f'  "{name}": {json.dumps(value)},' for name, value in fields.items()]
    molecules = [f"    {json.dumps({'id': m.id, 'cells': m.cells})}" for m in level.molecules]
    return "\n".join(["{", *lines, '  "molecules": [', ",\n".join(molecules), "  ]", "}", ""])


def _whole_if_possible(text: str) -> float:
    """A decimal number, as an integer if it is whole. Spreadsheets and NumPy write 3 as 3.0."""
    return int(float(text)) if float(text).is_integer() else float(text)
