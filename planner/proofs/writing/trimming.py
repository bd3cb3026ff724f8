"""From CaDiCaL's log to a plain LRAT proof: only the steps in use, numbered after the formula.

The log numbers input clauses and steps together, as they came. It also knows a *selector* s for
each lemma, with clauses that make s deny the lemma. Writing the lemma's literals for ¬s turns those
clauses into tautologies, which no step needs, and the unit ¬s into the lemma itself.

Numbers stay text here. A log has hundreds of millions, and converting them would take longer than
the solver did.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from math import inf
from pathlib import Path
from typing import BinaryIO, NamedTuple

from planner.encodings.cnf import Clause, Literal

Number = bytes

_DROPPED = b""  # in place of the id of a clause that the proof does without


class _Step(NamedTuple):
    """With the ids of the proof."""

    id: Number
    clause: bytes | None  # with its final 0; None for a tautology, which takes no id of its own
    hints: list[Number]
    done_with: list[Number]  # the steps that no later one uses


class SolverLog:
    """A log can have millions of steps, so they stay on the disk and are read when needed.

    The proof leads to the empty clause or, if the log has none, to the lemmas that it has proved.
    """

    def __init__(
        self, path: Path, input_clauses: int, lemmas: Mapping[Literal, Clause], size: float = inf
    ) -> None:
        """Only the first `size` bytes count."""
        self._path = path
        self._input_clauses = input_clauses
        self._lemmas = {_text(-selector): list(map(_text, lemmas[selector])) for selector in lemmas}
        self._ids = array("q")  # of the log's steps
        self._offsets = array("q")  # where each of them stands
        self._goals: dict[Literal, Number] = {}  # by selector; 0 for the empty clause
        self._proved: Sequence[int] = ()
        self._renumbered: dict[Number, Number] = {}  # from the log's ids to the proof's
        self._index(size)

    def write_lrat(
        self, file: BinaryIO, skipped: int = 0, proved: Sequence[int] = ()
    ) -> dict[Literal, int]:
        """Returns the id of each lemma by its selector, or that of the empty clause by 0.

        To go on with a proof, so many ids after the formula's are `skipped`. Among them may be
        those of clauses that are `proved` there, and that the solver was given after the formula.
        """
        self._proved = proved
        for id_, clause, hints, done_with in self._trimmed(skipped):
            if clause is not None:
                file.write(b"%s %s %s 0\n" % (id_, clause, b" ".join(hints)))
            if done_with:
                file.write(b"%s d %s 0\n" % (id_, b" ".join(done_with)))
        return {goal: int(self._renumbered[id_]) for goal, id_ in self._goals.items()}

    def write_drat(self, file: BinaryIO) -> None:
        """The same steps without their ids and hints."""
        clauses: dict[Number, bytes] = {}  # of the steps that are still needed
        for id_, clause, _, done_with in self._trimmed():
            if clause is not None:
                clauses[id_] = clause
                file.write(b"%s\n" % clause)
            for needless in map(clauses.pop, done_with):
                is_unit = needless.count(b" ") <= 1  # DRAT checkers ignore its deletion
                if not is_unit:
                    file.write(b"d %s\n" % needless)

    def _trimmed(self, skipped: int = 0) -> Iterator[_Step]:
        renumbered = self._renumbered
        last_id = self._input_clauses + skipped
        with self._path.open("rb") as log:
            for offset, last_used in self._steps_in_use(log):
                id_, literals, hints = _read(log, offset)
                clause = self._without_selectors(literals)
                last_id += clause is not None
                renumbered[id_] = _DROPPED if clause is None else _text(last_id)
                hints = [*filter(None, map(renumbered.__getitem__, hints))]
                done_with = [*filter(None, map(renumbered.pop, last_used))]
                yield _Step(_text(last_id), clause, hints, done_with if literals else [])

    def _index(self, size: float) -> None:
        offset = 0
        with self._path.open("rb") as log:
            for line in log:
                if offset >= size:
                    return
                id_, first, rest = line.split(b" ", 2)
                if first != b"d":
                    self._ids.append(int(id_))
                    self._offsets.append(offset)
                if first == b"0":
                    self._goals = {0: id_}
                    return
                if first in self._lemmas and rest.startswith(b"0 "):
                    self._goals.setdefault(-int(first), id_)
                offset += len(line)

    def _steps_in_use(self, log: BinaryIO) -> Iterator[tuple[int, list[Number]]]:
        """The offset of each, in order, with the steps that it is the last to use."""
        found = []
        needed = set(self._goals.values())
        for id_, offset in zip(reversed(self._ids), reversed(self._offsets), strict=True):
            if _text(id_) in needed:
                needed.remove(_text(id_))  # no earlier step can name it
                _, _, hints = _read(log, offset)
                new = set(filterfalse(needed.__contains__, hints))
                needed |= new
                found.append((offset, sorted(self._steps_among(new))))
        return reversed(found)

    def _steps_among(self, ids: Iterable[Number]) -> Iterator[Number]:
        """The others are input clauses, which get their ids in the proof here."""
        for text in ids:
            id_ = int(text)
            steps_before = bisect_left(self._ids, id_)
            if steps_before < len(self._ids) and self._ids[steps_before] == id_:
                yield text
            else:
                self._renumbered[text] = self._id_of_input(id_ - steps_before)

    def _id_of_input(self, place: int) -> Number:
        beyond = place - self._input_clauses
        if beyond <= 0:
            return _text(place)
        return _text(self._proved[beyond - 1]) if beyond <= len(self._proved) else _DROPPED

    def _without_selectors(self, literals: list[Number]) -> bytes | None:
        """None for a tautology."""
        lemmas = self._lemmas
        if not lemmas.keys().isdisjoint(literals):
            clause = dict.fromkeys(each for old in literals for each in lemmas.get(old, [old]))
            if any(b"-" + literal in clause for literal in clause):
                return None
            literals = list(clause)
        return b" ".join([*literals, b"0"])


def _read(log: BinaryIO, offset: int) -> tuple[Number, list[Number], list[Number]]:
    """The parts of a line `id literals 0 hints 0`."""
    log.seek(offset)
    head, _, tail = log.readline().partition(b" 0 ")
    id_, *literals = head.split()
    return id_, literals, tail.split()[:-1]


def _text(number: int) -> Number:
    return b"%d" % number
