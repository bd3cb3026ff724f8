"""The figures of a study: who solved what, how fast, and whether anyone disagrees."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import combinations, takewhile
from math import inf
from statistics import median_high

from planner.experiments.store import Run, Study
from planner.running.result import disagree
from planner.wording import counted

Table = list[list[str]]  # the first row is the header


class Analysis:
    def __init__(self, study: Study) -> None:
        self.study, self.timeout = study, float(study.settings["timeout"])
        self.penalty = 2 * self.timeout  # the seconds that PAR-2 charges for an unsolved level
        self.methods: list[str] = study.settings["methods"]
        self.cells: dict[str, int] = {
            each["name"]: each["cells"] for each in study.settings["levels"]
        }
        self.levels = list(self.cells)
        self.runs: defaultdict[tuple[str, str], list[Run]] = defaultdict(list)
        for run in study.runs:
            self.runs[run["level"], run["method"]].append(run)
        folders = zip(*[level.split("/")[:-1] for level in self.levels], strict=False)
        shared = takewhile(lambda names: len(set(names)) == 1, folders)
        self._folder = "/".join(names[0] for names in shared)

    def short_name(self, level: str) -> str:
        return level.removeprefix(self._folder + "/")

    def runs_on(self, level: str) -> list[Run]:
        return [run for method in self.methods for run in self.runs[level, method]]

    def seconds(self, level: str, method: str) -> float:
        """The median over the repeats, where a run without an answer takes for ever."""
        runs = self.runs[level, method]
        return median_high(
            [inf if r["status"] == "unknown" else r["seconds"] for r in runs] or [inf]
        )

    def optimum(self, level: str) -> int | None:
        return min(
            (r["turns"] for r in self.runs_on(level) if r["turns"] is not None), default=None
        )

    def alarms(self) -> list[str]:
        """Disagreements, and answers that failed their replay."""
        found = []
        for level in self.levels:
            runs = self.runs_on(level)
            if at_odds := _disagreements(runs):
                claims = {f"{run['method']} says {_claim(run)}" for pair in at_odds for run in pair}
                found.append(f"DISAGREEMENT on {level}: {'; '.join(sorted(claims))}")
            faults = {(r["method"], r["error"]) for r in runs if r["stopped"] == "invalid"}
            found += [f"INVALID ANSWER on {level} from {m}: {why}" for m, why in sorted(faults)]
        return found

    def summary(self) -> Table:
        rows = [["method", "solved", "PAR-2 (s)", "median (s)", "timeout", "memory", "other"]]
        for method in self.methods:
            begun = [level for level in self.levels if self.runs[level, method]]
            times = [self.seconds(level, method) for level in begun]
            par2 = sum(self.penalty if time == inf else time for time in times)
            median = median_high(times or [inf])
            stops = Counter(
                self._stop(level, method) for level in begun if self.seconds(level, method) == inf
            )
            limits = [stops.pop("timeout", 0), stops.pop("memory", 0)]
            rows.append([
                method,
                f"{sum(time < inf for time in times)}/{len(begun)}",
                f"{par2 / len(begun):.3f}" if begun else "-",
                f"{median:.3f}" if median < inf else "-",
                *map(str, [*limits, stops.total()]),
            ])  # fmt: skip
        return rows

    def per_level(self) -> Table:
        rows = [["level", "answer", *self.methods]]
        for level in self.levels:
            runs = self.runs_on(level)
            best = max(runs, key=_strength, default=None)
            answer = "DISAGREEMENT" if _disagreements(runs) else _claim(best) if best else "-"
            rows.append(
                [self.short_name(level), answer, *[self._entry(level, m) for m in self.methods]]
            )
        return rows

    def _stop(self, level: str, method: str) -> str:
        return str(next(r["stopped"] for r in self.runs[level, method] if r["status"] == "unknown"))

    def _entry(self, level: str, method: str) -> str:
        runs, seconds = self.runs[level, method], self.seconds(level, method)
        if not runs or seconds < inf:
            return f"{seconds:.3f}" if runs else "not run"
        bound = max(run["lower_bound"] for run in runs if run["status"] == "unknown")
        return self._stop(level, method) + (f" (≥ {bound})" if bound else "")


def _disagreements(runs: list[Run]) -> list[tuple[Run, Run]]:
    return [pair for pair in combinations(runs, 2) if disagree(*pair)]


def _strength(run: Run) -> tuple[float, bool]:
    return inf if run["lower_bound"] is None else run["lower_bound"], run["turns"] is not None


def _claim(run: Run) -> str:
    if run["lower_bound"] is None:
        return "unsolvable"
    return ("at least " if run["turns"] is None else "") + counted(run["lower_bound"], "turn")
