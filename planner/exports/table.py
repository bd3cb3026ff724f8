"""The table of formats in which a level goes to other solvers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from planner.encodings.unrolled import Unrolled
from planner.encodings.unrolled_flow import AnyUnrolled
from planner.formats.formulas import asp, dimacs, pddl
from planner.puzzle.level import Level


class Instance(NamedTuple):
    level: Level
    horizon: int | None
    formula: Callable[[], AnyUnrolled]  # builds it
    minimize: str


Writer = Callable[[Instance], Iterable[str]]


class Format(NamedTuple):
    """A format for export: one file with a suffix, or a folder of files with fixed names."""

    files: dict[str, Writer]  # by that suffix, or by those names
    takes: tuple[str, ...] = ()  # the settings that have an effect on it
    needs: tuple[str, ...] = ()
    comment: str = "c"  # how a line of its header begins

    @property
    def suffix(self) -> str | None:
        return next(iter(self.files)) if len(self.files) == 1 else None


def _dimacs(instance: Instance) -> Iterable[str]:
    assert instance.horizon is not None
    return dimacs.formula_lines(instance.formula(), instance.horizon)


def _wcnf(instance: Instance) -> Iterable[str]:
    formula = instance.formula()
    assert instance.horizon is not None and isinstance(formula, Unrolled)
    return dimacs.weighted_lines(formula, instance.horizon, instance.minimize)


def _asp(instance: Instance) -> Iterable[str]:
    return [asp.program(instance.level, instance.horizon)]


def _domain(instance: Instance) -> Iterable[str]:
    return [pddl.domain(instance.level)]


def _problem(instance: Instance) -> Iterable[str]:
    return [pddl.problem(instance.level)]


FORMATS = {
    "dimacs": Format({".cnf": _dimacs}, takes=("horizon", "encoding"), needs=("horizon",)),
    "wcnf": Format({".wcnf": _wcnf}, takes=("horizon", "encoding", "minimize"), needs=("horizon",)),
    "asp": Format({".lp": _asp}, takes=("horizon",), comment="%"),
    "pddl": Format({"domain.pddl": _domain, "problem.pddl": _problem}),
}
