"""Small levels, with plans that an encoding must not lose."""

from functools import cache
from itertools import product
from random import Random

from planner import Board, Level, Molecule, is_won, legal_turns
from planner.puzzle.geometry import steps_to_exit
from tests.support import sketch

# Without ranks or loop clauses, 1 and 2 could move along with the Virus, pushing each other.
INTERLOCKED = sketch("  ....0", "..12", "..21", "   E")
SHAPES = [
    [(0, 0), *others]
    for others in ([], [], [(1, 0)], [(0, 1)], [(1, 1)], [(1, -1)], [(2, 0)], [(0, 1), (1, 1)])
]


def plans_through_every_move(level, horizon):
    """By the rules engine: winning plans that between them have each move of each such plan, at
    its turn and in its position. Turns share only positions, so these stand for all the others."""
    turns_from = cache(lambda at: [] if is_won(level, at) else list(legal_turns(level, at)))
    openings = [{level.start: ()}]
    for _ in range(horizon):
        known = openings[-1].items()
        openings.append({t.after: (*way, t) for at, way in known for t in turns_from(at)})
    plans, endings = set(), {}
    for layer in reversed(openings):
        later, endings = endings, {at: () for at in layer if is_won(level, at)}
        for at, opening in layer.items():
            for turn in turns_from(at) if later else ():
                if turn.after in later:
                    endings[at] = (turn, *later[turn.after])
                    plans.add(opening + endings[at])
    return plans


def small_level(random):
    """The exit may lie within the board, where a Virus of several cells has several wins."""
    free = [cell for cell in product(range(4), range(3)) if random.random() < 0.95]
    board = Board(frozenset(free), random.choice([(-1, 1), (1, -1), (0, 0), (1, 1)]))
    free = [cell for cell in free if cell != board.exit]
    molecules = []
    for id_, shape in enumerate(random.choices(SHAPES, k=random.randint(2, 4))):
        places = [tuple((x + dx, y + dy) for dx, dy in shape) for x, y in free]
        places = [cells for cells in places if set(cells) <= set(free)] or [(free[-1],)]
        molecules.append(Molecule(id_, random.choice(places)))
        free = [cell for cell in free if cell not in molecules[-1].cells]
        if not free:
            break
    return Level(tuple(molecules), board=board)


@cache
def case_of(seed):
    """A level, a horizon with a slack of up to two turns, and its plans."""
    level = small_level(Random(seed))
    horizon = (steps_to_exit(level) or 0) + seed % 3
    return level, horizon, plans_through_every_move(level, horizon)


def cases(seeds):
    return (case for case in map(case_of, range(seeds)) if case[-1])
