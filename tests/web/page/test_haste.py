"""Random bursts of input on a slow link, against a plain model of what the page should keep."""

import shutil
from contextlib import nullcontext
from dataclasses import dataclass, field
from random import Random

import pytest

from planner import Level, Molecule, legal_turns, load_level
from planner.puzzle.rules import is_won, position_after
from tests.support import EASY
from tests.web.page.player import layout_of

BURSTS = 10


@dataclass
class Version:
    level: Level
    moves: list = field(default_factory=list)
    played: int = 0

    @property
    def position(self):
        return position_after(self.level, tuple(self.moves[: self.played]))


@dataclass(eq=False)
class Opened:
    """A level of the tab."""

    title: str
    versions: list = field(default_factory=lambda: [Version(load_level(EASY))])
    at: int = 0
    mode: str = "play"

    @property
    def version(self):
        return self.versions[self.at]

    def edit(self, molecules, dead):
        self.at += 1
        self.versions[self.at :] = [Version(Level(molecules, dead))]
        self.mode = "setup"

    def step(self, by):
        if self.mode == "setup":
            self.at = min(max(0, self.at + by), len(self.versions) - 1)
        else:
            self.version.played = min(max(0, self.version.played + by), len(self.version.moves))

    def must_be_shown_by(self, player):
        level = self.version.level
        if self.mode == "play":
            level = level.starting_at(self.version.position)
        assert player.board() == layout_of(level)
        assert player["title"].inner_text().removesuffix(" (edited)") == self.title
        assert player[f"mode-{self.mode}"].get_attribute("aria-pressed") == "true"


class Hasty:
    """Each action goes to the page without waiting, and to the model."""

    def __init__(self, player, random, folder):
        self.player, self.page, self.random, self.folder = player, player.page, random, folder
        self.points = {cell: player.cell(*cell) for cell in load_level(EASY).board.cells}
        self.shown = Opened(EASY.name)
        self.levels = [self.shown]
        self.entries, self.at = [self.shown], 0
        self.sees_box = False  # for certain, however far behind the page is
        self.unlisted = []  # levels that were asked for in this burst, and have no entry yet

    def burst(self):
        """Some bursts get slow answers, and some none at all until their end."""
        is_held = self.random.random() < 0.5
        self.sees_box = self.shown.mode == "setup"
        with self.player.slow_answers() if is_held else nullcontext():
            for _ in range(self.random.randrange(3, 8)):
                self.random.choice(self.possible_actions(is_held))()
                self.sees_box &= is_held or self.shown.mode == "setup"
        for level in self.unlisted:
            self.at += 1
            self.entries[self.at :] = [level]
        self.unlisted = []

    def possible_actions(self, is_held):
        actions = [self.open, self.undo, self.redo, self.switch_mode, self.switch_mode]
        if is_held or not self.unlisted:  # else there is no telling whether the entry comes first
            actions += [self.travel] * 3
        if self.shown.mode == "play":
            actions += [self.move] * 2
        if self.sees_box:
            actions += [self.place, self.paint if self.shown.mode == "setup" else self.place] * 2
        return actions

    def open(self):
        self.shown = Opened(f"level-{len(self.levels)}.txt")
        self.levels.append(self.shown)
        self.unlisted.append(self.shown)
        self.player["file"].set_input_files(shutil.copy(EASY, self.folder / self.shown.title))

    def travel(self):
        by = self.random.choice([-1, -1, 1])
        if 0 <= self.at + by < len(self.entries):
            self.player.travel(by)
            self.at += by
            self.shown = self.entries[self.at]
            self.unlisted = []  # an entry for them would wipe those ahead

    def undo(self):
        for _ in range(self.random.choice([1, 1, 4])):
            self.page.keyboard.press("u")
            self.shown.step(-1)

    def redo(self):
        self.page.keyboard.press("y")
        self.shown.step(1)

    def switch_mode(self):
        self.shown.mode = self.random.choice(["play", "setup", "setup"])
        self.page.mouse.click(*self.player.centre(f"#mode-{self.shown.mode}"))

    def move(self):
        version = self.shown.version
        turns = legal_turns(version.level, version.position)
        if moves := [turn.move for turn in turns if not is_won(version.level, turn.after)]:
            move = self.random.choice(moves)
            self.page.keyboard.press(str(move.molecule))
            self.page.keyboard.press(f"Arrow{move.direction.name.title()}")
            if version.moves[version.played : version.played + 1] != [move]:
                version.moves[version.played :] = [move]
            version.played += 1

    def free_cells(self, count):
        level = self.shown.version.level
        taken = {cell for molecule in level.molecules for cell in molecule.cells}
        free = sorted(level.open_cells - taken - {level.board.exit})
        return self.random.sample(free, min(count, len(free)))

    def place(self):
        level = self.shown.version.level
        for cell in self.free_cells(1):
            self.player.drag_by_mouse(self.player.centre("#box-dead"), self.points[cell])
            self.shown.edit(level.molecules, level.dead | {cell})

    def paint(self):
        level = self.shown.version.level
        cells = self.free_cells(self.random.choice([1, 2]))
        self.page.mouse.click(*self.player.centre("#paint-new"))
        for count, cell in enumerate(cells, 1):
            self.page.mouse.click(*self.points[cell])
            piece = Molecule(len(level.molecules), tuple(cells[:count]))
            self.shown.edit((*level.molecules, piece), level.dead)


@pytest.mark.parametrize("seed", range(4))
def test_no_placed_piece_and_no_entry_is_lost(visit, in_chromium, tmp_path, seed):
    player = visit()
    hasty = Hasty(player, Random(seed), tmp_path)
    player.slow_link(hasty.random.choice([20, 60]))
    for _ in range(BURSTS):
        hasty.burst()
        hasty.shown.must_be_shown_by(player)
        entries = player.page.evaluate(
            "[navigation.entries().length, navigation.currentEntry.index]"
        )
        assert entries == [len(hasty.entries), hasty.at]

    player.reload()
    for index, level in enumerate(hasty.entries):
        if index != hasty.at:
            player.travel(index - hasty.at)
            hasty.at = index
        level.must_be_shown_by(player)

    for level in hasty.levels:
        if level.title not in player["title"].inner_text():
            player.return_to(level.title)
        level.must_be_shown_by(player)
        player.press("mode-setup")
        player.type(*"y" * len(level.versions))
        for version in reversed(level.versions):
            assert player.board() == layout_of(version.level)
            player.type("u")
