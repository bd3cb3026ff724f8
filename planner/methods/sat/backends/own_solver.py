"""A user's own SAT solver: a program in the SAT Competition's style, or an IPASIR library.

Neither is trusted with a model, which is checked against every clause. Its "unsatisfiable" is.
"""

from __future__ import annotations

import ctypes
import os
import re
import shlex
import shutil
import signal
import subprocess
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from planner.formats.formulas.answers import parse_answer, statistics_in
from planner.methods.contract import Crash, GaveUp
from planner.methods.progress import Progress
from planner.methods.sat.backends.interface import Backend
from planner.outputs.scratch import scratch_folder
from planner.puzzle.errors import InputError

# As exit codes, and from IPASIR.
SATISFIABLE = 10
UNSATISFIABLE = 20


class OwnSolver(Backend):
    IS_INCREMENTAL: ClassVar[bool]

    def __init__(self, path: str, progress: Progress) -> None:
        super().__init__(progress)
        self.path = path
        self._clauses: list[Sequence[int]] = []
        self._model: list[int] = []

    @staticmethod
    @abstractmethod
    def version_of(path: str) -> str:
        """The solver's version. Raises InputError if this is no such solver."""

    @abstractmethod
    def _answer(self, assumptions: Sequence[int]) -> set[int] | None:
        """The true variables of a model, if there is one."""

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self._clauses += clauses

    def solve(self, assumptions: Sequence[int]) -> bool:
        if (true := self._answer(assumptions)) is None:
            return False
        self._model = [v if v in true else -v for v in range(1, self._variable_count() + 1)]
        units = [[literal] for literal in assumptions]
        is_broken = set(self._model).isdisjoint
        if broken := next(filter(is_broken, chain(self._clauses, units)), None):
            clause = " ".join(map(str, broken))
            raise Crash(f"the model from {self.path} fails the formula, at the clause {clause}")
        return True

    def model(self) -> list[int]:
        return self._model

    def _variable_count(self) -> int:
        return max(map(abs, chain.from_iterable(self._clauses)))


class _NoAnswerPrinted(Crash):
    """The program may be like MiniSat, which writes its answer only to a second file."""


class Program(OwnSolver):
    """A solver that runs once for each question, with a DIMACS file as its argument."""

    IS_INCREMENTAL = False
    _WITH_RESULT_FILE: ClassVar[set[str]] = set()  # the paths of those that have printed no answer

    def __init__(self, path: str, progress: Progress) -> None:
        super().__init__(path, progress)
        self._effort: dict[str, int] = {}

    @staticmethod
    def version_of(path: str) -> str:
        program = command_of(path)[0]  # CaDiCaL refuses --version beside other flags
        if not shutil.which(program):
            raise InputError("there is no program here that can be run", source=program)
        with suppress(OSError, subprocess.TimeoutExpired):
            run = subprocess.run([program, "--version"], input=b"", capture_output=True, timeout=5)
            if run.returncode == 0 and (lines := run.stdout.strip().splitlines()):
                return lines[0].decode("utf-8", "replace")[:100]
        return "version unknown"

    def effort(self) -> dict[str, int]:
        return self._effort

    def _answer(self, assumptions: Sequence[int]) -> set[int] | None:
        clauses = [*self._clauses, *[[literal] for literal in assumptions]]
        with scratch_folder() as scratch:
            formula = Path(scratch, "formula.cnf")
            with formula.open("w", encoding="ascii") as file:
                file.write(f"p cnf {self._variable_count()} {len(clauses)}\n")
                file.writelines(" ".join(map(str, clause)) + " 0\n" for clause in clauses)
            try:
                return self._run(formula)
            except _NoAnswerPrinted:
                self._WITH_RESULT_FILE.add(self.path)
                return self._run(formula)

    def _run(self, formula: Path) -> set[int] | None:
        result_file = formula.with_name("result.txt")
        files = [formula, result_file] if self.path in self._WITH_RESULT_FILE else [formula]
        run = subprocess.run([*command_of(self.path), *files], capture_output=True, check=False)
        code = run.returncode
        if code not in (0, SATISFIABLE, UNSATISFIABLE):
            cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            said = run.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2][:200]
            crash = f"the solver {self.path} crashed ({cause})"
            raise Crash(f"{crash}: {said}" if said else crash)
        answer = result_file.read_bytes() if result_file.exists() else run.stdout
        try:
            verdict, true = parse_answer(answer.decode("utf-8", "replace"))
        except InputError as error:
            cause = f"the answer of {self.path} is garbled: {error}"
            has_decided = code in (SATISFIABLE, UNSATISFIABLE)
            if has_decided and result_file not in files:
                raise _NoAnswerPrinted(cause) from None
            raise Crash(cause) from None
        if verdict == "unknown":
            raise GaveUp
        if code not in (0, SATISFIABLE if verdict == "sat" else UNSATISFIABLE):
            raise Crash(f"the answer of {self.path} is garbled: {verdict}, with exit code {code}")
        self._effort = statistics_in(run.stdout.decode("utf-8", "replace"))
        return true if verdict == "sat" else None


class Library(OwnSolver):
    """An incremental solver behind the IPASIR interface, which has no counters."""

    IS_INCREMENTAL = True

    def __init__(self, path: str, progress: Progress) -> None:
        super().__init__(path, progress)
        self._library = _load(path)
        self._handle = ctypes.c_void_p(self._library.ipasir_init())

    def __del__(self) -> None:
        self._library.ipasir_release(self._handle)

    @staticmethod
    def version_of(path: str) -> str:
        return str((_load(path).ipasir_signature() or b"").decode("utf-8", "replace")[:100])

    def effort(self) -> dict[str, int]:
        return {}

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        clauses = list(clauses)
        super().add(clauses)
        add_literal = self._library.ipasir_add
        for clause in clauses:
            for literal in clause:
                add_literal(self._handle, literal)
            add_literal(self._handle, 0)  # ends the clause

    def _answer(self, assumptions: Sequence[int]) -> set[int] | None:
        library = self._library
        handle = self._handle
        for literal in assumptions:
            library.ipasir_assume(handle, literal)
        code = library.ipasir_solve(handle)
        if code == UNSATISFIABLE:
            return None
        if code == 0:
            raise GaveUp
        if code != SATISFIABLE:
            raise Crash(f"the answer of {self.path} is garbled: {code}")
        return {
            v for v in range(1, self._variable_count() + 1) if library.ipasir_val(handle, v) > 0
        }


def command_of(solver: str) -> list[str]:
    """The program and its flags, split as a shell would. A path with spaces stays whole."""
    if os.path.lexists(solver):
        return [solver]
    try:
        return shlex.split(solver.replace("\\", "\\\\")) or [solver]  # C:\solver has no escapes
    except ValueError:
        raise InputError("a quotation mark is not closed", source=solver) from None


def kind_of(solver: str) -> type[OwnSolver]:
    path, *flags = command_of(solver)
    if not re.search(r"\.(so(\.[0-9]+)*|dylib|dll)$", path):
        return Program
    if flags:
        raise InputError("an IPASIR library takes no flags", source=path)
    return Library


def _load(path: str) -> Any:
    try:
        library = ctypes.PyDLL(str(Path(path).absolute()))  # keeping the GIL makes a call faster
        library.ipasir_signature.restype = ctypes.c_char_p
        library.ipasir_init.restype = ctypes.c_void_p
        for name in ("release", "add", "assume", "solve", "val"):
            getattr(library, f"ipasir_{name}")
    except (OSError, AttributeError) as error:
        raise InputError(f"this is no IPASIR library: {error}", source=path) from None
    return library
