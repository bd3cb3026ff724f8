"""The methods, solvers and encodings that there are."""

from __future__ import annotations

from collections.abc import Iterator
from inspect import cleandoc
from typing import NamedTuple

from planner.methods.declaration import Option, declaration_of, options_of
from planner.puzzle.errors import InputError
from planner.solving.table import find, method_names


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
    """Describe one method. Raises InputError if there is none of that name."""
    function, _context = find(name)
    summary, _, explanation = cleandoc(function.__doc__ or "").partition("\n")
    extra = declaration_of(function).needs
    options = tuple(options_of(function).values())
    return MethodDescription(name, summary, explanation.strip(), extra and extra.name, options)
