"""The table of formats in which a level goes to other solvers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from planner.encodings.unrolled import Unrolled
from planner.encodings.unrolled_flow import AnyUnrolled
from planner.formats.formulas import asp, dimacs, pddl
from planner.puzzle.level import Level


class Question(NamedTuple):
    level: Level
    horizon: int | None
    formula: Callable[[], AnyUnrolled]  # builds it
    minimize: str


Writer = Callable[[Question], Iterable[str]]


class Format(NamedTuple):
    """It is one file with a suffix, or a folder of files with fixed names."""

    files: dict[str, Writer]  # by that suffix, or by those names
    takes: tuple[str, ...] = ()  # the settings that have an effect on it
    needs: tuple[str, ...] = ()
    comment: str = "c"  # how a line of its header begins

    @property
    def suffix(self) -> str | None:
        return next(iter(self.files)) if len(self.files) == 1 else None


def _dimacs(question: Question) -> Iterable[str]:
    assert question.horizon is not None
    return dimacs.formula_lines(question.formula(), question.horizon)


def _wcnf(question: Question) -> Iterable[str]:
    formula = question.formula()
    assert question.horizon is not None and isinstance(formula, Unrolled)
    return dimacs.weighted_lines(formula, question.horizon, question.minimize)


def _asp(question: Question) -> Iterable[str]:
    return [asp.program(question.level, question.horizon)]


def _domain(question: Question) -> Iterable[str]:
    return [pddl.domain(question.level)]


def _problem(question: Question) -> Iterable[str]:
    return [pddl.problem(question.level)]


FORMATS = {
    "dimacs": Format({".cnf": _dimacs}, takes=("horizon", "encoding"), needs=("horizon",)),
    "wcnf": Format({".wcnf": _wcnf}, takes=("horizon", "encoding", "minimize"), needs=("horizon",)),
    "asp": Format({".lp": _asp}, takes=("horizon",), comment="%"),
    "pddl": Format({"domain.pddl": _domain, "problem.pddl": _problem}),
}
