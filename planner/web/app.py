"""The page's requests. Every rule and answer comes from the library."""

from __future__ import annotations

import mimetypes
import random
from typing import Literal

import msgspec
from flask import Flask, Response, request
from msgspec import Struct
from werkzeug.exceptions import HTTPException, UnsupportedMediaType

from planner.censuses.results import Sample
from planner.formats.levels import (
    FORMATS,
    format_level,
    parse_level,
    turn_limit_remark,
    whole_format,
)
from planner.puzzle.board import STANDARD_BOARD, Direction
from planner.puzzle.box import GAME_ENZYMES, VIRUS_SHAPE
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Molecule, Move, Plan, Position
from planner.puzzle.rules import (
    IllegalMove,
    is_won,
    legal_turns,
    position_after,
    without_sliding_out,
)
from planner.views import page, svg
from planner.views.templating import render
from planner.views.words import SLID_OUT
from planner.web.artwork import box_figure, upright_view
from planner.web.drafts import Draft, Id
from planner.web.guards import body, guard, level_text
from planner.web.positions import position_names
from planner.web.solves import Json, Solves
from planner.web.words import in_page_words
from planner.wording.phrases import printable

MOST_MOVES = 2000


class PageRequest(Struct, forbid_unknown_fields=True):
    """All that a request can hold: no path, and no method."""

    draft: Draft = msgspec.field(default_factory=Draft)
    view: Literal["diamond", "tray"] = "diamond"
    moves: list[tuple[Id, Literal["LEFT", "UP", "RIGHT", "DOWN"]]] = []
    format: str = ""  # empty for any that holds the level
    turns: int = 0

    def __post_init__(self) -> None:
        if len(self.moves) > MOST_MOVES:
            raise ValueError(f"a game here has at most {MOST_MOVES:,} turns")

    @property
    def plan(self) -> Plan:
        return tuple(Move(int(id_), Direction[name]) for id_, name in self.moves)


def create_app(first: Level | None, title: str, token: str | None) -> Flask:
    app = Flask(__name__)
    solves = Solves()
    sample = Sample.shipped()
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    guard(app, token)
    app.register_error_handler(InputError, lambda fault: ({"error": in_page_words(fault)}, 400))
    app.register_error_handler(
        HTTPException, lambda fault: ({"error": fault.description}, fault.code)
    )
    for answer in (picture, story, slides, save):
        app.post(f"/api/{answer.__name__}")(answer)

    @app.get("/")
    def home() -> str:
        return render("play.html", formats=FORMATS, deepest=len(sample.levels))

    @app.get("/board.js")
    def shared_script() -> Response:
        return Response(render("board.js"), mimetype="text/javascript")

    @app.get("/api/first")
    def first_level() -> Json:
        return _opening(first) | {"title": printable(title)}

    @app.post("/api/open")
    def open_level() -> Json:
        return _opening(parse_level(level_text()))

    @app.post("/api/challenge")
    def challenge() -> Json:
        levels = sample.of_depth(_page_request().turns)
        return _opening(random.choice(list(filter(_shows_its_exit, levels)) or levels))

    @app.post("/api/solves")
    def start_solving() -> Json:
        asked = _page_request()
        return {"key": solves.start(asked.draft.level(), asked.plan)}

    @app.post("/api/solves/<key>/<any(wait, cancel):action>")
    def follow(key: str, action: str) -> Json:
        solving = solves[key]
        solving.cancelled |= action == "cancel"
        solving.thread.join(0.3)
        return solving.report()

    return app


def picture() -> Json:
    asked = _page_request()
    view = asked.view
    shapes = [VIRUS_SHAPE, *GAME_ENZYMES]
    box = [
        {"id": str(id_), "cells": shape, "figure": box_figure(Molecule(id_, shape), view)}
        for id_, shape in enumerate(shapes)
    ]
    box.append({"id": "dead", "cells": ((0, 0),), "figure": box_figure(None, view)})
    return asked.draft.picture(view) | {"box": box, "directions": page.directions(view)}


def story() -> Json:
    """The frames of the moves, or why the last one is refused."""
    asked = _page_request()
    level = asked.draft.level()
    view = asked.view
    plan = without_sliding_out(level, asked.plan)
    if plan != asked.plan:
        return {"slid_out": SLID_OUT}
    try:
        told = page.story(level, plan, view)
    except IllegalMove as fault:
        marks = [svg.point(fault.cell, view)] if fault.cell else []
        return {"refusal": in_page_words(fault, view), "marks": marks}
    told["positions"] = position_names(level, plan)
    position = position_after(level, plan)
    told["legal"] = _legal_moves(level, position)
    told["molecules"] = msgspec.to_builtins(Draft.of(level.starting_at(position)).molecules)
    return {"story": told}


def slides() -> Json:
    asked = _page_request()
    return {"slides": page.slide_list(asked.plan, asked.view)}


def save() -> Json:
    """The position after the moves, with the turns that are left as its limit."""
    asked = _page_request()
    level = asked.draft.level()
    level = level.starting_at(position_after(level, asked.plan))
    if level.max_turns is not None:
        level = level.limited_to(max(0, level.max_turns - len(asked.plan)))
    name = asked.format or whole_format(level)
    return {
        "text": format_level(level, name),
        "suffix": ".json" if name == "json" else ".txt",
        "remark": turn_limit_remark(level, name),
    }


def _shows_its_exit(level: Level) -> bool:
    return all(level.board.exit not in molecule.cells for molecule in level.molecules)


def _opening(level: Level | None) -> Json:
    """A level, or an empty board, and the view in which it stands upright."""
    return {
        "draft": msgspec.to_builtins(Draft.of(level) if level else Draft()),
        "view": upright_view(level.board if level else STANDARD_BOARD),
    }


def _legal_moves(level: Level, position: Position) -> dict[str, dict[str, list[str]]]:
    """The ids that each legal move pushes along, by id and direction.

    A dragged piece can go only there.
    """
    legal: dict[str, dict[str, list[str]]] = {str(id_): {} for id_ in level.ids}
    if not is_won(level, position):
        for turn in legal_turns(level, position):
            id_, direction = page.as_json(turn.move)
            legal[id_][direction] = list(map(str, turn.pushed))
    return legal


def _page_request() -> PageRequest:
    if not request.is_json:
        raise UnsupportedMediaType("expected JSON")
    try:
        return msgspec.json.decode(body(), type=PageRequest)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(str(error)) from None
