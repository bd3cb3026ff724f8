"""Check a `layers` certificate of The Virus:  python check_layers.py FOLDER...

Standard library only, with its own statement of the rules. Exit 0: the claim holds. 1: the
certificate does not establish it. 2: it cannot be read.

A set of cells is an integer with one bit per cell. A position is the Virus's set followed by the
enzymes' sets in ascending order. The rules never ask which enzyme is which, so ids are dropped.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import inf
from pathlib import Path

Cell = tuple[int, int]
Position = tuple[int, ...]

STEPS = {"LEFT": (-1, 0), "UP": (0, -1), "RIGHT": (1, 0), "DOWN": (0, 1)}


class Rejected(Exception):
    """The certificate does not establish its claim."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


class Game:
    """The rules. `floor` is every cell that is not dead; `molecules` maps ids to cells."""

    def __init__(self, floor: set[Cell], exit_cell: Cell, molecules: dict[int, list[Cell]]) -> None:
        self.bit = {cell: 1 << number for number, cell in enumerate(sorted(floor))}
        self.exit = self.bit.get(exit_cell, 0)
        self.ids = sorted(molecules)
        self.start = [self.cells(molecules[id_]) for id_ in self.ids]
        self.shapes = [
            [(x - min(cells)[0], y - min(cells)[1]) for x, y in sorted(cells)]
            for cells in map(molecules.__getitem__, self.ids)
        ]
        self.slide = {name: cache(partial(self._slide, *step)) for name, step in STEPS.items()}
        self.placed = cache(self._placed)
        every_cell = [cell for cells in molecules.values() for cell in cells]
        require(self.ids[:1] == [0] and all(self.start), "no Virus, or a molecule off the floor")
        require(len(set(every_cell)) == len(every_cell), "molecules overlap")

    def cells(self, cells: Sequence[Cell]) -> int:
        """As bits, or 0 if any of them is dead or off the board."""
        return sum(self.bit[c] for c in cells) if all(c in self.bit for c in cells) else 0

    def _slide(self, dx: int, dy: int, cells: int) -> int:
        return self.cells([(x + dx, y + dy) for (x, y), bit in self.bit.items() if bit & cells])

    def _placed(self, index: int, least_cell: str) -> int:
        x, y = map(int, least_cell.split(","))
        return self.cells([(x + dx, y + dy) for dx, dy in self.shapes[index]])

    def push(self, before: Sequence[int], chosen: int, direction: str) -> list[int] | None:
        """The chosen molecule moves, and once each, all that it bumps. None if that is illegal."""
        after, chain, slide = list(before), [chosen], self.slide[direction]
        for mover in chain:
            after[mover] = entered = slide(before[mover])
            if not entered:
                return None
            for other, cells in enumerate(before):
                if cells & entered and other not in chain:
                    chain.append(other)
        return after

    def successors(self, before: Position) -> Iterator[Position]:
        for direction in STEPS:
            for chosen in range(len(before)):
                if after := self.push(before, chosen, direction):
                    yield position(after)

    def relaxed_successors(self, before: Position) -> Iterator[Position]:
        """Each molecule stays or moves, all in one direction, and none ends on another."""
        for slide in self.slide.values():
            ways: list[list[int]] = [[]]
            for cells in before:
                places = {cells, slide(cells)} - {0}
                ways = [[*way, place] for way in ways for place in places if not place & sum(way)]
            yield from map(position, ways)


def position(molecules: Sequence[int]) -> Position:
    return (molecules[0], *sorted(molecules[1:]))


def check_plan(game: Game, plan: list[tuple[int, str]], turns: int) -> None:
    require(len(plan) == turns, f"the claim is {turns} turns, but the plan has {len(plan)}")
    now: list[int] | None = game.start
    for number, (id_, direction) in enumerate(plan, 1):
        require(id_ in game.ids and direction in STEPS, f"turn {number} of the plan is no move")
        now = now and game.push(now, game.ids.index(id_), direction)
        require(now, f"turn {number} of the plan is illegal")
    require(now and now[0] & game.exit, "the plan does not bring the Virus to the exit")


def read_labels(game: Game, path: Path, indices: Sequence[int]) -> dict[Position, int]:
    """Each line is a label, then the least cell `x,y` of each molecule in order of id."""
    labels: dict[Position, int] = {}
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                label, *places = line.split() or ["#"]
                if not label.startswith("#"):
                    cells = [game.placed(i, at) for i, at in zip(indices, places, strict=True)]
                    if not all(cells) or int(label) < 0:
                        raise ValueError
                    labels[position(cells)] = int(label)
            except ValueError:
                raise Rejected(f"{path.name}: line {number} is no position of this level") from None
    return labels


def check_relaxed(game: Game, table: dict[Position, int], kept: list[int]) -> None:
    """Every real turn is a relaxed turn of the kept molecules, so these labels are lower bounds
    on the turns still needed; and if no win is listed, none can be reached."""
    require(position([game.start[i] for i in kept]) in table, "relaxed.txt lacks the start")
    for before, left in table.items():
        require(left == 0 or not before[0] & game.exit, "relaxed.txt gives a win a label above 0")
        for after in game.relaxed_successors(before):
            require(after in table, "relaxed.txt is not closed under relaxed turns")
            require(left <= table[after] + 1, "relaxed.txt has a label that falls by 2 in a turn")


def check_no_plan(game: Game, folder: Path, turns: float, kept_ids: list[int]) -> int:
    """Show that no plan is shorter than `turns`, which may be infinite. Returns the list's size."""
    kept = [index for index, id_ in enumerate(game.ids) if id_ in kept_ids]
    table: dict[Position, int] = {}
    if kept_ids:
        require(kept[:1] == [0], "the relaxed level must keep the Virus")
        table = read_labels(game, folder / "relaxed.txt", kept)
        check_relaxed(game, table, kept)
        if not any(relaxed[0] & game.exit for relaxed in table):
            return len(table)
    # Without ids, a kept enzyme is known by its shape, so no removed enzyme may share one.
    shapes = [game.shapes[index] for index in kept[1:]]
    alike = [index for index, shape in enumerate(game.shapes) if index and shape in shapes]
    require(alike == kept[1:], "the relaxed level keeps only some of the enzymes of one shape")
    kept_places = {game.placed(i, f"{x},{y}") for i in alike for x, y in game.bit}

    def turns_left(now: Position) -> int:
        return table.get((now[0], *[cells for cells in now[1:] if cells in kept_places]), 0)

    # By induction, a plan shorter than `turns` is after t turns on a position labelled t or less.
    labels = read_labels(game, folder / "layers.txt", range(len(game.ids)))
    start = position(game.start)
    require(labels.get(start) == 0 or turns_left(start) >= turns, "the start is not labelled 0")
    for before, label in labels.items():
        if label < turns and before[0] & game.exit:
            raise Rejected(f"a position labelled {label} wins")
        for after in game.successors(before) if label + 1 < turns else ():
            if labels.get(after, inf) > label + 1 and label + 1 + turns_left(after) < turns:
                cause = "missing or labelled too high"
                raise Rejected(f"a successor of a position labelled {label} is {cause}")
    return len(labels) + len(table)


def read_game(folder: Path) -> Game:
    floor = {(x, y) for x in range(7) for y in range(7) if abs(x - 3) + abs(y - 3) <= 3}
    exit_cell = (-1, 3)
    molecules: dict[int, list[Cell]] = {}
    require(len([*folder.glob("level.txt"), *folder.glob("level.json")]) < 2, "two level files")
    if (folder / "level.json").exists():
        level = json.loads((folder / "level.json").read_bytes())
        if board := level.get("board"):
            floor, exit_cell = {(x, y) for x, y in board["cells"]}, tuple(board["exit"])
        dead = [(x, y) for x, y in level.get("dead", [])]
        molecules = {m["id"]: [(x, y) for x, y in m["cells"]] for m in level["molecules"]}
        require(len(molecules) == len(level["molecules"]), "two molecules have the same id")
    else:
        numbers = [int(word) for word in (folder / "level.txt").read_text("utf-8-sig").split()][
            :0:-1
        ]
        dead = [(numbers.pop(), numbers.pop()) for _ in range(numbers.pop())]
        for _ in range(numbers.pop()):
            id_, x, y = numbers.pop(), numbers.pop(), numbers.pop()
            molecules.setdefault(id_, []).append((x, y))
        require(not numbers, "level.txt has more cells than it announces")
    return Game((floor | {exit_cell}).difference(dead), exit_cell, molecules)


def check(folder: Path) -> str:
    game, claim = read_game(folder), json.loads((folder / "claim.json").read_bytes())
    if claim["version"] != 1 or claim["kind"] not in ("layers", "none"):
        raise ValueError("this is not a layers certificate of version 1")
    if claim["status"] == "unsolvable" and claim["turns"] is None:
        check_no_plan(game, folder, inf, claim.get("kept", []))
        return "no plan exists"
    require(claim["status"] == "optimal" and type(claim["turns"]) is int, "the claim is malformed")
    moves = [line.split() for line in (folder / "plan.txt").read_text("utf-8-sig").splitlines()]
    check_plan(game, [(int(id_), name) for id_, name in filter(None, moves)], claim["turns"])
    if claim["turns"]:
        check_no_plan(game, folder, claim["turns"], claim.get("kept", []))
    return f"the fewest turns is {claim['turns']}"


def main(folders: list[str]) -> int:
    code = 0 if folders else 2
    for folder in folders:
        try:
            print(f"{folder}: verified: {check(Path(folder))}")
        except Rejected as reason:
            print(f"{folder}: rejected: {reason}")
            code = max(code, 1)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            print(f"{folder}: unreadable: {error}", file=sys.stderr)
            code = 2
    if not folders:
        print("usage: python check_layers.py FOLDER...", file=sys.stderr)
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
