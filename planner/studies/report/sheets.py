"""A study's tables for programs and spreadsheets. New columns go at the end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from planner.methods.contract import Status
from planner.studies.record.runs import Run
from planner.studies.report.analysis import Analysis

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
    *("polished_turns", "started", "source"),
)
_WHOSE = ("group", "run")  # a joined study may have one level, method and repeat several times
_JUDGED = ("failure",)  # why the report does not count the run as solved
_OF_A_RUN = ("level", "method", "label", "repeat")
_OF_A_PAIR = (
    *("first", "second", "ratio", "low", "high", "p", "p_uncorrected", "levels"),
    *("only_first", "only_second", "faster", "first_at_limit", "second_at_limit"),
)
_SIZES = ("variables", "clauses")
_EFFORT = ("conflicts", "decisions", "propagations")

Row = Sequence[object]


def results(analysis: Analysis) -> Iterator[Row]:
    """A row for each run.

    It has fixed columns with every other counter between them, and a counter with the name of one
    gets a prefix.
    """
    runs = analysis.study.runs
    others = sorted({name for run in runs for name in run.counts} - {*_COUNTERS})
    fixed = _FIRST + _LAST + _WHOSE + _JUDGED
    headings = [f"count_{name}" if name in fixed else name for name in others]
    yield [*_FIRST, *headings, *_LAST, *_WHOSE, *_JUDGED]
    for run in runs:
        measured = analysis.measured(run)
        fields = run.as_json() | {name: run.counts.get(name) for name in _COUNTERS}
        fields["label"] = measured.method
        fields["source"] = " ".join(run.sources)
        fields["quality"] = round(analysis.group_of(run).scores.quality_of(measured), 4)
        yield [
            *map(fields.get, _FIRST),
            *map(run.counts.get, others),
            *map(fields.get, _LAST),
            *_whose(analysis, run),
            measured.failure,
        ]


def horizons(analysis: Analysis) -> Iterator[Row]:
    """The formula's size at each horizon, and the time and effort that it alone took."""
    place = ("level", "method", "repeat", "horizon", "result")
    yield (*place, "seconds", *_SIZES, *_EFFORT, "cpu_seconds", "label", "stopped", *_WHOSE)
    for run in analysis.study.runs:
        seconds_before = 0.0
        before: dict[str, float] = {}
        for horizon, result, seconds, counts in _horizons_tried(run):
            effort = [counts[n] - before.get(n, 0) if n in counts else None for n in _EFFORT]
            stopped = run.stopped if result == "unknown" else None
            if stopped and not any(effort):  # a solver that is killed does not tell its work
                effort = [None for _ in _EFFORT]
            sizes = list(map(counts.get, _SIZES))
            if stopped and sizes == list(map(before.get, _SIZES)):  # it was still being built
                sizes = [None for _ in _SIZES]
            cpu_seconds = run.cpu_by(seconds) - run.cpu_by(seconds_before)
            yield [
                *(run.level, run.method, run.repeat, horizon, result),
                *(round(seconds - seconds_before, 6), *sizes, *effort),
                *(round(cpu_seconds, 6), analysis.labels[run.method], stopped),
                *_whose(analysis, run),
            ]
            seconds_before = seconds
            before = counts


def _horizons_tried(run: Run) -> Iterator[tuple[int | None, str, float, dict[str, float]]]:
    """The horizons of a run, each with its result and the time and counters by its end."""
    decided = run.decided()
    for horizon, has_plan, seconds, counts in decided:
        yield horizon, "sat" if has_plan else "unsat", seconds, counts
    has_horizons = decided or run.last_horizon is not None
    if has_horizons and run.status is Status.UNKNOWN:
        end = max([run.seconds, *[attempt.seconds for attempt in decided]])
        yield run.open_horizon, "unknown", end, run.counts


def bounds(analysis: Analysis) -> Iterator[Row]:
    """Each run's interval, whenever it changed."""
    yield (*_OF_A_RUN, "seconds", "cpu_seconds", "lower", "upper", *_WHOSE)
    for run in analysis.study.runs:
        for moment in run.history():
            yield (*_names_of(analysis, run), *moment, *_whose(analysis, run))


def routes(analysis: Analysis) -> Iterator[Row]:
    """The time that each route of a run took."""
    yield (*_OF_A_RUN, "route", "seconds", "cpu_seconds", *_WHOSE)
    for run in analysis.study.runs:
        for route, cpu_seconds in run.cpu_by_route().items():
            times = run.route_seconds[route], round(cpu_seconds, 6)
            yield (*_names_of(analysis, run), route, *times, *_whose(analysis, run))


def pairs(analysis: Analysis) -> Iterator[Row]:
    yield (*_OF_A_PAIR, "group", "metric")
    for group in analysis.groups:
        for pair in group.pairs:
            values = [getattr(pair, name) for name in _OF_A_PAIR]
            short = [float(f"{each:.6g}") if isinstance(each, float) else each for each in values]
            yield [*short, group.number, pair.metric]


def _names_of(analysis: Analysis, run: Run) -> Row:
    return run.level, run.method, analysis.labels[run.method], run.repeat


def _whose(analysis: Analysis, run: Run) -> Row:
    return analysis.group_of(run).number, run.key


SHEETS = {
    "results.csv": results,
    "pairs.csv": pairs,
    "horizons.csv": horizons,
    "bounds.csv": bounds,
    "routes.csv": routes,
}
