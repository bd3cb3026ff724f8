"""The names by which a study's tables and legends know its methods and levels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import TypeVar

from planner.puzzle.errors import InputError

K = TypeVar("K")

VIRTUAL_BEST = "virtual best"  # on each level, the fastest method


def require_labels(labels: Mapping[str, object]) -> None:
    """Refuse the labels unless each method, by its name, has one of its own."""
    bearers: dict[str, str] = {}
    for method, label in labels.items():
        if not isinstance(label, str) or not label.strip() or label == VIRTUAL_BEST:
            raise InputError(f"{label!r} cannot be the label of {method}; choose another")
        if bearers.setdefault(label, method) != method:
            raise InputError(f"the label {label!r} is on both {bearers[label]} and {method}")


def told_apart(names: dict[K, str]) -> dict[K, str]:
    """Where several have one name, they get NAME@1, NAME@2 and so on."""
    bearers = Counter(names.values())
    numbers = {name: count(1) for name in bearers}

    def numbered(name: str) -> str:
        candidates = (f"{name}@{number}" for number in numbers[name])
        return next(each for each in candidates if each not in bearers)

    return {key: name if bearers[name] == 1 else numbered(name) for key, name in names.items()}
