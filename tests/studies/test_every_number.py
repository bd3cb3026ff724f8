"""A report's every number and sentence, against a second calculation from results.csv.

That follows the manual, and shares no code with the report.
"""

import html
import json
import re
from collections import Counter
from itertools import combinations, product
from math import inf
from pathlib import Path

import numpy as np
import pytest
import scipy

import planner
from tests.studies.made_up import LIMIT, write_study
from tests.support import csv_rows

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

TIME = "cpu_seconds"
SEEDS = range(60)


def short(number, digits=3):
    text = np.format_float_positional(number, digits, unique=False, fractional=False, trim="-")
    return f"{int(text):,}" if text.isdigit() else text


def factor(number):
    distinct = [text for text in (short(number, digits) for digits in range(3, 8)) if text != "1"]
    return distinct[0] if distinct else "1"


def cell(number, metric):
    if number == inf:
        return "-"
    if metric == TIME:
        return f"{number:.3f}"
    return short(number, 4) if number < 1000 else f"{number:,.0f}"


def plural(number, noun):
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(names):
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def with_bold(rows, **best):
    """Each keyword is a column, as c1, with min or max. Bold is written as <b>."""
    for name, pick in best.items() if len(rows) > 1 else ():
        column = int(name[1:])
        starts = [re.match(r"[\d.,]*", row[column])[0].replace(",", "") for row in rows]
        top = pick(map(float, filter(None, starts)), default=None)
        for row, start in zip(rows, starts, strict=True):
            if start and float(start) == top:
                row[column] = f"<b>{row[column]}</b>"
    return rows


class Oracle:
    def __init__(self, folder, metric):
        design = json.loads((folder / "study.json").read_text())
        self.metric, self.is_time = metric, metric == TIME
        self.rows = csv_rows(folder / "results.csv")
        self.planned = len(design["runs"])
        self.all_levels = [level["name"] for level in design["levels"]]
        ran = {row["label"] for row in self.rows}
        self.unranked = [m for m in design["methods"] if m not in ran and not self.is_time]
        self.methods = [m for m in design["methods"] if m not in self.unranked]
        self.runs = {key: [] for key in product(self.all_levels, self.methods)}
        for row in self.rows:
            self.runs[row["level"], row["label"]].append(row)
        self.levels = [n for n in self.all_levels if all(self.runs[n, m] for m in self.methods)]
        self.solved = {m: [n for n in self.levels if self.cost(n, m) < inf] for m in self.methods}
        solving = [set(levels) for levels in self.solved.values() if levels]
        self.common = [n for n in self.levels if solving and all(n in s for s in solving)]
        self.open = [n for n in self.levels if any(n not in s for s in self.solved.values())]
        self.has_unproved = any(
            row["upper_bound"] and row["stopped"] and row["level"] in self.levels
            for row in self.rows
        )
        self.pairs = self.all_pairs()

    def costs(self, level, method, metric=None):
        runs = self.runs[level, method]
        return sorted(inf if run["stopped"] else float(run[metric or self.metric]) for run in runs)

    def cost(self, level, method, metric=None):
        if method == "virtual best":
            return min(self.cost(level, each) for each in self.methods)
        return np.median(self.costs(level, method, metric))

    def cause(self, level, method):
        """Of the worse middle run, where a timeout is better than an early end."""
        if method == "virtual best":
            return min((self.cause(level, m) for m in self.methods), key="timeout".__ne__)
        stops = [run["stopped"] for run in self.runs[level, method]]
        return sorted(stops, key=lambda s: (bool(s), s != "timeout"))[len(stops) // 2]

    def causes(self, method):
        return Counter(self.cause(n, method) for n in self.levels if self.cost(n, method) == inf)

    def mean(self, method):
        costs = [self.cost(n, method) for n in (self.levels if self.is_time else self.common)]
        charged = np.minimum(costs, 2 * LIMIT if self.is_time else inf)
        return sum(map(np.longdouble, charged)).astype(float) / len(costs) if costs else inf

    def coverage(self):
        rows = []
        for method in self.methods + ["virtual best"] * (len(self.methods) > 1):
            causes = self.causes(method)
            costs = [self.cost(n, method) for n in (self.levels if self.is_time else self.common)]
            averages = [cell(x, self.metric) for x in (self.mean(method), np.median(costs or inf))]
            solved = f"{len(self.levels) - causes.total()}/{len(self.levels)}"
            stops = [causes.pop("timeout", 0), causes.pop("memory", 0), causes.total()]
            rows.append([method, solved, *averages, *map(str, stops)])
        with_bold(rows[: len(self.methods)], c1=max, c2=min, c3=min)
        return rows

    def reached(self, method):
        """The sum of the bounds, the plans, the sum of their turns, and that of their gaps."""
        sums = np.zeros(4, int)
        for level in self.open:
            runs = self.runs[level, method]
            ends = sorted((-int(r["lower_bound"]), float(r["upper_bound"] or inf)) for r in runs)
            lower, upper = -ends[len(ends) // 2][0], ends[len(ends) // 2][1]
            sums += [lower, 0, 0, 0] if upper == inf else [lower, 1, int(upper), int(upper) - lower]
        return sums.tolist()

    def reach_key(self, method):
        bounds, plans, turns, _ = self.reached(method)
        return -bounds, -plans, turns

    def open_table(self):
        rows = []
        for method in sorted(self.methods, key=self.reach_key) if self.open else ():
            bounds, plans, *sums = self.reached(method)
            rows.append(
                [method, *map(str, [len(self.open), bounds, plans, *(sums if plans else "--")])]
            )
        return with_bold(rows, c2=max, c3=max)

    def best_plan(self, level):
        plans = [row["upper_bound"] for row in self.rows if row["level"] == level]
        return min(map(int, filter(None, plans)), default=0)

    def quality(self, method):
        def of_run(run):
            return self.best_plan(run["level"]) / float(run["upper_bound"] or inf)

        return sum(np.mean(list(map(of_run, self.runs[n, method]))) for n in self.levels)

    def quality_table(self):
        rows = []
        for m in self.methods if self.has_unproved else ():
            planned = sum(any(run["upper_bound"] for run in self.runs[n, m]) for n in self.levels)
            rows.append(
                [m, str(planned), str(len(self.solved[m])), *[f"{self.quality(m):.2f}"] * 2]
            )
        return with_bold(rows, c1=max, c2=max, c3=max, c4=max)

    def pair(self, a, b):
        def charged(level, method):
            costs = self.costs(level, method)
            return max(0.001 if self.is_time else 1, np.median(np.minimum(costs, ceiling)))

        ceiling = LIMIT if self.is_time else inf
        allowed = ("", "timeout") if self.is_time else ("",)
        causes = {n: (self.cause(n, a), self.cause(n, b)) for n in self.levels}
        causes = {n: both for n, both in causes.items() if "" in both}
        levels = [n for n, both in causes.items() if set(both) <= set(allowed)]
        logs = np.log([charged(n, a) / charged(n, b) for n in levels])
        found = {
            "first": a,
            "second": b,
            "levels": len(levels),
            "is_partial": len(levels) < len(causes),
        }
        found["only_first"] = sum(bool(y) for _, y in causes.values())
        found["only_second"] = sum(bool(x) for x, _ in causes.values())
        found["first_at_limit"] = sum(bool(causes[n][0]) for n in levels)
        found["second_at_limit"] = sum(bool(causes[n][1]) for n in levels)
        if levels:
            found |= {"ratio": np.exp(logs.mean()), "p_uncorrected": exact_p(logs)}
        if len(levels) > 1:
            margin = scipy.stats.t.ppf(0.975, len(logs) - 1) * logs.std(ddof=1) / len(logs) ** 0.5
            found |= {"low": np.exp(logs.mean() - margin), "high": np.exp(logs.mean() + margin)}
        return found

    def all_pairs(self):
        pairs = [self.pair(a, b) for a, b in combinations(self.methods, 2)]
        raw = sorted(pair["p_uncorrected"] for pair in pairs if pair["levels"])
        for pair in filter(lambda each: each["levels"], pairs):
            steps = [(len(raw) - n) * p for n, p in enumerate(raw) if p <= pair["p_uncorrected"]]
            pair["p"] = min(1, max(steps))
            if pair["p"] < 0.05 and not pair["low"] <= 1 <= pair["high"]:
                pair["faster"] = pair["first"] if pair["ratio"] < 1 else pair["second"]
        return pairs

    def pairs_table(self):
        rows = []
        for pair in self.pairs:
            ratio = interval = p = "-"
            if pair["levels"]:
                ratio = qualifier(pair["first_at_limit"], pair["second_at_limit"]) + factor(
                    pair["ratio"]
                )
                p = p_words(pair["p"]).removeprefix("= ")
            if "low" in pair:
                interval = f"{factor(pair['low'])} to {factor(pair['high'])}"
            reading = "may be noise" if pair["levels"] else "no level to compare"
            if "faster" in pair:
                reading = f"{pair['faster']} is {'faster' if self.is_time else 'lower'}"
            rows.append(
                [pair["first"], pair["second"], str(pair["levels"]), ratio, interval, p, reading]
            )
        return rows

    def formulas(self):
        rows = []
        for method in filter(self.solved.get, self.methods) if self.common else ():
            counters = ("clauses", "conflicts")
            medians = [np.median([self.cost(n, method, c) for n in self.common]) for c in counters]
            rows.append([method, str(len(self.common)), "-", *map(cell, medians, counters)])
        return with_bold(rows, c3=min, c4=min)

    def spread(self):
        rows = []
        for method in self.methods:
            if levels := [n for n in self.levels if len(self.runs[n, method]) > 1]:
                rows.append([method])
                for metric in dict.fromkeys([self.metric, "conflicts"]):
                    costs = [self.costs(level, method, metric) for level in levels]
                    ratios = [c[-1] / c[0] for c in costs if c[0] and c[-1] < inf]
                    rows[-1] += [f"{f(ratios):.2f}×" if ratios else "-" for f in (np.median, max)]
        return rows

    def entry(self, level, method):
        if not (runs := self.runs[level, method]):
            return "not run"
        text = self.cause(level, method)
        bound = max(int(run["lower_bound"]) for run in runs)
        plans = [int(run["upper_bound"]) for run in runs if run["upper_bound"]]
        costs = self.costs(level, method)
        if text:
            text += f" ({bound} to {min(plans)})" if plans else f" (≥ {bound})" * bool(bound)
        else:
            worst = "/".join(sorted({run["stopped"] for run in runs} - {""}))
            extremes = f" ({cell(costs[0], self.metric)}–{worst or cell(costs[-1], self.metric)})"
            text = cell(self.cost(level, method), self.metric) + extremes * (len(runs) > 1)
        return text + "*" * any(run["disturbed"] for run in runs)

    def answer(self, level):
        bounds = [int(row["lower_bound"]) for row in self.rows if row["level"] == level]
        if not bounds:
            return "-"
        if not (best := self.best_plan(level)):
            return f"at least {plural(max(bounds), 'turn')}"
        return f"{max(bounds)} to " * (max(bounds) < best) + f"{best} turns"

    def levels_table(self):
        rows = []
        for level in self.all_levels:
            entries = with_bold([[self.entry(level, m)] for m in self.methods], c0=min)
            rows.append([level, self.answer(level), *[entry for (entry,) in entries]])
        return rows

    def tables(self):
        tables = {"coverage": self.coverage(), "open": self.open_table()}
        tables |= {"quality": self.quality_table(), "pairs": self.pairs_table()}
        tables |= {"formulas": self.formulas(), "spread": self.spread()}
        return {name: rows for name, rows in tables.items() if rows} | {
            "levels": self.levels_table()
        }

    def duel(self, pair):
        a, b, limited = (
            pair["first"],
            pair["second"],
            [pair["first_at_limit"], pair["second_at_limit"]],
        )
        if not pair["levels"]:
            return f"{a} and {b} have no level to be compared on."
        figures = np.array([pair["ratio"], pair.get("low", 1), pair.get("high", 1)])
        if pair["ratio"] < 1:
            a, b, limited, figures = b, a, limited[::-1], 1 / figures[[0, 2, 1]]
        ratio, low, high = map(factor, figures)
        times = f"{qualifier(*limited)}{ratio} times"
        text = (
            f"{b} was {times} as fast as {a}"
            if self.is_time
            else f"{a} had {times} the conflicts of {b}"
        )
        if pair["levels"] == 1:
            return f"{text} on one level, which may be noise."
        text += f" on {pair['levels']} levels" * pair["is_partial"]
        verdict = "is more than" if "faster" in pair else "may be"
        return (
            f"{text} (95% interval {low} to {high}, p {p_words(pair['p'])}), which {verdict} noise."
        )

    def remarks(self):
        for method in sorted(self.methods, key=self.reach_key)[:2]:
            bounds, plans, turns, gaps = self.reached(method)
            levels = plural(len(self.open), "open level")
            text = f"On the {levels}, the lower bounds of {method} sum to {bounds}"
            if plans:
                found = f"{plural(plans, 'plan')} of {turns} turns in all"
                yield f"{text}, and it has {found}, with gaps that sum to {gaps}."
            elif bounds:
                yield f"{text}, and it has no plan."
        for method in self.methods:
            early = [
                f"{c} on {plural(n, 'level')}"
                for c, n in self.causes(method).items()
                if c != "timeout"
            ]
            if early:
                causes = ", ".join(early)
                yield f"{method} ended early without an answer ({causes}), which enters no ratio."
        if self.has_unproved:
            top = max(round(self.quality(m), 2) for m in self.methods)
            best = listed([m for m in self.methods if round(self.quality(m), 2) == top])
            score = f"{top:.2f} of {sum(bool(self.best_plan(n)) for n in self.levels)}"
            opening = "Counting plans that are not proved shortest"
            yield f"{opening}, {best} had the best quality: {score}."

    def sentences(self):
        if not self.levels:
            return ["No method is ranked, since no level was run by them all."]
        keys = {m: (-len(self.solved[m]), self.reach_key(m), self.mean(m)) for m in self.methods}
        leader, *others = sorted(self.methods, key=keys.get)
        by_reach = f"{leader} ranks first by what it reached on the open levels"
        if not self.solved[leader]:
            is_ahead = bool(others) and all(keys[leader][1] < keys[m][1] for m in others)
            return ["No method solved any level." + f" {by_reach}." * is_ahead, *self.remarks()]
        record = (
            f"{leader} solved {len(self.solved[leader])} of {plural(len(self.levels), 'level')}"
        )
        if self.is_time:
            record += f", with a PAR-2 of {short(self.mean(leader))} s"
        elif self.common:
            record += f", with a mean of {cell(self.mean(leader), self.metric)} conflicts"
            record += f" on the {plural(len(self.common), 'level')} in common"
        if not others:
            return [f"{record}.", *self.remarks()]
        duels = {
            m: p for m in others for p in self.pairs if {p["first"], p["second"]} == {leader, m}
        }
        rivals = [m for m in others if duels[m].get("faster") != leader]
        better = "faster" if self.is_time else "lower in conflicts"
        doubt = f"but is not shown to be {better} than {listed(rivals or ['nobody'])}."
        if not rivals:
            beaten = "every other method" if others[1:] else others[0]
            headline = f"{leader} wins: it is {better} than {beaten} by more than noise."
        elif all(keys[leader][0] < keys[m][0] for m in others):
            headline = f"{leader} ranks first by the levels that it solved, {doubt}"
        elif all(keys[leader][:2] < keys[m][:2] for m in others):
            headline = f"{by_reach}, {doubt}"
        elif all(keys[leader] < keys[m] for m in others):
            headline = f"There is no clear winner. {leader} ranks first, {doubt}"
        else:
            equals = listed([m for m in self.methods if keys[m] == keys[leader]])
            headline = f"There is no clear winner. {equals} share first place."
        sentences = [headline, f"{record}.", *map(self.duel, duels.values()), *self.remarks()]
        tests = max(1, sum(bool(pair["levels"]) for pair in self.pairs))
        needed = int(np.log2(2 * tests / 0.05)) + 1
        if all(pair["levels"] < needed for pair in self.pairs):
            sentences.append(
                f"Telling them apart takes {needed} or more levels that enter a ratio."
            )
        return sentences

    def cautions(self):
        if missing := self.planned - len(self.rows):
            yield f"{missing} of {self.planned} runs are still to do"
        if flagged := sum(bool(row["disturbed"]) for row in self.rows):
            yield f"{plural(flagged, 'run')} got starved or suspended, and every such run counts"
        if self.unranked:
            yield f"{listed(self.unranked)} reported no conflicts, and so got no rank"
        if len(self.levels) < (begun := len({row["level"] for row in self.rows})):
            shared = f"the {len(self.levels)} of {begun} that all have"
            yield f"the methods have not run on the same levels, and are ranked on {shared}"
        answers = {(row["level"], row["label"]) for row in self.rows if not row["stopped"]}
        if alone := list(Counter(level for level, _ in answers).values()).count(1):
            advice = "add a second method, or an expected.csv"
            yield f"on {plural(alone, 'level')}, nothing confirms the one answer; {advice}"


def exact_p(logs):
    """By trying every assignment of signs."""
    logs = np.array([each for each in logs.round(9) if each])
    ranks = scipy.stats.rankdata(abs(logs))
    sums = (np.arange(2 ** len(logs))[:, None] >> np.arange(len(logs)) & 1) @ ranks
    middle = ranks.sum() / 2
    return np.mean(abs(sums - middle) >= abs(ranks[logs > 0].sum() - middle))


def qualifier(first_at_limit, second_at_limit):
    return ["", "at most ", "at least ", "roughly "][
        2 * bool(first_at_limit) + bool(second_at_limit)
    ]


def p_words(p):
    return "< 0.001" if p < 0.001 else f"= {p:.2g}"


def tables_on(page):
    found = re.findall(r'<h2 id="(\w+)">.*?<table>(.*?)</table>', page, re.S)
    return {
        name: [re.findall(r"<td[^>]*>(.*?)</td>", row) for row in re.findall(r"<tr>.*", table)]
        for name, table in found
    }


def words_in(text):
    """Of a table in any format, without its markup."""
    text = re.sub(r"\\allowbreak{}|\\ragged\w+", "", text)
    text = re.sub(r"</?b>|\\textbf|\\geq|\\times|\\textless", " ", text)
    return " ".join(re.findall(r"[\w.,/]+", text))


@pytest.mark.parametrize("metric", [TIME, "conflicts"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_report_says_what_its_results_give(seed, metric):
    write_study(folder := Path("study"), seed)
    planner.report(folder, metric=metric)
    oracle = Oracle(folder, metric)
    page = html.unescape((folder / "report.html").read_text())
    assert tables_on(page) == oracle.tables()
    said = re.findall(r'<(?:li|p class="headline")>(.*)</', page)
    assert said == oracle.sentences()
    assert re.findall(r'<p class="caution">(.*)\.</p>', page) == list(oracle.cautions())
    for row, pair in zip(csv_rows(folder / "pairs.csv"), oracle.pairs, strict=True):
        for name in row.keys() - {"group", "metric"}:
            value = pair.get(name, "")
            assert row[name] == value or float(row[name]) == pytest.approx(value, rel=1e-5), name
    summary = (folder / "summary.md").read_text()
    assert all(words_in(sentence) in words_in(summary) for sentence in said)
    for name, rows in oracle.tables().items():
        latex = words_in((folder / "tables" / f"{name}.tex").read_text())
        for row in (words_in(" ".join(row)) for row in rows):
            assert row in latex
            assert name in ("levels", "spread") or row in words_in(summary)


def test_the_made_up_studies_reach_every_kind_of_headline():
    headlines = []
    for seed, metric in product(SEEDS, [TIME, "conflicts"]):
        write_study(folder := Path(f"{seed} {metric}"), seed)
        planner.report(folder, metric=metric)
        headlines.append((folder / "summary.md").read_text().partition("\n")[0])
    kinds = ["wins", "by the levels", "by what it reached", "ranks first, but", "share first"]
    kinds += ["No method solved", "No method is ranked"]
    assert [kind for kind in kinds if not any(kind in each for each in headlines)] == []
