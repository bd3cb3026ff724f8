"""Comparing an encoding's models with the rules, on seeded small levels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from planner.encodings.cnf import Clause
from planner.encodings.turn import TurnEncoding
from planner.encodings.unrolled import Unrolled
from planner.methods.contract import Progress
from planner.methods.sat.backends import PySat
from planner.puzzle.board import DIRECTIONS, STANDARD_BOARD, Board, Cell
from planner.puzzle.box import GAME_ENZYMES, VIRUS_SHAPE, Shape, turned
from planner.puzzle.level import Level, Molecule, Move, Position
from planner.puzzle.rules import IllegalMove, is_won, legal_turns, play

WALK = 3  # turns from each level's start, since clauses may look back or ahead
_SHAPES: tuple[Shape, ...] = (
    ((0, 0),),
    ((0, 0),),
    ((0, 0), (1, 1)),
    ((0, 0), (2, 0)),
    *GAME_ENZYMES,
)
_KNOTS: tuple[list[Shape], ...] = (  # molecules that push each other in a cycle
    [((0, 0), (1, 1)), ((1, 0), (0, 1))],
    [((0, 0), (1, 2)), ((1, 0), (0, 1)), ((1, 1), (0, 2))],
    [((0, 0), (2, 0)), ((1, 0),)],
)


@dataclass(frozen=True)
class Fault:
    level: Level
    played: tuple[Move, ...]  # from its start, before the turn at fault
    cause: str

    @property
    def size(self) -> tuple[int, ...]:
        cells = sum(len(molecule.cells) for molecule in self.level.molecules)
        return len(self.played), len(self.level.molecules), cells + len(self.level.dead)


@dataclass(frozen=True)
class Audit:
    """True only if no fault was found."""

    fault: Fault | None  # the smallest
    covered: dict[str, int]  # how often the positions had each feature

    def __bool__(self) -> bool:
        return self.fault is None


def audit_levels(kind: type[TurnEncoding], levels: int, seed: int, progress: Progress) -> Audit:
    covered, faults = Counter[str](), []
    for number in range(levels):
        random = Random(f"{seed} {number}")
        level = _small_level(random)
        walk = _walk(level, random, covered)
        if fault := _first_fault(kind, level, walk):
            faults.append(fault)
        progress.count(positions=len(walk) + 1)
    smallest = [_shrunk(kind, fault) for fault in sorted(faults, key=lambda f: f.size)[:5]]
    return Audit(min(smallest, key=lambda fault: fault.size, default=None), dict(covered))


def _first_fault(kind: type[TurnEncoding], level: Level, walk: tuple[Move, ...]) -> Fault | None:
    formula, solver = Unrolled(kind(level)), PySat("minisat22", Progress())
    turn, position, so_far = formula.turn, level.start, list[int]()
    solver.add(turn.start())
    for t in range(len(walk) + 1):
        solver.add(formula.turn_at(t))
        if cause := _difference(formula, solver, so_far, t, position):
            return Fault(level, walk[:t], cause)
        if t < len(walk):
            position = play(level, position, walk[t]).after
            so_far += _taking(formula, t, walk[t], position)
    return None


def _difference(
    formula: Unrolled, solver: PySat, so_far: list[int], t: int, position: Position
) -> str | None:
    """Between the models of turn t and the rules. From a win, the one legal turn is to idle."""
    turn, level = formula.turn, formula.turn.level
    if (won := is_won(level, position)) != any(v in turn.literals(position) for v in turn.goal()):
        return f"the goal is {'not ' * won}met here, but the Virus is {'not ' * (not won)}out"
    legal: dict[Move | None, Position] = {None: position}
    if not won:
        legal = {each.move: each.after for each in legal_turns(level, position)}
    for move, after in legal.items():
        if not solver.solve([*so_far, *_taking(formula, t, move, after)]):
            return (
                f"the legal move {move} is lost" if move else "a win cannot be followed by idling"
            )
    others = formula.variable_count(WALK + 2) + 1 + t  # assumed, it asks for any other turn
    solver.add([-others, *[-v for v in _taking(formula, t, *each)]] for each in legal.items())
    if not solver.solve([*so_far, others]):
        return None
    if (move := turn.move_in(solver.model(), t)) is None:
        return "an illegal turn is allowed, in which no move is chosen"
    try:
        play(level, position, move)
    except IllegalMove as fault:
        return f"the illegal move {move} is allowed: {fault}"
    wrong = "although the game is won" if won else "with a wrong outcome: the wrong molecules move"
    return f"an illegal turn is allowed, {move} {wrong}"


def _taking(formula: Unrolled, t: int, move: Move | None, after: Position) -> Clause:
    """Literals that fix turn t's choice, and all of the next position."""
    turn, stride = formula.turn, formula.turn.stride
    true = set(turn.literals(after))
    literals = [
        (v + (t + 1) * stride) * (1 if v in true else -1) for v in range(1, turn.position_size + 1)
    ]
    for id_, choices in zip(turn.level.ids, turn.choose, strict=True):
        literals += [(v + t * stride) * (1 if move == (id_, d) else -1) for d, v in choices.items()]
    return literals


def _shrunk(kind: type[TurnEncoding], fault: Fault) -> Fault:
    for level, walk in _simpler(fault):
        try:
            smaller = _first_fault(kind, level, walk)
        except IllegalMove:
            continue
        if smaller and smaller.size < fault.size:
            return _shrunk(kind, smaller)
    return fault


def _simpler(fault: Fault) -> Iterator[tuple[Level, tuple[Move, ...]]]:
    level, walk = fault.level, fault.played
    if walk:
        yield level.starting_at(play(level, level.start, walk[0]).after), walk[1:]
    for index, molecule in enumerate(level.molecules):
        rest = level.molecules[:index] + level.molecules[index + 1 :]
        if index:
            yield replace(level, molecules=rest), walk
        for cell in molecule.cells if len(molecule.cells) > 1 else ():
            smaller = Molecule(molecule.id, tuple(set(molecule.cells) - {cell}))
            yield replace(level, molecules=(*rest, smaller)), walk
    for cell in sorted(level.dead):
        yield replace(level, dead=level.dead - {cell}), walk


def _small_level(random: Random) -> Level:
    grid = Board(frozenset(product(range(5), range(4))), (-1, 1))
    board = random.choice([STANDARD_BOARD, Board.diamond(2), grid])
    free, molecules = set(board.cells), list[Molecule]()
    groups = [[random.choice([VIRUS_SHAPE, ((0, 0),)])]]
    groups += [random.choice(_KNOTS)] if random.random() < 0.4 else []
    groups += [[random.choice(_SHAPES)] for _ in range(random.randrange(5))]
    for group in groups:
        quarters = random.randrange(4) if molecules else 0
        places: list[list[set[Cell]]] = [
            [{(x + dx, y + dy) for dx, dy in turned(shape, quarters)} for shape in group]
            for x, y in sorted(board.cells)
        ]
        places = [place for place in places if all(cells <= free for cells in place)]
        if not molecules and random.random() < 0.4:
            places = places[:3]  # by the exit
        for cells in random.choice(places) if places else ():
            molecules.append(Molecule(len(molecules), tuple(cells)))
            free -= cells
    dead = random.sample(sorted(free), min(len(free), random.randrange(3)))
    return Level(tuple(molecules), frozenset(dead), board)


def _walk(level: Level, random: Random, covered: Counter[str]) -> tuple[Move, ...]:
    position, moves = level.start, list[Move]()
    while True:
        turns = [] if is_won(level, position) else list(legal_turns(level, position))
        pushes = {(t.move.molecule, other, t.move.direction) for t in turns for other in t.pushed}
        cells = [c for m, at in zip(level.molecules, position, strict=True) for c in m.cells_at(at)]
        features = {
            "positions": True,
            "chains": any(len(turn.pushed) > 1 for turn in turns),
            "interlocks": any((other, one, d) in pushes for one, other, d in pushes),
            "dead cells": any(d.ahead(cell) in level.dead for cell in cells for d in DIRECTIONS),
            "the exit": level.board.exit in cells,
        }
        covered.update(feature for feature, present in features.items() if present)
        if not turns or len(moves) == WALK:
            return tuple(moves)
        move, _, position = random.choice(turns)
        moves.append(move)
