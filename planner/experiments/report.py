"""Everything that is derived from a study's raw results."""

from __future__ import annotations

from base64 import b64encode
from html import escape
from itertools import groupby
from pathlib import Path

from planner.experiments import tables
from planner.experiments.analysis import Analysis
from planner.experiments.plots import Plot, plots_of
from planner.experiments.store import Run, Study
from planner.formats.files import write_file
from planner.wording import counted

_COLUMNS = (
    *("level", "method", "status", "turns", "seconds", "lower_bound", "repeat", "route"),
    *("stopped", "cpu_seconds", "peak_memory_mib", "variables", "clauses", "conflicts"),
    *("positions", "translation_seconds", "search_seconds", "error", "version"),
)
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #22262b; background: #fff;
       max-width: 62rem; margin: auto; padding: 1rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #dde1e5; }
td { white-space: nowrap; }
th:first-child, td:first-child { text-align: left; }
img { max-width: 100%; }
img[alt^=scatter] { width: 20rem; }
.alarm { background: #ffe3e3; border-left: 5px solid #d7263d; padding: .5rem; font-weight: 600; }
"""


def write_report(study: Study, folder: Path) -> None:
    analysis = Analysis(study)
    alarms, summary = analysis.alarms(), analysis.summary()
    write_file(folder / "results.csv", tables.as_csv([_COLUMNS, *map(_csv_row, study.runs)]))
    for name, as_text, as_table in (
        ("summary.md", tables.markdown_text, tables.as_markdown),
        ("summary.tex", tables.latex_text, tables.as_latex),
    ):
        head = "".join(f"{as_text(alarm)}\n\n" for alarm in alarms)
        write_file(folder / name, head + as_table(summary))
    plots = plots_of(analysis)
    for pattern in ("scatter-[0-9]*-[0-9]*.svg", "depth.svg", "size.svg"):  # of earlier settings
        for stale in (folder / "plots").glob(pattern):
            stale.unlink()
    for plot in plots:
        write_file(folder / "plots" / f"{plot.name}.svg", plot.svg)
    write_file(folder / "report.html", _page(analysis, plots))


def _csv_row(run: Run) -> list[object]:
    return [run.get(column, run["counts"].get(column)) for column in _COLUMNS]


def _page(analysis: Analysis, plots: list[Plot]) -> str:
    alarms = [f'<p class="alarm">{escape(alarm)}</p>' for alarm in analysis.alarms()]
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',
        f"<title>Comparison of solving methods</title>\n<style>{_STYLE}</style>",
        "<h1>Comparison of solving methods</h1>",
        *(alarms or ["<p>No two runs disagree, and every plan was replayed.</p>"]),
        *[f"<p>{escape(line)}</p>" for line in _conditions(analysis.study)],
        "<h2>Coverage and PAR-2</h2>",
        tables.as_html(analysis.summary()),
        "<p>A level is solved by any definite answer. Its time is the median of the repeats. "
        "PAR-2 is the mean time, with an unsolved level charged twice the time limit.</p>",
    ]
    for section, members in groupby(plots, key=lambda plot: plot.section):
        parts.append(f"<h2>{section}</h2>")
        for plot in members:
            data = b64encode(plot.svg.encode("utf-8", "replace")).decode()
            parts.append(f'<img alt="{plot.name} plot" src="data:image/svg+xml;base64,{data}">')
    parts += ["<h2>Seconds per level</h2>", tables.as_html(analysis.per_level()), "</html>\n"]
    return "\n".join(parts)


def _conditions(study: Study) -> list[str]:
    settings = study.settings
    limits = f"{settings['timeout']:g} s and {settings['memory_mib'] or 'unlimited'} MiB a run"
    lines = [
        f"{len(study.runs)} of {counted(len(settings['runs']), 'run')} finished: "
        f"{counted(len(settings['levels']), 'level')}, {counted(settings['repeat'], 'repeat')}, "
        f"{limits}, seed {settings['seed']}."
    ]
    for run in study.runs:
        host = run["machine"]
        versions = ", ".join(f"{name} {version}" for name, version in host["versions"].items())
        hardware = f"{host['processor']}, {host['cores']} cores, {host['memory_gib']} GiB"
        lines.append(f"{hardware}, {host['system']}; {versions}.")
    return list(dict.fromkeys(lines))
