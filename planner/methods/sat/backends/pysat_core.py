"""python-sat's solvers through its compiled core, for work that makes a great many small calls.

The core, `pysolvers`, is private, and this file alone imports it. That is why pyproject.toml caps
python-sat's version. It buys two things. The public wrapper takes longer to import and to call,
which would make `sat`, `sat-frontier` and `sat-probing` about a tenth slower. And the wrapper can
neither log LRAT nor give a proof without holding all of it in memory.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pysolvers

from planner.methods.progress import Progress
from planner.methods.sat.backends.interface import Backend
from planner.methods.sat.backends.table import SOLVERS, effort_in

# Arguments of the core's functions.
_LEAVE_CTRL_C_ALONE = 0  # the executor deals with it
_NO_INTERRUPT_EXPECTED = 0
_NO_PHASE_SAVING = 0
_CADICAL_ANSWERS = {1: True, -1: False, 0: None}


class PySatCore(Backend):
    """One of python-sat's solvers, called through its core.

    A `warm` MiniSat resumes from its last model instead of propagating the assumptions again. That
    is right only if they stay the same until it has said "unsatisfiable".
    """

    def __init__(self, name: str, progress: Progress, *, warm: bool = False) -> None:
        super().__init__(progress)
        self._abilities = SOLVERS[name]
        self._prefix = self._abilities.core_name or name
        self._handle = getattr(pysolvers, f"{self._prefix}_new")()
        self._add = self._function("add_cl")
        self._solve = self._function("solve")
        self._model = self._function("model")
        self._delete = self._function("del")
        self._propagate = self._function("propagate") if self._abilities.minisat_family else None
        self._set(self._abilities.always_set)
        if warm and self._abilities.resumes:
            self._function("set_start")(1)

    def __del__(self) -> None:
        if self._abilities.minisat_family:
            self._delete()
        else:
            self._delete(None)  # CaDiCaL asks for its proof file

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        deque(map(self._add, clauses), maxlen=0)  # a loop that stays in C

    def solve(self, assumptions: Sequence[int]) -> bool:
        self.calls += 1
        return bool(self._solve(assumptions, _LEAVE_CTRL_C_ALONE))

    def solve_within(self, conflicts: int, assumptions: Sequence[int] = ()) -> bool | None:
        """Whether there is a model, or None if that takes more conflicts."""
        self.calls += 1
        self._function("cbudget")(conflicts)
        solve = self._function("solve_lim")
        if not self._abilities.minisat_family:
            return _CADICAL_ANSWERS[solve(assumptions, _LEAVE_CTRL_C_ALONE)]
        answer: bool | None = solve(assumptions, _LEAVE_CTRL_C_ALONE, _NO_INTERRUPT_EXPECTED)
        return answer

    def model(self) -> list[int]:
        return self._model() or []

    def effort(self) -> dict[str, int]:
        return effort_in(self._function("acc_stats")(), self._abilities)

    def models(self, assumptions: Sequence[int]) -> Iterator[list[int]]:
        """The caller blocks each one before asking for the next."""
        self.calls += 1
        while self._solve(assumptions, _LEAVE_CTRL_C_ALONE):
            self.calls += 1
            yield self._model()

    def propagate(self, assumptions: Sequence[int]) -> list[int] | None:
        """What unit propagation derives from the assumptions, or None for a conflict. A solver
        that cannot tell says that nothing follows."""
        if not self._propagate:
            return []
        self.calls += 1
        is_consistent, implied = self._propagate(assumptions, _NO_PHASE_SAVING, _LEAVE_CTRL_C_ALONE)
        if not is_consistent:
            return None
        return implied or []

    def _set(self, options: Mapping[str, int]) -> None:
        for name, value in options.items():
            self._function("set")(name, value)

    def _function(self, name: str) -> Any:
        """The core's function of that name, for this solver."""
        return partial(getattr(pysolvers, f"{self._prefix}_{name}"), self._handle)


class LratLogger(PySatCore):
    """CaDiCaL, logging its proof as text LRAT. The log is complete once it is closed."""

    def __init__(
        self, name: str, log: Path, progress: Progress, options: Mapping[str, int]
    ) -> None:
        super().__init__(name, progress)
        self._set({"lrat": 1, "binary": 0, **options})
        self._log = log.open("w+b", buffering=0)
        self._stream = self._function("tracepr")(self._log)

    def flush(self) -> None:
        pysolvers.flushpr(self._stream)
        self._log.write(b" ")  # raises if a full disk has cut the log short
        self._log.truncate(self._log.seek(-1, os.SEEK_CUR))

    def close(self) -> None:
        self.count_work()
        self._delete(self._log)
        self._delete = lambda _: None  # so that __del__ does not do it again
        with self._log:
            self.flush()
