"""The names by which a study's tables and legends know its methods."""

from __future__ import annotations

from collections.abc import Iterable

from planner.puzzle.errors import InputError
from planner.solving.table import Method

VIRTUAL_BEST = "virtual best"  # on each level, the fastest method


def labelled(methods: Iterable[tuple[str | None, Method]]) -> dict[str, Method]:
    """Each method by its label, which is its full name by default. A repetition counts once."""
    by_label: dict[str, Method] = {}
    by_name: dict[str, tuple[str, Method]] = {}
    for given, method in methods:
        label = method.label if given is None else given
        if not isinstance(label, str) or not label.strip() or label == VIRTUAL_BEST:
            raise InputError(f"{label!r} cannot be the label of {method.label}; choose another")
        first_label, namesake = by_name.setdefault(method.label, (label, method))
        if namesake.objects != method.objects:
            cause = "stands for two different classes; give them different names"
            raise InputError(f"{method.label} {cause}")
        if first_label != label:
            raise InputError(f"{method.label} is given twice, as {first_label!r} and as {label!r}")
        other = by_label.setdefault(label, method)
        if other.label != method.label:
            raise InputError(f"the label {label!r} is on both {other.label} and {method.label}")
    return by_label
