"""A study's statistics, from made-up runs whose truth is known."""

import re
from math import inf
from random import Random

import pytest
import scipy

from planner.studies.report import rankings, statistics
from planner.studies.report.conclusion import conclusion_of, in_words
from planner.studies.report.pairs import compared
from planner.studies.report.scores import Measurement, Scores
from planner.studies.report.statistics import fewest_levels, holm, signed_rank_p

LIMIT = 10


def measured(level, method, outcome, limit=LIMIT):
    """The outcome is a time, inf for a timeout, or the cause of an end that comes at once."""
    if isinstance(outcome, str):
        return Measurement(str(level), method, 0.001, outcome, None, {})
    failure = "timeout" if outcome == inf else None
    return Measurement(str(level), method, min(outcome, limit), failure, None, {})


def scores_of(limit=LIMIT, **outcomes):
    """For each method, an outcome for each level."""
    runs = [
        measured(level, method, outcome, limit)
        for method, row in outcomes.items()
        for level, outcome in enumerate(row)
    ]
    return Scores(runs, list(outcomes), list(dict.fromkeys(run.level for run in runs)), limit)


def noisy(factor, seed, levels=20):
    random = Random(seed)
    return [factor * 0.01 * (1 + n) * random.lognormvariate(0, 0.1) for n in range(levels)]


def headline(scores):
    return conclusion_of(scores, compared(scores), is_alarmed=False).headline


def test_a_real_difference_is_found_and_noise_is_not():
    scores = scores_of(a=noisy(1, 1), b=noisy(1, 2), slow=noisy(3, 3))
    same, real, _ = compared(scores)
    assert same.low < 1 < same.high and same.faster is None
    assert real.low < real.ratio < real.high and real.low < 1 / 3 < real.high
    assert real.faster == "a"
    assert real.p == pytest.approx(3 * 2 / 2**20)  # it wins all 20 levels, and there are 3 pairs
    assert re.match(
        "There is no clear winner. . ranks first, .* faster than .\\.$", headline(scores)
    )
    assert headline(scores_of(slow=noisy(3, 3), a=noisy(1, 1))).startswith("a wins")


def test_a_method_that_always_crashes_casts_no_doubt_on_the_others():
    scores = scores_of(a=noisy(1, 1, 6), slow=noisy(3, 3, 6), broken=["crash"] * 6)
    conclusion = conclusion_of(scores, compared(scores), is_alarmed=False)
    assert conclusion.headline.endswith("a ranks first, but is not shown to be faster than broken.")
    assert not any("or more levels" in detail for detail in conclusion.details)


def test_equal_methods_are_seldom_told_apart():
    studies = [scores_of(**{m: noisy(1, f"{m}{n}", 12) for m in "abc"}) for n in range(60)]
    assert sum(any(pair.faster for pair in compared(scores)) for scores in studies) <= 6


@pytest.mark.parametrize("levels", [2, 3, 6, 12, 30])
def test_the_interval_covers_the_truth_95_times_in_100(levels):
    random = Random(levels)
    samples = 2000
    covering = 0
    for _ in range(samples):
        times = [0.2 * random.lognormvariate(0, 0.5) for _ in range(levels)]
        (pair,) = compared(scores_of(a=times, b=[0.1] * levels))
        covering += pair.low < 2 < pair.high
    assert covering / samples == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("cause", ["crash", "memory", "stalled", "wrong"])
@pytest.mark.parametrize("limit", [10, 600])
def test_a_run_that_ended_early_enters_no_ratio(cause, limit):
    scores = scores_of(limit, a=[1, 1, 1], b=[2, 2, cause])
    (pair,) = compared(scores)
    assert (pair.ratio, pair.levels, pair.only_first) == (pytest.approx(0.5), 2, 1)
    assert in_words(pair).startswith("a was 2 times as fast as b on 2 levels")
    conclusion = conclusion_of(scores, [pair], is_alarmed=False)
    assert conclusion.headline.startswith("a ranks first by the levels that it solved")
    assert f"b ended early without an answer ({cause} on 1 level)" in " ".join(conclusion.details)


def test_a_method_that_always_crashes_has_no_speed():
    scores = scores_of(a=noisy(1, 1), b=["crash"] * 20)
    (pair,) = compared(scores)
    assert (pair.ratio, pair.faster, len(scores.solved("b"))) == (None, None, 0)


@pytest.mark.parametrize(
    ("first", "second", "words", "cell"),
    [
        ([1, 1], [10, inf], "a was at least 10 times as fast as b", "at most 0.1"),
        ([10, inf], [1, 1], "b was at least 10 times as fast as a", "at least 10"),
        ([0.01, inf], [10, 1], "a was at most 10 times as fast as b", "at least 0.1"),
        ([0.01, inf], [inf, 1], "a was roughly 10 times as fast as b", "roughly 0.1"),
    ],
)
def test_a_ratio_with_a_timeout_is_only_a_bound(first, second, words, cell):
    (pair,) = compared(scores := scores_of(a=first, b=second))
    assert in_words(pair).startswith(words)
    assert cell in rankings.differences(scores, [pair]).rows[1]


@pytest.mark.parametrize(
    ("repeats", "median"),
    [([1, inf], inf), ([4, 1, 2, 3], 2.5), ([inf, 1, inf], inf), ([3, 1, 2], 2)],
)
def test_a_level_counts_at_the_true_median(repeats, median):
    runs = [measured(1, "a", outcome) for outcome in repeats]
    assert Scores(runs, "a", "1", LIMIT).cost("1", "a") == median


def test_a_timeout_enters_at_the_limit_unless_both_have_one():
    (pair,) = compared(scores_of(a=[1, 0.1, inf, inf], b=[2, inf, 5, inf]))
    assert (pair.levels, pair.only_first, pair.only_second) == (3, 1, 1)
    assert pair.ratio == pytest.approx((1 / 2 * 0.1 / LIMIT * LIMIT / 5) ** (1 / 3))


def test_the_test_is_on_ratios():
    (pair,) = compared(scores_of(a=[0.01, 0.02, 0.03, 0.04, 9], b=[0.1, 0.1, 0.1, 0.1, 8]))
    assert pair.p == pytest.approx(scipy.stats.wilcoxon([-5, -4, -3, -2, 1]).pvalue)


@pytest.mark.parametrize(
    ("first", "second"), [([inf], [inf]), ([1], [2]), ([0, 0, 0], [0, 0, 0]), ([1, 1], [2, 2])]
)
def test_too_little_data_shows_nothing(first, second):
    scores = scores_of(a=first, b=second)
    assert compared(scores)[0].faster is None and "wins" not in headline(scores)


@pytest.mark.parametrize("seed", range(20))
def test_the_test_is_exact_with_ties_and_zeros(seed):
    random = Random(seed)
    differences = [random.randint(-2, 4) for _ in range(random.randint(4, 12))]
    every_sign = scipy.stats.PermutationMethod(2**13)
    exact = scipy.stats.wilcoxon([each for each in differences if each], method=every_sign)
    assert signed_rank_p(differences) == pytest.approx(exact.pvalue)


def test_more_evidence_gives_a_better_p():
    p_values = [signed_rank_p([1.0] * levels) for levels in range(1, 80)]
    assert p_values == pytest.approx([2 / 2**levels for levels in range(1, 80)], abs=0)


def test_the_approximation_for_very_many_levels_is_close(monkeypatch):
    random = Random(1)
    differences = [round(random.gauss(0.03, 1), 1) for _ in range(400)]
    exact = signed_rank_p(differences)
    monkeypatch.setattr(statistics, "EXACT_UP_TO", 0)
    assert signed_rank_p(differences) == pytest.approx(exact, rel=0.05)


def test_the_headline_names_the_levels_solved_only_if_those_decide():
    equal = {method: noisy(1, 1, 12) for method in "ab"}
    scores = scores_of(best=noisy(0.1, 2, 12), **equal, broken=["crash"] * 12)
    assert headline(scores).startswith("There is no clear winner. best ranks first, but")


def test_a_small_but_sure_difference_does_not_read_as_none():
    (pair,) = compared(scores_of(a=[1.002, 1.003] * 4, b=[1] * 8))
    assert in_words(pair).startswith("b was 1.002 times as fast as a (95% interval 1.002 to 1.003")


def test_holms_correction_and_the_fewest_levels():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    needed = fewest_levels(pairs=1)
    for levels, faster in ((needed - 1, None), (needed, "a")):
        (pair,) = compared(scores_of(a=noisy(1, 1, levels), b=noisy(9, 2, levels)))
        assert pair.faster == faster


def test_quality_is_the_best_known_length_over_the_methods():
    runs = [
        Measurement("1", "a", 1, "stalled", 10, {}, polished_turns=8),
        Measurement("1", "b", 1, "stalled", 8, {}),
        Measurement("2", "a", 1, "stalled", 10, {}),
        Measurement("2", "b", 1, "timeout", None, {}),
        Measurement("3", "a", 1, None, 0, {}),
        Measurement("3", "b", 1, "timeout", None, {}),
    ]
    scores = Scores(runs, "ab", "123", LIMIT, known_turns={"2": 5})
    assert rankings.plan_quality(scores).rows[1:] == [
        ["a", "3", "1", "2.30", "2.50"],
        ["b", "1", "0", "1.00", "1.00"],
    ]


def stopped(level, method, lower, upper=None):
    return Measurement(level, method, LIMIT, "timeout", upper, {}, lower_bound=lower)


def test_open_levels_rank_by_bounds_and_then_by_plans():
    ends = {
        "weak": [(5, 20), (6, 20)],
        "no plan": [(9, None), (9, None)],
        "long": [(9, 30), (9, None)],
        "short": [(9, 12), (9, None)],
    }
    runs = [stopped(str(n), name, *ends[name][n]) for name in ends for n in range(2)]
    scores = Scores(runs, list(ends), "01", LIMIT)
    assert scores.ranking() == ["short", "long", "no plan", "weak"]
    assert rankings.open_levels(scores).rows[1:] == [
        ["short", "2", "18", "1", "12", "3"],
        ["long", "2", "18", "1", "30", "21"],
        ["no plan", "2", "18", "0", "-", "-"],
        ["weak", "2", "11", "2", "40", "29"],
    ]
    assert headline(scores).startswith("No method solved any level. short ranks first by what it")


def test_equal_bounds_name_no_leader():
    scores = Scores([stopped("1", method, 7) for method in "ab"], "ab", "1", LIMIT)
    assert headline(scores) == "No method solved any level."


def test_a_level_without_a_plan_is_not_open():
    runs = [Measurement("1", "a", 1, None, None, {}, lower_bound=None), stopped("1", "b", 999)]
    assert Scores(runs, "ab", "1", LIMIT).open_levels == []
