"""Plans inside other programs' output: clingo's answer, a planner's plan file, and our own JSON.

Each reader returns None for text that is not of its kind, and otherwise lines of moves.
"""

from __future__ import annotations

import re

from planner.formats.plans.moves import mentions_move
from planner.formats.text import Lines, json_from, quoted
from planner.puzzle.errors import InputError

SEVERAL_PLANS = "a second plan begins here; keep one plan in a file"

_ATOM = re.compile(r'\bmove\( ?\\?"?(\d{1,18})\\?"?, ?(left|up|right|down), ?(\d{1,9}) ?\)')
_COST = re.compile(r'Optimization: |"Costs":')  # follows each answer of clingo, if it optimises
_CLINGO = re.compile(r'(?:"Solver": ")?(?:py)?clingo version ')
# Of our PDDL model. A turn begins with `choose`, and the others only carry it out.
_ACTION = re.compile(
    r"\((?:choose-\d+ m(?P<move>\d{1,18} (?:left|up|right|down))|bump-\d+|land-\d+|end-turn|leave)"
    r" [\w ]+\)"
)


class NoAnswer(InputError):
    """The output is in order, but the solver has found nothing."""


def is_from_clingo(lines: Lines) -> bool:
    return any(_CLINGO.match(text) or _ATOM.search(re.split("#|//", text)[0]) for _, text in lines)


def is_from_planner(lines: Lines) -> bool:
    return any(_ACTION.match(text) for _, text in lines)


def from_clingo(lines: Lines) -> Lines | None:
    """The atoms move(ID,DIRECTION,TURN) of one answer, which come in any order."""
    texts = [text for _, text in lines]
    if not is_from_clingo(lines) and "SATISFIABLE" not in texts and "UNSATISFIABLE" not in texts:
        return None
    by_turn: dict[int, tuple[int, str]] = {}
    for number, text in _without_worse_answers(lines):
        for id_, direction, turn in _ATOM.findall(text):
            if int(turn) in by_turn:
                raise InputError(SEVERAL_PLANS, number)
            by_turn[int(turn)] = number, f"{id_} {direction}"
        rest = _ATOM.sub("", text)
        if re.search(r"\bmove ?\(", rest) or mentions_move(rest.lower()):
            raise InputError(
                f"expected clingo's move(ID,DIRECTION,TURN), not {quoted(rest)}", number
            )
    if not by_turn and not any(text.startswith(("Answer:", '"Witnesses"')) for text in texts):
        raise NoAnswer("clingo has found no plan", lines[0][0])
    for turn in range(1, len(by_turn) + 1):
        if turn not in by_turn:
            raise InputError(
                f"clingo's answer has no move for turn {turn}", by_turn[max(by_turn)][0]
            )
    return [by_turn[turn] for turn in sorted(by_turn)]


def _without_worse_answers(lines: Lines) -> Lines:
    """The lines with only the last whole answer.

    While it optimises, clingo prints better and better ones.
    """
    best: Lines = []
    latest: Lines = []  # an answer is whole once its cost has followed
    for number, text in lines:
        if "move(" in text:
            latest.append((number, text))
        elif _COST.match(text) and latest:
            best = latest
            latest = []
    others = [(number, text) for number, text in lines if "move(" not in text]
    return sorted(others + best) if best else lines


def from_planner(lines: Lines) -> Lines | None:
    """A plan for our PDDL model, as Fast Downward writes it: an action a line."""
    if not is_from_planner(lines):
        return None
    moves = []
    has_left = False
    for number, line in lines:
        if not (text := line.partition(";")[0].strip()):  # a comment follows a semicolon
            continue
        if not (action := _ACTION.fullmatch(text)):
            raise InputError(f"expected an action of our PDDL model, not {quoted(text)}", number)
        if has_left:
            raise InputError(SEVERAL_PLANS, number)
        if action["move"]:
            moves.append((number, action["move"]))
        has_left = text.startswith("(leave")
    return moves


def from_json(lines: Lines) -> Lines | None:
    """The plan in the output of `solve --json` or `referee --json`, on one line or indented."""
    if not (found := json_from(lines)):
        return None
    from planner.formats.json_documents import parse_json  # msgspec loads slowly

    opening, text = found
    for number, line in lines:
        if number < opening and mentions_move(line.lower()):
            raise InputError("there are moves both here and in the JSON below", number)
        if number > opening and line.startswith('{"'):
            raise InputError(SEVERAL_PLANS, number)
    fields = parse_json(text)
    for name in ("plan", "best_plan", "moves"):
        if isinstance(fields, dict) and isinstance(moves := fields.get(name), list):
            return [(opening, str(move)) for move in moves]
    raise InputError("this JSON holds no plan", opening)
