"""CaDiCaL refutes the fixed formula, and logs how. The log gives an LRAT or a DRAT proof.

Where it does not soon succeed, `sat-probing` says which lemmas are worth having. CaDiCaL proves
each one again before it may use it, so that they are steps of the same log.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from planner.encodings.cnf import Clause, Literal
from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled import Unrolled
from planner.methods.contract import Progress, finish
from planner.methods.sat.backends.pysat_core import LratLogger
from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner
from planner.proofs.writing.trimming import SolverLog
from planner.puzzle.geometry import is_large

CHEAP_CONFLICTS = 10_000  # before it looks for lemmas

# Elimination would take the variables that later lemmas name. The others do not pay here.
_SWITCHED_OFF = ("elim", "preprocesslight", "congruence", "sweep", "lucky", "walk")


class Refutation:
    """Of the formula for a horizon that is known to have no plan. The log goes in `folder`."""

    def __init__(self, formula: Unrolled, horizon: int, folder: Path, progress: Progress) -> None:
        self._formula = formula
        self._horizon = horizon
        self._path = folder / "solver.log"
        self._progress = progress

    def within(self, conflicts: int) -> SolverLog | None:
        """By the solver alone. None if that takes more conflicts."""
        with self._solver() as solver:
            satisfiable = solver.solve_within(conflicts)
        return None if satisfiable is None else self._log(satisfiable, lemmas={})

    def to_the_end(self) -> SolverLog:
        lemmas: dict[Literal, Clause] = {}
        with self._solver() as solver:
            may_need_lemmas = not is_large(self._formula.turn.level)
            if may_need_lemmas and solver.solve_within(CHEAP_CONFLICTS) is None:
                lemmas = self._prove_lemmas(solver)
            satisfiable = solver.solve([])
        return self._log(satisfiable, lemmas)

    @contextmanager
    def _solver(self) -> Iterator[LratLogger]:
        with LratLogger(self._path, self._progress, dict.fromkeys(_SWITCHED_OFF, 0)) as solver:
            solver.add(self._formula.formula(self._horizon))
            yield solver

    def _log(self, satisfiable: bool, lemmas: dict[Literal, Clause]) -> SolverLog:
        if satisfiable:
            raise RuntimeError(f"the formula for {self._horizon} turns is satisfiable after all")
        return SolverLog(self._path, self._formula.clause_count(self._horizon), lemmas)

    def _prove_lemmas(self, solver: LratLogger) -> dict[Literal, Clause]:
        """Returns each lemma by its *selector*, a new variable that denies the lemma.

        The solver does not log what it concludes under several assumptions. With the selector as
        the only one, it concludes the unit ¬selector, which it does log.
        """
        selectors = count(self._formula.variable_count(self._horizon) + 1)
        lemmas: dict[Literal, Clause] = {}
        for lemma in _helpful_lemmas(self._formula.turn, self._horizon, self._progress):
            selector = next(selectors)
            lemmas[selector] = lemma
            solver.add([-selector, -literal] for literal in lemma)
            if not solver.solve([selector]):
                solver.add([[*lemma, selector]])
            if len(lemmas) % 1000 == 0:
                self._progress.count(proof_steps=1000)
        return lemmas


def _helpful_lemmas(turn: TurnEncoding, horizon: int, progress: Progress) -> list[Clause]:
    """In the fixed formula's variables, by turn. Sorting twins is not implied, so it is off."""
    options = ProbingOptions(encoding=type(turn), prune=False, twins=False)
    probing = ProbingPlanner(turn.level, Progress(), options)
    for each in range(horizon + 1):
        finish(probing.plan_within(each))
        progress.count()  # shows that the work goes on
    fixed: dict[Literal, Literal] = {}  # by the literal that probing uses
    for t, variables in enumerate(probing.formula.timeline.variables):
        for v in range(1, turn.stride + 1):
            fixed[variables[v]] = t * turn.stride + v
            fixed[-variables[v]] = -(t * turn.stride + v)
    lemmas = [[fixed[literal] for literal in lemma] for lemma in probing.lemmas]

    def last_turn_named(lemma: Clause) -> int:
        return (max(map(abs, lemma)) - 1) // turn.stride

    return sorted(lemmas, key=last_turn_named)
