"""Writing everything that is derived from a study's raw results."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from planner.formats.tables import as_csv
from planner.outputs.output import Content, Output
from planner.studies.report import sheets
from planner.studies.report.analysis import Analysis, Group
from planner.studies.report.plots import Plot, plots_of
from planner.studies.report.tables import (
    IN_BRIEF,
    IN_SUMMARY,
    tables_of,
    what_ran,
    with_full_caption,
)
from planner.views.latex import as_latex
from planner.views.tables import Table, as_markdown, markdown_paragraph
from planner.views.templating import render


class GroupReport(NamedTuple):
    """What the report shows of one group."""

    group: Group
    tables: dict[str, Table]
    plots: list[Plot]


def write_report(analysis: Analysis, output: Output) -> None:
    for name, rows in sheets.SHEETS.items():
        output.write(name, as_csv(rows(analysis)))
    groups = [
        GroupReport(group, tables_of(analysis, group), plots_of(analysis, group))
        for group in analysis.groups
    ]
    output.write("summary.md", "\n".join(_markdown(analysis, groups)))
    in_latex = dict(_latex_tables(analysis, groups))
    brief = [f"tables/{group.prefix}{name}.tex" for group in analysis.groups for name in IN_BRIEF]
    output.write("summary.tex", "\n".join(in_latex[name] for name in brief if name in in_latex))
    files = in_latex | dict(_plot_files(groups))
    for subfolder in ("plots", "tables"):
        output.remove_others(subfolder, files)
    for name, content in files.items():
        output.write(name, content)
    machines = list({repr(run.machine): run.machine for run in analysis.study.runs}.values())
    page = render(
        "report.html",
        analysis=analysis,
        groups=groups,
        what_ran=what_ran(analysis),
        sheets=sheets.SHEETS,
        machines=machines,
    )
    output.write("report.html", page)


def _latex_tables(analysis: Analysis, groups: list[GroupReport]) -> Iterator[tuple[str, str]]:
    for group, tables, _ in groups:
        for name, table in tables.items():
            table = with_full_caption(table, analysis, [group])
            yield f"tables/{group.prefix}{name}.tex", as_latex(table)
    for name, table in what_ran(analysis).items():
        yield f"tables/{name}.tex", as_latex(with_full_caption(table, analysis, analysis.groups))


def _plot_files(groups: list[GroupReport]) -> Iterator[tuple[str, Content]]:
    for group, _, plots in groups:
        for plot in plots:
            yield f"plots/{group.prefix}{plot.name}.svg", plot.svg
            yield f"plots/{group.prefix}{plot.name}.pdf", [plot.pdf]


def _markdown(analysis: Analysis, groups: list[GroupReport]) -> Iterator[str]:
    yield from map(markdown_paragraph, analysis.alarms)
    for group, tables, _ in groups:
        if not group.is_alone:
            yield f"## {markdown_paragraph(group.heading)}"
        yield from map(markdown_paragraph, [group.conclusion.headline, *group.conclusion.details])
        for name in [each for each in IN_SUMMARY if each in tables]:
            yield as_markdown(with_full_caption(tables[name], analysis, [group]))
    yield from (markdown_paragraph(f"Caution: {caution}.") for caution in analysis.cautions)
