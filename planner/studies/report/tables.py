"""Which tables a report has. The page, Markdown, LaTeX and the terminal all go by this."""

from __future__ import annotations

from planner.studies.report import listings, rankings
from planner.studies.report.analysis import Analysis, Group
from planner.views.tables import Best, Table
from planner.wording.phrases import counted

IN_BRIEF = ("coverage", "open", "quality")  # for the terminal and summary.tex
IN_SUMMARY = (*IN_BRIEF, "pairs", "formulas")  # for summary.md
ALARMS_IN_A_CAPTION = 3


def tables_of(analysis: Analysis, group: Group) -> dict[str, Table]:
    """A group's tables that have something to show, by name."""
    scores = group.scores
    tables = {
        "coverage": rankings.coverage(scores),
        "open": rankings.open_levels(scores),
        "quality": rankings.plan_quality(scores),
        "pairs": rankings.differences(scores, group.pairs),
        "formulas": rankings.formulas(scores),
        "routes": listings.routes(group),
        "spread": rankings.spread(scores),
        "levels": listings.per_level(analysis, group),
    }
    return {name: table for name, table in tables.items() if table.rows[1:]}


def what_ran(analysis: Analysis) -> dict[str, Table]:
    """The tables of the options and the sources, which are about the whole study."""
    return {
        "options": listings.options_in_effect(analysis),
        "sources": listings.provenance(analysis),
    }


def with_full_caption(table: Table, analysis: Analysis, groups: list[Group]) -> Table:
    """The table with a caption that also has what the page says only once, for a paper."""
    sentences = [f"{alarm}." for alarm in analysis.alarms[:ALARMS_IN_A_CAPTION]]
    if more := analysis.alarms[ALARMS_IN_A_CAPTION:]:
        sentences.append(f"The report lists {counted(len(more), 'more wrong answer')}.")
    sentences.append(table.caption)
    if any(isinstance(cell, Best) for row in table.rows for cell in row):
        sentences.append("The best values are bold.")
    conditions = ", or ".join(group.conditions_in_words for group in groups)
    sentences.append(f"Each run had {conditions}.")
    for caution in analysis.cautions:
        fact, _, _advice = caution.partition(";")
        sentences.append(f"Note: {fact}.")
    return table._replace(caption=" ".join(sentences))
