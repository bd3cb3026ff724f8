"""A study's result in plain words: who won, and how surely."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planner.studies.pairs import Pair, fewest_levels
from planner.studies.scores import Scores
from planner.wording.phrases import counted, joined_by_and, rounded
from planner.wording.stops import Stop


class Conclusion(NamedTuple):
    headline: str
    details: list[str]


def conclusion_of(scores: Scores, pairs: Sequence[Pair], *, is_alarmed: bool) -> Conclusion:
    if is_alarmed:
        return Conclusion("No winner is named, since an answer is wrong.", [])
    leader, *others = scores.ranking()
    solved = len(scores.solved(leader))
    begun = counted(len(scores.begun(leader)), "level")
    remarks = [*_what_was_reached(scores), *_early_ends(scores), *_best_plans(scores)]
    shortfall = scores.reached(leader).shortfall
    behind = [other for other in others if scores.reached(other).shortfall > shortfall]
    by_reach = f"{leader} ranks first by what it reached on the open levels"
    if not solved:
        verdict = f" {by_reach}." if others and behind == others else ""
        return Conclusion(f"No method solved any level.{verdict}", remarks)
    record = f"solved {solved} of {begun}, with a PAR-2 of {rounded(scores.par2(leader))} s"
    if not others:
        return Conclusion(f"{leader} {record}.", remarks)
    by_names = {frozenset((pair.first, pair.second)): pair for pair in pairs}
    duels = {other: by_names[frozenset((leader, other))] for other in others}
    if rivals := [other for other, pair in duels.items() if pair.faster != leader]:
        doubt = f"is not shown to be faster than {joined_by_and(rivals)}"
        if all(len(scores.solved(rival)) < solved for rival in rivals):
            headline = f"{leader} ranks first by the levels that it solved, but {doubt}."
        elif set(rivals) <= set(behind):
            headline = f"{by_reach}, but {doubt}."
        else:
            headline = f"There is no clear winner. {leader} ranks first, but {doubt}."
    else:
        beaten = others[0] if len(others) == 1 else "every other method"
        headline = f"{leader} wins: it is faster than {beaten} by more than noise."
    details = [f"{leader} {record}.", *map(in_words, duels.values()), *remarks]
    needed = fewest_levels(sum(pair.p is not None for pair in pairs) or 1)
    if max(pair.levels for pair in pairs) < needed:
        details.append(f"Telling their speeds apart takes {needed} or more levels with both times.")
    return Conclusion(headline, details)


def in_words(pair: Pair) -> str:
    if pair.ratio is None:
        return f"{pair.first} and {pair.second} have no level to be compared on."
    if pair.ratio < 1:
        return in_words(pair.swapped())
    lead = f"{pair.second} was {pair.qualifier}{rounded(pair.ratio)} times as fast as {pair.first}"
    if pair.low is None or pair.high is None or pair.p is None:
        return f"{lead} on one level, which may be noise."
    if pair.has_left_out_levels:
        lead += f" on {counted(pair.levels, 'level')}"
    evidence = f"95% interval {rounded(pair.low)} to {rounded(pair.high)}, p {p_in_words(pair.p)}"
    return f"{lead} ({evidence}), which {'is more than' if pair.faster else 'may be'} noise."


def p_in_words(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.2g}"


def _what_was_reached(scores: Scores) -> Iterator[str]:
    """Of the two methods that got furthest."""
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
            yield f"{method} ended early without an answer ({listing}), which enters no time ratio."


def _best_plans(scores: Scores) -> list[str]:
    if not scores.with_unproved_plans():
        return []
    qualities = {method: round(scores.quality(method), 2) for method in scores.methods}
    highest = max(qualities.values())
    best = joined_by_and([method for method, quality in qualities.items() if quality == highest])
    score = f"{highest:.2f} of {len(scores.shortest)}"
    return [f"Counting plans that are not proved shortest, {best} had the best quality: {score}."]
