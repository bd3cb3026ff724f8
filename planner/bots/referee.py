"""Playing a level against a bot, with CodinGame's input and its conditions for losing."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from planner.bots.player import Forfeit, Player
from planner.formats.levels import codingame
from planner.formats.text import quoted
from planner.puzzle.board import Direction
from planner.puzzle.level import Level, Move
from planner.puzzle.rules import IllegalMove, is_won, play

# CodinGame's own limits.
FIRST_TURN_SECONDS = 10.0
TURN_SECONDS = 0.1


class BotLimits(NamedTuple):
    """What a bot may use."""

    first_turn_seconds: float = FIRST_TURN_SECONDS
    turn_seconds: float = TURN_SECONDS
    memory_mib: int | None = None


@dataclass
class Match:
    moves: list[Move] = field(default_factory=list)  # the legal ones
    answer_seconds: list[float] = field(default_factory=list)
    loss: str | None = None  # why turn len(moves) + 1 lost the game
    remarks: str = ""


class _Echo(Exception):
    """The bot has answered with its own input."""


def play_match(level: Level, command: Sequence[str], limits: BotLimits) -> Match:
    """The bot writes to a terminal, so that it needs no flush. Some libraries, such as Node's
    readline, echo their input to a terminal: such a bot is started again with a pipe."""
    try:
        return _play(level, command, limits, on_terminal=True)
    except _Echo:
        return _play(level, command, limits, on_terminal=False)


def _play(level: Level, command: Sequence[str], limits: BotLimits, *, on_terminal: bool) -> Match:
    match = Match()
    position = level.start
    max_turns = codingame.TURN_LIMIT_IF_NONE if level.max_turns is None else level.max_turns
    with closing(Player(command, limits.memory_mib, terminal=on_terminal)) as player:
        try:
            while not is_won(level, position):
                if len(match.moves) == max_turns:
                    raise Forfeit(f"the Virus is not out and maxTurns is {max_turns}")
                is_first = not match.moves
                question = codingame.write_setup(level) if is_first else ""
                question += codingame.write_cells(level.starting_at(position))
                seconds = limits.first_turn_seconds if is_first else limits.turn_seconds
                asked = time.perf_counter()
                answer = player.ask(question, seconds)
                match.answer_seconds.append(round(time.perf_counter() - asked, 4))
                if on_terminal and is_first and answer.endswith(str(max_turns)):
                    raise _Echo  # of the first line, perhaps behind a prompt
                player.require_memory()
                move = _parse(answer)
                position = play(level, position, move).after
                match.moves.append(move)
        except Forfeit as fault:
            match.loss = str(fault)
        except IllegalMove as fault:
            match.loss = f"{move} is illegal: {fault}"
        match.remarks = player.last_remarks
    return match


def _parse(answer: str) -> Move:
    parts = re.fullmatch(r"(-?[0-9]{1,18})\s+(\S+)", answer)
    if not parts:
        raise Forfeit(f"expected 'moleculeId DIRECTION' but the bot wrote {quoted(answer)}")
    id_, direction = parts.groups()
    if direction not in Direction.__members__:
        raise Forfeit(f"{quoted(direction)} is none of LEFT, RIGHT, UP and DOWN")
    return Move(int(id_), Direction[direction])
