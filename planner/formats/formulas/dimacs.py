"""The unrolled formula as DIMACS, and with an objective as WCNF."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from planner.encodings.cnf import Literal
from planner.encodings.objectives import OBJECTIVES
from planner.encodings.unrolled import Unrolled
from planner.encodings.unrolled_flow import AnyUnrolled


def formula_lines(formula: AnyUnrolled, horizon: int, *, comments: bool = True) -> Iterator[str]:
    if comments:
        when = "if and only if" if formula.models_are_plans else "if"
        yield f"c The Virus: satisfiable {when} a plan of at most {horizon} turns exists.\n"
        yield from _names(formula, horizon)
    yield f"p cnf {formula.variable_count(horizon)} {formula.clause_count(horizon)}\n"
    yield from map(clause_line, formula.formula(horizon))


def weighted_lines(formula: Unrolled, horizon: int, objective: str) -> Iterator[str]:
    """The lines of a WCNF file.

    As in the MaxSAT Evaluation since 2022, it has no header, and `h` stands before a hard clause.
    """
    yield f"c The Virus: the optimum is the fewest {objective} of a plan within {horizon} turns.\n"
    yield from _names(formula, horizon)
    yield from (f"h {clause_line(clause)}" for clause in formula.formula(horizon))
    yield from (f"1 {clause_line(clause)}" for clause in OBJECTIVES[objective](formula, horizon))


def _names(formula: AnyUnrolled, horizon: int) -> Iterator[str]:
    yield "c Each variable is named predicate(arguments)@turn; molecules go by their ids.\n"
    yield from (f"c {variable} {name}\n" for variable, name in formula.names(horizon))


def clause_line(clause: Sequence[Literal]) -> str:
    return " ".join(map(str, clause)) + " 0\n"


def write_formula(formula: AnyUnrolled, horizon: int, path: Path, *, comments: bool = True) -> None:
    with path.open("w", encoding="ascii", newline="") as file:
        file.writelines(formula_lines(formula, horizon, comments=comments))
