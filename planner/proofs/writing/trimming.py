"""From CaDiCaL's log to a plain LRAT proof: only the steps in use, numbered after the formula.

The log numbers input clauses and steps together, as they came. It also knows a *selector* s for
each lemma, with clauses that make s deny the lemma. Writing the lemma's literals for ¬s turns those
clauses into tautologies, which no step needs, and the unit ¬s into the lemma itself.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, repeat
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from planner.encodings.cnf import Clause, Literal
from planner.proofs.writing.checking import expecting_damage

_NOT_A_STEP = -1  # as the offset of an input clause
_MOST_INPUTS = 50_000_000  # between two steps
_DROPPED = 0  # as the new id of a clause that the proof does without


class _Step(NamedTuple):
    """A step of the log, with the ids of the proof."""

    id: int
    clause: Clause | None  # None for a tautology, which takes no id of its own
    hints: list[int]
    done_with: list[int]  # the steps that no later one uses


class SolverLog:
    """A solver's log, trimmed to the steps in use.

    A log can have millions of steps, so they stay on the disk and are read when needed.

    An input clause goes by its *position*: the number of those that the solver was given before.
    """

    @expecting_damage()
    def __init__(self, path: Path, lemmas: Mapping[Literal, Clause]) -> None:
        self._path = path
        self._lemmas = {-selector: lemma for selector, lemma in lemmas.items()}
        self._offsets = array("q", [_NOT_A_STEP])  # in the log, by its ids, which begin at 1
        self._input_ids = array("q")  # in the log, by position
        self._index()
        is_needed, self._steps_in_use = self._trace_back()
        self.inputs_in_use = list(compress(count(), map(is_needed.__getitem__, self._input_ids)))

    @expecting_damage()
    def write_lrat(
        self,
        file: BinaryIO,
        ids: Mapping[int, int],
        last_id: int,
        weakened_by: Sequence[Literal] = (),
    ) -> None:
        """Write the steps as LRAT.

        `ids` are the input clauses' in the proof, by position. The steps follow `last_id`.

        A step that is `weakened_by` more literals needs no unit clauses that deny them.
        """
        for id_, clause, hints, done_with in self._renumbered(ids, last_id):
            if clause is not None:
                file.write(line_of([id_, *clause, *weakened_by, 0, *hints]))
            if done_with:
                file.write(b"%d d %s" % (id_, line_of(done_with)))

    @expecting_damage()
    def write_drat(self, file: BinaryIO) -> None:
        """The same steps without their ids and hints."""
        lines: dict[int, bytes] = {}  # of the steps that are still needed
        for id_, clause, _, done_with in self._renumbered({}, 0):
            if clause is not None:
                lines[id_] = line_of(clause)
                file.write(lines[id_])
            for line in map(lines.pop, done_with):
                is_unit = line.count(b" ") <= 1  # DRAT checkers ignore its deletion
                if not is_unit:
                    file.write(b"d " + line)

    def _index(self) -> None:
        """Note where each step stands, up to the empty clause.

        An id that no step has is the next input clause's.
        """
        offsets = self._offsets
        offset = 0
        with self._path.open("rb") as log:
            for line in log:
                id_, first, _ = line.split(b" ", 2)
                if first != b"d":
                    inputs = range(len(offsets), int(id_))
                    if int(id_) < len(offsets) or len(inputs) > _MOST_INPUTS:  # two ids have merged
                        raise ValueError(f"the id {int(id_)} is out of order")
                    self._input_ids.extend(inputs)
                    offsets.extend([*repeat(_NOT_A_STEP, len(inputs)), offset])
                    if first == b"0":
                        return
                offset += len(line)
        raise ValueError("the log ends before the empty clause")

    def _trace_back(self) -> tuple[bytearray, list[tuple[int, list[int]]]]:
        """Whether each id leads to the empty clause; and the steps that do, in order, each with
        the steps that it is the last to use."""
        offsets = self._offsets
        steps = []
        is_needed = bytearray(len(offsets))
        is_needed[-1] = True
        id_ = len(offsets)
        with self._path.open("rb") as log:
            while (id_ := is_needed.rfind(True, 0, id_)) > 0:
                if offsets[id_] != _NOT_A_STEP:
                    clause, hints = self._read(log, id_)
                    new = {hint for hint in hints if not is_needed[hint]}
                    for hint in new:
                        is_needed[hint] = True
                    last_used = sorted(hint for hint in new if offsets[hint] != _NOT_A_STEP)
                    steps.append((id_, [] if clause == [] else last_used))
        return is_needed, steps[::-1]

    def _renumbered(self, ids: Mapping[int, int], last_id: int) -> Iterator[_Step]:
        new_ids = [_DROPPED] * len(self._offsets)  # by the log's
        for position, id_ in ids.items():
            new_ids[self._input_ids[position]] = id_

        def renumber(old_ids: list[int]) -> list[int]:
            return list(filter(None, map(new_ids.__getitem__, old_ids)))

        with self._path.open("rb") as log:
            for id_, last_used in self._steps_in_use:
                clause, hints = self._read(log, id_)
                if clause is not None:
                    new_ids[id_] = last_id = last_id + 1
                yield _Step(last_id, clause, renumber(hints), renumber(last_used))

    def _read(self, log: BinaryIO, id_: int) -> tuple[Clause | None, list[int]]:
        """A step's clause without selectors, and its hints. A tautology is None, and needs none."""
        log.seek(self._offsets[id_])
        literals, hints = _read_step(log.readline())
        if self._lemmas.keys().isdisjoint(literals):
            return literals, hints
        clause = dict.fromkeys(each for lit in literals for each in self._lemmas.get(lit, [lit]))
        return (None, []) if any(-lit in clause for lit in clause) else (list(clause), hints)


# A log has hundreds of millions of numbers. As JSON, they are read and written in one call into C.


def numbers_in(text: bytes) -> list[int]:
    numbers: list[int] = msgspec.json.decode(b"[%s]" % text.replace(b" ", b","))
    return numbers


def line_of(numbers: list[int]) -> bytes:
    """The numbers as a line of a proof, with its final 0."""
    return msgspec.json.encode([*numbers, 0])[1:-1].replace(b",", b" ") + b"\n"


def _read_step(line: bytes) -> tuple[Clause, list[int]]:
    """The literals and the hints of a line `id literals 0 hints 0`."""
    numbers = numbers_in(line)
    end = numbers.index(0)
    return numbers[1:end], numbers[end + 1 : -1]
