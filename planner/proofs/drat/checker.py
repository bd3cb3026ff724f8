"""Checking `drat` evidence against the formula that the level itself gives."""

from __future__ import annotations

import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from dratify import CNF, check_proof
from dratify.lits import from_dimacs, to_dimacs
from dratify.proof import DRATChecker, native_implementation

from planner.encodings.placements import PlacementEncoding
from planner.encodings.unrolled import Unrolled
from planner.formats import dimacs, drat
from planner.formats.text import quoted
from planner.methods.contract import Progress
from planner.proofs.check_layers import Rejected
from planner.proofs.claim import Claim
from planner.proofs.formula import require_same
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.scratch import scratch_folder

# The native checker takes the whole proof at once, at about 12 bytes of memory for each on disk.
NATIVE_MAX_BYTES = 120_000_000
MOST_REBUILDS = 40

Step = tuple[str, tuple[int, ...]]  # "a" or "d", and literals in dratify's numbering


def check(level: Level, claim: Claim, folder: Path, progress: Progress) -> str:
    assert claim.turns
    checker = _check(level, claim.turns - 1, folder, progress)
    return f"accepted by {checker}; this trusts the encoding"


def _check(level: Level, horizon: int, folder: Path, progress: Progress) -> str:
    """Raise Rejected unless the proof refutes "at most `horizon` turns". Returns the checker."""
    formula, proof = Unrolled(PlacementEncoding(level)), folder / "proof.drat"
    require_same(formula, horizon, folder / "formula.cnf")
    proof.open("rb").close()  # an unreadable proof is not a wrong one
    cnf = CNF(formula.variable_count(horizon))
    for clause in formula.formula(horizon):
        cnf.add_dimacs(clause)
    steps = partial(_steps, proof, cnf.nvars + proof.stat().st_size, progress)
    if program := shutil.which("drat-trim"):
        _run_drat_trim(program, formula, horizon, proof)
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


def _steps(path: Path, max_variable: int, progress: Progress) -> Iterator[Step]:
    coded = cache(from_dimacs)  # one int object for each literal keeps a large proof in memory
    for number, (deletion, literals) in enumerate(drat.read_steps(path), 1):
        if (largest := max(map(abs, literals), default=0)) > max_variable:
            raise Rejected(f"proof.drat: step {number}: no variable is as large as {largest}")
        yield "d" if deletion else "a", tuple(map(coded, literals))
        if number % 1000 == 0:
            progress.count(proof_steps=1000)


def _run_drat_trim(program: str, formula: Unrolled, horizon: int, original: Path) -> None:
    """It echoes parts of its input, so it gets only steps that we have parsed and written."""
    with scratch_folder() as scratch:
        derived, proof = Path(scratch, "formula.cnf"), Path(scratch, "proof.drat")
        dimacs.write_formula(formula, horizon, derived, comments=False)
        drat.write_steps(drat.read_steps(original), proof)
        run = subprocess.run([program, derived, proof], capture_output=True, check=False)
    lines = [line.strip() for line in run.stdout.decode("utf-8", "replace").splitlines()]
    if "s VERIFIED" in lines:
        return
    if "s NOT VERIFIED" in lines:
        raise Rejected("proof.drat: drat-trim does not accept it")
    last = next((line for line in reversed(lines) if line), "")
    raise RuntimeError(f"drat-trim gave no verdict (exit code {run.returncode}): {quoted(last)}")
