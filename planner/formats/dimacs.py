"""The unrolled formula as DIMACS."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from planner.encodings.unrolled import Unrolled


def formula_lines(formula: Unrolled, horizon: int, *, comments: bool = True) -> Iterator[str]:
    if comments:
        yield f"c The Virus: satisfiable if and only if a plan of at most {horizon} turns exists.\n"
        yield "c Each variable is named predicate(arguments)@turn; molecules go by their ids.\n"
        yield from (f"c {variable} {name}\n" for variable, name in formula.names(horizon))
    yield f"p cnf {formula.variable_count(horizon)} {formula.clause_count(horizon)}\n"
    yield from (" ".join(map(str, clause)) + " 0\n" for clause in formula.formula(horizon))


def write_formula(formula: Unrolled, horizon: int, path: Path, *, comments: bool = True) -> None:
    with path.open("w", encoding="ascii", newline="") as file:
        file.writelines(formula_lines(formula, horizon, comments=comments))
