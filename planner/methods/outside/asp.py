"""Answer set programming with clingo, multi-shot: one solver, and one more step for each turn."""

from typing import Annotated, Any, Literal

from planner.formats.formulas import asp
from planner.methods.contract import Answer, GaveUp
from planner.methods.declaration import declare
from planner.methods.deepening import Deepening
from planner.methods.extras import Extra
from planner.methods.progress import Progress
from planner.puzzle.board import Direction
from planner.puzzle.geometry import steps_to_exit
from planner.puzzle.level import Level, Move, Plan

Configuration = Literal["auto", "frumpy", "jumpy", "tweety", "handy", "crafty", "trendy"]


@declare(needs=Extra("asp", "clingo", "clingo>=5.7"), packages=("clingo",))
def run(
    level: Level,
    progress: Progress,
    *,
    configuration: Annotated[Configuration, "one of clasp's presets"] = "crafty",
) -> Answer:
    """Multi-shot answer set programming with clingo.

    One solver gets the rules of one more turn at a time. It suits short plans on open boards, and
    cannot prove "unsolvable".
    """
    if (steps := steps_to_exit(level)) is None:
        return Answer.locked_in()
    progress.rule_out(steps - 1)
    return Deepening(level, progress).run(_MultiShot(level, progress, configuration).plan_within)


class _MultiShot:
    """The horizon grows by one from a true bound, so "exactly T" is as good as "within T"."""

    def __init__(self, level: Level, progress: Progress, configuration: str) -> None:
        import clingo

        self._clingo: Any = clingo
        self._progress = progress
        self._turns = 0
        self._control = clingo.Control([f"--configuration={configuration}", "--warn=none"])
        self._control.add("base", [], asp.multi_shot(level))
        self._control.ground([("base", []), ("check", [clingo.Number(0)])])

    def plan_within(self, horizon: int) -> Plan | None:
        clingo = self._clingo
        control = self._control
        while self._turns < horizon:
            control.release_external(clingo.Function("query", [clingo.Number(self._turns)]))
            self._turns += 1
            control.ground([(part, [clingo.Number(self._turns)]) for part in ("step", "check")])
        control.assign_external(clingo.Function("query", [clingo.Number(horizon)]), True)
        moves: list[Any] = []
        result = control.solve(on_model=lambda model: moves.extend(model.symbols(shown=True)))
        self._count(control.statistics)
        if result.unknown:
            raise GaveUp
        if result.unsatisfiable:
            return None
        by_turn = {}
        for molecule, direction, turn in (atom.arguments for atom in moves):
            id_ = int(str(molecule).strip('"'))  # a large one is a string
            by_turn[turn.number] = Move(id_, Direction[direction.name.upper()])
        return tuple(by_turn[turn] for turn in sorted(by_turn))

    def _count(self, statistics: Any) -> None:
        size = statistics["problem"]["generator"]
        effort = statistics["solving"]["solvers"]
        kinds = ("constraints", "constraints_binary", "constraints_ternary")
        self._progress.note(variables=int(size["vars"]), clauses=int(sum(size[k] for k in kinds)))
        self._progress.count(conflicts=int(effort["conflicts"]), decisions=int(effort["choices"]))
