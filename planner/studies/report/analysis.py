"""A stored study, ready to be reported: its runs by label, their scores, and what is amiss."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from math import inf
from typing import NamedTuple

from planner.puzzle.errors import InputError
from planner.solving.result import disagree
from planner.studies.record.conditions import Conditions, Hardware
from planner.studies.record.design import Study
from planner.studies.record.runs import Run
from planner.studies.report.agreement import ReportedBounds, at_odds, claim
from planner.studies.report.conclusion import Conclusion, conclusion_of
from planner.studies.report.pairs import Pair, compared
from planner.studies.report.scores import TIME, Measurement, Scores
from planner.wording.phrases import counted, joined_by_and
from planner.wording.stops import Stop

WRONG = "wrong"  # the failure of a run that a known answer or a replayed plan contradicts


class Group(NamedTuple):
    """Runs that are ranked together. For times, they share their kind of machine and limits."""

    number: int
    conditions: list[Conditions]
    is_alone: bool
    runs: defaultdict[tuple[str, str], list[Run]]  # by level and label
    scores: Scores
    pairs: list[Pair]
    conclusion: Conclusion

    @property
    def conditions_in_words(self) -> str:
        return ", or ".join(map(str, self.conditions))

    @property
    def heading(self) -> str:
        return f"Group {self.number}: {self.conditions_in_words}"

    @property
    def prefix(self) -> str:
        """How the names of its tables and plots begin."""
        return "" if self.is_alone else f"group-{self.number}-"


class Analysis:
    """A study's groups, alarms and cautions.

    Answers are checked against each other throughout the study, whatever their group.
    """

    def __init__(self, study: Study, metric: str = TIME) -> None:
        self.study = study
        self.metric = metric
        design = study.design
        self.labels = {method: design.label_of(method) for method in design.methods}
        self.cells = {each.name: each.cells for each in design.levels}
        self.known = {each.name: each.expected for each in design.levels if each.expected}
        self.reports: defaultdict[str, set[ReportedBounds]] = defaultdict(set)  # by level
        for run in study.runs:
            label = self.labels[run.method]
            self.reports[run.level].add(ReportedBounds(label, run.lower_bound, run.upper_bound))
            if run.polished_turns not in (None, run.upper_bound):
                self.reports[run.level].add(
                    ReportedBounds(f"{label}, polished,", 0, run.polished_turns)
                )
        for level, known in self.known.items():
            self.reports[level].add(
                ReportedBounds(known.file, known.lower_bound, known.upper_bound)
            )
        self._ranked = self._methods_with_the_metric()
        self._groups = self._grouped()
        self.groups = list(self._groups.values())

    def group_of(self, run: Run) -> Group:
        return self._groups[self._group_key(run)]

    def measured(self, run: Run) -> Measurement:
        failure = self._failure(run)
        label = self.labels[run.method]
        measured = Measurement(run.level, label, run.cpu_seconds, failure, None, run.counts)
        if failure in (WRONG, Stop.INVALID):
            return measured
        measured = measured._replace(lower_bound=run.lower_bound)
        if run.best_plan_exceeds_max_turns:
            return measured
        return measured._replace(turns=run.upper_bound, polished_turns=run.polished_turns)

    def short_name(self, level: str) -> str:
        return level.removeprefix(self._shared_folder + "/")

    def optimum(self, level: str) -> int | None:
        proved = [v.upper_bound for v in self.reports[level] if v.lower_bound == v.upper_bound]
        return min((turns for turns in proved if turns is not None), default=None)

    def answer(self, level: str) -> str:
        return "DISAGREEMENT" if at_odds(self.reports[level]) else claim(self.reports[level])

    @cached_property
    def alarms(self) -> list[str]:
        """Disagreements, and answers that failed their replay."""
        found = []
        for level in self.cells:
            if reports := at_odds(self.reports[level]):
                claims = sorted({f"{report.name} says {claim({report})}" for report in reports})
                found.append(f"DISAGREEMENT on {level}: {'; '.join(claims)}")
        for run in self.study.runs:
            if run.stopped == Stop.INVALID:
                label = self.labels[run.method]
                found.append(f"INVALID ANSWER on {run.level} from {label}: {run.error}")
        return list(dict.fromkeys(found))

    @cached_property
    def cautions(self) -> list[str]:
        """What makes the figures less sure. Any advice follows a semicolon."""
        return [*self._cautions_on_runs(), *self._cautions_on_ranks(), *self._unconfirmed()]

    def _cautions_on_runs(self) -> Iterator[str]:
        runs = self.study.runs
        planned = len(self.study.design.runs)
        if missing := planned - len(runs):
            yield f"{missing} of {planned} runs are still to do"
        if flagged := sum(bool(run.disturbed) for run in runs):
            yield f"{counted(flagged, 'run')} got starved or suspended, and every such run counts"
        if cut_short := sum(run.was_cut_short for run in runs):
            advice = "the same compare command tries again"
            yield f"{counted(cut_short, 'run')} timed out before using up the CPU time; {advice}"
        if any(run.started is None and run.stopped and run.best_plan for run in runs):
            yield "an earlier release stored these plans polished, so quality scores those"

    def _cautions_on_ranks(self) -> Iterator[str]:
        if len(self.groups) > 1:
            groups = f"{len(self.groups)} groups, whose times are not compared"
            yield f"the runs had unlike machines or limits, and so form {groups}"
        elif len(self.groups[0].conditions) > 1:
            yield "the runs had unlike machines or limits, on which the levels solved still depend"
        if self._is_timed and len(set(map(tuple, self.study.design.parts.values()))) > 1:
            drift = "so a change in the machine's speed looks like a difference between them"
            yield f"the methods ran in different studies, {drift}"
        if unranked := [label for label in self.labels.values() if label not in self._ranked]:
            yield f"{joined_by_and(unranked)} reported no {self.metric}, and so got no rank"
        for group in self.groups:
            levels_run = {level for (level, _), runs in group.runs.items() if runs}
            if len(group.scores.levels) < len(levels_run):
                shared = f"the {len(group.scores.levels)} of {len(levels_run)} that all have"
                yield f"the methods have not run on the same levels, and are ranked on {shared}"

    def _unconfirmed(self) -> Iterator[str]:
        if alone := sum(map(self._rests_on_one_method, self.cells)):
            advice = "add a second method, or an expected.csv"
            yield f"on {counted(alone, 'level')}, nothing confirms the one answer; {advice}"

    def _rests_on_one_method(self, level: str) -> bool:
        definite = {v.name for v in self.reports[level] if v.lower_bound == v.upper_bound}
        return level not in self.known and len(definite) == 1

    def _methods_with_the_metric(self) -> list[str]:
        """The labels of the methods that report the metric.

        Raises InputError if it cannot be compared.
        """
        if self.metric == TIME:
            return list(self.labels.values())
        having = [run for run in self.study.runs if self.metric in run.counts]
        if not having:
            counters = sorted({name for run in self.study.runs for name in run.counts})
            choices = f"`report --metric` takes {', '.join([TIME, *counters])}"
            raise InputError(f"no run has the counter {self.metric!r}; {choices}")
        if not all(0 <= run.counts[self.metric] < inf for run in having):
            raise InputError(
                f"{self.metric} is negative or not finite in some run, and has no ratio"
            )
        methods = {run.method for run in having}
        return [label for method, label in self.labels.items() if method in methods]

    @property
    def _is_timed(self) -> bool:
        """Whether the metric depends on the machine, as `search_seconds` does too."""
        return self.metric.endswith("seconds")

    def _group_key(self, run: Run) -> Conditions | None:
        return self.study.design.conditions_of(run) if self._is_timed else None

    def _grouped(self) -> dict[Conditions | None, Group]:
        by_key = defaultdict(list)
        for run in self.study.runs:
            by_key[self._group_key(run)].append(run)
        return {
            key: self._group(number, runs, is_alone=len(by_key) < 2)
            for number, (key, runs) in enumerate((by_key or {None: []}).items(), 1)
        }

    def _group(self, number: int, runs: list[Run], *, is_alone: bool) -> Group:
        """Rank some runs together. The only group also has the methods that are still to be run."""
        design = self.study.design
        planned = Conditions(Hardware.of(design.machine), design.run_limits)
        conditions = list(dict.fromkeys(map(design.conditions_of, runs))) or [planned]
        by_cell = defaultdict(list)
        for run in runs:
            by_cell[run.level, self.labels[run.method]].append(run)
        labels_run = {label for _, label in by_cell}
        methods = [label for label in self._ranked if is_alone or label in labels_run]
        scores = Scores(
            map(self.measured, runs),
            methods or sorted(labels_run),
            list(self.cells) if methods else [],  # none of this group's may have the counter
            conditions[0].run_limits.seconds,
            {level: known.turns for level, known in self.known.items() if known.turns is not None},
            self.metric,
        )
        pairs = compared(scores)
        conclusion = conclusion_of(scores, pairs, is_alarmed=bool(self.alarms))
        return Group(number, conditions, is_alone, by_cell, scores, pairs, conclusion)

    def _failure(self, run: Run) -> str | None:
        plans = [
            ReportedBounds(report.name, 0, report.upper_bound) for report in self.reports[run.level]
        ]
        known = self.known.get(run.level)
        if any(disagree(run, plan) for plan in plans) or (known and disagree(run, known)):
            return WRONG
        if run.was_stopped_by_the_system:
            return "a system limit"
        if run.status == "unknown":
            return str(run.stopped)
        if run.cpu_limit and run.cpu_seconds > run.cpu_limit:  # it answered between two readings
            return Stop.TIMEOUT
        return None

    @cached_property
    def _shared_folder(self) -> str:
        folders = zip(*[level.split("/")[:-1] for level in self.cells], strict=False)
        shared = takewhile(lambda names: len(set(names)) == 1, folders)
        return "/".join(names[0] for names in shared)
