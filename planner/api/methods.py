"""The methods, solvers and encodings that there are."""

from __future__ import annotations

from collections.abc import Iterator
from inspect import cleandoc
from typing import NamedTuple

from planner.encodings.table import ENCODINGS
from planner.methods.declaration import Option, declaration_of, options_of, spelled
from planner.methods.sat.backends.table import INCREMENTAL, ONE_SHOT
from planner.methods.sat.options import ENCODING_NAMES
from planner.puzzle.errors import InputError
from planner.solving.table import find, method_names

__all__ = [
    "ENCODINGS",
    "ENCODING_NAMES",
    "INCREMENTAL",
    "ONE_SHOT",
    "MethodDescription",
    "describe_method",
    "describe_methods",
    "method_names",
    "spelled",
]


class MethodDescription(NamedTuple):
    name: str
    summary: str = ""  # the first line of its docstring
    explanation: str = ""  # and the rest
    extra: str | None = None  # that it needs
    options: tuple[Option, ...] = ()
    error: str | None = None  # why it cannot be loaded


def describe_methods() -> Iterator[MethodDescription]:
    for name in method_names():
        try:
            yield describe_method(name)
        except InputError as error:
            yield MethodDescription(name, error=error.cause)


def describe_method(name: str) -> MethodDescription:
    """Raises InputError."""
    function, _surroundings = find(name)
    summary, _, explanation = cleandoc(function.__doc__ or "").partition("\n")
    extra = declaration_of(function).needs
    options = tuple(options_of(function).values())
    return MethodDescription(name, summary, explanation.strip(), extra and extra.name, options)
