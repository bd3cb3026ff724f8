"""The table of methods, and names such as `sat-unrolled:solver=glucose4,encoding=cells`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from planner.methods.contract import Answer, Crash, GaveUp, Route, Status
from planner.methods.declaration import (
    PARTS,
    Effects,
    Function,
    Given,
    Option,
    Value,
    declaration_of,
    options_of,
    spelled,
)
from planner.methods.progress import Monitor, Progress, Settled
from planner.methods.sat.backends.table import is_path
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.solving.monitor import LevelMonitor, RunOptions
from planner.wording.stops import Stop

ENTRY_POINT_GROUP = "virus_planner.methods"

BUILT_IN = {  # each is imported on first use
    "sat": "sat.portfolio:run",
    "sat-unrolled": "sat.textbook_options:run",
    "sat-probing": "sat.unrolling.probing:run",
    "sat-flow": "sat.unrolling.flowing:run",
    "sat-frontier": "sat.frontier.search:run",
    "sat-parallel": "sat.parallel.steps:run",
    "beam": "explicit.beam:run",
    "search": "explicit.search:run",
    "bfs": "explicit.bfs:run",
    "asp": "outside.asp:run",
    "cp-sat": "outside.cp_sat:run",
    "bdd": "outside.bdd:run",
    "fast-downward": "outside.planners:fast_downward",
    "symk": "outside.planners:symk",
}

_registered: dict[str, Function] = {}
_PLAIN_OPTIONS = RunOptions()
_SETTING = re.compile(r'(?:"[^"]*"|[^,])+')  # up to a comma that is not in quotes

Context = Callable[[], AbstractContextManager[None]]  # what a method runs within


@dataclass(frozen=True)
class Method:
    name: str
    label: str  # the name with the options that were given
    function: Function
    options: dict[str, Given]  # all of them, defaults included
    given: tuple[str, ...]  # the names of those that the user gave
    programs: dict[str, str]  # the versions of the outside programs that the options name
    context: Context = nullcontext

    @property
    def is_registered(self) -> bool:
        """Whether it exists only in this process."""
        return _registered.get(self.name) is self.function

    @property
    def files(self) -> list[str]:
        """The user's own .py files that it runs."""
        return files_named(self.name, self.options)

    @property
    def objects(self) -> list[Callable[..., Any]]:
        """The functions and classes that a program has passed in."""
        given = [value for value in self.options.values() if callable(value)]
        return [self.function, *given] if self.is_registered else given

    @property
    def users_parts(self) -> list[str]:
        """Whatever of the user's could make its lower bound false, in words."""
        if self.name not in BUILT_IN:
            return [f"your method {self.name}"]
        parts = []
        if "encoding" in self.given:
            from planner.methods.sat.options import is_users  # other methods need no encodings

            if is_users(encoding := self.options["encoding"]):
                parts.append(f"your encoding {spelled(encoding)}")
        if is_path(solver := str(self.options.get("solver", ""))):
            parts.append(f"your solver {solver}")
        return parts

    @property
    def plain_options(self) -> dict[str, Value]:
        """The options, with each class or function as its name."""
        return {name: spelled(v) if callable(v) else v for name, v in self.options.items()}

    def arguments(self) -> dict[str, Given]:
        """The options, with the user's encoding and schedule loaded and given their keywords."""
        if self.name not in BUILT_IN or set(PARTS).isdisjoint(self.given):
            return self.options
        from planner.solving.parameters import bound, keywords_for, loaded_parts

        arguments = {name: value for name, value in self.options.items() if "." not in name}
        for option, part in loaded_parts(self.options).items():
            arguments[option] = bound(part, keywords_for(option, self.options))
        return arguments

    def effects_on(self, level: Level) -> Effects:
        """The options that do not act on this level as they are given."""
        effects = declaration_of(self.function).effects
        return effects(level, **self.options) if effects else {}

    def options_on(self, level: Level) -> dict[str, Value]:
        """Every option, with the value that is in effect on this level."""
        effects = self.effects_on(level)
        return self.plain_options | {name: effect.value for name, effect in effects.items()}

    def run(
        self, level: Level, progress: Progress, run_options: RunOptions = _PLAIN_OPTIONS
    ) -> Answer:
        progress.monitor = LevelMonitor(level, run_options)
        try:
            if run_options.plan is not None:
                progress.route = Route.GIVEN
                progress.found(run_options.plan)
                progress.route = None
            with self.context():
                answer = self.function(level, progress, **self.arguments())
            if _has_unproved_plan(answer):
                progress.found(answer.plan or ())
            return answer
        except Settled as settled:
            return settled.answer
        except GaveUp:
            return Answer(Status.UNKNOWN, limit=Stop.SOLVER_GAVE_UP)
        except (MemoryError, Crash):
            raise
        except Exception as error:
            if self.name in BUILT_IN and not self.files and not self.objects:
                raise
            from traceback import format_exception

            frames = error.__traceback__ and error.__traceback__.tb_next  # from the user's code on
            raise Crash.of(error, "".join(format_exception(None, error, frames))) from None
        finally:
            progress.monitor = Monitor()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the method as its name, unless it exists only in this process."""
        if self.is_registered:
            described = self.name, self.label, self.function, self.options, self.given
            return Method, (*described, self.programs)
        given = {name: self.options[name] for name in self.given}
        return _found_again, (self.name, self.label, given, self.options)


MethodLike = str | Method


def files_named(method: str, options: Mapping[str, Given]) -> list[str]:
    """The user's own .py files. What the options of a user's method mean, we do not know."""
    named = [method, *(options.values() if method in BUILT_IN else ())]
    return [name for name in named if isinstance(name, str) and name.endswith(".py")]


def register_method(name: str, function: Function) -> None:
    """Make `function(level, progress, *, option=default, ...) -> Answer` available by name."""
    if name in BUILT_IN or not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"{name!r} is taken, or is not made of letters, digits, '-' and '_'")
    _registered[name] = function


def method_names() -> list[str]:
    from planner.methods.plugins import installed

    return list(dict.fromkeys([*BUILT_IN, *_registered, *installed(ENTRY_POINT_GROUP)]))


def with_options(method: MethodLike, /, **options: Given) -> Method:
    """A method with more options, to pass wherever a method's name is taken.

    This is the way to give an encoding as a class, as in
    `with_options("sat-probing", encoding=Mine)`, or a schedule as a function.
    """
    name, settings = name_and_settings(method)
    return method_from(name, [*settings, *options.items()])


def resolve(method: MethodLike, solver: str | None = None) -> Method:
    """Find a method and check its options. Raises InputError."""
    if solver:
        return with_options(method, solver=solver)
    return method if isinstance(method, Method) else with_options(method)


def name_and_settings(method: MethodLike) -> tuple[str, list[tuple[str, Given]]]:
    if isinstance(method, Method):
        return method.name, [(option, method.options[option]) for option in method.given]
    if not isinstance(method, str):
        raise InputError(f"a method is given by its name, not as {method!r}")
    text = method.strip()
    # The colon in C:\method.py starts no options.
    drive = text[:2] if re.match(r"[A-Za-z]:[\\/]", text) else ""
    name, _, rest = text.removeprefix(drive).partition(":")
    settings = [each.partition("=") for each in _SETTING.findall(rest) if each.strip()]
    return drive + name, [(option.strip(), _unquoted(value)) for option, _, value in settings]


def _unquoted(value: str) -> str:
    return re.sub(r'^"([^"]*)"$', r"\1", value.strip())


def method_from(name: str, settings: list[tuple[str, Given]]) -> Method:
    function, context = find(name)
    known = options_of(function)
    declaration = declaration_of(function)
    given = _parsed(name, settings, known)
    options = {option.name: option.default for option in known.values()} | given
    if declaration.needs:
        declaration.needs.require(f"the method {name}")
    programs = declaration.check(**options) if declaration.check else None
    label = ",".join(f"{option}={spelled(value)}" for option, value in given.items())
    label = f"{name}:{label}" if label else name
    return Method(name, label, function, options, tuple(given), programs or {}, context)


def _parsed(
    name: str, settings: list[tuple[str, Given]], known: Mapping[str, Option]
) -> dict[str, Given]:
    given: dict[str, Given] = {}
    prefixes = tuple(f"{part}." for part in PARTS if part in known)
    for option, value in settings:
        is_keyword = name in BUILT_IN and option.startswith(prefixes)
        if option not in known and not is_keyword:
            listing = f"its options are {', '.join(known)}" if known else "it has none"
            raise InputError(f"method {name} has no option {option!r}; {listing}")
        if option in given:
            raise InputError(f"the option {option} of method {name} is given twice")
        given[option] = value if is_keyword else known[option].accept(value)
    if given.keys() <= known.keys():
        return given
    from planner.solving.parameters import accepted_keywords

    return given | accepted_keywords(given)


def find(name: str) -> tuple[Function, Context]:
    if name in _registered:
        return _registered[name], nullcontext
    if name in BUILT_IN:
        module, _, attribute = BUILT_IN[name].partition(":")
        return getattr(import_module(f"planner.methods.{module}"), attribute), nullcontext
    if not name.endswith(".py") and name not in method_names():
        known = ", ".join(method_names())
        raise InputError(f"unknown method {name!r}; choose from {known}, or give a .py file")
    from planner.methods.plugins import Plugin

    plugin = Plugin(name, "run", ENTRY_POINT_GROUP)
    if not callable(plugin.content):
        raise InputError("its `run` is not a function", source=name)
    return plugin.content, plugin.among_neighbours


def _has_unproved_plan(answer: object) -> bool:
    undecided = (Status.UNKNOWN, Status.EXCEEDS_MAX_TURNS)
    return isinstance(answer, Answer) and answer.status in undecided and bool(answer.plan)


def _found_again(
    name: str, label: str, given: dict[str, Given], options: dict[str, Given]
) -> Method:
    return replace(method_from(name, list(given.items())), label=label, options=options)
