"""Reading what an outside solver has printed for one of our exports."""

from __future__ import annotations

from dataclasses import dataclass

from planner.exports.formulas import plan_in_model, unrolled
from planner.formats.formulas import answers
from planner.formats.formulas.compression import decompressed
from planner.formats.plans import parse_plan
from planner.formats.plans.transcripts import NoAnswer, is_from_clingo, is_from_planner
from planner.formats.text import Source, decoded, name_of, numbered_lines, read_bytes
from planner.methods.declaration import spelled
from planner.methods.sat.options import EncodingLike
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import require_win
from planner.running.tasks import Watcher


@dataclass(frozen=True)
class Decoded:
    plan: Plan | None  # None unless the solver has found a model
    is_refuted: bool = False  # whether it says that there is none


def decode_answer(
    level: Level, answer: Source, horizon: int | None, encoding: EncodingLike, watcher: Watcher
) -> Decoded:
    formula = unrolled(level, encoding, horizon)
    name = name_of(answer)
    try:
        data = read_bytes(answer, answers.MAX_BYTES)
        text = decoded(decompressed(data, answers.MAX_BYTES))
        lines = numbered_lines(text)
        if is_from_clingo(lines) or is_from_planner(lines):
            if horizon is not None or encoding != "placements":
                idle = "--horizon and --encoding have no effect"
                watcher.remark(f"{idle} on the answer of clingo or a planner")
            return _named_moves(level, text)
        verdict, true = answers.parse_answer(text)
    except InputError as error:
        raise error.within(name) from None
    if verdict != "sat":
        return Decoded(None, is_refuted=verdict == "unsat")
    try:
        return Decoded(plan_in_model(formula, true, horizon))
    except InputError as error:
        raise InputError(f"{error.cause} (encoding {spelled(encoding)})", source=name) from None


def _named_moves(level: Level, text: str) -> Decoded:
    """The plan in the answer of clingo or a planner.

    They name their moves, so no formula is needed.
    """
    try:
        plan = parse_plan(text)
    except NoAnswer:
        return Decoded(None, is_refuted="UNSATISFIABLE" in text)
    require_win(level, plan)
    return Decoded(plan)
