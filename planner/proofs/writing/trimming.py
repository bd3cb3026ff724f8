"""From CaDiCaL's log to a plain LRAT proof: only the steps in use, numbered after the formula.

The log numbers input clauses and steps together, as they came. It also knows a *selector* s for
each lemma, with clauses that make s deny the lemma. Writing the lemma's literals for ¬s turns those
clauses into tautologies, which no step needs, and the unit ¬s into the lemma itself.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from planner.encodings.cnf import Clause

_NOT_A_STEP = -1  # as the offset of an input clause


class _Step(NamedTuple):
    """With the ids of the proof."""

    id: int
    clause: Clause | None  # None for a tautology, which takes no id of its own
    hints: list[int]
    done_with: list[int]  # the steps that no later one uses


class SolverLog:
    """A log can have millions of steps, so they stay on the disk and are read when needed."""

    def __init__(self, path: Path, input_clauses: int, lemmas: dict[int, Clause]) -> None:
        self._path = path
        self._input_clauses = input_clauses
        self._lemmas = lemmas  # by selector
        # Both by the log's ids, which begin at 1.
        self._offsets = array("q", [0])  # where each step stands in the log
        self._renumbered = array("q", [0])  # its id in the proof; 0 if the proof does without it
        self._index()

    def write_lrat(self, path: Path) -> None:
        with path.open("w", encoding="ascii", newline="") as file:
            for id_, clause, hints, done_with in self._trimmed():
                if clause is not None:
                    file.write(f"{id_} {_spaced([*clause, 0])} {_spaced(hints)} 0\n")
                if done_with:
                    file.write(f"{id_} d {_spaced(done_with)} 0\n")

    def write_drat(self, path: Path) -> None:
        """The same steps without their ids and hints."""
        lines: dict[int, str] = {}  # of the steps that are still needed
        with path.open("w", encoding="ascii", newline="") as file:
            for id_, clause, _, done_with in self._trimmed():
                if clause is not None:
                    lines[id_] = f"{_spaced([*clause, 0])}\n"
                    file.write(lines[id_])
                for line in map(lines.pop, done_with):
                    is_unit = line.count(" ") <= 1  # DRAT checkers ignore its deletion
                    if not is_unit:
                        file.write(f"d {line}")

    def _trimmed(self) -> Iterator[_Step]:
        last_id = self._input_clauses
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

    def _index(self) -> None:
        """Up to the empty clause. An id that no step has is the next input clause's."""
        offset = inputs = 0
        with self._path.open("rb") as log:
            for line in log:
                id_, first, _ = line.split(b" ", 2)
                if first != b"d":
                    for _ in range(int(id_) - len(self._offsets)):
                        inputs += 1
                        self._offsets.append(_NOT_A_STEP)
                        self._renumbered.append(inputs if inputs <= self._input_clauses else 0)
                    self._offsets.append(offset)
                    self._renumbered.append(0)
                    if first == b"0":
                        return
                offset += len(line)
        raise RuntimeError("the solver's log has no empty clause")

    def _steps_in_use(self, log: BinaryIO) -> Iterator[tuple[int, list[int]]]:
        """In order, each with the steps that it is the last to use."""
        offsets = self._offsets
        found = []
        needed = {len(offsets) - 1}  # the empty clause
        for id_ in reversed(range(len(offsets))):
            if id_ in needed and offsets[id_] != _NOT_A_STEP:
                _, hints = self._read(log, id_)
                new = set(hints).difference(needed)
                needed |= new
                steps = [hint for hint in new if offsets[hint] != _NOT_A_STEP]
                found.append((id_, sorted(steps)))
        return reversed(found)

    def _read(self, log: BinaryIO, id_: int) -> tuple[list[int], list[int]]:
        """The literals and the hints of a line `id literals 0 hints 0`."""
        log.seek(self._offsets[id_])
        numbers = list(map(int, log.readline().split()))
        end = numbers.index(0)
        return numbers[1:end], numbers[end + 1 : -1]

    def _without_selectors(self, literals: list[int]) -> list[int] | None:
        """None for a tautology."""
        clause = dict.fromkeys(each for lit in literals for each in self._lemmas.get(-lit, [lit]))
        return None if any(-literal in clause for literal in clause) else list(clause)


def _spaced(numbers: list[int]) -> str:
    return " ".join(map(str, numbers))
