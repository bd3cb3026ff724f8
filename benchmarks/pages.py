"""Rebuilding the manual's tables and pictures from what is committed:  python -m benchmarks.pages

In a page, the table NAME stands between the lines `<!-- table NAME -->` and `<!-- end -->`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from itertools import combinations, product
from pathlib import Path

from benchmarks import results, signatures
from benchmarks.signatures import Table
from benchmarks.study import STUDIES
from planner import Board, Level, Molecule, load_level
from planner.puzzle.box import GAME_ENZYMES, VIRUS_SHAPE
from planner.studies.report import plots
from planner.studies.report.pairs import Pair, compared
from planner.studies.report.rankings import interval_cell, p_cell, plan_quality
from planner.studies.report.scores import Scores
from planner.views import svg
from planner.views.charts import as_svg, style
from planner.wording.phrases import rounded

DOCS = Path(__file__).parents[1] / "docs"
PAGES = ("study.md", "api.md")
DIGITS = 2  # significant ones; single runs do not bear more
SIGNS = {"at least ": "≥ ", "at most ": "≤ ", "roughly ": "≈ ", "": ""}


def scores_of(study: str, kind: str | None = None) -> Scores:
    return results.load(study, STUDIES[study].cpu_limit, kind)


def against(study: str, baseline: str) -> Table:
    """The p-values are corrected for every pair of the study, as in its report."""
    scores = scores_of(study)
    others = [method for method in scores.ranking() if method != baseline]
    order = [*others, baseline]  # so that the baseline is second in each of its pairs
    every_pair = combinations(order, 2)
    pairs = {pair.first: pair for pair in compared(scores, every_pair) if pair.second == baseline}
    ratio = f"time over `{baseline}`'s"
    rows = [["method", "solved", "PAR-2 (s)", ratio, "on levels", "95% interval", "p"]]
    for method in scores.ranking():
        figures = ["", "", "", ""]
        if pair := pairs.get(method):
            figures = [_ratio(pair), str(pair.levels), _interval(pair), p_cell(pair)]
        solved = str(len(scores.solved(method)))
        rows.append([f"`{method}`", solved, rounded(scores.mean_cost(method), DIGITS), *figures])
    return rows


def by_kind() -> Table:
    kinds = STUDIES["methods"].levels
    columns = [scores_of("methods", kind) for kind in kinds]
    rows = [["method", *[f"{kind} ({count})" for kind, count in kinds.items()]]]
    for method in scores_of("methods").ranking():
        rows.append([f"`{method}`", *[_par2(scores, method) for scores in columns]])
    return rows


def dense_plans() -> Table:
    scores = scores_of("plans")
    head, *body = map(list, plan_quality(scores).rows)
    figures = {method: rest for method, *rest in body}
    ranked = sorted(scores.methods, key=scores.quality, reverse=True)
    return [head, *[[f"`{method}`", *figures[method]] for method in ranked]]


def leads_on_loose_boards() -> Table:
    """How many times as fast as `search` each method is."""
    baseline, *others = STUDIES["loose"].methods
    kinds = STUDIES["loose"].levels
    wanted = [(baseline, other) for other in others]
    columns = [compared(scores_of("loose", kind), wanted) for kind in kinds]
    rows = [["method"]]
    for kind, count in kinds.items():
        rows[0] += [f"{kind} ({count})", "95% interval"]
    for method, *pairs in zip(others, *columns, strict=True):
        rows.append([f"`{method}`"])
        for pair in pairs:
            rows[-1] += [_ratio(pair), _interval(pair)]
    return rows


def techniques(study: str) -> Table:
    """Each variant's time over the method's own. A column's p-values are corrected together."""
    baseline, *variants = STUDIES[study].methods
    kinds = STUDIES[study].levels
    wanted = [(variant, baseline) for variant in variants]
    whole = scores_of(study)
    columns = [compared(scores_of(study, kind), wanted) for kind in kinds]
    headings = [f"{kind} ({count})" for kind, count in kinds.items()]
    rows = [["variant", "solved", *headings, "all", "95% interval"]]
    rows.append([f"`{baseline}`", str(len(whole.solved(baseline))), *[""] * (len(kinds) + 2)])
    for overall, *pairs in zip(compared(whole, wanted), *columns, strict=True):
        solved = str(len(whole.solved(overall.first)))
        ratios = map(_ratio, [*pairs, overall])
        rows.append([f"`{overall.first}`", solved, *ratios, _interval(overall)])
    return rows


TABLES: dict[str, Callable[[], Table]] = {
    "methods": partial(against, "methods", "search"),
    "kinds": by_kind,
    "dense": dense_plans,
    "loose": leads_on_loose_boards,
    "sat": partial(techniques, "sat"),
    "sat-probing": partial(techniques, "sat-probing"),
    **signatures.TABLES,
}


def with_fresh_tables(page: str) -> str:
    def fresh(found: re.Match[str]) -> str:
        head, *body = TABLES[found[1]]()
        alignment = "---" if found[1] in signatures.TABLES else "---:"  # figures go to the right
        rule = ["---", *[alignment] * (len(head) - 1)]
        lines = "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))
        return f"<!-- table {found[1]} -->\n{lines}<!-- end -->"

    return re.sub(r"<!-- table (\S+) -->.*?<!-- end -->", fresh, page, flags=re.DOTALL)


def _ratio(pair: Pair) -> str:
    """Bold if it is more than noise."""
    text = "" if pair.ratio is None else SIGNS[pair.qualifier] + rounded(pair.ratio, DIGITS)
    return f"**{text}**" if pair.faster else text


def _par2(scores: Scores, method: str) -> str:
    """With the levels solved, unless those are all. A dash if they are none."""
    solved = len(scores.solved(method))
    par2 = rounded(scores.mean_cost(method), DIGITS)
    if solved == len(scores.levels):
        return par2
    return f"{par2} ({solved})" if solved else "–"


def _interval(pair: Pair) -> str:
    return interval_cell(pair, partial(rounded, digits=DIGITS))


def level_pictures() -> dict[str, str]:
    """By the names of their files."""
    examples = DOCS.parent / "examples"
    levels = {
        "tutorial-level.svg": load_level(examples / "levels" / "1-easy.txt"),
        "deepest.svg": load_level(examples / "levels" / "7-deepest.txt"),
        "dense.svg": load_level(examples / "dense-20x20.json"),
        "enzymes.svg": _the_box(),
    }
    return {name: svg.figure(level) for name, level in levels.items()}


def _the_box() -> Level:
    """The Virus and the eight enzymes side by side, as if they were a level."""
    molecules = []
    column = 1
    for id_, shape in enumerate([VIRUS_SHAPE, *GAME_ENZYMES]):
        top = min(y for _, y in shape)
        molecules.append(Molecule(id_, tuple((column + x, y - top) for x, y in shape)))
        column += max(x for x, _ in shape) + 1
    cells = frozenset(product(range(1, column), range(3)))
    return Level(tuple(molecules), board=Board(cells, exit=(0, 0)))


def main() -> None:
    for page in map(DOCS.joinpath, PAGES):
        page.write_text(with_fresh_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
    for name, picture in level_pictures().items():
        (DOCS / name).write_text(picture, encoding="utf-8")
    with style():
        figures = {
            "study-cactus.svg": plots.cactus(scores_of("methods")),
            "study-loose.svg": plots.scatter(scores_of("loose"), "search", "sat-probing"),
        }
        for name, figure in figures.items():
            (DOCS / name).write_text(as_svg(figure), encoding="utf-8")


if __name__ == "__main__":
    main()
