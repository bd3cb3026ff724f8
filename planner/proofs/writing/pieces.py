"""The pieces of a proof on the disk, where they outlast a kill, and their joining into one proof.

A piece's file is one line of JSON that says what it refutes, and then its steps.
"""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, ClassVar, NamedTuple
from uuid import uuid4

from planner.formats import records
from planner.formats.levels import format_level
from planner.proofs.trusted.inventory import CUBES
from planner.proofs.writing.cubes import Cube, Horizon, Piece
from planner.proofs.writing.trimming import Number
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level


@dataclass(frozen=True)
class PieceLabel:
    FORMAT: ClassVar[str] = "virus-planner-cubes"
    NEWEST: ClassVar[int] = 1

    horizon: int
    encoding: str
    lemmas: dict[Cube, int]
    sha256: str = ""  # of the level, the fields above and the steps

    def digest(self, level: Level) -> hashlib._Hash:
        """Before the steps."""
        subject = format_level(level, "json"), self.horizon, self.encoding, self.lemmas
        return hashlib.sha256(repr(subject).encode())


class StoredPiece(NamedTuple):
    label: PieceLabel
    path: Path


class Pieces:
    """Those of one certificate. One that is damaged, or is of another level, is passed over."""

    def __init__(self, certificate: Path, level: Level, scratch: Path) -> None:
        self._folder = certificate / CUBES
        self._level = level
        self._scratch = scratch
        found = map(self._read, sorted(self._folder.glob("*.lrat")))
        self.stored = [piece for piece in found if piece]

    def of(self, horizon: Horizon) -> list[StoredPiece]:
        wanted = horizon.turns, horizon.encoding
        return [each for each in self.stored if (each.label.horizon, each.label.encoding) == wanted]

    def add(self, horizon: Horizon, piece: Piece) -> None:
        digest = PieceLabel(horizon.turns, horizon.encoding, piece.lemmas).digest(self._level)
        digest.update(piece.steps)
        label = PieceLabel(horizon.turns, horizon.encoding, piece.lemmas, digest.hexdigest())
        draft = self._scratch / f"{uuid4().hex}.lrat"
        with draft.open("wb") as file:
            file.write(records.encode(label).encode())
            file.write(piece.steps)
        self._folder.mkdir(parents=True, exist_ok=True)
        self.stored.append(StoredPiece(label, draft.rename(self._folder / draft.name)))

    def drop_outside(self, lower: float, upper: float) -> None:
        """Those of horizons that are refuted, or that have a plan."""
        needless = [each for each in self.stored if not lower <= each.label.horizon < upper]
        for piece in needless:
            piece.path.unlink(missing_ok=True)
            self.stored.remove(piece)
        if not self.stored:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self, path: Path) -> StoredPiece | None:
        with suppress(InputError, OSError), path.open("rb") as file:
            label = records.decode(file.readline().decode("ascii", "replace"), PieceLabel, path)
            digest = hashlib.file_digest(file, lambda: label.digest(self._level))
            if digest.hexdigest() == label.sha256:
                return StoredPiece(label, path)
        return None


class JoinedProof:
    """Pieces one after another. Each is now numbered on from the one before."""

    def __init__(self, file: BinaryIO, input_clauses: int) -> None:
        self._file = file
        self._last_id = input_clauses

    def append_stored(self, piece: StoredPiece) -> dict[Cube, Number]:
        """Returns the id that each of its lemmas has now."""
        with piece.path.open("rb") as file:
            file.readline()
            renumbered = self.append(file, {})
        return {cube: renumbered[b"%d" % id_] for cube, id_ in piece.label.lemmas.items()}

    def append(self, steps: Iterable[bytes], given: dict[Number, Number]) -> dict[Number, Number]:
        """`given` has the ids here of the clauses that the steps take for part of the formula."""
        renumbered = dict(given)
        for line in steps:
            id_, rest = line.split(b" ", 1)
            if rest.startswith(b"d "):
                head, tail = b"d", rest[2:]
            else:
                literals, zero, tail = (b" " + rest).partition(b" 0 ")
                head = (literals + zero).strip()
                self._last_id += 1
                renumbered[id_] = b"%d" % self._last_id
            ids = tail.split()
            named = b" ".join(map(renumbered.get, ids, ids))
            self._file.write(b"%d %s %s\n" % (self._last_id, head, named))
        return renumbered
