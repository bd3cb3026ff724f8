"""Whether the number that a slide begins with is numbering. It is only where the numbers count up.

In `3 0 LEFT` it could as well be a second molecule, and `3.0 LEFT` could be molecule 3.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from planner.formats.plans.moves import Lead, Slide
from planner.formats.text import quoted
from planner.puzzle.errors import InputError

_ONLY_COUNTING = "a number before the id is numbering only where the numbers count up"


class TypedSlide(NamedTuple):
    """A slide, and the line that it was typed on."""

    line: int
    text: str
    slide: Slide

    def refused(self, cause: str) -> InputError:
        return InputError(f"{quoted(self.text)} {cause}", self.line)


def slides_as_meant(entries: list[TypedSlide]) -> list[Slide]:
    """The slides, with each leading number read as numbering or as an id.

    Raises InputError where that is in doubt.
    """
    numbered = [_with_decimal_as_numbering(entry) for entry in entries]
    if any(entry.slide.numbering is not None for entry in entries):
        _require_counting(numbered)
        return [entry.slide for entry in numbered]
    _require_decimals_to_be_ids(numbered)
    return [entry.slide for entry in entries]


def _with_decimal_as_numbering(entry: TypedSlide) -> TypedSlide:
    slide = entry.slide
    if slide.lead is not Lead.DECIMAL:
        return entry
    return entry._replace(slide=slide._replace(numbering=slide.molecule, molecule=0))


def _require_counting(entries: list[TypedSlide]) -> None:
    counting = _counting(entries)
    for index, entry in enumerate(entries):
        if entry.slide.lead in (Lead.BARE_NUMBER, Lead.DECIMAL) and index not in counting:
            raise entry.refused(f"has too many numbers: {_ONLY_COUNTING}")
    _require_rising([entry for entry in entries if entry.slide.lead is Lead.PUNCTUATION])


def _require_rising(entries: list[TypedSlide]) -> None:
    """Refuse numbering that does not rise.

    A list may skip numbers, and begin again at 1, as Markdown's does on every line.
    """
    numbers = [entry.slide.numbering or 0 for entry in entries]
    for entry, (before, number) in zip(entries[1:], pairwise(numbers), strict=True):
        begins_again = number == 1 and numbers[0] == 1
        if number <= before and not begins_again:
            raise entry.refused(f"comes after number {before}: {_ONLY_COUNTING}")


def _require_decimals_to_be_ids(entries: list[TypedSlide]) -> None:
    decimals = {index for index, entry in enumerate(entries) if entry.slide.lead is Lead.DECIMAL}
    if decimals and decimals == _counting(entries):
        entry = next(entry for entry in entries if entry.slide.numbering)
        number = entry.slide.numbering
        readings = f"molecule {number}, or the Virus in move number {number}"
        advice = f"write '{number}' for the one, or '{number}. 0' for the other"
        raise entry.refused(f"could be {readings}: {advice}")


def _counting(entries: list[TypedSlide]) -> set[int]:
    """The indices of the entries whose numbers count up, from the first move on."""
    numbers = {i: e.slide.numbering for i, e in enumerate(entries) if e.slide.numbering is not None}
    if 0 not in numbers:
        return set()
    is_one_line = entries[0].line == entries[-1].line
    counting = {0} if is_one_line and numbers[0] == 1 else set()
    for before, after in pairwise(numbers):
        between = entries[before:after]
        if between[-1].line != between[0].line:  # a line without a number ends the count
            break
        turns = sum(entry.slide.turns for entry in between)
        lines = entries[after].line - entries[before].line  # some may have been commented out
        # People number lines, slides or turns.
        rise = numbers[after] - numbers[before]
        if rise > 0 and rise in (1, len(between), turns, lines):
            counting.add(after)
            if before == 0:
                counting.add(before)
    return counting
