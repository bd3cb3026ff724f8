"""Check a `layers` certificate of The Virus:  python check_layers.py FOLDER...

Standard library only, with its own statement of the rules. Exit 0: the claim holds. 1: the
certificate does not establish it. 2: it cannot be read. 3: the claim holds, but leaves more turns
open than `--gap N` or `--gap any` allows.

The claim is that no plan has fewer than N turns. If plan.txt wins in N, that is optimal, and
otherwise the level is only bounded. The file has four parts: the rules, the argument for the bound,
the readers, and the command.
"""

import sys

if __name__ == "__main__" and not sys.flags.safe_path:
    del sys.path[0]  # or a json.py that came with the certificate would be imported

import argparse
import hashlib
import json
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

Cell = tuple[int, int]
Position = tuple[int, ...]
Labels = dict[Position, int]
Molecules = dict[int, list[Cell]]  # by id

STEPS = {"LEFT": (-1, 0), "UP": (0, -1), "RIGHT": (1, 0), "DOWN": (0, 1)}
DIAMOND = {(x, y) for x in range(7) for y in range(7) if abs(x - 3) + abs(y - 3) <= 3}
DIAMOND_EXIT = (-1, 3)
NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")  # int() would also take 1_000, +1 and 007
MOVING = ".virus-planner-moving"  # has the other files while a claim says "moving": true


class Rejected(Exception):
    """The certificate does not establish its claim."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


# ---- The rules


class Setup(NamedTuple):
    """A level as its file gives it."""

    board: set[Cell]  # with the exit
    exit: Cell
    dead: list[Cell]
    molecules: Molecules
    max_turns: int | None  # no part of any claim

    def open_cells(self) -> set[Cell]:
        return self.board.difference(self.dead)

    def fingerprint(self) -> str:
        molecules = [(id_, tuple(sorted(cells))) for id_, cells in sorted(self.molecules.items())]
        facts = (sorted(self.open_cells()), self.exit, molecules)
        return hashlib.sha256(repr(facts).encode()).hexdigest()


class Game:
    """The rules. An open cell is one that is not dead, and a set of cells has a bit for each."""

    def __init__(self, open_cells: set[Cell], exit_cell: Cell, molecules: Molecules) -> None:
        self.bit = {cell: 1 << number for number, cell in enumerate(sorted(open_cells))}
        self.exit = self.bit.get(exit_cell, 0)
        self.ids = sorted(molecules)
        self.start = [self.cells(molecules[id_]) for id_ in self.ids]
        # The same few sets of cells come up again and again, so these remember their answers.
        self.slide = {name: cache(partial(self._slide, *step)) for name, step in STEPS.items()}

    def cells(self, cells: Sequence[Cell]) -> int:
        """The cells as bits, or 0 if any of them is dead or off the board."""
        if not all(cell in self.bit for cell in cells):
            return 0
        return sum(self.bit[cell] for cell in cells)

    def is_won(self, molecules: Sequence[int]) -> bool:
        return bool(molecules[0] & self.exit)

    def _slide(self, dx: int, dy: int, cells: int) -> int:
        return self.cells([(x + dx, y + dy) for (x, y), bit in self.bit.items() if bit & cells])

    def push(self, before: Sequence[int], chosen: int, direction: str) -> list[int] | None:
        """The chosen molecule moves, and once each, all that it bumps. None if that is illegal."""
        after = list(before)
        chain = [chosen]
        slide = self.slide[direction]
        for mover in chain:  # grows as molecules are bumped
            entered = slide(before[mover])
            if not entered:
                return None
            after[mover] = entered
            for other, cells in enumerate(before):
                if cells & entered and other not in chain:
                    chain.append(other)
        return after


class StateSpace(Game):
    """The positions and their successors.

    A position is the Virus's set of cells, followed by the enzymes' sets in ascending order.

    The rules never ask which enzyme is which, so ids are dropped.
    """

    def __init__(self, open_cells: set[Cell], exit_cell: Cell, molecules: Molecules) -> None:
        super().__init__(open_cells, exit_cell, molecules)
        self.shapes = [relative_to_least(molecules[id_]) for id_ in self.ids]
        self.placed = cache(self._placed)

    def _placed(self, index: int, least_cell: str) -> int:
        """The cells of a molecule whose least cell is at `x,y`."""
        x, y = map(int, least_cell.split(","))
        return self.cells([(x + dx, y + dy) for dx, dy in self.shapes[index]])

    def successors(self, before: Position) -> Iterator[Position]:
        for direction in STEPS:
            for chosen in range(len(before)):
                if after := self.push(before, chosen, direction):
                    yield position(after)

    def relaxed_successors(self, before: Position) -> Iterator[Position]:
        """The positions after a relaxed turn.

        Each molecule stays or moves, all in one direction, and none ends on another.
        """
        for slide in self.slide.values():
            ways: list[list[int]] = [[]]  # to put down the molecules so far
            for cells in before:
                places = {cells, slide(cells)} - {0}
                ways = [[*way, place] for way in ways for place in places if not place & sum(way)]
            yield from map(position, ways)


def relative_to_least(cells: list[Cell]) -> list[Cell]:
    least_x, least_y = min(cells)
    return [(x - least_x, y - least_y) for x, y in sorted(cells)]


def position(molecules: Sequence[int]) -> Position:
    return (molecules[0], *sorted(molecules[1:]))


# ---- The argument


def check_status(status: str, turns: int | None, lower: int | None, upper: int | None) -> None:
    fits = {
        "optimal": turns is not None and turns == lower == upper,
        "bounded": turns is None and lower is not None and (upper is None or lower < upper),
        "unsolvable": turns is None and lower is None and upper is None,
    }
    require(fits.get(status), "the claim contradicts itself")


def check_plan(game: Game, plan: list[tuple[int, str]], turns: int) -> None:
    require(len(plan) == turns, f"the claim is {turns} turns, but the plan has {len(plan)}")
    now = game.start
    for number, (id_, direction) in enumerate(plan, 1):
        require(id_ in game.ids, f"turn {number} of the plan is no move")
        after = game.push(now, game.ids.index(id_), direction)
        if after is None:
            raise Rejected(f"turn {number} of the plan is illegal")
        now = after
    require(game.is_won(now), "the plan does not bring the Virus to the exit")


def horizon_below(lower_bound: float) -> int:
    """The horizon that a refutation has to be about, which is one turn below the lower bound."""
    require(lower_bound < inf, "a refutation is about one horizon, so it cannot show 'unsolvable'")
    return int(lower_bound) - 1


def check_no_plan(
    game: StateSpace, folder: Path, turns: float, kept_ids: list[int]
) -> dict[str, int]:
    """Show that no plan has fewer than N `turns`. layers.txt lists positions, each with a label:

      1. the start has the label 0;
      2. every successor of a position labelled d < N-1 is listed, with a label of d+1 or less;
      3. no position labelled below N wins.

    So after t < N turns, any play is on a position labelled t or less, and has not won. For the
    claim that there is no plan, N is infinite. With a relaxed.txt, positions that are too far from
    the exit may be left out.

    Returns the files that this took, each with its number of positions.
    """
    used: dict[str, int] = {}
    kept = [index for index, id_ in enumerate(game.ids) if id_ in kept_ids]
    relaxed: Labels = {}
    if kept_ids:
        require(0 in kept, "the relaxed level must keep the Virus")
        relaxed = read_labels(game, folder / "relaxed.txt", kept)
        check_relaxed(game, relaxed, kept)
        used["relaxed.txt"] = len(relaxed)
        if not any(map(game.is_won, relaxed)):
            return used
    turns_left = lower_bound_from(game, relaxed, kept)
    labels = read_labels(game, folder / "layers.txt", range(len(game.ids)))
    check_labels(game, labels, turns, turns_left)
    used["layers.txt"] = len(labels)
    return used


def check_labels(
    game: StateSpace, labels: Labels, turns: float, turns_left: Callable[[Position], int]
) -> None:
    """Check the three conditions on layers.txt.

    By induction, a plan shorter than `turns` is after t turns on a position labelled t or less.

    It never passes through a position with too many turns left, so that need not be listed.
    """
    start = position(game.start)
    require(labels.get(start) == 0 or turns_left(start) >= turns, "the start is not labelled 0")
    for before, label in labels.items():
        if label < turns and game.is_won(before):
            raise Rejected(f"a position labelled {label} wins")
        if label + 1 >= turns:
            continue  # a shorter plan has ended by then
        for after in game.successors(before):
            is_listed = labels.get(after, inf) <= label + 1
            if not is_listed and label + 1 + turns_left(after) < turns:
                cause = "missing or labelled too high"
                raise Rejected(f"a successor of a position labelled {label} is {cause}")


def check_relaxed(game: StateSpace, relaxed: Labels, kept: list[int]) -> None:
    """Check relaxed.txt.

    Every real turn is a relaxed turn of the kept molecules, so these labels are lower bounds on the
    turns still needed; and if no win is listed, none can be reached.
    """
    start = position([game.start[index] for index in kept])
    require(start in relaxed, "relaxed.txt lacks the start")
    for before, left in relaxed.items():
        require(left == 0 or not game.is_won(before), "relaxed.txt gives a win a label above 0")
        for after in game.relaxed_successors(before):
            require(after in relaxed, "relaxed.txt is not closed under relaxed turns")
            require(left <= relaxed[after] + 1, "relaxed.txt has a label that falls by 2 in a turn")


def lower_bound_from(
    game: StateSpace, relaxed: Labels, kept: list[int]
) -> Callable[[Position], int]:
    """A function that gives the label of what the relaxed level keeps of a position, or else 0."""
    kept_enzymes = [index for index in kept if index != 0]
    # Without ids, a kept enzyme is known by its shape, so no removed enzyme may share one.
    shapes = [game.shapes[index] for index in kept_enzymes]
    alike = [index for index in range(1, len(game.ids)) if game.shapes[index] in shapes]
    require(alike == kept_enzymes, "the relaxed level keeps only some of the enzymes of one shape")
    kept_placements = {game.placed(index, f"{x},{y}") for index in alike for x, y in game.bit}

    def turns_left(now: Position) -> int:
        virus, *enzymes = now
        return relaxed.get((virus, *[cells for cells in enzymes if cells in kept_placements]), 0)

    return turns_left


# ---- The readers, which accept nothing that could be read in two ways


def read_labels(game: StateSpace, path: Path, indices: Sequence[int]) -> Labels:
    """Read a list of positions.

    Each line is a label, then the least cell `x,y` of each molecule in order of id.
    """
    labels: Labels = {}
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            words = line.split()
            if not words or words[0].startswith("#"):
                continue
            try:
                label = int(words[0])
                cells = [game.placed(i, at) for i, at in zip(indices, words[1:], strict=True)]
                if label < 0 or not all(cells):
                    raise ValueError
            except ValueError:
                raise Rejected(f"{path.name}: line {number} is no position of this level") from None
            labels[position(cells)] = label
    return labels


def read_ascii(path: Path) -> list[str]:
    """The lines, in any convention for their ends."""
    lines = path.read_text("utf-8-sig", "replace").split("\n")
    for number, line in enumerate(lines, 1):
        if not re.fullmatch(r"[\t -~]*", line):
            raise ValueError(f"line {number}: expected plain ASCII text")
    return lines


def read_rows(path: Path) -> deque[tuple[int, list[str]]]:
    """The words of each line that is not blank, with the line's number."""
    return deque((n, line.split()) for n, line in enumerate(read_ascii(path), 1) if line.strip())


def read_json(path: Path) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) < len(pairs):
            raise ValueError("a field is given twice")
        return dict(pairs)

    try:
        document = json.loads("\n".join(read_ascii(path)), object_pairs_hook=without_repeats)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"bad JSON: {error}") from None
    if not isinstance(document, dict):
        raise ValueError("expected a JSON object")
    return document


def numbers_in(claim: dict[str, Any]) -> list[int | None]:
    """The turns, the lower bound and the upper bound. Unless they are given, both are the turns."""
    turns = claim.get("turns")
    values = turns, claim.get("lower_bound", turns), claim.get("upper_bound", turns)
    return [None if value is None else natural(value) for value in values]


def read_text_level(path: Path) -> Setup:
    """Read CodinGame's input: maxTurns, the dead cells and the molecules' cells, each counted."""
    rows = read_rows(path)

    def numbers(form: str) -> list[int]:
        if not rows:
            raise ValueError(f"the file ends before '{form}'")
        line, words = rows.popleft()
        if len(words) != len(form.split()) or not all(map(NUMBER.fullmatch, words)):
            raise ValueError(f"line {line}: expected '{form}', in plain whole numbers")
        return [int(word) for word in words]

    def block(count_name: str, form: str) -> list[list[int]]:
        (count,) = numbers(count_name)
        return [numbers(form) for _ in range(natural(count))]

    (max_turns,) = numbers("maxTurns")
    dead = [(x, y) for x, y in block("deadCount", "x y")]
    molecules: Molecules = {}
    for id_, x, y in block("cellCount", "moleculeId x y"):
        molecules.setdefault(natural(id_), []).append((x, y))
    if rows:
        line, _ = rows[0]
        raise ValueError(f"line {line}: there are more cells than cellCount announces")
    board = DIAMOND | {DIAMOND_EXIT}
    return valid(Setup(board, DIAMOND_EXIT, dead, molecules, natural(max_turns)))


def read_json_level(path: Path) -> Setup:
    optional = {"format", "title", "max_turns", "board", "dead"}
    level = with_fields(read_json(path), {"version", "molecules"}, optional)
    if natural(level["version"]) != 1:
        raise ValueError("expected a level of version 1")
    board = DIAMOND
    exit_cell = DIAMOND_EXIT
    if level.get("board") is not None:
        own = with_fields(level["board"], {"cells", "exit"}, set())
        board = set(cells_in(own["cells"]))
        (exit_cell,) = cells_in([own["exit"]])
    molecules: Molecules = {}
    for entry in listed(level["molecules"]):
        molecule = with_fields(entry, {"id", "cells"}, set())
        if natural(molecule["id"]) in molecules:
            raise ValueError("two molecules have the same id")
        molecules[molecule["id"]] = cells_in(molecule["cells"])
    max_turns = None if level.get("max_turns") is None else natural(level["max_turns"])
    dead = cells_in(level.get("dead", []))
    return valid(Setup(board | {exit_cell}, exit_cell, dead, molecules, max_turns))


def with_fields(value: Any, needed: set[str], optional: set[str]) -> dict[str, Any]:
    if not isinstance(value, dict) or not needed <= set(value) <= needed | optional:
        fields = ", ".join(sorted(needed | optional))
        raise ValueError(f"expected an object with the fields {fields}")
    return value


def listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"expected a list, not {json.dumps(value)[:40]}")
    return value


def natural(value: Any) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(f"expected a whole number, 0 or more, not {json.dumps(value)[:40]}")
    return value


def cells_in(value: Any) -> list[Cell]:
    for cell in listed(value):
        if [type(part) for part in listed(cell)] != [int, int]:
            raise ValueError(f"expected [x, y], two whole numbers, not {json.dumps(cell)[:40]}")
    return [(x, y) for x, y in value]


def level_file_in(folder: Path) -> Path:
    found = [path for path in (folder / "level.txt", folder / "level.json") if path.is_file()]
    if len(found) != 1:
        raise ValueError("expected exactly one of level.txt and level.json")
    return found[0]


def read_level(path: Path) -> Setup:
    """The one reading of a certificate's level: `verify` and each check.py use these functions."""
    return read_json_level(path) if path.suffix == ".json" else read_text_level(path)


def valid(setup: Setup) -> Setup:
    taken = setup.dead + [cell for cells in setup.molecules.values() for cell in cells]
    if len(set(taken)) < len(taken) or not setup.board.issuperset(taken):
        raise ValueError("a cell is taken twice, or is off the board")
    if 0 not in setup.molecules or not all(setup.molecules.values()):
        raise ValueError("there is no Virus, or a molecule has no cells")
    return setup


def read_plan(path: Path) -> list[tuple[int, str]]:
    plan = []
    for line, words in read_rows(path):
        if len(words) != 2 or not NUMBER.fullmatch(words[0]) or words[1] not in STEPS:
            raise ValueError(f"line {line}: expected 'moleculeId DIRECTION'")
        plan.append((int(words[0]), words[1]))
    return plan


# ---- The command


CheckBound = Callable[[Path, Setup, dict[str, Any], float], object]  # with a claim and its bound
ReadLevel = Callable[[Path], Setup]


def require_evidence(claim: dict[str, Any], kind: str, encoding: str | None = None) -> None:
    if (claim["kind"], claim.get("encoding")) != (kind, encoding):
        raise ValueError("this certificate has other evidence than this script checks")


def check_layers_bound(folder: Path, setup: Setup, claim: dict[str, Any], lower: float) -> None:
    require_evidence(claim, "layers")
    space = StateSpace(setup.open_cells(), setup.exit, setup.molecules)
    check_no_plan(space, folder, lower, claim.get("kept", []))


def check_folder(folder: Path, read: ReadLevel, check_bound: CheckBound) -> tuple[str, float]:
    """What is shown, in words, and how many turns it leaves open."""
    claim = read_json(folder / "claim.json")
    if not 1 <= natural(claim["version"]) <= 4:
        raise ValueError("this is not a certificate of version 1 to 4")
    if claim.get("moving") is True:
        folder /= MOVING
    setup = read(level_file_in(folder))
    game = Game(setup.open_cells(), setup.exit, setup.molecules)
    turns, lower, upper = numbers_in(claim)
    check_status(claim["status"], turns, lower, upper)
    if upper is not None:
        check_plan(game, read_plan(folder / "plan.txt"), upper)
    if lower != 0:
        check_bound(folder, setup, claim, inf if lower is None else lower)
    subject = f"the level with the fingerprint {setup.fingerprint()}"
    if lower is None:
        return f"no plan exists for {subject}", 0
    if turns is None:
        return f"{subject} {interval_in_words(lower, upper)}", gap_between(lower, upper)
    return f"the fewest turns is {turns} for {subject}", 0


def gap_between(lower: int | None, upper: int | None) -> float:
    if lower is None:  # there is no plan, which settles the level
        return 0
    return inf if upper is None else upper - lower


def interval_in_words(lower: int, upper: int | None) -> str:
    if upper is None:
        return f"is only bounded: it needs {lower} or more turns, and may have no plan at all"
    return f"is only bounded: it needs {lower} to {upper} turns, and which of those is open"


def read_arguments(arguments: list[str]) -> tuple[list[str], float]:
    """The folders, or else the script's own, and the gap that is allowed."""

    def gap(text: str) -> float:
        return inf if text.lower() == "any" else natural(int(text))

    parser = argparse.ArgumentParser()
    parser.add_argument("folders", metavar="FOLDER", nargs="*", default=[Path(__file__).parent])
    parser.add_argument("--gap", type=gap, default=0, metavar="N|any", help="turns left open (0)")
    parsed = parser.parse_intermixed_args(arguments)
    return list(map(str, parsed.folders)), parsed.gap


def check_folders(arguments: list[str], read: ReadLevel, check_bound: CheckBound) -> int:
    folders, allowed_gap = read_arguments(arguments)
    code = 0
    is_open = False
    for folder in folders:
        try:
            words, gap = check_folder(Path(folder), read, check_bound)
            print(f"{folder}: verified: {words}")
            is_open |= gap > allowed_gap
        except Rejected as reason:
            print(f"{folder}: rejected: {reason}")
            code = max(code, 1)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            print(f"{folder}: unreadable: {error}", file=sys.stderr)
            code = 2
    return code or (3 if is_open else 0)


def main(arguments: list[str]) -> int:
    return check_folders(arguments, read_level, check_layers_bound)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
