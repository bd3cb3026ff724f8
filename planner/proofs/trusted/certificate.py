"""Reading a certificate's claim and its level."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from planner.proofs.trusted.check_layers import (
    MOVING,
    Setup,
    StateSpace,
    level_file_in,
    read_level,
)
from planner.proofs.trusted.claim import Claim, read_claim
from planner.puzzle.board import Board
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Molecule


class Certificate(NamedTuple):
    folder: Path  # of the level, the plan and the evidence
    claim: Claim
    level_file: Path
    setup: Setup  # the level, as the stand-alone checker holds it
    level: Level  # the same, as the encodings take it

    def game(self) -> StateSpace:
        return StateSpace(self.setup.open_cells(), self.setup.exit, self.setup.molecules)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever keeps this file or folder from being read into an InputError that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", source=str(path)) from None
    except ValueError as error:
        raise InputError(str(error), source=str(path)) from None


def read_certificate(folder: Path) -> Certificate:
    if not (folder / "claim.json").is_file():
        raise InputError("this is no finished certificate: no claim.json", source=str(folder))
    with reading(folder / "claim.json"):
        claim = read_claim(folder / "claim.json")
    return certificate_in(folder / MOVING if claim.moving else folder, claim)


def certificate_in(folder: Path, claim: Claim) -> Certificate:
    with reading(folder):
        level_file = level_file_in(folder)
    with reading(level_file):
        setup = read_level(level_file)
        return Certificate(folder, claim, level_file, setup, level_of(setup))


def level_of(setup: Setup) -> Level:
    molecules = tuple(Molecule(id_, tuple(cells)) for id_, cells in setup.molecules.items())
    board = Board(frozenset(setup.board), setup.exit)
    return Level(molecules, frozenset(setup.dead), board, setup.max_turns)
