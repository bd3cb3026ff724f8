"""A census's folder: the log that it resumes from, and the files of its deepest levels."""

from __future__ import annotations

from planner.censuses.results import Part
from planner.formats.levels import as_file
from planner.formats.levels.expected import format_expected
from planner.outputs.folders import require_absent
from planner.outputs.output import Output
from planner.puzzle.level import Level
from planner.running.log import Log

FILES = ("census.json", "census.html", "sample.json", "deepest/expected.csv")


def log_in(output: Output) -> Log[Part]:
    return Log(output, "census.jsonl", Part)


def require_census_or_free(output: Output) -> None:
    if not log_in(output).records:
        names = [file.partition("/")[0] for file in FILES]
        require_absent(output.folder, names, "it is not part of a census; choose another folder")


def write_records(
    output: Output, found: dict[str, tuple[int, list[Level]]]
) -> dict[str, tuple[Level, int]]:
    """Write the deepest levels, and return the first of each kind, by the name of its file."""
    texts: dict[str, str] = {}
    index: list[tuple[str, int]] = []
    firsts: dict[str, tuple[Level, int]] = {}
    for kind, (turns, levels) in found.items():
        for number, level in enumerate(levels, 1):
            name, text = as_file(level, f"{kind}-{number}")
            texts[f"deepest/{name}"] = text
            index.append((name, turns))
            if number == 1:
                firsts[name] = level, turns
    texts["deepest/expected.csv"] = format_expected(index)
    output.remove_others("deepest", texts)
    for name, text in texts.items():
        output.write(name, text)
    return firsts
