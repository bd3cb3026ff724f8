"""Shortening a plan: each run of its moves, a *window*, is asked to do with one turn fewer.

A window's formula is small, since the molecules away from it stand still like dead cells. It has
to end where the rest of the plan can go on. If it has no model, nothing is proved about the level.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from planner.encodings.cnf import Literal
from planner.encodings.compact import CompactEncoding
from planner.encodings.pruned import DistanceBounds
from planner.methods.pausing import Pausable
from planner.methods.progress import Progress
from planner.methods.sat import tuning
from planner.methods.sat.backends.pysat_wrapper import PySatWrapper
from planner.methods.sat.backends.table import PAUSING_DEFAULT
from planner.methods.sat.parallel.confined import ConfinedFormula
from planner.methods.sat.parallel.ordering import Footprint, Playout, just_in_time
from planner.methods.sat.unrolling.slices import has_model
from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.level import VIRUS, Level, Molecule, Plan


class Windows:
    def __init__(self, level: Level, progress: Progress, solver: str = PAUSING_DEFAULT) -> None:
        self._level = level
        self._progress = progress
        self._solver = solver
        self._asked: set[Window] = set()

    def shorten(self, plan: Plan) -> Pausable[None]:
        """Shorten a plan with wider and wider windows, and report each gain to `progress`."""
        for width in tuning.WINDOW_WIDTHS:
            plan = yield from self._slide(just_in_time(self._level, plan), width)

    def _slide(self, plan: Plan, width: int) -> Pausable[Plan]:
        """Slide a window from the end of the plan to its start, by half its width at a time."""
        end = len(plan)
        while end > 1:
            start = max(0, end - width)
            shorter = yield from self._ask(Window.of(self._level, plan, start, end))
            if shorter is not None:
                plan = self._progress.found(plan[:start] + shorter + plan[end:])
                plan = just_in_time(self._level, plan)
                end = min(end, len(plan))
            elif start == 0:
                break
            else:
                end -= width // 2
        return plan

    def _ask(self, window: Window) -> Pausable[Plan | None]:
        bounds = DistanceBounds(window.level, dict(window.least_cells).get(VIRUS))
        if window in self._asked or bounds.distance >= window.turns:
            return None
        self._asked.add(window)
        horizon = window.turns - 1
        backend = PySatWrapper(self._solver, self._progress)
        turn = CompactEncoding(window.level, steps_to=bounds.usable_placements(horizon))
        formula = ConfinedFormula(turn, bounds, horizon, backend)
        yield from formula.load()
        last = formula.timeline.at(horizon)
        backend.add([-last[at]] for at in window.misplacements(turn))
        is_shorter = yield from has_model(backend, tuning.WINDOW_CONFLICTS)
        return formula.plan() if is_shorter else None


class Window(NamedTuple):
    level: Level  # the part of the board around its moves, as it is before them
    turns: int
    least_cells: tuple[tuple[int, Cell], ...]  # by id: where those that move later have to end
    needed_cells: frozenset[Cell]  # which the later moves touch, and the others have to leave

    @classmethod
    def of(cls, level: Level, plan: Plan, start: int, end: int) -> Window:
        playout = Playout(level)
        for move in plan[:start]:
            playout.play(move)
        before = playout.molecules
        touched = _cells_of([playout.play(move) for move in plan[start:end]])
        after = playout.molecules
        later = [playout.play(move) for move in plan[end:]]
        part = _part_of(level, before, _with_neighbours(touched))
        moved_later = {id_ for footprint in later for id_ in footprint.moved}.intersection(part.ids)
        least_cells = tuple((each.id, each.least_cell) for each in after if each.id in moved_later)
        return cls(part, end - start, least_cells, _cells_of(later) & part.open_cells)

    def misplacements(self, turn: CompactEncoding) -> Iterator[Literal]:
        """The at(m,p) that would keep the rest of the plan from going on."""
        least_cells = dict(self.least_cells)
        for id_, at, fits in zip(self.level.ids, turn.at, turn.fits, strict=True):
            if id_ in least_cells:
                yield from (at[p] for p in fits if p != least_cells[id_])
            else:
                yield from (at[p] for p in fits if self.needed_cells.intersection(fits[p]))


def _cells_of(footprints: list[Footprint]) -> frozenset[Cell]:
    return frozenset(cell for footprint in footprints for cell in footprint.cells)


def _with_neighbours(cells: frozenset[Cell]) -> frozenset[Cell]:
    return cells.union(d.ahead(cell) for cell in cells for d in DIRECTIONS)


def _part_of(level: Level, molecules: list[Molecule], region: frozenset[Cell]) -> Level:
    """The Virus and the molecules that reach into the region, with room for each to stir."""
    kept = [each for each in molecules if each.id == VIRUS or region.intersection(each.cells)]
    room = region | _with_neighbours(frozenset(cell for each in kept for cell in each.cells))
    room = room.difference(level.dead, *[each.cells for each in molecules if each not in kept])
    return Level(tuple(kept), level.board.cells - room, level.board)
