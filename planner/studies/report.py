"""Writing everything that is derived from a study's raw results."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from planner.formats.tables import as_csv
from planner.outputs.output import Content, Output
from planner.studies import sheets
from planner.studies.analysis import Analysis, Group
from planner.studies.exhibits import IN_BRIEF, IN_SUMMARY, exhibits_of, what_ran
from planner.studies.plots import Plot, plots_of
from planner.views.latex import as_latex, latex_paragraph
from planner.views.tables import Exhibit, as_markdown, markdown_paragraph
from planner.views.templating import render


class Chapter(NamedTuple):
    """What the report shows of one group."""

    group: Group
    exhibits: dict[str, Exhibit]
    plots: list[Plot]


def write_report(analysis: Analysis, output: Output) -> None:
    for name, rows in sheets.SHEETS.items():
        output.write(name, as_csv(rows(analysis)))
    chapters = [
        Chapter(group, exhibits_of(analysis, group), plots_of(analysis, group))
        for group in analysis.groups
    ]
    output.write("summary.md", "\n".join(_markdown(analysis, chapters)))
    output.write("summary.tex", "\n\\medskip\n".join(_latex(analysis, chapters)))
    files = dict(_files_for_a_paper(analysis, chapters))
    for subfolder in ("plots", "tables"):
        output.remove_others(subfolder, files)
    for name, content in files.items():
        output.write(name, content)
    machines = list({repr(run.machine): run.machine for run in analysis.study.runs}.values())
    page = render(
        "report.html",
        analysis=analysis,
        chapters=chapters,
        what_ran=what_ran(analysis),
        sheets=sheets.SHEETS,
        machines=machines,
    )
    output.write("report.html", page)


def _files_for_a_paper(
    analysis: Analysis, chapters: list[Chapter]
) -> Iterator[tuple[str, Content]]:
    for group, exhibits, plots in chapters:
        for name, exhibit in exhibits.items():
            yield f"tables/{group.prefix}{name}.tex", as_latex(exhibit)
        for plot in plots:
            yield f"plots/{group.prefix}{plot.name}.svg", plot.svg
            yield f"plots/{group.prefix}{plot.name}.pdf", [plot.pdf]
    for name, exhibit in what_ran(analysis).items():
        yield f"tables/{name}.tex", as_latex(exhibit)


def _markdown(analysis: Analysis, chapters: list[Chapter]) -> Iterator[str]:
    yield from map(markdown_paragraph, analysis.alarms)
    for group, exhibits, _ in chapters:
        if not group.is_alone:
            yield f"## {markdown_paragraph(group.heading)}"
        yield from map(markdown_paragraph, [group.conclusion.headline, *group.conclusion.details])
        yield from (as_markdown(exhibits[name]) for name in IN_SUMMARY if name in exhibits)
    yield from (markdown_paragraph(f"Caution: {caution}.") for caution in analysis.cautions)


def _latex(analysis: Analysis, chapters: list[Chapter]) -> Iterator[str]:
    yield from map(latex_paragraph, analysis.alarms)
    for group, exhibits, _ in chapters:
        if not group.is_alone:
            yield latex_paragraph(group.heading)
        yield from (as_latex(exhibits[name]) for name in IN_BRIEF if name in exhibits)
