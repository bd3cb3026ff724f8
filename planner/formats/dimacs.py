"""DIMACS: the unrolled formula out, an outside solver's answer in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from planner.encodings.unrolled import Unrolled
from planner.formats.text import numbered_lines, quoted
from planner.puzzle.errors import InputError

MAX_MODEL_BYTES = 256 << 20

_VERDICTS = {"sat": "sat", "satisfiable": "sat", "unsat": "unsat", "unsatisfiable": "unsat"}
_VERDICTS |= {"unknown": "unknown", "indet": "unknown", "indeterminate": "unknown"}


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


def parse_answer(text: str) -> tuple[str, set[int]]:
    """ "sat", "unsat" or "unknown", and the true variables; in competition or MiniSat style."""
    verdict, true = None, set[int]()
    for number, line in numbered_lines(text):
        words = line.split()
        if words[0] == "c":
            verdict = verdict or ("unknown" if words == ["c", "UNKNOWN"] else None)  # CaDiCaL
            continue
        if re.search(r"Problem Statistics|^WARNING: for repeatability", line):
            advice = "run `minisat formula.cnf result.txt`, and pass its result file, result.txt"
            raise InputError(f"this is MiniSat's screen output, which has no model; {advice}")
        if (said := line.lower().removeprefix("s ").strip()) in _VERDICTS:
            verdict = _VERDICTS[said]
            continue
        for word in words[words[0] == "v" :]:
            if not re.fullmatch(r"-?[0-9]{1,18}", word):
                raise InputError(f"expected a solver's model but found {quoted(line)}", number)
            true.add(int(word))
    true = {literal for literal in true if literal > 0}
    if not true and verdict in (None, "sat"):
        raise InputError("there is no model in it")
    return verdict or "sat", true
