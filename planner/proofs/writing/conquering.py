"""Refuting one horizon. One solver takes it first; if it proves hard, it is split into cubes."""

from __future__ import annotations

from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from planner.methods.progress import Progress
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing import drat, fragments, lrat
from planner.proofs.writing.cubes import Cube, Instance, Splitting, open_cubes, parts_of
from planner.proofs.writing.fragment_store import FragmentStore
from planner.proofs.writing.loops import TaskLoop, outcome_of, value_of
from planner.proofs.writing.options import ProofOptions
from planner.proofs.writing.refutation import Satisfiable
from planner.running.tasks import Outcome, Task, Work


class CubeAndConquer:
    def __init__(
        self, instance: Instance, store: FragmentStore, progress: Progress, splitting: Splitting
    ) -> None:
        self._instance = instance
        self._store = store
        self._progress = progress
        self._splitting = splitting

    def refute(self, options: ProofOptions, draft: Path) -> TaskLoop[Claim]:
        """Leave the evidence in the draft. Raises Satisfiable."""
        instance = self._instance
        self._progress.activity = f"horizon {instance.horizon}"
        claim: Claim | None = None
        if options.kind == "drat":
            source = options.options.get("source")
            claim = yield from _evidence("refuting", partial(drat.write, instance, source, draft))
        elif not self._store.files(instance):
            can_split = options.has_cubes(instance.level) and instance.horizon > 0
            budget = self._splitting.first_budget if can_split else inf
            claim = yield from _evidence("refuting", partial(lrat.write, instance, budget, draft))
        return claim or (yield from self._refute_in_cubes(draft))

    def _refute_in_cubes(self, draft: Path) -> TaskLoop[Claim]:
        instance = self._instance
        depth = min(self._splitting.depth, instance.horizon)
        refuted = yield from self._sound_fragments()
        while cubes := open_cubes(refuted, instance.level, depth):
            yield from self._conquer(cubes, len(refuted))
            refuted = yield from self._sound_fragments()
        self._show(f"only the joining of {len(refuted)} cubes remains")
        work = partial(lrat.join, instance, refuted, draft)
        claim: Claim = yield from _evidence("joining", work)
        return claim

    def _conquer(self, cubes: list[Cube], done: int) -> TaskLoop[None]:
        tasks = {self._task_for(cube): cube for cube in cubes}
        while tasks:
            self._show(f"{done} of {done + len(tasks)} cubes refuted")
            task, outcome = yield list(tasks)
            cube = tasks.pop(task)
            if fragment := _unless_satisfiable(outcome):
                self._store.add(self._instance, cube, fragment)
                self._count(outcome.seconds)
                done += 1
            else:
                parts = parts_of(cube, self._instance.level)
                tasks = {self._task_for(part): part for part in parts} | tasks

    def _task_for(self, cube: Cube) -> Task:
        can_split = len(cube) < self._instance.horizon
        budget = self._splitting.budget if can_split else inf
        work = partial(fragments.refute, self._instance, cube, budget)
        return Task(f"cube {cube}", partial(_or_model, work))

    def _sound_fragments(self) -> TaskLoop[dict[Cube, Path]]:
        """The stored fragments that are sound.

        One that has been copied or changed is checked again.
        """
        instance = self._instance
        files = self._store.files(instance)
        tasks = {
            Task("checking", partial(fragments.fault_in, instance, cube, path), travels=False): path
            for cube, path in files.items()
            if not self._store.is_ours(path)
        }
        while tasks:
            task, outcome = yield list(tasks)
            self._store.note_check(tasks.pop(task), fault=value_of(outcome))
        return self._store.files(instance)

    def _show(self, news: str) -> None:
        self._progress.activity = f"horizon {self._instance.horizon}: {news}"
        self._progress.log(self._progress.activity)

    def _count(self, seconds: float) -> None:
        dearest = max(seconds, self._progress.counts.get("most_cube_seconds", 0))
        self._progress.count(cubes=1, cube_seconds=seconds)
        self._progress.note(most_cube_seconds=dearest)


def _evidence(name: str, work: Work) -> TaskLoop[Any]:
    outcome = yield from outcome_of(Task(name, partial(_or_model, work), travels=False))
    return _unless_satisfiable(outcome)


def _or_model(work: Work, progress: Progress) -> Any:
    """Do the work, and return a model as a value, since it is no fault."""
    try:
        return work(progress)
    except Satisfiable as model:
        return model


def _unless_satisfiable(outcome: Outcome) -> Any:
    if isinstance(outcome.value, Satisfiable):
        raise outcome.value
    return value_of(outcome)
