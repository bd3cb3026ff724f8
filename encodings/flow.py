"""The flow encoding says of each cell whether its content moves on. Molecules only join cells.

A *kind* is an enzyme's shape, or the Virus, and goes by the least id that has it. A *placement* p
is named by its least cell. c is an open cell, d a direction, and a prime marks the next position.

Every plan of at most T turns gives a model, so a refutation shows that there is none. Add idle
turns after the win, with any heading, and give each variable its meaning:

    at(k,p)      a molecule of kind k is at p      heading(d)   the turn's direction is d
    occupied(c)  a molecule covers c               leaves(c)    the molecule on c moves
    chosen(c)    c is the least cell of the        enters(c)    the molecule on c-d moves
                 molecule that the player moves    row, column  where chosen or the Virus is

Each family says why it then holds. Certificates name these clauses, so they must never change.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import combinations, product

Cell = tuple[int, int]
Clause = list[int]
Placement = tuple[int, Cell]  # a kind, and a least cell
Group = tuple[Placement, ...]

HEADINGS = {"LEFT": (-1, 0), "UP": (0, -1), "RIGHT": (1, 0), "DOWN": (0, 1)}


class FlowEncoding:
    """The clauses of a turn. Variables run [position | turn], and v + stride is v a turn later."""

    def __init__(
        self, open_cells: Set[Cell], exit_cell: Cell, molecules: Mapping[int, Sequence[Cell]]
    ) -> None:
        self.open_cells = sorted(open_cells)
        self.starts: dict[int, Placement] = {}  # by id
        shapes: dict[int, list[Cell]] = {}  # by kind
        for id_, cells in sorted(molecules.items()):
            x, y = min(cells)
            shape = sorted((u - x, v - y) for u, v in cells)
            kind = next((k for k in shapes if k != 0 and shapes[k] == shape), id_)
            shapes[kind] = shape
            self.starts[id_] = kind, (x, y)
        self.cells: dict[Placement, list[Cell]] = {}  # that a placement covers, the least first
        for kind, shape in shapes.items():
            for x, y in self.open_cells:
                if open_cells >= set(covered := [(x + dx, y + dy) for dx, dy in shape]):
                    self.cells[kind, (x, y)] = covered
        self.steps_to = self._steps_from(self.starts.values())
        wins = [(k, p) for k, p in self.steps_to if k == 0 and exit_cell in self.cells[k, p]]
        self.steps_left = self._steps_from(wins)
        self.names: list[str] = []
        self.occupied = {c: self.new_variable("occupied", c) for c in self.open_cells}
        self.at = {(k, p): self.new_variable("at", k, p) for k, p in sorted(self.steps_to)}
        self.virus = {p: at for (k, p), at in self.at.items() if k == 0}
        self.position_size = len(self.names)
        self.declare_turn()
        self.stride = len(self.names)

    def _steps_from(self, sources: Iterable[Placement]) -> dict[Placement, int]:
        """The steps to each placement that a molecule could slide to if it were alone."""
        steps = dict.fromkeys(sources, 0)
        for kind, p in (queue := list(steps)):
            for d in HEADINGS:
                if (there := (kind, ahead(p, d))) in self.cells and there not in steps:
                    steps[there] = steps[kind, p] + 1
                    queue.append(there)
        return steps

    def new_variable(self, predicate: str, *arguments: object) -> int:
        self.names.append(f"{predicate}({','.join(map(str, arguments))})".replace(" ", ""))
        return len(self.names)

    def name(self, variable: int) -> str:
        t, index = divmod(variable - 1, self.stride)
        return f"{self.names[index]}@{t}"

    def variable_count(self, horizon: int) -> int:
        return horizon * self.stride + self.position_size

    def declare_turn(self) -> None:
        self.heading = {d: self.new_variable("heading", d) for d in HEADINGS}
        self.leaves = {c: self.new_variable("leaves", c) for c in self.open_cells}
        self.enters = {c: self.new_variable("enters", c) for c in self.open_cells}
        self.chosen = {c: self.new_variable("chosen", c) for c in self.open_cells}
        self._lines: dict[tuple[str, int], dict[int, int]] = {}  # by what is in them, and by axis
        for what, (axis, line) in product(("chosen", "Virus"), enumerate(("column", "row"))):
            numbers = sorted({c[axis] for c in self.open_cells})
            self._lines[what, axis] = {n: self.new_variable(line, what, n) for n in numbers}

    def families(self) -> list[Callable[[], Iterable[Clause]]]:
        """The clauses of one turn. The formula has them at each turn, with `start` and `goal`."""
        cells = [self.one_move, self.flow, self.push, self.next_position]
        return [*cells, self.rigid, self.follow, self.cover, self.one_virus, self.support]

    def start(self) -> Iterator[Clause]:
        """at(k,p) for each molecule;  occupied(c) on their cells, and ¬occupied(c) elsewhere."""
        covered = {c for placement in self.starts.values() for c in self.cells[placement]}
        yield from ([self.at[placement]] for placement in self.starts.values())
        yield from ([v if c in covered else -v] for c, v in self.occupied.items())

    def goal(self, t: int, horizon: int) -> Iterator[Clause]:
        """¬at(0,p) at turn t, if p is over t steps from the start or T-t steps from a win.
        A turn moves the Virus one step at most. At turn T, this leaves it only the wins."""
        for p, at in self.virus.items():
            if self.steps_to[0, p] > t or t + self.steps_left.get((0, p), horizon + 1) > horizon:
                yield [-at]

    def one_move(self) -> Iterator[Clause]:
        """Exactly one heading(d);  at most one chosen(c);  chosen(c) → leaves(c).
        A turn is one move, or is idle."""
        yield list(self.heading.values())
        yield from ([-a, -b] for a, b in combinations(self.heading.values(), 2))
        yield from self._at_most_one("chosen", self.chosen)
        yield from ([-chosen, self.leaves[c]] for c, chosen in self.chosen.items())

    def _at_most_one(self, what: str, variables: Mapping[Cell, int]) -> Iterator[Clause]:
        """Each implies its column and its row, of which at most one each is true."""
        for axis in (0, 1):
            lines = self._lines[what, axis]
            yield from ([-v, lines[c[axis]]] for c, v in variables.items())
            yield from ([-a, -b] for a, b in combinations(lines.values(), 2))

    def flow(self) -> Iterator[Clause]:
        """leaves(c) → occupied(c);  heading(d) → (enters(c) ↔ leaves(c-d));
        leaves(c) → ⋁ heading(d) with c+d open;  enters(c) → ⋁ heading(d) with c-d open.

        All that moves goes one cell in the turn's direction, and a legal move ends on open cells.
        """
        for c in self.open_cells:
            leaves, enters = self.leaves[c], self.enters[c]
            yield [-leaves, self.occupied[c]]
            yield [-leaves, *[v for d, v in self.heading.items() if ahead(c, d) in self.leaves]]
            yield [-enters, *[v for d, v in self.heading.items() if behind(c, d) in self.leaves]]
            for d, heading in self.heading.items():
                if origin := self.leaves.get(behind(c, d)):
                    yield [-heading, -enters, origin]
                    yield [-heading, enters, -origin]

    def push(self) -> Iterator[Clause]:
        """enters(c) ∧ occupied(c) → leaves(c).  What is bumped moves too."""
        for c, occupied in self.occupied.items():
            yield [-self.enters[c], -occupied, self.leaves[c]]

    def next_position(self) -> Iterator[Clause]:
        """occupied'(c) ↔ enters(c) ∨ (occupied(c) ∧ ¬leaves(c)).  Nothing appears or vanishes."""
        for c, occupied in self.occupied.items():
            leaves, enters, after = self.leaves[c], self.enters[c], occupied + self.stride
            yield [-enters, after]
            yield [-occupied, leaves, after]
            yield [-after, enters, occupied]
            yield [-after, enters, -leaves]

    def rigid(self) -> Iterator[Clause]:
        """at(k,p) → (leaves(p) ↔ leaves(c)) for its other cells c.  A molecule moves as a whole."""
        for placement, at in self.at.items():
            least, *others = map(self.leaves.__getitem__, self.cells[placement])
            for other in others:
                yield [-at, -least, other]
                yield [-at, least, -other]

    def follow(self) -> Iterator[Clause]:
        """at(k,p) ∧ ¬leaves(p) → at'(k,p);  at(k,p) ∧ leaves(p) ∧ heading(d) → at'(k,p+d).

        A molecule stays or takes one step. `flow` and `rigid` deny it a step where it does not fit.
        """
        for (k, p), at in self.at.items():
            leaves = self.leaves[p]
            yield [-at, leaves, at + self.stride]
            for d, heading in self.heading.items():
                if there := self.at.get((k, ahead(p, d))):
                    yield [-at, -leaves, -heading, there + self.stride]

    def cover(self) -> Iterator[Clause]:
        """at'(k,p) → occupied'(c) for each of its cells c, which is what occupied means."""
        for placement, at in self.at.items():
            for c in self.cells[placement]:
                yield [-(at + self.stride), self.occupied[c] + self.stride]

    def one_virus(self) -> Iterator[Clause]:
        """Exactly one at'(0,p);  at'(0,p) → at(0,p) ∨ ⋁d at(0,p-d);
        at'(0,p) ∧ at(0,p-d) → heading(d).  The one Virus has stayed, or has taken one step.
        """
        after = {p: at + self.stride for p, at in self.virus.items()}
        yield list(after.values())
        yield from self._at_most_one("Virus", after)
        for p, arrived in after.items():
            origins = {d: self.virus[q] for d in HEADINGS if (q := behind(p, d)) in self.virus}
            yield [-arrived, self.virus[p], *origins.values()]
            yield from ([-arrived, -origin, self.heading[d]] for d, origin in origins.items())

    def support(self) -> Iterator[Clause]:
        """The loop clauses of each placement on its own: what moves is chosen or pushed."""
        for placement in self.at:
            yield from self.loop((placement,))

    def loop(self, group: Group) -> Iterator[Clause]:
        """⋀ at(k,p) over a group ∧ leaves(its first p) ∧ heading(d) → ⋁ chosen(p) over the group
        ∨ ⋁ leaves(c) over the cells c that are right behind the group and not in it.

        This holds for any group. If one of it moves, take its earliest in the push chain. That one
        is chosen, or is bumped by an earlier molecule, which is therefore outside the group.
        """
        cells = dict.fromkeys(c for placement in group for c in self.cells[placement])
        moves_unchosen = [-self.at[placement] for placement in group] + [-self.leaves[group[0][1]]]
        moves_unchosen += [self.chosen[p] for _, p in group]
        for d, heading in self.heading.items():
            rear = [b for c in cells if (b := behind(c, d)) in self.leaves and b not in cells]
            yield [*moves_unchosen, -heading, *[self.leaves[c] for c in rear]]


def ahead(cell: Cell, d: str) -> Cell:
    dx, dy = HEADINGS[d]
    return cell[0] + dx, cell[1] + dy


def behind(cell: Cell, d: str) -> Cell:
    dx, dy = HEADINGS[d]
    return cell[0] - dx, cell[1] - dy
