"""The tables that rank a group's methods. Each has a caption that says what its figures mean."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from statistics import median

from planner.studies.record.labels import VIRTUAL_BEST
from planner.studies.report.figures import figure, p_in_words, ratio_figure
from planner.studies.report.pairs import Pair
from planner.studies.report.scores import TIME, Scores
from planner.views.tables import Table, best_in_bold
from planner.wording.phrases import counted
from planner.wording.stops import Stop

_SIZE_AND_EFFORT = ("variables", "clauses", "conflicts")


def _on_repeats(scores: Scores) -> str:
    has_repeats = any(runs[1:] for runs in scores.runs.values())
    return " A level counts at the median of its repeats." if has_repeats else ""


def coverage(scores: Scores) -> Table:
    metric = scores.metric
    levels = scores.averaged_levels
    rows = []
    for method in [*scores.methods, VIRTUAL_BEST] if scores.methods[1:] else scores.methods:
        stops = scores.failures(method)
        solved = f"{len(scores.solved(method))}/{len(scores.levels)}"
        middle = median([scores.cost(level, method) for level in levels] or [inf])
        averages = [figure(each, metric) for each in (scores.mean_cost(method), middle)]
        at_limits = [stops[Stop.TIMEOUT], stops[Stop.MEMORY]]
        failures = [*at_limits, stops.total() - sum(at_limits)]
        rows.append([method, solved, *averages, *map(str, failures)])
    best_in_bold(rows[: len(scores.methods)], highest=[1], lowest=[2, 3])
    if metric == TIME:
        headings = ["PAR-2 (s)", "median (s)"]
        meaning = (
            f"PAR-2 is the mean of the CPU seconds, in which an unsolved level counts as "
            f"{2 * scores.limit:g} s. A dash says that the median level is unsolved."
        )
    else:
        headings = [f"mean {metric}", "median"]
        meaning = (
            f"The mean and the median of the {metric} are over the {counted(len(levels), 'level')} "
            "solved by every method that solved any."
        )
    caption = (
        f"{meaning} Levels are unsolved by a timeout (T), for lack of memory (M) or otherwise (O). "
        f"The virtual best takes the best method on each level.{_on_repeats(scores)}"
    )
    header = ["method", "solved", *headings, "timeout", "memory", "other"]
    narrow = ["method", "solved", headings[0].split()[0], "median", "T", "M", "O"]
    return Table("Levels solved", [header, *rows], caption, narrow_header=narrow)


def open_levels(scores: Scores) -> Table:
    rows = []
    for method in scores.by_reach() if scores.open_levels else ():
        lower_bounds, plans, turns, gaps = scores.reached(method)
        sums = [turns, gaps] if plans else ["-", "-"]
        rows.append([method, *map(str, [len(scores.open_levels), lower_bounds, plans, *sums])])
    best_in_bold(rows, highest=[2, 3])
    header = ["method", "open levels", "sum of bounds", "plans", "sum of plans", "sum of gaps"]
    caption = (
        "A level is open if some method has not solved it, and none has shown that it has no plan. "
        "The lower bounds are summed over all open levels, and the plans' turns over those with a "
        "plan. A gap is a plan's turns less its lower bound. Of repeats, the middle one counts."
    )
    return Table("What was reached on open levels", [header, *rows], caption)


def plan_quality(scores: Scores) -> Table:
    rows = []
    for method in scores.methods if scores.with_unproved_plans() else ():
        planned = {
            level
            for level in scores.levels
            if any(run.turns is not None for run in scores.runs[level, method])
        }
        proved = planned.intersection(scores.solved(method))
        qualities = [f"{scores.quality(method, polished=each):.2f}" for each in (False, True)]
        rows.append([method, str(len(planned)), str(len(proved)), *qualities])
    best_in_bold(rows, highest=[1, 2, 3, 4])
    header = ["method", "levels with a plan", "proved shortest", "quality", "when polished"]
    caption = (
        "A level adds to the quality the turns of the best known plan over those of the method's "
        f"own, or 0 without one, so the most is {scores.best_quality}. Polishing drops a plan's "
        "needless moves after the run. Repeats are averaged."
    )
    return Table("Plans that are not proved shortest", [header, *rows], caption)


def differences(scores: Scores, pairs: Sequence[Pair]) -> Table:
    is_time = scores.metric == TIME
    rows = [["first", "second", "levels", "ratio", "95% interval", "p", "reading"]]
    for pair in pairs:
        ratio = "-" if pair.ratio is None else pair.qualifier + ratio_figure(pair.ratio)
        figures = [str(pair.levels), ratio, interval_cell(pair), p_cell(pair)]
        doubt = "may be noise" if pair.levels else "no level to compare"
        reading = f"{pair.faster} is {'faster' if is_time else 'lower'}" if pair.faster else doubt
        rows.append([pair.first, pair.second, *figures, reading])
    with_timeouts = (
        "A timeout enters at the limit, which makes a ratio a bound. A level is left out if "
        "neither method solved it, or if one ended early."
    )
    caption = (
        f"The ratio is the first method's {'CPU time' if is_time else scores.metric} over the "
        "second's, as a geometric mean over the levels. "
        f"{with_timeouts if is_time else 'Only levels that both solved enter it.'} "
        "The interval is Student's t on the logarithms, and p is from Wilcoxon's signed-rank test "
        "with Holm's correction. A difference is more than noise if p is below 0.05 and the "
        f"interval leaves out 1.{_on_repeats(scores)}"
    )
    return Table("Which differences are more than noise", rows, caption, (0, 1, 6))


def interval_cell(pair: Pair, written: Callable[[float], str] = ratio_figure) -> str:
    if pair.low is None or pair.high is None:
        return "-"
    return f"{written(pair.low)} to {written(pair.high)}"


def p_cell(pair: Pair) -> str:
    return "-" if pair.p is None else p_in_words(pair.p).removeprefix("= ")


def formulas(scores: Scores) -> Table:
    counting = {counter: scores.having(counter) for counter in _SIZE_AND_EFFORT}
    methods = [each for each in scores.methods if any(each in some for some in counting.values())]
    levels = scores.solved_by_all(methods)
    rows = []
    for method in filter(scores.solved, methods) if levels else ():
        rows.append([method, str(len(levels))])
        for counter, some in counting.items():
            middle = median(scores.cost(level, method, counter) for level in levels)
            rows[-1].append(figure(middle if method in some else inf, counter))
    best_in_bold(rows, lowest=[2, 3, 4])
    caption = (
        "These are medians over the levels that all these methods solved. A size is that of the "
        f"last formula, or the sum where a method builds several.{_on_repeats(scores)}"
    )
    header = ["method", "levels", *_SIZE_AND_EFFORT]
    return Table("Formula sizes and conflicts", [header, *rows], caption)


def spread(scores: Scores) -> Table:
    metrics = [scores.metric, "conflicts"] if scores.metric == TIME else [scores.metric]
    rows = [["method", *[name for metric in metrics for name in (f"{metric}, median", "worst")]]]
    for method in scores.methods:
        repeats = [scores.runs[level, method] for level in scores.levels]
        if any(len(runs) > 1 for runs in repeats):
            rows.append([method])
            for metric in metrics:
                costs = [[run.cost(metric) for run in runs] for runs in repeats if runs[1:]]
                ratios = [max(c) / min(c) for c in costs if min(c) > 0 and max(c) < inf]
                rows[-1] += [f"{pick(ratios):.2f}×" if ratios else "-" for pick in (median, max)]
    caption = (
        "This is a level's costliest repeat over its cheapest, on the median and on the worst of "
        "the levels that every repeat solved."
    )
    return Table("Spread over the repeats", rows, caption)
