"""The table of methods, and names such as `sat-unrolled:solver=glucose4,encoding=cells`."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from planner.methods.contract import Answer, Progress
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

Function = Callable[..., Answer]
Value = bool | int | float | str

ENTRY_POINT_GROUP = "virus_planner.methods"

BUILT_IN = {  # name -> module, function, and what checks its options; imported on first use
    "sat": ("sat", "run", "check"),
    "sat-unrolled": ("sat_unrolled", "run", "check"),
    "sat-frontier": ("sat_frontier", "run", "check"),
    "search": ("search", "run", None),
    "bfs": ("bfs", "run", None),
    "fast-downward": ("outside", "fast_downward", "require_fast_downward"),
    "symk": ("outside", "symk", "require_symk"),
}
CHOICES = {
    "encoding": ("placements", "cells"),
    "schedule": ("linear", "doubling"),
    "heuristic": ("blind", "hmax", "ipdb"),
    "direction": ("both", "forward", "backward"),
}
_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}

_registered: dict[str, Function] = {}


class Method(NamedTuple):
    name: str
    label: str  # the name with the options that were given
    function: Function
    options: dict[str, Value]  # all of them, defaults included

    def run(self, level: Level, progress: Progress) -> Answer:
        return self.function(level, progress, **self.options)


def register_method(name: str, function: Function) -> None:
    """Make `function(level, progress, *, option=default, ...) -> Answer` available by name."""
    if name in BUILT_IN or not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"{name!r} is taken, or is not made of letters, digits, '-' and '_'")
    _registered[name] = function


def is_registered(name: str) -> bool:
    return name in _registered


def method_names() -> list[str]:
    from importlib.metadata import entry_points

    installed = sorted(entry_points(group=ENTRY_POINT_GROUP).names)
    return list(dict.fromkeys([*BUILT_IN, *_registered, *installed]))


def resolve(text: str, solver: str | None = None) -> Method:
    """Find a method and check its options. Raises InputError."""
    name, _, rest = text.strip().partition(":")
    function = find(name)
    defaults = defaults_of(function)
    settings = [setting for setting in rest.split(",") if setting.strip()]
    given: dict[str, Value] = {}
    for setting in settings + ([f"solver={solver}"] if solver else []):
        option, _, value = (part.strip() for part in setting.partition("="))
        if option not in defaults:
            known = f"its options are {', '.join(defaults)}" if defaults else "it has none"
            raise InputError(f"method {name} has no option {option!r}; {known}")
        if option in given:
            raise InputError(f"the option {option} of method {name} is given twice")
        given[option] = _parse(option, value, defaults[option])
        if name in BUILT_IN and option in CHOICES and value not in CHOICES[option]:
            raise InputError(f"{option} is one of {', '.join(CHOICES[option])}, not {value!r}")
    options = defaults | given
    if name in BUILT_IN and (check := BUILT_IN[name][2]):
        getattr(sys.modules[function.__module__], check)(**options)
    label = ",".join(f"{option}={spelled(value)}" for option, value in given.items())
    return Method(name, f"{name}:{label}" if label else name, function, options)


def find(name: str) -> Function:
    if name in _registered:
        return _registered[name]
    if name not in BUILT_IN:
        return _load_users(name)
    module, attribute, _ = BUILT_IN[name]
    function: Function = getattr(import_module(f"planner.methods.{module}"), attribute)
    return function


def defaults_of(function: Function) -> dict[str, Value]:
    """A method's options are its keyword-only parameters that have a plain default."""
    defaults = getattr(function, "__kwdefaults__", None) or {}
    return {option: value for option, value in defaults.items() if isinstance(value, Value)}


def spelled(value: Value) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def _parse(option: str, text: str, default: Value) -> Value:
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise InputError(f"{option} is on or off, not {text!r}")
        return _SWITCHES[text.lower()]
    if isinstance(default, int) and not re.fullmatch(r"[0-9]{1,18}", text):
        raise InputError(f"{option} is a whole number, 0 or more, not {text!r}")
    try:
        return type(default)(text)
    except ValueError:
        raise InputError(f"{option} is a number, not {text!r}") from None


def _load_users(name: str) -> Function:
    from importlib.metadata import entry_points

    installed = entry_points(group=ENTRY_POINT_GROUP)
    if not name.endswith(".py") and name not in installed.names:
        known = ", ".join(method_names())
        raise InputError(f"unknown method {name!r}; choose from {known}, or give a .py file")
    try:
        function: Function = _run_in_file(name) if name.endswith(".py") else installed[name].load()
    except Exception as error:
        cause = f"cannot load this method: {type(error).__name__}: {error}"
        raise InputError(cause, source=name) from None
    return function


def _run_in_file(path: str) -> Function:
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location("method_" + re.sub(r"\W", "_", path), path)
    assert spec and spec.loader  # any path that ends in .py has both
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    function: Function = module.run
    return function
