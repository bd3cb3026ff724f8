"""How a study that was run again differs from its original."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

from planner.methods.contract import Status
from planner.solving.result import disagree
from planner.studies.agreement import Voice, claim
from planner.studies.conditions import Hardware
from planner.studies.scores import SHORTEST_TIME
from planner.studies.store import Run, Study
from planner.wording.phrases import counted
from planner.wording.stops import OUT_OF_RESOURCES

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
    time_ratios: dict[str, float]  # by label, the geometric mean of new over old CPU time
    changes: list[str]  # in the machine, the versions and the programs


def rerun_against(then: Study, now: Study) -> Rerun:
    new_runs = {_setting(run): run for run in now.runs}
    pairs = [(run, new_runs[_setting(run)]) for run in then.runs if _setting(run) in new_runs]
    differences = []
    contradictions = []
    ratios = defaultdict(list)
    for old, new in pairs:
        label = then.design.label_of(old.method)
        found = [Difference(old.level, label, old.repeat, *each) for each in _differing(old, new)]
        differences += found
        if disagree(old, new):
            contradictions += [each for each in found if each.what == ANSWER]
        if Status.UNKNOWN not in (old.status, new.status) and not (old.disturbed or new.disturbed):
            ratios[label].append(_time_of(new) / _time_of(old))
    changes = [text for old, new in pairs for text in _changed_surroundings(old, new)]
    changes += _changed_recipes(then, now)
    if unmatched := len(then.runs) - len(pairs):
        changes.append(f"another seed kept {counted(unmatched, 'stored run')} out of this")
    return Rerun(
        len(pairs),
        differences,
        contradictions,
        {label: geometric_mean(some) for label, some in ratios.items()},
        list(dict.fromkeys(changes)),
    )


def _setting(run: Run) -> tuple[object, ...]:
    """An earlier release may not have had the option `seed`, which is then as good as 0."""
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
    interval = claim({Voice(run.method, run.lower_bound, run.upper_bound)})
    return f"{interval} ({run.stopped})" if run.stopped else interval


def _time_of(run: Run) -> float:
    return max(run.cpu_seconds, SHORTEST_TIME)


def _changed_surroundings(old: Run, new: Run) -> Iterator[str]:
    then = Hardware.of(old.machine)
    now = Hardware.of(new.machine)
    if then != now:
        yield f"the machine was {then}, and is now {now}"
    yield from _changed_versions(old.machine["versions"], new.machine["versions"])
    if old.code and old.code != new.code and old.machine["versions"] == new.machine["versions"]:
        yield f"the code or a library under {old.method} has changed"


def _changed_recipes(then: Study, now: Study) -> Iterator[str]:
    for method in then.design.methods:
        old = then.design.recipe_of(method)
        new = now.design.recipe_of(method)
        yield from _changed_versions(old.packages, new.packages)
        for path, digest in old.programs.items():
            if digest not in new.programs.values():
                yield f"the program {path} has another SHA-256"


def _changed_versions(then: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    for name, version in then.items():
        if now.get(name, version) != version:
            yield f"{name} was {version}, and is now {now[name]}"
