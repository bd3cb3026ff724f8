"""How a study that was run again differs from its original."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from planner.solving.result import disagree
from planner.studies.record.conditions import Hardware
from planner.studies.record.design import Study
from planner.studies.record.recipes import Recipe
from planner.studies.record.runs import Run
from planner.studies.report.agreement import ReportedBounds, claim
from planner.studies.report.analysis import Analysis
from planner.studies.report.pairs import Pair, compared
from planner.studies.report.scores import Scores
from planner.wording.phrases import counted, rounded
from planner.wording.stops import OUT_OF_RESOURCES, Stop

ANSWER = "answer"


class Difference(NamedTuple):
    level: str
    label: str
    repeat: int
    what: str  # "answer", or the name of a counter
    then: str | float | None
    now: str | float | None


@dataclass(frozen=True)
class Rerun:
    compared: int  # the runs that both studies have
    differences: list[Difference]
    contradictions: list[Difference]  # those in which one answer must be wrong
    crashes: list[Difference]  # those in which only the new run has crashed
    time_ratios: dict[str, float]  # by label, the geometric mean of new over old CPU time
    times_in_words: list[str]  # the same, with the levels that each rests on
    changes: list[str]  # in the machine, the versions, the programs and the files


def rerun_against(then: Analysis, now: Analysis) -> Rerun:
    new_runs = {_setting(run): run for run in now.study.runs}
    old_runs = [run for run in then.study.runs if _setting(run) in new_runs]
    differences = []
    contradictions = []
    crashes = []
    changes = list(_changed_recipes(then.study, now.study))
    for old in old_runs:
        new = new_runs[_setting(old)]
        label = then.labels[old.method]
        found = [Difference(old.level, label, old.repeat, *each) for each in _differing(old, new)]
        differences += found
        answers = [each for each in found if each.what == ANSWER]
        if disagree(old, new):
            contradictions += answers
        elif new.stopped == Stop.CRASH and old.stopped != Stop.CRASH:
            crashes += answers
        changes += _changed_surroundings(old, new)
    if unmatched := len(then.study.runs) - len(old_runs):
        changes.append(f"another seed kept {counted(unmatched, 'stored run')} out of this")
    pairs = {label: _now_over_then(method, then, now) for method, label in then.labels.items()}
    return Rerun(
        len(old_runs),
        differences,
        contradictions,
        crashes,
        {label: pair.ratio for label, pair in pairs.items() if pair.ratio},
        [_in_words(label, pair, len(then.cells)) for label, pair in pairs.items()],
        list(dict.fromkeys(changes)),
    )


def _now_over_then(method: str, then: Analysis, now: Analysis) -> Pair:
    """Compare a method's new times with its old ones, as two methods of one study are compared."""
    runs = [
        analysis.measured(run)._replace(method=when)
        for when, analysis in (("now", now), ("then", then))
        for run in analysis.study.runs
        if run.method == method
    ]
    limit = now.study.design.run_limits.seconds
    return compared(Scores(runs, ["now", "then"], list(then.cells), limit))[0]


def _in_words(label: str, pair: Pair, levels: int) -> str:
    if pair.ratio is None:
        return f"{label} has no level with both times."
    times = f"{pair.qualifier}{rounded(pair.ratio, 2)} times as long as before"
    return f"{label} took {times}, on {pair.levels} of {counted(levels, 'level')}."


def _setting(run: Run) -> tuple[object, ...]:
    """What makes two runs the same one.

    An earlier release may not have had the option `seed`, which is then as good as 0.
    """
    return run.level, run.method, run.repeat, run.seed, run.options.get("seed", 0)


def _differing(old: Run, new: Run) -> Iterator[tuple[str, str | float | None, str | float | None]]:
    if _answer(old) != _answer(new):
        yield ANSWER, _answer(old), _answer(new)
    if {old.stopped, new.stopped} & set(OUT_OF_RESOURCES):  # it got as far as the machine let it
        return
    for name in dict.fromkeys([*old.counts, *new.counts]):
        if old.counts.get(name) != new.counts.get(name) and not name.endswith("seconds"):
            yield name, old.counts.get(name), new.counts.get(name)


def _answer(run: Run) -> str:
    interval = claim({ReportedBounds(run.method, run.lower_bound, run.upper_bound)})
    return f"{interval} ({run.stopped})" if run.stopped else interval


def _changed_surroundings(old: Run, new: Run) -> Iterator[str]:
    then = Hardware.of(old.machine)
    now = Hardware.of(new.machine)
    if then != now:
        yield f"the machine was {then}, and is now {now}"
    yield from _changed_versions(old.machine["versions"], new.machine["versions"])


def _changed_recipes(then: Study, now: Study) -> Iterator[str]:
    for method, old in then.design.recipes.items():
        new = now.design.recipes[method]
        yield from _changed_versions(old.packages, new.packages)
        for path, digest in _digests(old).items():
            if digest not in _digests(new).values():
                yield f"{path} has another SHA-256, or was not used"
        if any(new.libraries.get(name, digest) != digest for name, digest in old.libraries.items()):
            yield f"the code or a library under {method} has changed"


def _digests(recipe: Recipe) -> dict[str, str]:
    return recipe.programs | {name: pin.sha256 for name, pin in recipe.files.items() if pin.sha256}


def _changed_versions(then: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for name, version in then.items():
        if now.get(name, version) != version:
            yield f"{name} was {version}, and is now {now[name]}"
