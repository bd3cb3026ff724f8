"""From CaDiCaL's log to a plain LRAT proof: only the steps in use, numbered after the formula.

The log numbers input clauses and steps together, as they came. It also knows a *selector* s for
each lemma, with clauses that make s deny the lemma. Writing the lemma's literals for ¬s turns those
clauses into tautologies, which no step needs, and the unit ¬s into the lemma itself.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, compress, islice, repeat
from math import inf
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from planner.encodings.cnf import Clause, Literal
from planner.proofs.writing.jobs import Damaged

_NOT_A_STEP = -1  # as the offset of an input clause
_DROPPED = 0  # as the new id of a clause that the proof does without


@contextmanager
def expecting_damage() -> Iterator[None]:
    """Around all that reads a log. With a hole in it, a line or an id may be anything."""
    try:
        yield
    except (LookupError, ValueError, OverflowError, msgspec.DecodeError) as error:
        raise Damaged(f"the solver's log is damaged ({type(error).__name__}: {error})") from None


class _Step(NamedTuple):
    """With the ids of the proof."""

    id: int
    clause: Clause | None  # None for a tautology, which takes no id of its own
    hints: list[int]
    done_with: list[int]  # the steps that no later one uses


class Written(NamedTuple):
    """With the ids of the proof."""

    goals: dict[Literal, int]  # each lemma by its selector, or the empty clause by 0
    core: set[int]  # the formula's clauses that the steps use


class SolverLog:
    """A log can have millions of steps, so they stay on the disk and are read when needed.

    The proof leads to the empty clause or, if the log has none, to the lemmas that it has proved.
    """

    def __init__(
        self,
        path: Path,
        input_clauses: int,
        lemmas: Mapping[Literal, Clause],
        *,
        size: float = inf,
        proved: Sequence[int] = (),
    ) -> None:
        """Only the first `size` bytes count. If the solver was given more clauses right after the
        formula, then an earlier part of the proof has `proved` them, under these ids."""
        self._path = path
        self._input_clauses = input_clauses
        self._lemmas = {-selector: lemma for selector, lemma in lemmas.items()}
        self._goals: dict[Literal, int] = {}  # by selector; 0 for the empty clause
        # All three by the log's ids, which begin at 1.
        self._offsets = array("q", [_NOT_A_STEP])  # where each step stands in the log
        self._renumbered = array("q", [_DROPPED])  # its id in the proof
        self._is_needed = bytearray()  # whether it leads to a goal
        self._index(size, input_ids=chain(range(1, input_clauses + 1), proved, repeat(_DROPPED)))

    def write_lrat(self, file: BinaryIO, skipped: int = 0) -> Written:
        """So many ids after the formula's are `skipped`, for the earlier parts of the proof."""
        for id_, clause, hints, done_with in self._trimmed(skipped):
            if clause is not None:
                file.write(_line_of([id_, *clause, 0, *hints]))
            if done_with:
                file.write(b"%d d %s" % (id_, _line_of(done_with)))
        goals = {goal: self._renumbered[id_] for goal, id_ in self._goals.items()}
        needed = compress(self._renumbered, self._is_needed)
        return Written(goals, {id_ for id_ in needed if _DROPPED < id_ <= self._input_clauses})

    def write_drat(self, file: BinaryIO) -> None:
        """The same steps without their ids and hints."""
        lines: dict[int, bytes] = {}  # of the steps that are still needed
        for id_, clause, _, done_with in self._trimmed():
            if clause is not None:
                lines[id_] = _line_of(clause)
                file.write(lines[id_])
            for line in map(lines.pop, done_with):
                is_unit = line.count(b" ") <= 1  # DRAT checkers ignore its deletion
                if not is_unit:
                    file.write(b"d " + line)

    def _trimmed(self, skipped: int = 0) -> Iterator[_Step]:
        last_id = self._input_clauses + skipped
        with self._path.open("rb") as log:
            for id_, last_used in self._steps_in_use(log):
                literals, hints = self._read(log, id_)
                clause = self._without_selectors(literals)
                if clause is not None:
                    last_id += 1
                    self._renumbered[id_] = last_id
                done_with = self._new_ids(last_used) if literals else []
                yield _Step(last_id, clause, self._new_ids(hints), done_with)

    def _new_ids(self, ids: list[int]) -> list[int]:
        renumbered = self._renumbered
        return [new for id_ in ids if (new := renumbered[id_])]

    def _index(self, size: float, input_ids: Iterator[int]) -> None:
        """Up to the empty clause. An id that no step has is the next input clause's."""
        offset = 0
        most_inputs = self._input_clauses + self._path.stat().st_size  # or two ids have merged
        with self._path.open("rb") as log:
            while offset < size and (line := log.readline()):
                id_, first, rest = line.split(b" ", 2)
                if first != b"d":
                    inputs = int(id_) - len(self._offsets)
                    if not 0 <= inputs <= most_inputs:
                        raise ValueError(f"the id {int(id_)} is out of order")
                    self._offsets.extend([*repeat(_NOT_A_STEP, inputs), offset])
                    self._renumbered.extend([*islice(input_ids, inputs), _DROPPED])
                    if first == b"0":
                        self._goals = {0: int(id_)}
                        return
                    if int(first) in self._lemmas and rest.startswith(b"0 "):
                        self._goals.setdefault(-int(first), int(id_))
                offset += len(line)

    def _steps_in_use(self, log: BinaryIO) -> Iterator[tuple[int, list[int]]]:
        """In order, each with the steps that it is the last to use."""
        offsets = self._offsets
        found = []
        is_needed = self._is_needed = bytearray(len(offsets))
        for goal in self._goals.values():
            is_needed[goal] = True
        id_ = len(offsets)
        while (id_ := is_needed.rfind(True, 0, id_)) > 0:
            if offsets[id_] != _NOT_A_STEP:
                literals, hints = self._read(log, id_)
                if self._without_selectors(literals) is None:  # a tautology needs no support
                    hints = []
                new = {hint for hint in hints if not is_needed[hint]}
                for hint in new:
                    is_needed[hint] = True
                found.append((id_, sorted(hint for hint in new if offsets[hint] != _NOT_A_STEP)))
        return reversed(found)

    def _read(self, log: BinaryIO, id_: int) -> tuple[list[int], list[int]]:
        """The literals and the hints of a line `id literals 0 hints 0`."""
        log.seek(self._offsets[id_])
        numbers = _numbers_in(log.readline())
        end = numbers.index(0)
        return numbers[1:end], numbers[end + 1 : -1]

    def _without_selectors(self, literals: list[int]) -> list[int] | None:
        """None for a tautology."""
        if self._lemmas.keys().isdisjoint(literals):
            return literals
        clause = dict.fromkeys(each for lit in literals for each in self._lemmas.get(lit, [lit]))
        return None if any(-literal in clause for literal in clause) else list(clause)


# A log has hundreds of millions of numbers. As JSON, they are read and written in one call into C.


def _numbers_in(line: bytes) -> list[int]:
    numbers: list[int] = msgspec.json.decode(b"[%s]" % line.replace(b" ", b","))
    return numbers


def _line_of(numbers: list[int]) -> bytes:
    """With its final 0."""
    return msgspec.json.encode([*numbers, 0])[1:-1].replace(b",", b" ") + b"\n"
