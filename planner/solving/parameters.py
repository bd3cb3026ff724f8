"""Keywords for the user's encoding or schedule, which are given as in `encoding.k=3`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial, partialmethod
from typing import Any

from planner.encodings.turn import TurnEncoding
from planner.methods.declaration import PARTS, Given, Option, Value, spelled
from planner.methods.sat.options import any_encoding_named, is_users
from planner.methods.schedules import SCHEDULES, schedule_named
from planner.puzzle.errors import InputError

Part = Callable[..., Any]  # an encoding's class, or a schedule

# What we pass ourselves.
_OUR_KEYWORDS = {*inspect.signature(TurnEncoding).parameters}


def loaded_parts(options: Mapping[str, Given]) -> dict[str, Part]:
    """The user's own encoding and schedule, loaded, by option."""
    encoding: Any = options.get("encoding", "auto")
    schedule: Any = options.get("schedule", "linear")
    parts: dict[str, Part] = {}
    if is_users(encoding):
        parts["encoding"] = any_encoding_named(encoding)
    if callable(schedule) or schedule not in SCHEDULES:
        parts["schedule"] = schedule_named(schedule)
    return parts


def keywords_for(option: str, settings: Mapping[str, Given]) -> dict[str, Given]:
    """The settings OPTION.KEYWORD, by their keywords."""
    prefix = f"{option}."
    return {key.removeprefix(prefix): v for key, v in settings.items() if key.startswith(prefix)}


def accepted_keywords(settings: Mapping[str, Given]) -> dict[str, Value]:
    """The settings OPTION.KEYWORD of a method, checked against the parts that they are for."""
    parts = loaded_parts(settings)
    found: dict[str, Value] = {}
    for option in PARTS:
        if keywords := keywords_for(option, settings):
            if option not in parts:
                raise InputError(f"{option}.{min(keywords)} needs your own {option}=FILE.py")
            values = accepted(parts[option], keywords, f"the {option} {spelled(settings[option])}")
            found |= {f"{option}.{keyword}": value for keyword, value in values.items()}
    return found


def accepted(part: Part, keywords: Mapping[str, Given], name: str) -> dict[str, Value]:
    """The keywords, each with the type that its default suggests.

    Raises InputError, in which `name` is shown.
    """
    defaults = _defaults_of(part)
    for keyword in keywords:
        if keyword not in defaults:
            listing = f"its parameters are {', '.join(defaults)}" if defaults else "it has none"
            raise InputError(f"{name} has no parameter {keyword!r}; {listing}")
    return {key: _parsed(key, given, defaults[key]) for key, given in keywords.items()}


def bound(part: Part, keywords: Mapping[str, Given]) -> Part:
    """The same class or function, which no longer needs to be given these keywords."""
    if not keywords:
        return part
    if not isinstance(part, type):
        return partial(part, **keywords)
    kind: Any = part
    members = {
        "__init__": partialmethod(kind.__init__, **keywords),
        "AIDS": getattr(kind, "AIDS", ()),  # a subclass would not inherit them
    }
    return type(kind.__name__, (kind,), members)


def _defaults_of(part: Part) -> dict[str, object]:
    """The defaults of a part's parameters, beyond those that every encoding or schedule has."""
    if not isinstance(part, type):
        return _beyond(part, 2)  # the bounds
    passed = 2 if issubclass(part, TurnEncoding) else 4  # self, and the level or its three parts
    defaults: dict[str, object] = {}
    for kind in part.__mro__[:-1]:
        if constructor := vars(kind).get("__init__"):
            defaults = _beyond(constructor, passed) | defaults
            if not inspect.getfullargspec(constructor).varkw:  # it passes no others on
                break
    return {name: default for name, default in defaults.items() if name not in _OUR_KEYWORDS}


def _beyond(function: Part, passed: int) -> dict[str, object]:
    parameters = inspect.signature(function).parameters.values()
    return {
        each.name: each.default
        for place, each in enumerate(parameters)
        if each.kind is each.KEYWORD_ONLY
        or (each.kind is each.POSITIONAL_OR_KEYWORD and place >= passed)
    }


def _parsed(keyword: str, given: Given, default: object) -> Value:
    if not isinstance(given, Value):
        raise InputError(f"{keyword} is a number, a switch or text, not {given!r}")
    if isinstance(default, bool | str):
        return Option(keyword, default).parse(spelled(given))
    if not isinstance(given, str):
        return given
    for kind in (int, float):
        with suppress(ValueError):
            return kind(given)
    if isinstance(default, int | float):
        raise InputError(f"{keyword} is a number, not {given!r}")
    return given
