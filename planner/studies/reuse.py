"""Which stored runs stand for the runs that a study wants."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from planner.studies.conditions import Hardware
from planner.studies.runs import Job
from planner.studies.store import Run
from planner.wording.phrases import counted
from planner.wording.stops import Stop


class Agenda(NamedTuple):
    jobs: dict[str, Job]  # by the key of the run that stands for each, or is going to
    reused: dict[str, Run]  # by the same keys
    remarks: list[str]  # on the stored runs that are not reused

    def renamed(self) -> dict[str, tuple[str, str]]:
        """The present level and method of each run that was stored under other names."""
        names = {key: (job.level_name, job.method.label) for key, job in self.jobs.items()}
        return {
            key: names[key]
            for key, run in self.reused.items()
            if (run.level, run.method) != names[key]
        }


def agenda_for(jobs: Iterable[Job], stored: Iterable[Run]) -> Agenda:
    by_work: defaultdict[str | None, list[Run]] = defaultdict(list)
    by_names: dict[tuple[str, str, int], Run] = {}
    for run in stored:
        by_work[run.work].append(run)
        by_names[run.level, run.method, run.repeat] = run
    agenda = Agenda({}, {}, [])
    reasons = Counter[tuple[str, str]]()
    for job in jobs:
        alike = by_work[job.work]
        if usable := [run for run in alike if not _objection_to(run, job)]:
            agenda.jobs[usable[-1].key] = job
            agenda.reused[usable[-1].key] = usable[-1]
            continue
        agenda.jobs[job.key] = job
        label = job.method.label
        if alike:
            reasons[label, _objection_to(alike[-1], job)] += 1
        elif namesake := by_names.get((job.level_name, label, job.repeat)):
            changed = "the code" if namesake.code != job.code else "the level or the seed"
            reasons[label, f"{changed} has changed"] += 1
    for (label, reason), count in reasons.items():
        agenda.remarks.append(f"{label}: repeating {counted(count, 'stored run')}, since {reason}")
    return agenda


def _objection_to(run: Run, job: Job) -> str:
    """Empty if the run would have ended the same way as the job."""
    limits = job.limits
    if job.hardware not in (None, Hardware.of(run.machine)):
        return "this is another kind of machine"
    if run.stopped == Stop.CRASH:
        return "the method crashed"
    if run.disturbed:
        return "the machine was disturbed"
    if run.was_stopped_by_the_system:
        return "the system's limit on CPU time came first"
    memory = inf if run.stopped == Stop.MEMORY else run.peak_memory_mib
    for used, then, now in (
        (run.cpu_seconds, run.cpu_limit, limits.cpu_seconds),
        (run.seconds, run.timeout, limits.seconds),
        (memory, run.memory_mib, limits.memory_mib),
    ):
        if then != now and used >= min(then or inf, now or inf):
            return "the limits have changed"
    return ""
