"""A study's tables for programs and spreadsheets. New columns go at the end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from planner.studies.analysis import Analysis

_COUNTERS = (
    "variables",
    "clauses",
    "conflicts",
    "positions",
    "translation_seconds",
    "search_seconds",
)
_FIRST = (
    *("level", "method", "status", "turns", "seconds", "lower_bound", "repeat", "route"),
    *("stopped", "cpu_seconds", "peak_memory_mib", *_COUNTERS, "error", "version"),
)
_LAST = (
    *("upper_bound", "lower_bound_from", "upper_bound_from", "label", "quality", "disturbed"),
    "polished_turns",
)
_OF_A_PAIR = (
    *("first", "second", "ratio", "low", "high", "p", "p_uncorrected", "levels"),
    *("only_first", "only_second", "faster", "first_at_limit", "second_at_limit"),
)
_SIZES = ("variables", "clauses")
_EFFORT = ("conflicts", "decisions", "propagations")

Row = Sequence[object]


def results(analysis: Analysis) -> Iterator[Row]:
    """Fixed columns, with every other counter between them. One with their name gets a prefix."""
    runs = analysis.study.runs
    others = sorted({name for run in runs for name in run.counts} - {*_COUNTERS})
    headings = [f"count_{name}" if name in _FIRST + _LAST else name for name in others]
    yield [*_FIRST, *headings, *_LAST]
    for run in runs:
        measured = analysis.measured(run)
        fields = run.as_json() | {name: run.counts.get(name) for name in _COUNTERS}
        fields["label"] = measured.method
        if analysis.has_result(run):
            fields["quality"] = round(analysis.scores.quality_of(measured), 4)
        yield [*map(fields.get, _FIRST), *map(run.counts.get, others), *map(fields.get, _LAST)]


def horizons(analysis: Analysis) -> Iterator[Row]:
    """The formula's size at each horizon, and the time and effort that it alone took."""
    place = ("level", "method", "repeat", "horizon", "result")
    yield (*place, "seconds", *_SIZES, *_EFFORT, "cpu_seconds", "label")
    for run in analysis.study.runs:
        seconds_before = 0.0
        before: dict[str, float] = {}
        for horizon, has_plan, seconds, counts in run.decided():
            effort = [counts[n] - before.get(n, 0) if n in counts else None for n in _EFFORT]
            cpu_seconds = run.cpu_by(seconds) - run.cpu_by(seconds_before)
            yield [
                *(run.level, run.method, run.repeat, horizon, "sat" if has_plan else "unsat"),
                *(round(seconds - seconds_before, 6), *map(counts.get, _SIZES), *effort),
                *(round(cpu_seconds, 6), analysis.labels[run.method]),
            ]
            seconds_before = seconds
            before = counts


def bounds(analysis: Analysis) -> Iterator[Row]:
    """Each run's interval, whenever it changed."""
    yield ("level", "method", "label", "repeat", "seconds", "cpu_seconds", "lower", "upper")
    for run in analysis.study.runs:
        for moment in run.history():
            yield (run.level, run.method, analysis.labels[run.method], run.repeat, *moment)


def pairs(analysis: Analysis) -> Iterator[Row]:
    yield _OF_A_PAIR
    for pair in analysis.pairs:
        values = [getattr(pair, name) for name in _OF_A_PAIR]
        yield [float(f"{each:.6g}") if isinstance(each, float) else each for each in values]
