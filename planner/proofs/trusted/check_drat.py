"""Checking `drat` evidence against the formula that the level itself gives."""

from __future__ import annotations

import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from dratify import CNF, check_proof
from dratify.lits import from_dimacs, to_dimacs
from dratify.proof import DRATChecker, native_implementation

from planner.encodings.unrolled import Unrolled
from planner.formats.formulas import dimacs
from planner.formats.text import quoted
from planner.methods.contract import Crash
from planner.methods.progress import Progress
from planner.outputs.scratch import scratch_folder
from planner.proofs.trusted import check_lrat
from planner.proofs.trusted.certificate import Certificate
from planner.proofs.trusted.check_layers import Rejected
from planner.proofs.trusted.drat_steps import read_steps, write_steps
from planner.proofs.trusted.evidence import Accepted, drat_formula
from planner.puzzle.errors import InputError

# The native checker takes the whole proof at once, at about 12 bytes of memory for each on disk.
NATIVE_MAX_BYTES = 120_000_000
MOST_REBUILDS = 40

Step = tuple[str, tuple[int, ...]]  # "a" or "d", and literals in dratify's numbering


def check(certificate: Certificate, progress: Progress) -> Accepted:
    formula, horizon = drat_formula(certificate)
    proof = certificate.folder / "proof.drat"
    proof.open("rb").close()  # an unreadable proof is not a wrong one
    program = shutil.which("drat-trim")
    if program and _trims_to_lrat(program, formula, horizon, proof):
        checker = "drat-trim, and with its hints by check_lrat"
    else:
        checker = replay(formula.formula(horizon), formula.variable_count(horizon), proof, progress)
        if program:
            checker += " and drat-trim"
    summary = f"accepted by {checker}; this trusts the encoding"
    return Accepted(summary, ("formula.cnf", "proof.drat"))


def replay(
    clauses: Iterable[Sequence[int]], variables: int, proof: Path, progress: Progress
) -> str:
    """Raise Rejected unless the proof refutes the clauses. Returns the checker's name."""
    cnf = CNF(variables)
    for clause in clauses:
        cnf.add_dimacs(clause)
    steps = partial(_steps, proof, variables, progress)
    with suppress(ImportError):
        import_module("cdclkit")  # offers its native engine to dratify
    native = native_implementation() and proof.stat().st_size <= NATIVE_MAX_BYTES
    # dratify keeps a literal whose reason was deleted, so its RAT check must never meet a deletion.
    # The first try has deletions but no RAT, the second RAT but no deletions, and the third both.
    if native:
        result = check_proof(cnf, steps(), check_rat=False)
    else:
        result = DRATChecker(cnf, check_rat=False).check(steps())
    if result.failed_clause:
        native = False
        result = DRATChecker(cnf, apply_deletions=False).check(steps())
    if result.failed_clause and _holds_with_deletions(cnf, steps(), proof):
        return "dratify"
    if not (result.ok and result.reached_empty):
        step = f"step {result.failed_step}: " if result.failed_step > 0 else ""
        raise Rejected(f"proof.drat: {step}{result.reason}")
    return "dratify, native" if native else "dratify"


def _holds_with_deletions(cnf: CNF, steps: Iterator[Step], path: Path) -> bool:
    """Whether the proof holds with both RAT steps and deletions.

    A RAT step may need an earlier deletion. It gets a new checker with just the live clauses.
    """
    live = Counter(frozenset(clause) for clause in cnf.clauses)
    checker = DRATChecker(cnf, check_rat=False)
    stale = False  # whether the checker still holds a clause that has been deleted
    rebuilds = 0
    for kind, literals in steps:
        clause = frozenset(literals)
        if kind == "d":
            if len(clause) > 1 and live[clause]:
                live[clause] -= 1
                stale = True
            continue
        checker.check_rat = not stale
        if not checker.check_step(kind, literals):
            if not stale:
                return False
            rebuilds += 1
            if rebuilds > MOST_REBUILDS:
                cause = (
                    "unsupported: too many RAT steps follow deletions for us to judge this proof"
                )
                raise InputError(cause, source=str(path))
            remaining = CNF(cnf.nvars)
            for kept, copies in live.items():
                if copies:
                    remaining.add_dimacs(map(to_dimacs, kept))
            checker = DRATChecker(remaining)
            stale = False
            if not checker.check_step(kind, literals):
                return False
        if not literals:
            return True
        live[clause] += 1
    return False


def _steps(path: Path, variables: int, progress: Progress) -> Iterator[Step]:
    """The proof's steps in dratify's numbering.

    The proof's own variables are numbered on from the formula's, since checkers size arrays by the
    largest.
    """
    fresh: dict[int, int] = {}

    @cache  # one int object for each literal keeps a large proof in memory
    def coded(literal: int) -> int:
        if (variable := abs(literal)) > variables:
            variable = fresh.setdefault(variable, variables + len(fresh) + 1)
        return int(from_dimacs(variable if literal > 0 else -variable))

    for number, (deletion, literals) in enumerate(read_steps(path), 1):
        yield "d" if deletion else "a", tuple(map(coded, literals))
        if number % 1000 == 0:
            progress.count(proof_steps=1000)


def _trims_to_lrat(program: str, formula: Unrolled, horizon: int, original: Path) -> bool:
    """Whether drat-trim finds hints with which our LRAT checker accepts the proof.

    drat-trim is fast but not trusted: it may refuse a proof, and otherwise only finds hints.

    It echoes parts of its input, so it gets only steps that we have parsed and written again.
    """
    with scratch_folder() as scratch:
        cnf, proof, hints = (Path(scratch, name) for name in ("formula", "proof", "hints"))
        dimacs.write_formula(formula, horizon, cnf, comments=False)
        steps = _steps(original, formula.variable_count(horizon), Progress())
        write_steps(((kind == "d", [*map(to_dimacs, lits)]) for kind, lits in steps), proof)
        run = subprocess.run([program, cnf, proof, "-L", hints], capture_output=True, check=False)
        lines = [line.strip() for line in run.stdout.decode("utf-8", "replace").splitlines()]
        if "s NOT VERIFIED" in lines:
            raise Rejected("proof.drat: drat-trim does not accept it")
        if "s VERIFIED" not in lines:
            last = quoted(next((line for line in reversed(lines) if line), ""))
            raise Crash(f"drat-trim gave no verdict (exit code {run.returncode}): {last}")
        with suppress(OSError, ValueError, check_lrat.NotRefuted), hints.open("rb") as lrat:
            return check_lrat.check(formula.formula(horizon), lrat) > 0
    return False
