"""A plan as frames that a page can step through, and one offline page that does."""

from __future__ import annotations

from itertools import accumulate
from pathlib import PurePath
from typing import Any

from planner.puzzle.board import DIRECTIONS
from planner.puzzle.level import Level, Move, Plan, Position
from planner.puzzle.rules import is_won, replay
from planner.puzzle.slides import slides_of
from planner.views.svg import figure, point
from planner.views.templating import render
from planner.views.words import caption, direction_words, slide_words, step_words


def replay_page(level: Level, plan: Plan, path: str, finding: str, view: str = "diamond") -> str:
    """A page that animates a plan. `finding` says how good the plan is."""
    return render(
        "replay.html",
        title=PurePath(path).name,  # a page is handed on, and its author's folders are private
        finding=finding,
        figure=figure(level, view, coordinates=True),
        story=story(level, plan, view),
    )


def story(level: Level, plan: Plan, view: str) -> dict[str, Any]:
    """What board.js shows. A frame has each molecule's shift from the start, and the next move."""
    turns = replay(level, plan)
    positions = [level.start, *[turn.after for turn in turns]]
    captions = ["Start", *[caption(turn.move, turn.pushed, view) for turn in turns]]
    frames = [
        {
            "caption": text,
            "won": is_won(level, position),
            "shifts": _shifts(level.start, position, view),
            "next": move and as_json(move),
        }
        for position, text, move in zip(positions, captions, [*plan, None], strict=True)
    ]
    return {"frames": frames, "slides": slide_list(plan, view), "directions": directions(view)}


def slide_list(plan: Plan, view: str) -> list[dict[str, Any]]:
    """The plan's slides, for a page.

    `end` is the number of turns that have been played after the slide.
    """
    slides = slides_of(plan)
    return [
        {
            "text": slide_words(slide, view),
            "molecule": str(slide[0].molecule),
            "steps": step_words(slide, view),
            "end": end,
        }
        for slide, end in zip(slides, accumulate(map(len, slides)), strict=True)
    ]


def directions(view: str) -> dict[str, Any]:
    return {
        d.name: {
            "cell": d.value,
            "step": _shifts(((0, 0),), (d.value,), view)[0],
            "words": direction_words(d, view),
        }
        for d in DIRECTIONS
    }


def as_json(move: Move) -> tuple[str, str]:
    """A move for a page. The id is text, since JavaScript rounds large numbers."""
    return str(move.molecule), move.direction.name


def _shifts(start: Position, position: Position, view: str) -> list[tuple[float, float]]:
    pairs = [(point(a, view), point(b, view)) for a, b in zip(start, position, strict=True)]
    return [(round(x - x0, 1), round(y - y0, 1)) for (x0, y0), (x, y) in pairs]
