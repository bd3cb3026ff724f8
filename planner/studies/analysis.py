"""A stored study, ready to be reported: its runs by label, their scores, and what is amiss."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from planner.solving.result import disagree
from planner.studies.agreement import Voice, at_odds, claim
from planner.studies.conclusion import Conclusion, conclusion_of
from planner.studies.conditions import Conditions, Hardware
from planner.studies.labels import VIRTUAL_BEST
from planner.studies.pairs import Pair, compared
from planner.studies.scores import Measurement, Scores
from planner.studies.store import Run, Study
from planner.wording.phrases import counted
from planner.wording.stops import Stop

WRONG = "wrong"  # the failure of a run that contradicts a known answer

RunsByCell = defaultdict[tuple[str, str], list[Run]]  # by level and label


class Group(NamedTuple):
    """The runs from one kind of machine under one set of limits. Only those are ranked together."""

    number: int
    conditions: Conditions
    is_alone: bool
    runs: RunsByCell
    scores: Scores
    pairs: list[Pair]
    conclusion: Conclusion

    @property
    def heading(self) -> str:
        return f"Group {self.number}: {self.conditions}"

    @property
    def prefix(self) -> str:
        """Of the names of its tables and plots."""
        return "" if self.is_alone else f"group-{self.number}-"


class Analysis:
    """Answers are checked against each other throughout the study, whatever their group."""

    def __init__(self, study: Study) -> None:
        self.study = study
        design = study.design
        self.labels = {method: design.label_of(method) for method in design.methods}
        self.cells = {each.name: each.cells for each in design.levels}
        self.known = {each.name: each.expected for each in design.levels if each.expected}
        self.methods = list(self.labels.values())
        self.levels = list(self.cells)
        self.runs = self._by_cell(study.runs)
        self.voices: defaultdict[str, set[Voice]] = defaultdict(set)  # by level
        for run in study.runs:
            label = self.labels[run.method]
            self.voices[run.level].add(Voice(label, run.lower_bound, run.upper_bound))
            if run.polished_turns not in (None, run.upper_bound):
                self.voices[run.level].add(Voice(f"{label}, polished,", 0, run.polished_turns))
        for level, known in self.known.items():
            self.voices[level].add(Voice(known.file, known.lower_bound, known.upper_bound))
        self._groups = self._grouped()
        self.groups = list(self._groups.values())

    def group_of(self, run: Run) -> Group:
        return self._groups[self.study.design.conditions_of(run)]

    def runs_of(self, label: str) -> list[Run]:
        return [run for level in self.levels for run in self.runs[level, label]]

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

    def has_result(self, run: Run) -> bool:
        """Left undisturbed, a run that has no answer might have found one."""
        return not run.disturbed or self._failure(run) in (None, WRONG, Stop.INVALID)

    def short_name(self, level: str) -> str:
        return level.removeprefix(self._shared_folder + "/")

    def optimum(self, level: str) -> int | None:
        proved = [v.upper_bound for v in self.voices[level] if v.lower_bound == v.upper_bound]
        return min((turns for turns in proved if turns is not None), default=None)

    def answer(self, level: str) -> str:
        return "DISAGREEMENT" if at_odds(self.voices[level]) else claim(self.voices[level])

    @cached_property
    def alarms(self) -> list[str]:
        """Disagreements, and answers that failed their replay."""
        found = []
        for level in self.levels:
            if voices := at_odds(self.voices[level]):
                claims = sorted({f"{voice.name} says {claim({voice})}" for voice in voices})
                found.append(f"DISAGREEMENT on {level}: {'; '.join(claims)}")
            for method in self.methods:
                faults = {
                    str(r.error) for r in self.runs[level, method] if r.stopped == Stop.INVALID
                }
                found += [f"INVALID ANSWER on {level} from {method}: {f}" for f in sorted(faults)]
        return found

    @cached_property
    def cautions(self) -> list[str]:
        """What makes the figures less sure."""
        found = []
        planned = len(self.study.design.runs)
        if missing := planned - len(self.study.runs):
            found.append(f"{missing} of {planned} runs are still to do")
        found += self._unlike_runs()
        found += self._disturbances()
        if any(run.work is None and run.stopped and run.best_plan for run in self.study.runs):
            found.append("an earlier release stored these plans polished, so quality scores those")
        solved = {level for group in self.groups for level in group.scores.solved(VIRTUAL_BEST)}
        if alone := sum(map(self._rests_on_one_method, solved)):
            advice = "add a second method, or an expected.csv"
            found.append(f"on {counted(alone, 'level')}, nothing confirms the one answer; {advice}")
        return found

    def _grouped(self) -> dict[Conditions, Group]:
        design = self.study.design
        by_conditions = defaultdict(list)
        for run in self.study.runs:
            by_conditions[design.conditions_of(run)].append(run)
        if not by_conditions:
            by_conditions[Conditions(Hardware.of(design.machine), design.run_limits)] = []
        return {
            conditions: self._group(number, conditions, runs, is_alone=len(by_conditions) == 1)
            for number, (conditions, runs) in enumerate(by_conditions.items(), 1)
        }

    def _group(
        self, number: int, conditions: Conditions, runs: list[Run], *, is_alone: bool
    ) -> Group:
        """The only group also has the methods and the levels that are still to be run."""
        labels_run = {self.labels[run.method] for run in runs}
        levels_run = {run.level for run in runs}
        methods = [label for label in self.methods if is_alone or label in labels_run]
        levels = [level for level in self.levels if is_alone or level in levels_run]
        known = {level: self.known[level].turns for level in levels if level in self.known}
        scores = Scores(
            map(self.measured, filter(self.has_result, runs)),
            methods,
            levels,
            conditions.run_limits.seconds,
            known_turns={level: turns for level, turns in known.items() if turns is not None},
        )
        pairs = compared(scores)
        conclusion = conclusion_of(scores, pairs, is_alarmed=bool(self.alarms))
        return Group(number, conditions, is_alone, self._by_cell(runs), scores, pairs, conclusion)

    def _by_cell(self, runs: list[Run]) -> RunsByCell:
        by_cell: RunsByCell = defaultdict(list)
        for run in runs:
            by_cell[run.level, self.labels[run.method]].append(run)
        return by_cell

    def _unlike_runs(self) -> Iterator[str]:
        if len(self.groups) > 1:
            groups = f"{len(self.groups)} groups, whose times are not compared"
            yield f"the runs had unlike machines or limits, and so form {groups}"
        for scores in (group.scores for group in self.groups):
            if len({tuple(scores.begun(method)) for method in scores.methods}) > 1:
                shared = "only the time ratios are over the levels that both methods have"
                yield f"the methods have not run on the same levels; {shared}"
                return

    def _disturbances(self) -> Iterator[str]:
        disturbed = Counter(self.has_result(run) for run in self.study.runs if run.disturbed)
        advice = "the same compare command tries again, best on a quiet machine"
        for has_result, count in sorted(disturbed.items()):
            runs = f"{counted(count, 'run')} that got starved or suspended"
            loss = "the time is unsure" if has_result else "there is no result"
            yield f"{loss} for {runs}; {advice}"

    def _rests_on_one_method(self, level: str) -> bool:
        definite = {v.name for v in self.voices[level] if v.lower_bound == v.upper_bound}
        return level not in self.known and len(definite) == 1

    def _failure(self, run: Run) -> str | None:
        if run.level in self.known and disagree(run, self.known[run.level]):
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
        folders = zip(*[level.split("/")[:-1] for level in self.levels], strict=False)
        shared = takewhile(lambda names: len(set(names)) == 1, folders)
        return "/".join(names[0] for names in shared)
