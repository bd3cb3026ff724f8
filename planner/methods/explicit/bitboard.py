"""Positions as integers: one bit for each way to put a kind of molecule on the board.

A set of placements is then one integer too, so "is anything in my way?" is one `&`. Twins share
their bits, which merges the positions that differ only by swapping them. The loops take a set apart
with `bits & -bits`, which is its lowest bit.
"""

from collections.abc import Callable, Iterable, Sequence

Cells = frozenset[tuple[int, int]]
LeastCells = tuple[tuple[int, int], ...]

# For one direction, by bit: the bit one step on, and all the bits that would be in its way.
Pushes = dict[int, tuple[int, int]]
# A step that a molecule could take alone: the direction, the bit one step on, the bits in its way,
# the bits that cannot step that way, and the pushes of that direction. It is a plain tuple, which
# Python unpacks faster than a named one, and that is the search's innermost loop.
Shove = tuple[str, int, int, int, Pushes]

STEPS = {"LEFT": (-1, 0), "UP": (0, -1), "RIGHT": (1, 0), "DOWN": (0, 1)}


def slid(cells: Iterable[tuple[int, int]], dx: int, dy: int) -> Cells:
    return frozenset([(x + dx, y + dy) for x, y in cells])


def shape_of(cells: Cells) -> Cells:
    x, y = min(cells)
    return slid(cells, -x, -y)


class Space:
    """A level with its moves precomputed. The Virus is the first molecule.

    With `merge`, enzymes of one shape are one kind, so swapping them changes nothing.
    """

    def __init__(
        self, open_cells: Cells, exit_cell: tuple[int, int], molecules: Sequence[Cells], merge: bool
    ) -> None:
        self.open_cells = open_cells
        self.exit_cell = exit_cell
        self.molecules = molecules
        kinds: dict[object, list[int]] = {}
        for index, cells in enumerate(molecules):
            is_enzyme = index > 0
            kind = shape_of(cells) if merge and is_enzyme else index
            kinds.setdefault(kind, []).append(index)
        self.kinds = list(kinds.values())
        self.kind_bits: list[int] = []
        self.cells: dict[int, Cells] = {}  # bit -> the cells it covers
        self.starts = [0] * len(molecules)  # each molecule's bit at the start
        self.targets: dict[str, dict[int, int]] = {name: {} for name in STEPS}  # bit -> next bit
        for members in self.kinds:
            self._add_kind(members)
        self.start = sum(self.starts)
        on_exit = sum(bit for bit, cells in self.cells.items() if exit_cell in cells)
        self.wins = on_exit & self.kind_bits[0]
        self._precompute_bumps()

    def _add_kind(self, members: list[int]) -> None:
        shape = shape_of(self.molecules[members[0]])
        placements = [slid(shape, x, y) for x, y in sorted(self.open_cells)]
        fitting = [cells for cells in placements if cells <= self.open_cells]
        bits = {cells: 1 << number for number, cells in enumerate(fitting, len(self.cells))}
        self.kind_bits.append(sum(bits.values()))
        for cells, bit in bits.items():
            self.cells[bit] = cells
            for name, step in STEPS.items():
                if target := bits.get(slid(cells, *step)):
                    self.targets[name][bit] = target
        for index in members:
            self.starts[index] = bits[self.molecules[index]]

    def _precompute_bumps(self) -> None:
        covering = dict.fromkeys(self.open_cells, 0)
        for bit, cells in self.cells.items():
            for cell in cells:
                covering[cell] |= bit
        self.moves: dict[int, list[Shove]] = {bit: [] for bit in self.cells}
        for name, targets in self.targets.items():
            stuck = sum(bit for bit in self.cells if bit not in targets)
            pushes: Pushes = {}
            for bit, target in targets.items():
                in_way = 0
                for cell in self.cells[target]:
                    in_way |= covering[cell]
                pushes[bit] = target, in_way & ~bit
                self.moves[bit].append((name, target, in_way & ~bit, stuck, pushes))

    def turns(self, position: int) -> list[tuple[int, int, int, str]]:
        """Each legal turn as (bits that leave, bits that arrive, chosen bit, direction)."""
        found = []
        rest = position
        while rest:
            chosen = rest & -rest
            rest ^= chosen
            for name, arriving, in_way, stuck, pushes in self.moves[chosen]:
                leaving = chosen
                waiting = in_way & position
                while waiting and not waiting & stuck:
                    bumped = waiting & -waiting
                    target, in_way = pushes[bumped]
                    leaving |= bumped
                    arriving |= target
                    waiting = (waiting | (in_way & position)) & ~leaving
                if not waiting:
                    found.append((leaving, arriving, chosen, name))
        return found

    def relaxed_successors(self, position: int) -> list[int]:
        """The positions after a relaxed turn, in which any set of molecules moves in one direction.

        Such a set is a union of push chains.
        """
        unions = {name: [(0, 0)] for name in STEPS}
        for leaving, arriving, _, name in self.turns(position):
            sets = unions[name]
            sets += {(gone | leaving, come | arriving) for gone, come in sets}.difference(sets)
        moved = [union for sets in unions.values() for union in sets[1:]]  # not the empty set
        return [(position ^ gone) | come for gone, come in moved]

    def position_reader(self, molecules: Sequence[int]) -> Callable[[int], LeastCells]:
        """A function that gives the least cell of each molecule in a position.

        In a kind, labels go in order.
        """
        least = {bit: min(cells) for bit, cells in self.cells.items()}
        in_order_of_bits = [index for kind in self.kinds for index in kind if index in molecules]
        ranks = [in_order_of_bits.index(index) for index in molecules]

        def least_cells(position: int) -> LeastCells:
            found = []
            while position:
                bit = position & -position
                position ^= bit
                found.append(least[bit])
            return tuple([found[rank] for rank in ranks])

        return least_cells

    def labelled(self, path: Sequence[int]) -> list[tuple[list[Cells], int, str]]:
        """The turns along a path: every molecule's cells, the one to choose, and the direction."""
        bits = self.starts
        steps = []
        for after in path[1:]:
            position = sum(bits)
            leaving, chosen, name = next(
                (leaving, chosen, name)
                for leaving, arriving, chosen, name in self.turns(position)
                if (position ^ leaving) | arriving == after
            )
            steps.append(([self.cells[bit] for bit in bits], bits.index(chosen), name))
            bits = [self.targets[name][bit] if bit & leaving else bit for bit in bits]
        return steps
