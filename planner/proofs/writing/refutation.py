"""CaDiCaL refutes the fixed formula, and logs how. The log gives an LRAT or a DRAT proof.

On a small board, `sat-probing` says which lemmas are worth having. CaDiCaL proves each one again
before it may use it, so that they are steps of the same log.
"""

from __future__ import annotations

import time
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count
from math import inf
from pathlib import Path
from typing import NamedTuple, Self

from planner.encodings.cnf import Clause, Literal
from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled_flow import AnyUnrolled, Section, UnrolledFlow
from planner.methods.deepening import horizon_words
from planner.methods.pausing import finish
from planner.methods.progress import Progress
from planner.methods.sat.backends.pysat_core import LratLogger
from planner.methods.sat.unrolling.flowing import add_loop_clauses
from planner.methods.sat.unrolling.probing import ProbingOptions, ProbingPlanner
from planner.methods.sat.unrolling.slices import has_model, load
from planner.proofs.writing.cubes import WHOLE, Cube, Instance, Literals, is_wide, negated
from planner.proofs.writing.trimming import SolverLog
from planner.puzzle.level import Plan

CHEAP_CONFLICTS = 10_000  # before it looks for lemmas
FIRST_CONFLICTS = 1000  # before the first look at the size of the log
MOST_GROWTH = 4  # of the conflicts so far, from one look to the next
_NEVER = 2**30  # conflicts before a pause: nobody takes turns with this solver

# Elimination would take the variables that later clauses name. The others do not pay here.
_OPTIONS = dict.fromkeys(["elim", "preprocesslight", "congruence", "sweep", "lucky", "walk"], 0)
_ALSO_IF_WIDE = {"shrink": 0, "inprocessing": 0, "stabilize": 0, "chrono": 0, "restartint": 50}

GIVEN = "given"  # as the family of a negated cube


class NamedClause(NamedTuple):
    family: str
    turn: int
    literals: Literals


class Satisfiable(Exception):
    """The formula has a model, with these moves. They have not been replayed."""

    def __init__(self, moves: Plan) -> None:
        super().__init__(moves)
        self.moves = moves


class Refutation:
    """One solver, for a `with` block. After the block, its log is complete.

    It has the formula, a unit clause for each literal of `cube`, and each `refuted` cube negated.
    """

    def __init__(
        self,
        instance: Instance,
        log: Path,
        progress: Progress,
        cube: Cube = WHOLE,
        refuted: Collection[Cube] = (),
    ) -> None:
        progress.route = "refuting"
        self._began = time.perf_counter()
        self.formula = instance.formula()
        self.groups = instance.groups  # and those that its models show to be needed
        self._horizon = instance.horizon
        self._is_wide = is_wide(instance.level, instance.encoding)
        self._is_whole = not cube and not refuted
        self._path = log
        self._progress = progress
        self._units = [[-literal] for literal in negated(cube, self.formula)]
        self._given = Section(GIVEN, 0, [negated(each, self.formula) for each in refuted])
        self._later_loops: list[Section] = []
        self._selectors = count(self.formula.variable_count(self._horizon) + 1)
        self._lemmas: dict[Literal, Clause] = {}  # by selector

    def __enter__(self) -> Self:
        # Release 1.9.5 needs a quarter fewer conflicts on wide boards. But it walks through every
        # clause after each call, and a small board has a call for each lemma.
        release = "cadical195" if self._is_wide else "cadical300"
        options = _OPTIONS | (_ALSO_IF_WIDE if self._is_wide else {})
        self._solver = LratLogger(release, self._path, self._progress, options)
        self._solver.add([*self._units, *self._given.clauses])
        # The flow encoding's clauses are few enough to keep, which saves making them twice.
        sections = sections_of(self.formula, self._horizon)
        self._kept = list(sections) if isinstance(self.formula, UnrolledFlow) else None
        parts = (section.clauses for section in self._kept or sections)
        finish(load(parts, self.formula.variable_count(self._horizon), self._solver))
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.close()

    def refutes_within(self, budget: float) -> bool:
        """Refute the formula, or return False if the log outgrows so many bytes first.

        Raises Satisfiable.
        """
        if not self._is_wide and not self._refutes(CHEAP_CONFLICTS):
            assert isinstance(self.formula.turn, TurnEncoding)
            for lemma in _helpful_lemmas(self.formula.turn, self._horizon, self._progress):
                self._prove(lemma)
        conflicts: float = FIRST_CONFLICTS if budget < inf else inf
        while not self._refutes(conflicts):
            self._solver.flush()
            if (size := self._path.stat().st_size + 1) > budget:
                return False
            # Each pause sets the solver back, so the next aims at the budget, by the rate so far.
            growth = min(budget / size, MOST_GROWTH)
            more = (growth - 1) * self._solver.effort()["conflicts"]
            conflicts = max(FIRST_CONFLICTS, int(more) + 1)
        if self._is_whole:
            conflicts = self._solver.effort()["conflicts"]
            costs = self._progress.formula_size, conflicts, time.perf_counter() - self._began
            self._progress.log(horizon_words(self._horizon, "refuted", *costs))
        return True

    def trimmed(self) -> tuple[SolverLog, dict[int, NamedClause]]:
        """The log, with its *core*: the clauses in use, by their position among the inputs.

        The cube's units and the selectors' clauses are left out, since the proof does without them.
        """
        self._progress.route = "trimming"
        log = SolverLog(self._path, self._lemmas)
        core = {}
        first = len(self._units)
        sections = self._kept or sections_of(self.formula, self._horizon)
        for family, t, clauses in chain([self._given], sections, self._later_loops):
            end = first + len(clauses)
            used = log.inputs_in_use
            for position in used[bisect_left(used, first) : bisect_left(used, end)]:
                core[position] = NamedClause(family, t, tuple(clauses[position - first]))
            first = end
        return log, core

    def _refutes(self, conflicts: float, assumptions: Iterable[Literal] = ()) -> bool:
        """Refute the formula under the assumptions. False if that takes more conflicts."""
        while satisfiable := finish(has_model(self._solver, conflicts, list(assumptions), _NEVER)):
            self._exclude(self._solver.model())
        return satisfiable is False

    def _exclude(self, model: list[Literal]) -> None:
        """Add the loop clauses that the model breaks. Raises Satisfiable if there are none."""
        formula = self.formula
        if isinstance(formula, UnrolledFlow) and (
            loops := add_loop_clauses(formula, model, self._horizon, self._solver)
        ):
            self._later_loops += loops
            self.groups = tuple(formula.groups)
        else:
            raise Satisfiable(formula.plan_in(model, self._horizon))

    def _prove(self, lemma: Clause) -> None:
        """Have the solver prove a lemma, through a *selector*: a new variable that denies it.

        The solver does not log what it concludes under several assumptions. With the selector as
        the only one, it concludes the unit ¬selector, which it does log.
        """
        selector = next(self._selectors)
        self._solver.add([-selector, -literal] for literal in lemma)
        self._refutes(inf, [selector])
        self._lemmas[selector] = lemma
        self._solver.add([[*lemma, selector]])


def sections_of(formula: AnyUnrolled, horizon: int) -> Iterator[Section]:
    """The formula's clauses, part by part.

    Only the flow encoding names the families of its clauses.
    """
    if isinstance(formula, UnrolledFlow):
        return formula.sections(horizon)
    return (Section("", 0, clauses) for clauses in formula.parts(horizon))


def _helpful_lemmas(turn: TurnEncoding, horizon: int, progress: Progress) -> list[Clause]:
    """The lemmas that probing finds, in the fixed formula's variables and in order of their turns.

    Sorting twins is not implied, so it is off.
    """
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
