"""Writing everything that is derived from a study's raw results."""

from __future__ import annotations

from planner.formats.tables import as_csv
from planner.outputs.output import Output
from planner.studies import sheets, summaries
from planner.studies.analysis import Analysis
from planner.studies.plots import plots_of
from planner.views import tables
from planner.views.templating import render


def write_report(analysis: Analysis, output: Output) -> None:
    for name, rows in (
        ("results.csv", sheets.results),
        ("horizons.csv", sheets.horizons),
        ("bounds.csv", sheets.bounds),
        ("pairs.csv", sheets.pairs),
    ):
        output.write(name, as_csv(rows(analysis)))
    output.write("summary.md", _markdown(analysis))
    alarms = "".join(f"{tables.latex_text(alarm)}\n\n" for alarm in analysis.alarms)
    output.write("summary.tex", alarms + tables.as_latex(summaries.coverage(analysis.scores)))
    plots = plots_of(analysis)
    figures = {f"plots/{plot.name}.svg": plot.svg for plot in plots}
    output.remove_others("plots", figures)
    for name, svg in figures.items():
        output.write(name, svg)
    machines = list({repr(run.machine): run.machine for run in analysis.study.runs}.values())
    page = render(
        "report.html", analysis=analysis, summaries=summaries, plots=plots, machines=machines
    )
    output.write("report.html", page)


def _markdown(analysis: Analysis) -> str:
    scores = analysis.scores
    sentences = [*analysis.alarms, analysis.conclusion.headline, *analysis.conclusion.details]
    sentences += [f"Caution: {caution}." for caution in analysis.cautions]
    shown = [summaries.coverage(scores), summaries.differences(analysis.pairs)]
    if scores.with_unproved_plans():
        shown.append(summaries.plan_quality(scores))
    shown.append(summaries.formulas(scores))
    blocks = list(map(tables.markdown_paragraph, sentences))
    return "\n".join(blocks + [tables.as_markdown(rows) for rows in shown if len(rows) > 1])
