"""Work that can be paused at each `yield`, so that `sat` can take turns between several routes."""

from __future__ import annotations

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Pausable = Generator[None, None, T]


def finish(work: Pausable[T]) -> T:
    """Run pausable work to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
