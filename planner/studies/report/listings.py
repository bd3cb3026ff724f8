"""The tables that list what happened: on each level, in each route, and with which code."""

from __future__ import annotations

from collections import Counter, defaultdict
from math import inf

from planner.methods.declaration import spelled
from planner.studies.record.runs import NO_ROUTE, Run
from planner.studies.report.analysis import WRONG, Analysis, Group
from planner.studies.report.figures import figure
from planner.studies.report.scores import TIME
from planner.views.tables import Best, Table, best_in_bold
from planner.wording.stops import Stop


def per_level(analysis: Analysis, group: Group) -> Table:
    scores = group.scores
    rows = [["level", "answer", *scores.methods]]
    for level in analysis.cells:
        if group.is_alone or scores.runs_on(level):
            entries = _entries(group, level)
            rows.append([analysis.short_name(level), analysis.answer(level), *entries])
    unit = "CPU seconds" if scores.metric == TIME else scores.metric
    caption = (
        f"A cell has the {unit}, with the median and the range of any repeats. Or it says why the "
        "run ended, and which turns it left open. A star marks a run that was starved or suspended."
    )
    return Table("Single levels", rows, caption)


def _entries(group: Group, level: str) -> list[str]:
    scores = group.scores
    entries = [_entry(group, level, method) for method in scores.methods]
    costs = [scores.cost(level, m) if group.runs[level, m] else inf for m in scores.methods]
    figures = [[figure(cost, scores.metric)] for cost in costs]
    best_in_bold(figures, lowest=[0])
    both = zip(entries, figures, strict=True)
    return [Best(entry) if isinstance(cell, Best) else entry for entry, (cell,) in both]


def _entry(group: Group, level: str, method: str) -> str:
    scores = group.scores
    runs = group.runs[level, method]
    if not runs:
        return "not run"
    mark = "*" if any(run.disturbed for run in runs) else ""
    if failure := scores.middle_runs(level, method)[-1].failure:
        return failure + ("" if failure in (WRONG, Stop.INVALID) else _left_open(runs)) + mark
    repeats = scores.runs[level, method]
    costs = sorted(run.cost(scores.metric) for run in repeats)
    failures = "/".join(sorted({run.failure for run in repeats if run.failure}))
    worst = failures if costs[-1] == inf else figure(costs[-1], scores.metric)
    extremes = f" ({figure(costs[0], scores.metric)}–{worst})" if costs[1:] else ""
    return figure(scores.cost(level, method), scores.metric) + extremes + mark


def _left_open(runs: list[Run]) -> str:
    bound = max(run.lower_bound or 0 for run in runs)
    if plans := [run.upper_bound for run in runs if run.upper_bound is not None]:
        return f" ({bound} to {min(plans)})"
    return f" (≥ {bound})" if bound else ""


def routes(group: Group) -> Table:
    """The time by route, of the methods that have taken more than one."""
    scores = group.scores
    rows = [["method", "route", "seconds", "share"]]
    for method in scores.methods if scores.metric == TIME else ():
        seconds: defaultdict[str, float] = defaultdict(float)
        for level in scores.levels:
            for run in group.runs[level, method]:
                for route, time in run.cpu_by_route().items():
                    seconds[route] += time
        total = sum(seconds.values())
        if total and len(seconds.keys() - {NO_ROUTE}) > 1:
            for route, time in sorted(seconds.items(), key=lambda item: -item[1]):
                rows.append([method, route, figure(time, TIME), f"{time / total:.0%}"])
    caption = (
        "A route is a part of a method. Its CPU seconds are summed over all runs, and the route "
        f"{NO_ROUTE} has the time outside every part."
    )
    return Table("Time by route", rows, caption, (0, 1))


def options_in_effect(analysis: Analysis) -> Table:
    rows = [["label", "method", "options in effect"]]
    for method, label in analysis.labels.items():
        runs = [run for run in analysis.study.runs if run.method == method]
        described = []
        for name in dict.fromkeys(name for run in runs for name in run.options):
            values = Counter(spelled(run.options.get(name, "-")) for run in runs)
            described.append(f"{name}={_values_in_words(values)}")
        rows.append([label, method, ", ".join(described) or "none"])
    caption = "An option that had no effect on a level counts as off there."
    return Table("Options", rows, caption, (0, 1, 2))


def _values_in_words(values: Counter[str]) -> str:
    if len(values) == 1:
        return next(iter(values))
    if len(values) > 2:  # as with a seed for each repeat
        return f"{len(values)} different values"
    return " or ".join(f"{value} ({n} of {values.total()} runs)" for value, n in values.items())


def provenance(analysis: Analysis) -> Table:
    rows = [["label", "ran (UTC)", "own code, data, programs and packages"]]
    for method, label in analysis.labels.items():
        recipe = analysis.study.design.recipes[method]
        starts = [run.started for run in analysis.study.runs if run.method == method]
        days = sorted({start[:10] for start in starts if start})
        files = {name: pin for name, pin in recipe.files.items() if pin.sha256 or pin.place}
        parts = [
            *[pin.place or f"{name} (not kept)" for name, pin in files.items()],
            *[f"{path} (SHA-256 {digest})" for path, digest in recipe.programs.items()],
            *[f"{package} {version}" for package, version in recipe.packages.items()],
            *([f"and perhaps more, since {recipe.unpinned}"] if recipe.unpinned else []),
        ]
        period = " to ".join(dict.fromkeys(days[:1] + days[-1:]))
        rows.append([label, period or "-", ", ".join(parts) or "-"])
    caption = "This is what the runs used besides virus-planner and its own libraries."
    return Table("Sources", rows, caption, (0, 1, 2))
