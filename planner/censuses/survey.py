"""One set of pieces under every choice of dead cells: its graph, and the layers of that."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from random import Random

import numpy as np

from planner.censuses import kernel
from planner.censuses.kernel import SLOT, WORDS, Array
from planner.censuses.pieces import Pieces, dead_choices, fitting, from_the_box, in_rotation
from planner.censuses.tables import CHOICES, Tables, clear_of, tables_of
from planner.puzzle.level import Level, Molecule

LEAST_ROOM = 1 << 12  # positions


class Survey:
    """The fewest turns of every level of some pieces.

    Raises MemoryError if more than `most_positions` are connected to a win.
    """

    _room = LEAST_ROOM  # positions; it follows the surveys before, which are mostly alike

    def __init__(self, pieces: Pieces, most_positions: float = np.inf) -> None:
        self.pieces = pieces
        shapes, board = pieces
        self._cells = [cells for shape in shapes for cells in fitting(shape, board)]
        tables = tables_of(pieces)
        room = Survey._room
        while not self._explore(tables, room):
            if room > most_positions:
                raise MemoryError
            room *= 2
        if self.count > most_positions:
            raise MemoryError
        is_far_too_roomy = self.count < room // 8
        Survey._room = max(LEAST_ROOM, room // 2 if is_far_too_roomy else room)

    def _explore(self, tables: Tables, room: int) -> bool:
        """Build the graph of positions, if it fits in the room."""
        molecules = len(self.pieces.shapes)
        winning = np.array([self.pieces.board.exit in cells for cells in self._cells])
        self._rows = _buffer("rows", (room, molecules), np.uint16)
        self._wins = kernel.list_wins(tables.first, tables.twin, tables.meets, winning, self._rows)
        if self._wins < 0:
            return False
        hashed = _buffer("table", (2 * room, 2), np.int64)
        hashed[:] = kernel.EMPTY
        ends = _buffer("ends", (room + 1,), np.uint32)
        ends[0] = 0
        targets = _buffer("targets", (room * 2 * molecules,), np.uint32)
        self.count: int = kernel.explore(*tables, self._rows, self._wins, hashed, ends, targets)
        if self.count < 0:
            return False
        self._starts = _buffer("starts", (self.count + 2,), np.uint32)
        self._sources = _buffer("sources", (int(ends[self.count]),), np.uint32)
        kernel.reverse(self.count, ends, targets, self._starts, self._sources)
        return True

    def by_turns(self) -> list[int]:
        """The number of levels of 1 turn, of 2, and so on."""
        totals: dict[int, int] = {}
        for _, turns, levels, _ in self._layers():
            totals[turns] = totals.get(turns, 0) + levels
        return list(totals.values())

    def sample(self, wanted: dict[int, int], random: Random) -> dict[int, list[Level]]:
        """Draw up to so many levels for each number of turns, of as many families as there are."""
        families: dict[int, list[list[tuple[int, int]]]] = {turns: [] for turns in wanted}
        for offset, turns, _, layer in self._layers(max(wanted)):
            if turns in wanted:
                present = _bits(np.bitwise_or.reduce(layer[:, :WORDS]))
                for bit in random.sample(present, min(len(present), wanted[turns])):
                    word, bit_in_word = divmod(bit, 64)
                    has_the_choice = ((layer[:, word] >> bit_in_word) & 1) == 1
                    members = layer[has_the_choice, SLOT]
                    picks = random.sample(range(len(members)), min(len(members), wanted[turns]))
                    families[turns].append([(int(members[i]), offset + bit) for i in picks])
        return {
            turns: [self._level(*pick) for pick in in_rotation(found)[: wanted[turns]]]
            for turns, found in families.items()
        }

    def _layers(self, deepest: float = np.inf) -> Iterator[tuple[int, int, int, Array]]:
        """The first choice of dead cells in a layer, its turns, its number of levels, its rows."""
        shapes, board = self.pieces
        state = _buffer("state", (self.count, WORDS + 2), np.int64)
        layer = _buffer("layer", (self.count, WORDS + 1), np.int64)
        spare = _buffer("spare", (self.count, WORDS + 1), np.int64)
        for offset in range(0, len(dead_choices(board)), CHOICES):
            clear = np.vstack([clear_of(shape, board, offset) for shape in shapes])
            kernel.begin(self._rows, self.count, self._wins, clear, state, layer)
            size = self._wins
            for turns in count(1):
                graph = self._starts, self._sources
                size, levels = kernel.step_back(*graph, state, layer[:size], spare, turns)
                if not size or turns > deepest:
                    break
                layer, spare = spare, layer
                yield offset, turns, levels, layer[:size]

    def _level(self, position: int, choice: int) -> Level:
        placed = [Molecule(id_, self._cells[at]) for id_, at in enumerate(self._rows[position])]
        board = self.pieces.board
        return Level(tuple(placed), frozenset(dead_choices(board)[choice]), board)


def warm_up() -> None:
    """Compile the kernel, or load it from numba's cache, once for all the children to come."""
    Survey(from_the_box(0)[0]).by_turns()


_buffers: dict[str, Array] = {}


def _buffer(name: str, shape: tuple[int, ...], kind: type) -> Array:
    """An array to work in.

    Fresh memory costs more than the search, so each survey takes over that of the last.
    """
    size = int(np.prod(shape))
    if name not in _buffers or len(_buffers[name]) < size:
        _buffers.pop(name, None)
        _buffers[name] = np.empty(size + size // 4, kind)
    return _buffers[name][:size].reshape(shape)


def _bits(words: Array) -> list[int]:
    bits = np.unpackbits(words.astype("<i8").view(np.uint8), bitorder="little")
    return [int(bit) for bit in np.flatnonzero(bits)]
