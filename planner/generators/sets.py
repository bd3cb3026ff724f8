"""Writing a set of levels in a folder, with their answers in expected.csv."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import NamedTuple

from planner.formats.levels import as_file
from planner.formats.levels.expected import format_expected
from planner.formats.text import Source
from planner.outputs.folders import LOCK_FILE, writing_in
from planner.outputs.output import Output, Remark
from planner.outputs.receipts import Receipts
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level

_FILE_OF_A_SET = re.compile(r"[0-9]+\.(?:txt|json)|expected\.csv")


class Generated(NamedTuple):
    level: Level
    turns: int | None  # the fewest; not known of a dense level
    path: Path | None


def write_set(
    levels: Iterable[tuple[Level, int | None]],
    out: Source,
    seed: int,
    remark: Remark,
    *,
    is_slow: bool,
) -> Generator[Generated, None, None]:
    """Write each level as it comes, in place of any earlier set, and yield it.

    A slow set may well be killed, so its expected.csv is brought up to date after each level.
    """
    answers: list[tuple[str, int]] = []
    with writing_in(out, Receipts.in_cache, remark, _require_set_or_empty) as output:
        try:
            for number, (level, fewest) in enumerate(levels, 1):
                name, text = as_file(level, str(number))
                output.write(name, text)
                if number == 1:
                    _remove_earlier_set(output, sparing=name)
                if fewest is not None:
                    answers.append((name, fewest))
                if is_slow:
                    output.write("expected.csv", format_expected(answers, seed))
                yield Generated(level, fewest, output.folder / name)
        finally:
            if answers:
                output.write("expected.csv", format_expected(answers, seed))


def _require_set_or_empty(output: Output) -> None:
    is_empty = all(path.name == LOCK_FILE for path in output.folder.iterdir())
    if not is_empty and not _earlier_set(output):
        raise InputError("this folder is not empty; choose a new one", source=str(output.folder))
    output.require_writable(["expected.csv"])


def _earlier_set(output: Output) -> list[str]:
    """The files in the folder that `generate` wrote, and that are as it left them."""
    names = [path.name for path in output.folder.iterdir()]
    return [name for name in names if _FILE_OF_A_SET.fullmatch(name) and output.is_ours(name)]


def _remove_earlier_set(output: Output, sparing: str) -> None:
    for name in set(_earlier_set(output)) - {sparing}:
        output.remove(name)
    output.vacate("expected.csv")  # even an edited one has the answers of other levels
