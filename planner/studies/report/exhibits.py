"""Which tables a report has. The page, Markdown, LaTeX and the terminal all go by this."""

from __future__ import annotations

from planner.studies.report import listings, tables
from planner.studies.report.analysis import Analysis, Group
from planner.views.tables import Best, Exhibit
from planner.wording.phrases import counted

IN_BRIEF = ("coverage", "open", "quality")  # for the terminal and summary.tex
IN_SUMMARY = (*IN_BRIEF, "pairs", "formulas")  # for summary.md
ALARMS_IN_A_CAPTION = 3


def exhibits_of(analysis: Analysis, group: Group) -> dict[str, Exhibit]:
    """By name, those that have something to show."""
    scores = group.scores
    exhibits = {
        "coverage": tables.coverage(scores),
        "open": tables.open_levels(scores),
        "quality": tables.plan_quality(scores),
        "pairs": tables.differences(scores, group.pairs),
        "formulas": tables.formulas(scores),
        "routes": listings.routes(group),
        "spread": tables.spread(scores),
        "levels": listings.per_level(analysis, group),
    }
    return {name: exhibit for name, exhibit in exhibits.items() if exhibit.rows[1:]}


def what_ran(analysis: Analysis) -> dict[str, Exhibit]:
    """These are of the whole study."""
    return {
        "options": listings.options_in_effect(analysis),
        "sources": listings.provenance(analysis),
    }


def standing_alone(exhibit: Exhibit, analysis: Analysis, groups: list[Group]) -> Exhibit:
    """With a caption that also has what the page says once, for a table that goes into a paper."""
    sentences = [f"{alarm}." for alarm in analysis.alarms[:ALARMS_IN_A_CAPTION]]
    if more := analysis.alarms[ALARMS_IN_A_CAPTION:]:
        sentences.append(f"The report lists {counted(len(more), 'more wrong answer')}.")
    sentences.append(exhibit.caption)
    if any(isinstance(cell, Best) for row in exhibit.rows for cell in row):
        sentences.append("The best values are bold.")
    conditions = ", or ".join(group.conditions_in_words for group in groups)
    sentences.append(f"Each run had {conditions}.")
    for caution in analysis.cautions:
        fact, _, _advice = caution.partition(";")
        sentences.append(f"Note: {fact}.")
    return exhibit._replace(caption=" ".join(sentences))
