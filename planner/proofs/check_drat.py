"""Checking `drat` evidence against the formula that the level itself gives."""

from __future__ import annotations

import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

from dratify import CNF, check_proof
from dratify.lits import from_dimacs, to_dimacs
from dratify.proof import DRATChecker, native_implementation

from planner.encodings.placements import PlacementEncoding
from planner.encodings.unrolled import Unrolled
from planner.formats import dimacs
from planner.formats.text import quoted
from planner.methods.contract import Progress
from planner.proofs.check_layers import Rejected
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.scratch import scratch_folder

# The native checker takes the whole proof at once, at about 12 bytes of memory for each on disk.
NATIVE_MAX_BYTES = 120_000_000
MOST_REBUILDS = 40

Step = tuple[str, tuple[int, ...]]  # "a" or "d", and literals in dratify's numbering


def check_refutation(level: Level, horizon: int, folder: Path, progress: Progress) -> str:
    """Raise Rejected unless the proof refutes "at most `horizon` turns". Returns the checker."""
    formula, proof = Unrolled(PlacementEncoding(level)), folder / "proof.drat"
    _require_same(formula, horizon, folder / "formula.cnf")
    proof.open("rb").close()  # an unreadable proof is not a wrong one
    cnf = CNF(formula.variable_count(horizon))
    for clause in formula.formula(horizon):
        cnf.add_dimacs(clause)
    steps = partial(_steps, proof, cnf.nvars + proof.stat().st_size, progress)
    if program := shutil.which("drat-trim"):
        _run_drat_trim(program, formula, horizon, steps())
    with suppress(ImportError):
        import_module("cdclkit")  # offers its native engine to dratify
    native = native_implementation() and proof.stat().st_size <= NATIVE_MAX_BYTES
    # dratify keeps a literal whose reason was deleted, so its RAT check must never meet a deletion.
    if native:
        result = check_proof(cnf, steps(), check_rat=False)
    else:
        result = DRATChecker(cnf, check_rat=False).check(steps())
    if result.failed_clause:
        native, result = False, DRATChecker(cnf, apply_deletions=False).check(steps())
    if result.failed_clause and _holds_with_deletions(cnf, steps(), proof):
        return "dratify"
    if not (result.ok and result.reached_empty):
        step = f"step {result.failed_step}: " if result.failed_step > 0 else ""
        raise Rejected(f"proof.drat: {step}{result.reason}")
    return ("drat-trim and " if program else "") + ("dratify, native" if native else "dratify")


def _holds_with_deletions(cnf: CNF, steps: Iterator[Step], path: Path) -> bool:
    """A RAT step may need an earlier deletion. It gets a new checker with just the live clauses."""
    live = Counter(frozenset(clause) for clause in cnf.clauses)
    checker, stale, rebuilds = DRATChecker(cnf, check_rat=False), False, 0
    for kind, literals in steps:
        clause = frozenset(literals)
        if kind == "d":
            if len(clause) > 1 and live[clause]:
                live[clause], stale = live[clause] - 1, True
            continue
        checker.check_rat = not stale
        if not checker.check_step(kind, literals):
            if not stale:
                return False
            if (rebuilds := rebuilds + 1) > MOST_REBUILDS:
                cause = (
                    "unsupported: too many RAT steps follow deletions for us to judge this proof"
                )
                raise InputError(cause, source=str(path))
            remaining = CNF(cnf.nvars)
            for kept in +live:
                remaining.add_dimacs(map(to_dimacs, kept))
            checker, stale = DRATChecker(remaining), False
            if not checker.check_step(kind, literals):
                return False
        if not literals:
            return True
        live[clause] += 1
    return False


def _require_same(formula: Unrolled, horizon: int, path: Path) -> None:
    expected = (line.split() for line in dimacs.formula_lines(formula, horizon, comments=False))
    with path.open(encoding="utf-8-sig") as file:
        lines = ((number, line.split()) for number, line in enumerate(file, 1))
        found = ((number, words) for number, words in lines if words and words[0] != "c")
        for wanted, entry in zip_longest(expected, found):
            if entry is None or entry[1] != wanted:
                place = f"line {entry[0]} differs" if entry else "it ends early"
                cause = f"is not this level's formula for at most {horizon} turns"
                raise Rejected(f"formula.cnf {cause}: {place}")


def _steps(path: Path, max_variable: int, progress: Progress) -> Iterator[Step]:
    known: dict[str, int] = {}  # one int object for each literal keeps a large proof in memory
    kind, literals = "a", list[int]()
    with path.open(encoding="utf-8-sig", newline="\n") as file:
        for number, line in enumerate(file, 1):
            for word in () if line.startswith("c") else line.split():
                if word == "0":
                    yield kind, tuple(literals)
                    kind, literals = "a", []
                elif word == "d" and not literals:
                    kind = "d"
                elif word in known:
                    literals.append(known[word])
                elif word.removeprefix("-").isdecimal() and len(word) < 19 and int(word):
                    if abs(int(word)) > max_variable:
                        raise Rejected(
                            f"proof.drat: line {number}: no variable is as large as {word}"
                        )
                    literals.append(known.setdefault(word, from_dimacs(int(word))))
                elif word != "-" or line.endswith("\n"):  # a lone "-" ends a proof that was cut off
                    raise InputError(f"{quoted(word)} is not text DRAT", number, str(path))
            if number % 1000 == 0:
                progress.count(proof_steps=1000)


def _run_drat_trim(program: str, formula: Unrolled, horizon: int, steps: Iterator[Step]) -> None:
    """It echoes parts of its input, so it gets only steps that we have parsed and written."""
    with scratch_folder() as scratch:
        derived, proof = Path(scratch, "formula.cnf"), Path(scratch, "proof.drat")
        with proof.open("w", encoding="ascii") as file:
            for kind, literals in steps:
                print(*["d"] * (kind == "d"), *map(to_dimacs, literals), 0, file=file)
        with derived.open("w", encoding="ascii") as file:
            file.writelines(dimacs.formula_lines(formula, horizon, comments=False))
        run = subprocess.run([program, derived, proof], capture_output=True, check=False)
    lines = [line.strip() for line in run.stdout.decode("utf-8", "replace").splitlines()]
    if "s VERIFIED" in lines:
        return
    if "s NOT VERIFIED" in lines:
        raise Rejected("proof.drat: drat-trim does not accept it")
    last = next((line for line in reversed(lines) if line), "")
    raise RuntimeError(f"drat-trim gave no verdict (exit code {run.returncode}): {quoted(last)}")
