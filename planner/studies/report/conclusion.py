"""A study's result in plain words: who won, and how surely."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from planner.studies.report.figures import figure, p_in_words, ratio_figure
from planner.studies.report.pairs import Pair
from planner.studies.report.scores import TIME, Scores
from planner.studies.report.statistics import fewest_levels
from planner.wording.phrases import counted, joined_by_and, rounded
from planner.wording.stops import Stop

_BY_REACH = "ranks first by what it reached on the open levels"


class Conclusion(NamedTuple):
    headline: str
    details: list[str]


def conclusion_of(scores: Scores, pairs: Sequence[Pair], *, is_alarmed: bool) -> Conclusion:
    if is_alarmed:
        return Conclusion("No winner is named, since an answer is wrong.", [])
    if not scores.levels:
        return Conclusion("No method is ranked, since no level was run by them all.", [])
    leader, *others = scores.ranking()
    remarks = [*_what_was_reached(scores), *_early_ends(scores), *_best_plans(scores)]
    if not scores.solved(leader):
        is_ahead = others and scores.rank_key(leader) < scores.rank_key(others[0])
        verdict = f" {leader} {_BY_REACH}." if is_ahead else ""
        return Conclusion(f"No method solved any level.{verdict}", remarks)
    if not others:
        return Conclusion(_record(scores, leader), remarks)
    by_names = {frozenset((pair.first, pair.second)): pair for pair in pairs}
    duels = {other: by_names[frozenset((leader, other))] for other in others}
    rivals = [other for other, pair in duels.items() if pair.faster != leader]
    details = [_record(scores, leader), *map(in_words, duels.values()), *remarks]
    needed = fewest_levels(sum(pair.p is not None for pair in pairs) or 1)
    if max(pair.levels for pair in pairs) < needed:
        details.append(f"Telling them apart takes {needed} or more levels that enter a ratio.")
    return Conclusion(_headline(scores, leader, others, rivals), details)


def _headline(scores: Scores, leader: str, others: list[str], rivals: list[str]) -> str:
    """The first sentence, which names what really sets the leader before the runner-up."""
    better = "faster" if scores.metric == TIME else f"lower in {scores.metric}"
    if not rivals:
        beaten = others[0] if len(others) == 1 else "every other method"
        return f"{leader} wins: it is {better} than {beaten} by more than noise."
    if equals := [other for other in others if scores.rank_key(other) == scores.rank_key(leader)]:
        return f"There is no clear winner. {joined_by_and([leader, *equals])} share first place."
    doubt = f"but is not shown to be {better} than {joined_by_and(rivals)}"
    if len(scores.solved(leader)) > len(scores.solved(others[0])):
        return f"{leader} ranks first by the levels that it solved, {doubt}."
    if scores.reached(leader).shortfall < scores.reached(others[0]).shortfall:
        return f"{leader} {_BY_REACH}, {doubt}."
    return f"There is no clear winner. {leader} ranks first, {doubt}."


def _record(scores: Scores, method: str) -> str:
    solved = (
        f"{method} solved {len(scores.solved(method))} of {counted(len(scores.levels), 'level')}"
    )
    if (mean := scores.mean_cost(method)) == inf:
        return f"{solved}."
    if scores.metric == TIME:
        return f"{solved}, with a PAR-2 of {rounded(mean)} s."
    levels = counted(len(scores.averaged_levels), "level")
    count = f"{figure(mean, scores.metric)} {scores.metric}"
    return f"{solved}, with a mean of {count} on the {levels} in common."


def in_words(pair: Pair) -> str:
    if pair.ratio is None:
        return f"{pair.first} and {pair.second} have no level to be compared on."
    if pair.ratio < 1:
        return in_words(pair.swapped())
    times = f"{pair.qualifier}{ratio_figure(pair.ratio)} times"
    if pair.metric == TIME:
        lead = f"{pair.second} was {times} as fast as {pair.first}"
    else:
        lead = f"{pair.first} had {times} the {pair.metric} of {pair.second}"
    if pair.low is None or pair.high is None or pair.p is None:
        return f"{lead} on one level, which may be noise."
    if pair.has_left_out_levels:
        lead += f" on {counted(pair.levels, 'level')}"
    interval = f"{ratio_figure(pair.low)} to {ratio_figure(pair.high)}"
    evidence = f"95% interval {interval}, p {p_in_words(pair.p)}"
    return f"{lead} ({evidence}), which {'is more than' if pair.faster else 'may be'} noise."


def _what_was_reached(scores: Scores) -> Iterator[str]:
    """A sentence on each of the two methods that got furthest."""
    levels = counted(len(scores.open_levels), "open level")
    for method in scores.by_reach()[:2]:
        lower_bounds, plans, turns, gaps = scores.reached(method)
        bounds = f"On the {levels}, the lower bounds of {method} sum to {lower_bounds}"
        if plans:
            found = f"{counted(plans, 'plan')} of {counted(turns, 'turn')} in all"
            yield f"{bounds}, and it has {found}, with gaps that sum to {gaps}."
        elif lower_bounds:
            yield f"{bounds}, and it has no plan."


def _early_ends(scores: Scores) -> Iterator[str]:
    for method in scores.methods:
        causes = scores.failures(method)
        del causes[Stop.TIMEOUT]
        if causes:
            listing = ", ".join(f"{cause} on {counted(n, 'level')}" for cause, n in causes.items())
            yield f"{method} ended early without an answer ({listing}), which enters no ratio."


def _best_plans(scores: Scores) -> Iterator[str]:
    if scores.with_unproved_plans():
        qualities = {method: round(scores.quality(method), 2) for method in scores.methods}
        highest = max(qualities.values())
        best = joined_by_and([method for method in qualities if qualities[method] == highest])
        score = f"{highest:.2f} of {scores.best_quality}"
        yield f"Counting plans that are not proved shortest, {best} had the best quality: {score}."
