"""Constraint programming with OR-Tools' CP-SAT, which starts afresh at each horizon."""

from collections import defaultdict
from typing import Annotated, Any

from planner.methods.contract import Answer, Crash, GaveUp
from planner.methods.declaration import declare
from planner.methods.deepening import Deepening
from planner.methods.extras import Extra
from planner.methods.progress import Progress
from planner.methods.schedules import ScheduleName, schedule_named
from planner.puzzle.board import DIRECTIONS, Cell, Direction
from planner.puzzle.errors import InputError
from planner.puzzle.geometry import can_interlock, distances, steps_to_exit
from planner.puzzle.level import VIRUS, Level, Move, Plan

Placements = list[dict[Cell, Any]]  # for each molecule, a Boolean for each of its placements

MOST_WORKERS = 10_000  # that CP-SAT accepts


def _check(*, schedule: str, workers: int, **_: object) -> None:
    schedule_named(schedule)
    if workers > MOST_WORKERS:
        raise InputError(f"workers is at most {MOST_WORKERS:,}, not {workers:,}")


@declare(
    needs=Extra("cp-sat", "ortools.sat.python.cp_model", "ortools>=9.11"),
    packages=("ortools",),
    check=_check,
)
def run(
    level: Level,
    progress: Progress,
    *,
    schedule: ScheduleName = "linear",
    presolve: Annotated[bool, "simplify the model first, at each horizon"] = False,
    workers: Annotated[int, "threads; 0 for one a core"] = 1,
    seed: Annotated[int, "for the solver's own random choices"] = 0,
) -> Answer:
    """Constraint programming with OR-Tools' CP-SAT.

    Each horizon gets a model of its own. It suits short plans on open boards, and cannot prove
    "unsolvable".
    """
    if (steps := steps_to_exit(level)) is None:
        return Answer.locked_in()
    if steps == 0:
        return Answer.optimal(())
    progress.rule_out(steps - 1)
    parameters: dict[str, object] = {
        "num_workers": workers,
        "random_seed": seed % (1 << 31),
        "cp_model_presolve": presolve,
        # There is no objective to bound, and these cost more at each start than they save.
        **dict.fromkeys(["linearization_level", "cp_model_probing_level", "symmetry_level"], 0),
    }
    model = _Model(level, progress, parameters)
    return Deepening(level, progress, schedule_named(schedule)).run(model.plan_within)


class _Model:
    """The constraint model, which grows a turn at a time.

    Each horizon solves a copy with its goal.
    """

    def __init__(self, level: Level, progress: Progress, parameters: dict[str, object]) -> None:
        from ortools.sat.python import cp_model

        self._cp: Any = cp_model
        self._level = level
        self._progress = progress
        self._parameters = parameters
        self._model = self._cp.CpModel()
        self._steps = [distances(level, molecule) for molecule in level.molecules]
        self._tangled = any(can_interlock(molecule.shape) for molecule in level.molecules)
        self._placements: list[Placements] = [
            [{at: self._model.new_constant(1)} for at in level.start]
        ]
        self._choices: list[tuple[list[Any], dict[Direction, Any]]] = []  # who, and which way

    def plan_within(self, horizon: int) -> Plan | None:
        while len(self._choices) < horizon:
            self._add_turn()
        model = self._model.clone()
        solver = self._cp.CpSolver()
        model.add_bool_or(self._winning(self._placements[horizon]))
        for name, value in self._parameters.items():
            setattr(solver.parameters, name, value)
        status = solver.solve(model)
        self._progress.note(
            variables=len(model.proto.variables), clauses=len(model.proto.constraints)
        )
        self._progress.count(conflicts=solver.num_conflicts, decisions=solver.num_branches)
        if status == self._cp.INFEASIBLE:
            return None
        if status == self._cp.UNKNOWN:
            raise GaveUp
        if status not in (self._cp.OPTIMAL, self._cp.FEASIBLE):
            raise Crash(f"CP-SAT ended with {solver.status_name(status)}")
        return tuple(
            Move(id_, direction)
            for chosen, heading in self._choices[:horizon]
            for id_, is_chosen in zip(self._level.ids, chosen, strict=True)
            for direction, is_taken in heading.items()
            if solver.value(is_chosen) and solver.value(is_taken)
        )

    def _add_turn(self) -> None:
        model = self._model
        before = self._placements[-1]
        t = len(self._placements)

        def new() -> Any:
            return model.new_bool_var("")

        after = [{at: new() for at, steps in each.items() if steps <= t} for each in self._steps]
        won = new()
        heading = {d: new() for d in DIRECTIONS}
        chosen = [new() for _ in before]
        moves = [new() for _ in before]
        model.add_exactly_one(~won, *self._winning(before))
        model.add_exactly_one(won, *heading.values())
        model.add_exactly_one(won, *chosen)
        covering = defaultdict(list)
        for m, molecule in enumerate(self._level.molecules):
            model.add_implication(chosen[m], moves[m])
            model.add_implication(won, ~moves[m])
            model.add_exactly_one(after[m].values())
            self._slide(before[m], after[m], moves[m], heading)
            for at, there in after[m].items():
                for cell in molecule.cells_at(at):
                    covering[cell].append(there)
        for rivals in covering.values():
            model.add_at_most_one(rivals)
        self._push(before, chosen, moves, heading)
        self._placements.append(after)
        self._choices.append((chosen, heading))

    def _slide(
        self,
        before: dict[Cell, Any],
        after: dict[Cell, Any],
        moves: Any,
        heading: dict[Direction, Any],
    ) -> None:
        """Let a molecule stay or take one step. That is said forward in time, and backward."""
        for one, other, sign in ((before, after, 1), (after, before, -1)):
            for (x, y), here in one.items():
                near = {d: other.get((x + sign * d.dx, y + sign * d.dy)) for d in DIRECTIONS}
                same = [other[x, y]] if (x, y) in other else []
                self._model.add_bool_or(~here, moves, *same)
                self._model.add_bool_or(~here, *same, *[v for v in near.values() if v is not None])
                for d, there in near.items():
                    arrival = [] if there is None else [there]
                    self._model.add_bool_or(~here, ~moves, ~heading[d], *arrival)

    def _push(
        self, before: Placements, chosen: list[Any], moves: list[Any], heading: dict[Direction, Any]
    ) -> None:
        """Say who pushes whom.

        A molecule that moves unchosen has a moving cell right behind it. Where molecules can
        interlock, integer ranks keep them from pushing only each other.
        """
        model = self._model
        level = self._level
        pushing = {cell: model.new_bool_var("") for cell in level.open_cells}
        ranks = [model.new_int_var(0, len(before) - 1, "") for _ in before]
        passed_on = {cell: model.new_int_var(0, len(before) - 1, "") for cell in pushing}
        covering = defaultdict(list)
        for m, molecule in enumerate(level.molecules):
            rears = {d: set(map(d.behind, molecule.shape)) - {*molecule.shape} for d in DIRECTIONS}
            by: dict[Cell, Any] = {}  # it is pushed from this cell
            for (x, y), here in before[m].items():
                for cell in molecule.cells_at((x, y)):
                    covering[cell].append(here)
                    model.add_bool_or(~pushing[cell], ~here, moves[m])
                    if self._tangled:
                        model.add(passed_on[cell] > ranks[m]).only_enforce_if(here, pushing[cell])
                for d, rear in rears.items():
                    cells = [c for dx, dy in sorted(rear) if (c := (x + dx, y + dy)) in pushing]
                    for cell in set(cells) - {*by}:
                        by[cell] = model.new_bool_var("") if self._tangled else pushing[cell]
                    model.add_bool_or(~here, ~moves[m], ~heading[d], chosen[m], *map(by.get, cells))
            if self._tangled:
                for cell, is_pusher in by.items():
                    model.add_implication(is_pusher, pushing[cell])
                    model.add(ranks[m] >= passed_on[cell]).only_enforce_if(is_pusher)
        for cell, is_pushing in pushing.items():
            model.add_bool_or(~is_pushing, *covering[cell])

    def _winning(self, placements: Placements) -> list[Any]:
        virus = self._level.molecules[VIRUS]
        exit_cell = self._level.board.exit
        return [there for at, there in placements[VIRUS].items() if exit_cell in virus.cells_at(at)]
