"""One offline page that animates a plan."""

from __future__ import annotations

from planner.puzzle.level import Level, Plan
from planner.puzzle.rules import is_won, replay
from planner.views.layout import caption
from planner.views.svg import figure, point
from planner.views.templating import render

SIGNATURE = "<title>The Virus: "


def replay_page(level: Level, plan: Plan, title: str, view: str = "diamond") -> str:
    turns = replay(level, plan)
    positions = [level.start, *[turn.after for turn in turns]]
    origins = [point(anchor, view) for anchor in level.start]
    frames = [
        {
            "caption": text,
            "won": is_won(level, position),
            "shifts": [
                [round(x - x0, 1), round(y - y0, 1)]
                for (x, y), (x0, y0) in zip(
                    [point(a, view) for a in position], origins, strict=True
                )
            ],
        }
        for position, text in zip(
            positions,
            ["Start", *[caption(turn.move, turn.pushed, view) for turn in turns]],
            strict=True,
        )
    ]
    return render("replay.html", title=title, figure=figure(level, view), frames=frames)
