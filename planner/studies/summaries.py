"""A study's tables for people to read. Every time in them is CPU time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import inf
from statistics import median, median_low

from planner.methods.declaration import spelled
from planner.studies.analysis import WRONG, Analysis, Group
from planner.studies.conclusion import p_in_words
from planner.studies.labels import VIRTUAL_BEST
from planner.studies.pairs import Pair
from planner.studies.scores import TIME, Measurement, Scores
from planner.studies.store import NO_ROUTE
from planner.wording.phrases import rounded
from planner.wording.stops import Stop

Table = list[list[str]]  # the first row is the header

_SIZE_AND_EFFORT = ("variables", "clauses", "conflicts")


def coverage(scores: Scores) -> Table:
    rows = [["method", "solved", "PAR-2 (s)", "median (s)", "timeout", "memory", "other"]]
    extra = [VIRTUAL_BEST] if len(scores.methods) > 1 else []
    for method in [*scores.methods, *extra]:
        times = {level: scores.cost(level, method) for level in scores.begun(method)}
        stops = scores.failures(method)
        solved = f"{len(times) - stops.total()}/{len(times)}"
        averages = scores.par2(method), median_low(times.values() or [inf])
        at_limits = [stops[Stop.TIMEOUT], stops[Stop.MEMORY]]
        failures = [*at_limits, stops.total() - sum(at_limits)]
        rows.append([method, solved, *map(_seconds, averages), *map(str, failures)])
    return rows


def open_levels(scores: Scores) -> Table:
    """The method that got furthest comes first. Plans and gaps are summed where there is a plan."""
    rows = [["method", "open levels", "sum of bounds", "plans", "sum of plans", "sum of gaps"]]
    for method in scores.by_reach() if scores.open_levels else ():
        lower_bounds, plans, turns, gaps = scores.reached(method)
        sums = [turns, gaps] if plans else ["-", "-"]
        rows.append([method, *map(str, [len(scores.open_levels), lower_bounds, plans, *sums])])
    return rows


def differences(pairs: Sequence[Pair]) -> Table:
    rows = [["first", "second", "levels", "time ratio", "95% interval", "p", "reading"]]
    for pair in pairs:
        ratio = "-" if pair.ratio is None else pair.qualifier + rounded(pair.ratio)
        interval = interval_cell(pair)
        p = p_cell(pair)
        doubt = "may be noise" if pair.levels else "no level to compare"
        reading = f"{pair.faster} is faster" if pair.faster else doubt
        rows.append([pair.first, pair.second, str(pair.levels), ratio, interval, p, reading])
    return rows


def interval_cell(pair: Pair, digits: int = 3) -> str:
    if pair.low is None or pair.high is None:
        return "-"
    return f"{rounded(pair.low, digits)} to {rounded(pair.high, digits)}"


def p_cell(pair: Pair) -> str:
    return "-" if pair.p is None else p_in_words(pair.p).removeprefix("= ")


def plan_quality(scores: Scores) -> Table:
    rows = [["method", "levels with a plan", "proved shortest", "quality", "when polished"]]
    for method in scores.methods:
        planned = {
            level
            for level in scores.levels
            if any(run.turns is not None for run in scores.runs[level, method])
        }
        proved = planned.intersection(scores.solved(method))
        qualities = [f"{scores.quality(method, polished=each):.2f}" for each in (False, True)]
        rows.append([method, str(len(planned)), str(len(proved)), *qualities])
    return rows


def formulas(scores: Scores) -> Table:
    """Medians over the levels that all these methods solved or, if there is none, that each did."""
    counting = {measure: scores.having(measure) for measure in _SIZE_AND_EFFORT}
    methods = [each for each in scores.methods if any(each in some for some in counting.values())]
    solved = {method: set(scores.solved(method)) for method in methods}
    common = set(scores.levels).intersection(*filter(None, solved.values()))
    rows = [["method", "levels", *_SIZE_AND_EFFORT]]
    for method in methods:
        levels = (solved[method] & common) or solved[method]
        rows.append([method, str(len(levels))])
        for measure, some in counting.items():
            costs = [scores.cost(level, method, measure) for level in levels]
            rows[-1].append(f"{median(costs):,.0f}" if costs and method in some else "-")
    return rows


def spread(scores: Scores) -> Table:
    """The ratio of the costliest repeat to the cheapest: its median and worst level."""
    rows = [["method", "seconds, median", "worst", "conflicts, median", "worst"]]
    for method in scores.methods:
        rows.append([method])
        for measure in (TIME, "conflicts"):
            costs = [scores.costs(level, method, measure) for level in scores.levels]
            ratios = [max(c) / min(c) for c in costs if c and min(c) > 0 and max(c) < inf]
            rows[-1] += [f"{pick(ratios):.2f}×" if ratios else "-" for pick in (median, max)]
    return rows


def routes(group: Group) -> Table:
    """Summed over all runs, for the methods that have taken more than one route."""
    rows = [["method", "route", "seconds", "share"]]
    for method in group.scores.methods:
        seconds: defaultdict[str, float] = defaultdict(float)
        for level in group.scores.levels:
            for run in group.runs[level, method]:
                for route, time in run.cpu_by_route().items():
                    seconds[route] += time
        total = sum(seconds.values())
        if total and len(seconds.keys() - {NO_ROUTE}) > 1:
            for route in sorted(seconds, key=seconds.__getitem__, reverse=True):
                rows.append(
                    [method, route, _seconds(seconds[route]), f"{seconds[route] / total:.0%}"]
                )
    return rows


def per_level(analysis: Analysis, group: Group) -> Table:
    methods = group.scores.methods
    rows = [["level", "answer", *methods]]
    for level in group.scores.levels:
        entries = [_entry(group, level, method) for method in methods]
        rows.append([analysis.short_name(level), analysis.answer(level), *entries])
    return rows


def options_in_effect(analysis: Analysis) -> Table:
    """Where an option had several values, each comes with its number of runs."""
    rows = [["label", "method", "options in effect"]]
    for method, label in analysis.labels.items():
        runs = analysis.runs_of(label)
        described = []
        for name in dict.fromkeys(name for run in runs for name in run.options):
            values = Counter(spelled(run.options.get(name, "-")) for run in runs)
            described.append(f"{name}={_values_in_words(values)}")
        rows.append([label, method, ", ".join(described) or "none"])
    return rows


def provenance(analysis: Analysis) -> Table:
    """When each method ran, and what of the user's own it ran with."""
    rows = [["label", "ran (UTC)", "own code, programs and packages"]]
    for method, label in analysis.labels.items():
        recipe = analysis.study.design.recipe_of(method)
        days = sorted({run.started[:10] for run in analysis.runs_of(label) if run.started})
        parts = [
            *recipe.copies.values(),
            *[f"{file} (not kept)" for file in recipe.files if file not in recipe.copies],
            *[f"{path} (SHA-256 {digest})" for path, digest in recipe.programs.items()],
            *[f"{package} {version}" for package, version in recipe.packages.items()],
        ]
        period = " to ".join(dict.fromkeys(days[:1] + days[-1:]))
        rows.append([label, period or "-", ", ".join(parts) or "-"])
    return rows


def _values_in_words(values: Counter[str]) -> str:
    if len(values) == 1:
        return next(iter(values))
    if len(values) > 2:  # as with a seed for each repeat
        return f"{len(values)} different values"
    return " or ".join(
        f"{value} ({runs} of {values.total()} runs)" for value, runs in values.items()
    )


def _entry(group: Group, level: str, method: str) -> str:
    scores = group.scores
    runs = group.runs[level, method]
    if not runs:
        return "not run"
    mark = "*" if any(run.disturbed for run in runs) else ""
    if not scores.runs[level, method]:
        return f"no result{mark}"
    seconds = scores.cost(level, method)
    if seconds < inf:
        return f"{seconds:.3f}{_extremes(scores.runs[level, method])}{mark}"
    failure = scores.failure(level, method)
    if failure in (WRONG, Stop.INVALID):
        return failure + mark
    bound = max(run.lower_bound or 0 for run in runs)
    if plans := [run.upper_bound for run in runs if run.upper_bound is not None]:
        return f"{failure} ({bound} to {min(plans)}){mark}"
    return f"{failure} (≥ {bound}){mark}" if bound else f"{failure}{mark}"


def _extremes(repeats: list[Measurement]) -> str:
    """Of a level that is solved."""
    if len(repeats) == 1:
        return ""
    times = [run.cpu_seconds for run in repeats if not run.failure]
    failures = sorted({run.failure for run in repeats if run.failure})
    worst = "/".join(failures) if failures else f"{max(times):.3f}"
    return f" ({min(times):.3f}–{worst})"


def _seconds(seconds: float) -> str:
    return f"{seconds:.3f}" if seconds < inf else "-"
