"""Which tables a report has. The page, Markdown, LaTeX and the terminal all go by this."""

from __future__ import annotations

from planner.studies import summaries
from planner.studies.analysis import Analysis, Group
from planner.views.tables import Exhibit

IN_BRIEF = ("coverage", "open", "quality")  # for the terminal and summary.tex
IN_SUMMARY = (*IN_BRIEF, "pairs", "formulas")  # for summary.md


def exhibits_of(analysis: Analysis, group: Group) -> dict[str, Exhibit]:
    """By name, those that have something to show."""
    scores = group.scores
    has_repeats = any(len(runs) > 1 for runs in group.runs.values())
    exhibits = {
        "coverage": Exhibit("Coverage and PAR-2", summaries.coverage(scores)),
        "open": Exhibit("What was reached on open levels", summaries.open_levels(scores)),
        "quality": Exhibit(
            "Plans that are not proved shortest",
            summaries.plan_quality(scores) if scores.with_unproved_plans() else [],
        ),
        "pairs": Exhibit(
            "Which differences are more than noise",
            summaries.differences(group.pairs),
            text_columns=(0, 1, 6),
        ),
        "formulas": Exhibit("Formula sizes and conflicts", summaries.formulas(scores)),
        "routes": Exhibit("Time by route", summaries.routes(group), text_columns=(0, 1)),
        "spread": Exhibit(
            "Spread over the repeats", summaries.spread(scores) if has_repeats else []
        ),
        "levels": Exhibit("Single levels", summaries.per_level(analysis, group)),
    }
    return {name: exhibit for name, exhibit in exhibits.items() if len(exhibit.rows) > 1}


def what_ran(analysis: Analysis) -> dict[str, Exhibit]:
    """These are of the whole study."""
    return {
        "options": Exhibit("Options", summaries.options_in_effect(analysis), (0, 1, 2)),
        "sources": Exhibit("Sources", summaries.provenance(analysis), (0, 1, 2)),
    }
