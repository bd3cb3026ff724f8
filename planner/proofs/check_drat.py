"""Checking `drat` evidence against the formula that the level itself gives."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

from dratify import CNF, check_proof
from dratify.lits import from_dimacs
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


def check_refutation(level: Level, horizon: int, folder: Path, progress: Progress) -> str:
    """Raise Rejected unless the proof refutes "at most `horizon` turns". Returns the checker."""
    formula, proof = Unrolled(PlacementEncoding(level)), folder / "proof.drat"
    _require_same(formula, horizon, folder / "formula.cnf")
    proof.open("rb").close()  # an unreadable proof is not a wrong one
    if program := shutil.which("drat-trim"):
        _run_drat_trim(program, formula, horizon, proof)
        return "drat-trim"
    cnf = CNF(formula.variable_count(horizon))
    for clause in formula.formula(horizon):
        cnf.add_dimacs(clause)
    with suppress(ImportError):
        import_module("cdclkit")  # offers its native engine to dratify
    steps = _steps(proof, cnf.nvars + proof.stat().st_size, progress)
    native = native_implementation() and proof.stat().st_size <= NATIVE_MAX_BYTES
    result = check_proof(cnf, steps) if native else DRATChecker(cnf).check(steps)
    if not (result.ok and result.reached_empty):
        step = f"step {result.failed_step}: " if result.failed_step > 0 else ""
        raise Rejected(f"proof.drat: {step}{result.reason}")
    return "dratify, native" if native else "dratify"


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


def _steps(
    path: Path, max_variable: int, progress: Progress
) -> Iterator[tuple[str, tuple[int, ...]]]:
    known: dict[str, int] = {}  # one int object for each literal keeps a large proof in memory
    kind, literals = "a", list[int]()
    with path.open(encoding="utf-8-sig") as file:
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


def _run_drat_trim(program: str, formula: Unrolled, horizon: int, proof: Path) -> None:
    with scratch_folder() as scratch:
        derived = Path(scratch, "formula.cnf")
        with derived.open("w", encoding="ascii") as file:
            file.writelines(dimacs.formula_lines(formula, horizon, comments=False))
        run = subprocess.run([program, derived, proof.resolve()], capture_output=True, check=False)
    lines = [line.strip() for line in run.stdout.decode("utf-8", "replace").splitlines()]
    if "s VERIFIED" in lines:
        return
    if "s NOT VERIFIED" in lines:
        raise Rejected("proof.drat: drat-trim does not accept it")
    last = next((line for line in reversed(lines) if line), "")
    raise RuntimeError(f"drat-trim gave no verdict (exit code {run.returncode}): {quoted(last)}")
