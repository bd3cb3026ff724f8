"""A DRAT refutation as CaDiCaL logs it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pysolvers

from planner.encodings.unrolled import Unrolled
from planner.methods.backends import Backend
from planner.methods.contract import Progress, finish


def write_proof(
    formula: Unrolled, horizon: int, path: Path, progress: Progress, conflicts: int | None = None
) -> bool:
    """Refute the formula and write the proof. False if that takes more than `conflicts`."""
    backend = Backend("cadical195", progress, with_proof=True)
    backend.add(formula.formula(horizon))
    if conflicts is not None:
        backend.solver.conf_budget(conflicts)
        if backend.solver.solve_limited([]) is None:
            return False
    if finish(backend.solve([])):
        raise RuntimeError(f"the formula for {horizon} turns is satisfiable after all")
    # get_proof() would hold the whole proof in memory, so the solver's log is read directly.
    pysolvers.flushpr(backend.solver.prfp)
    log = backend.solver.prfile
    os.write(log.fileno(), b"a\0")  # the empty clause; raises if a full disk has cut the log short
    log.seek(0)
    with path.open("w", encoding="ascii") as file:
        for line in _text_lines(log):
            file.write(line)
            if line == "0\n":
                break
    return True


def _text_lines(log: BinaryIO) -> Iterator[str]:
    """Binary DRAT is 'a' or 'd', literals in base 128 with the sign lowest, and a zero byte."""
    unfinished = b""
    for chunk in iter(partial(log.read, 1 << 20), b""):
        *steps, unfinished = (unfinished + chunk).split(b"\0")
        for step in steps:
            words, number, shift = ["d"] if step.startswith(b"d") else [], 0, 0
            for byte in step[1:]:
                number, shift = number | (byte & 127) << shift, shift + 7
                if byte < 128:
                    words.append(str(-(number >> 1) if number & 1 else number >> 1))
                    number = shift = 0
            yield " ".join([*words, "0\n"])
