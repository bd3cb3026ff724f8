"""From CaDiCaL's log to a plain LRAT proof: only the steps in use, numbered after the formula.

The log numbers input clauses and steps together, as they came. It also knows a *selector* s for
each lemma, with clauses that make s deny the lemma. Writing the lemma's literals for ¬s turns those
clauses into tautologies, which no step needs, and the unit ¬s into the lemma itself.
"""

from __future__ import annotations

import os
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from planner.encodings.cnf import Clause


class SolverLog:
    def __init__(self, path: Path, input_clauses: int, lemmas: dict[int, Clause]) -> None:
        self._path, self._input_clauses, self._lemmas = path, input_clauses, lemmas
        self._offsets = array("q", [0])  # of each step in the log, by id; -1 for an input clause
        self._renumbered = array("q", [0])  # by id; 0 for a clause that the proof does without
        self._index()

    def write(self, lrat_path: Path, drat_path: Path | None) -> None:
        renumbered, number = self._renumbered, self._input_clauses
        texts: dict[int, str] = {}  # of the steps that are still needed
        with (
            self._path.open("rb") as log,
            lrat_path.open("w", encoding="ascii", newline="") as lrat,
            Path(drat_path or os.devnull).open("w", encoding="ascii", newline="") as drat,
        ):
            for id_, last_used in self._steps_in_use(log):
                literals, hints = self._read(log, id_)
                if (clause := self._without_selectors(literals)) is not None:
                    renumbered[id_] = number = number + 1
                    texts[number] = text = " ".join([*map(str, clause), "0"])
                    reasons = " ".join(map(str, filter(None, map(renumbered.__getitem__, hints))))
                    lrat.write(f"{number} {text} {reasons} 0\n")
                    drat.write(text + "\n")
                if literals and (done := [*filter(None, map(renumbered.__getitem__, last_used))]):
                    lrat.write(f"{number} d {' '.join(map(str, done))} 0\n")
                    gone = [texts.pop(each) for each in done]
                    drat.writelines(f"d {text}\n" for text in gone if text.count(" ") > 1)

    def _index(self) -> None:
        """Up to the empty clause. An id that no step has is the next input clause's."""
        offset = inputs = 0
        with self._path.open("rb") as log:
            for line in log:
                id_, first, _ = line.split(b" ", 2)
                if first != b"d":
                    for _ in range(int(id_) - len(self._offsets)):
                        inputs += 1
                        self._offsets.append(-1)
                        self._renumbered.append(inputs if inputs <= self._input_clauses else 0)
                    self._offsets.append(offset)
                    self._renumbered.append(0)
                    if first == b"0":
                        return
                offset += len(line)
        raise RuntimeError("the solver's log has no empty clause")

    def _steps_in_use(self, log: BinaryIO) -> Iterator[tuple[int, list[int]]]:
        """In order, each with the steps that it is the last to use."""
        offsets, found = self._offsets, []
        needed = {len(offsets) - 1}
        for id_ in reversed(range(len(offsets))):
            if id_ in needed and offsets[id_] >= 0:
                new = set(self._read(log, id_)[1]).difference(needed)
                needed |= new
                found.append((id_, sorted(hint for hint in new if offsets[hint] >= 0)))
        return reversed(found)

    def _read(self, log: BinaryIO, id_: int) -> tuple[list[int], list[int]]:
        log.seek(self._offsets[id_])
        numbers = list(map(int, log.readline().split()))
        end = numbers.index(0)
        return numbers[1:end], numbers[end + 1 : -1]

    def _without_selectors(self, literals: list[int]) -> list[int] | None:
        """None for a tautology."""
        clause = dict.fromkeys(each for lit in literals for each in self._lemmas.get(-lit, [lit]))
        return None if any(-literal in clause for literal in clause) else list(clause)
