"""How a method declares itself, in one place: on its own function.

An option is a keyword-only parameter with a default. `Literal` gives its choices, and the text in
`Annotated` its help. The first line of the docstring describes the method. `declare` adds the rest.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from planner.methods.contract import Answer
from planner.methods.extras import Extra
from planner.puzzle.errors import InputError

Function = Callable[..., Answer]
Value = bool | int | float | str
Given = Value | Callable[..., Any]  # a program may give an encoding's class, or a schedule
F = TypeVar("F", bound=Function)

PARTS = ("encoding", "schedule")  # the options that can be code of the user's

_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


class Effect(NamedTuple):
    """What an option comes to on one level, whatever was asked for."""

    value: Value
    why_idle: str | None = None  # None if it has only been made definite, as "auto" is


Effects = dict[str, Effect]  # by option


def switched_off(options: Iterable[str], why: str) -> Effects:
    return dict.fromkeys(options, Effect(False, why))


class Declaration(NamedTuple):
    needs: Extra | None = None
    packages: tuple[str, ...] = ()  # whose versions a study records
    # Gets all the options, raises InputError if they do not go together, and returns the versions
    # of any outside programs that they name.
    check: Callable[..., dict[str, str] | None] | None = None
    # Gets a level and all the options, and returns those that do not act there as they are given.
    effects: Callable[..., Effects] | None = None


class Option(NamedTuple):
    name: str
    default: Value
    help: str = ""
    choices: tuple[str, ...] = ()

    def accept(self, given: Given) -> Given:
        """Check a value for this option, or raise InputError.

        In any method, `encoding` may be a class and `schedule` a function.
        """
        if self.name in PARTS and callable(given):
            return given
        return self.parse(spelled(given))

    def parse(self, text: str) -> Value:
        if isinstance(self.default, bool):
            if text.lower() not in _SWITCHES:
                raise InputError(f"{self.name} is on or off, not {text!r}")
            return _SWITCHES[text.lower()]
        if isinstance(self.default, int) and not re.fullmatch(r"[0-9]{1,18}", text):
            raise InputError(f"{self.name} is a whole number, 0 or more, not {text!r}")
        if self.choices and text not in self.choices:
            raise InputError(f"{self.name} is one of {', '.join(self.choices)}, not {text!r}")
        try:
            return type(self.default)(text)
        except ValueError:
            raise InputError(f"{self.name} is a number, not {text!r}") from None


def declare(
    *,
    needs: Extra | None = None,
    packages: tuple[str, ...] = (),
    check: Callable[..., dict[str, str] | None] | None = None,
    effects: Callable[..., Effects] | None = None,
) -> Callable[[F], F]:
    def attach(function: F) -> F:
        vars(function)["declaration"] = Declaration(needs, packages, check, effects)
        return function

    return attach


def declaration_of(function: Function) -> Declaration:
    found = getattr(function, "declaration", None)
    return found if isinstance(found, Declaration) else Declaration()


def options_of(function: Function) -> dict[str, Option]:
    """A method's options, from its signature and that of any decorator around it."""
    signatures = [inspect.signature(function, follow_wrapped=follow) for follow in (True, False)]
    return {
        name: _option(name, parameter.default, parameter.annotation)
        for signature in signatures
        for name, parameter in signature.parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY and isinstance(parameter.default, Value)
    }


def spelled(value: Given) -> str:
    if callable(value):
        function = getattr(value, "func", value)  # of a partial
        return getattr(function, "__name__", type(function).__name__)
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


def _option(name: str, default: Value, annotation: Any) -> Option:
    kind = annotation
    text = ""
    if get_origin(annotation) is Annotated:
        kind, text, *_ = get_args(annotation)
    has_choices = get_origin(kind) is Literal and isinstance(default, str)
    choices = get_args(kind) if has_choices else ()
    return Option(name, default, str(text), choices)
