"""From the pieces of a horizon to one LRAT proof, in jobs that can run side by side.

What a solver derives under a cube follows from the formula alone. So the pieces, once trimmed and
renumbered, can stand one after another as the proof's *parts*. Each has clauses that deny its
cubes, and with those the formula is easy to refute. That is the *ending*.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from planner.methods.contract import Progress
from planner.proofs.writing import lrat
from planner.proofs.writing.cubes import WHOLE, Cube, Horizon, denial_of
from planner.proofs.writing.jobs import Inbox, ProofJob
from planner.proofs.writing.pieces import LogPiece
from planner.proofs.writing.refutation import Refutation
from planner.proofs.writing.scouting import Model
from planner.proofs.writing.trimming import SolverLog, expecting_damage
from planner.running.tasks import Outcome, Work


class _Part(NamedTuple):
    path: Path
    denials: dict[Cube, int]  # the id of the clause against each of its cubes
    core: set[int]


class _Ending(NamedTuple):
    log: Path
    input_clauses: int
    cubes: list[Cube]  # whose denials the solver was given after those


class Joining:
    """`waiting` are the jobs that can start. `on_end` gets the last outcome, or any failure."""

    def __init__(
        self,
        horizon: Horizon,
        pieces: list[LogPiece],
        inbox: Inbox,
        on_end: Callable[[Outcome], None],
    ) -> None:
        self.waiting: list[ProofJob] = []
        self._horizon = horizon
        self._inbox = inbox
        self._on_end = on_end
        self._folder = inbox.new_folder()
        self._parts: list[_Part] = []
        self._ending: _Ending | None = None
        if whole := next((piece for piece in pieces if WHOLE in piece.selectors), None):
            pieces = [whole]
        skipped = 0
        for number, piece in enumerate(pieces):
            path = self._folder / f"{number}.part"
            self._add("trimming", partial(_write_part, horizon, piece, skipped, path))
            skipped += piece.lines
        cubes = list(dict.fromkeys(cube for piece in pieces for cube in piece.selectors))
        if WHOLE not in cubes:
            self._add("ending", partial(_find_ending, horizon, cubes, self._folder / "solver.log"))
        self._jobs_left = len(self.waiting)

    def _add(self, name: str, work: Work) -> None:
        self.waiting.append(ProofJob(name, work, self._collect))

    def _collect(self, outcome: Outcome) -> None:
        if outcome.stopped or isinstance(outcome.value, Model):
            self._on_end(outcome)
            return
        if isinstance(outcome.value, _Part):
            self._parts.append(outcome.value)
        elif isinstance(outcome.value, _Ending):
            self._ending = outcome.value
        self._jobs_left -= 1
        if not self._jobs_left:
            work = partial(
                _join, self._horizon, self._parts, self._ending, self._inbox, self._folder
            )
            self.waiting.append(ProofJob("joining", work, self._on_end))


@expecting_damage()
def _write_part(horizon: Horizon, piece: LogPiece, skipped: int, path: Path, _: Progress) -> _Part:
    """It leaves so many ids after the formula's for the parts before it."""
    formula = horizon.formula()
    cubes = {selector: cube for cube, selector in piece.selectors.items()}
    lemmas = {selector: denial_of(cube, formula) for selector, cube in cubes.items() if selector}
    log = SolverLog(piece.log, formula.clause_count(horizon.turns), lemmas, size=piece.size)
    with path.open("wb") as file:
        ids, core = log.write_lrat(file, skipped)
    denials = {cubes[selector] if selector else WHOLE: id_ for selector, id_ in ids.items()}
    return _Part(path, denials, core)


def _find_ending(horizon: Horizon, cubes: list[Cube], log: Path, progress: Progress) -> _Ending:
    """Raises Satisfiable, for a plan that wins before its cube's last turn."""
    with Refutation(horizon, log, progress) as refutation:
        refutation.take_as_proved([denial_of(cube, refutation.formula) for cube in cubes])
        refutation.refutes()
    return _Ending(log, refutation.input_clauses, cubes)


@expecting_damage()
def _join(
    horizon: Horizon,
    parts: list[_Part],
    ending: _Ending | None,
    inbox: Inbox,
    folder: Path,
    progress: Progress,
) -> None:
    # A solver may have come upon the empty clause, and then its part is the whole proof.
    if whole := next((part for part in parts if WHOLE in part.denials), None):
        parts = [whole]
    in_order = sorted(parts, key=lambda part: max(part.denials.values()))
    first, *others = in_order
    core = {id_ for part in parts for id_ in part.core}
    with first.path.rename(folder / "proof.lrat").open("ab") as proof:
        for part in others:
            with part.path.open("rb") as steps:
                shutil.copyfileobj(steps, proof)
            part.path.unlink()
        if ending and not whole:
            ids = {cube: id_ for part in in_order for cube, id_ in part.denials.items()}
            proved = [ids[cube] for cube in ending.cubes]
            last_id = max(ids.values())  # each part ends in a denial
            log = SolverLog(ending.log, ending.input_clauses, {}, proved=proved)
            core |= log.write_lrat(proof, skipped=last_id - ending.input_clauses).core
    lrat.hand_in(horizon, horizon.formula(), core, folder, inbox, progress)
