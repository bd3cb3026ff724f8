"""The methods, solvers and encodings that there are."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from planner.methods.declaration import declaration_of, options_of, spelled
from planner.methods.sat.backends.table import INCREMENTAL, ONE_SHOT
from planner.methods.sat.options import ENCODING_NAMES
from planner.puzzle.errors import InputError
from planner.solving.table import find, method_names

__all__ = ["ENCODING_NAMES", "INCREMENTAL", "ONE_SHOT", "MethodDescription", "describe_methods"]


class MethodDescription(NamedTuple):
    name: str
    summary: str  # or why it cannot be loaded
    options: dict[str, str]  # what each means, by `name=default`


def describe_methods() -> Iterator[MethodDescription]:
    for name in method_names():
        try:
            yield _description_of(name)
        except InputError as error:
            yield MethodDescription(name, error.cause, {})


def _description_of(name: str) -> MethodDescription:
    function, _surroundings = find(name)
    summary, _, _ = (function.__doc__ or "").strip().partition("\n")
    if extra := declaration_of(function).needs:
        summary += f" Needs the {extra.name} extra."
    options = {}
    for option in options_of(function).values():
        parts = [part for part in (option.help, " or ".join(option.choices)) if part]
        options[f"{option.name}={spelled(option.default)}"] = ": ".join(parts)
    return MethodDescription(name, summary, options)
