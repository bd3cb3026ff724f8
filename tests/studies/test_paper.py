"""What a report gives for a paper: LaTeX, PDF, and the story of the levels that stay open."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import planner
from planner.studies.report.rankings import coverage
from planner.studies.report.scores import Measurement, Scores
from planner.views.latex import as_latex
from planner.views.tables import Table
from tests.support import EASY, HARD, MEDIUM, ROOT, cli, csv_rows, method_file, need

DENSE = ROOT / "examples" / "dense-20x20.json"
AWKWARD = ["[a]_b&c% #$^~{}\\", '*"x"--y <|>`', "Größe ≥ \u03b1 中文 😀", "WIDE_long" * 12]


def compiled(folder, body, packages="booktabs,graphicx"):
    """The log of pdfLaTeX, for a paper with two columns of 8.5 cm."""
    pdflatex = need(shutil.which("pdflatex"), "pdflatex")
    head = rf"\documentclass[twocolumn]{{article}}\usepackage{{{packages}}}"
    head += r"\textwidth=17.8cm\columnsep=0.79cm\textheight=22.8cm\parindent=0pt"
    (folder / "paper.tex").write_text(f"{head}\\begin{{document}}\n{body}\n\\end{{document}}")
    command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    return (folder / "paper.log").read_text(errors="replace")


@pytest.mark.plots
def test_every_table_and_plot_compiles(tmp_path):
    guess = method_file(tmp_path, "progress.found(solve(level).plan)\nreturn Answer('unknown')")
    methods = dict(zip(AWKWARD, ["sat", "sat-probing", "search", str(guess)], strict=True))
    level = shutil.copy(EASY, tmp_path / "[é]_#.txt")
    planner.compare([level, MEDIUM], methods, tmp_path / "out", repeat=2)
    out = tmp_path / "out"
    tables = [out / "summary.tex", *out.glob("tables/*.tex")]
    assert len(tables) - 1 == (out / "report.html").read_text().count("<table")
    plots = list(out.glob("plots/*.pdf"))
    assert len(plots) == len(list(out.glob("plots/*.svg"))) > 8
    body = [f"\\input{{{path.relative_to(out)}}}" for path in tables]
    body += [f"\\includegraphics{{{path.relative_to(out)}}}" for path in plots]
    log = compiled(out, "\n\n".join(body))
    assert not re.findall("Overfull.*|Missing character.*|Float too large.*", log)
    for table in tables:
        assert re.search(r"\\caption{.* 60 s of CPU time.* cores", table.read_text())
    for path in plots:
        width = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", path.read_bytes())[1]
        assert float(width) / 72 * 2.54 == pytest.approx(8.5)
        assert not re.search(rb"/Type3|/Type0|/CIDFont|/FontFile", path.read_bytes())
        sizes = re.findall(r"font(?:-size)?: ([\d.]+)px", path.with_suffix(".svg").read_text())
        assert min(map(float, sizes)) >= 9


@pytest.mark.parametrize("metric", ["cpu_seconds", "conflicts"])
@pytest.mark.parametrize("labels", [["plain", "mine"], ["sat-unrolled:encoding=k.py", "W" * 40]])
@pytest.mark.parametrize("scale", [1, 1e3, 1e7])
def test_the_main_table_fits_one_column_and_has_the_best_in_bold(tmp_path, metric, labels, scale):
    runs = [
        Measurement(
            str(n), label, min(3000, cost), "timeout" * (n < 120) or None, 1, {metric: cost}
        )
        for label, cost in zip(labels, (0.6 * scale, 0.7 * scale), strict=True)
        for n in range(500)
    ]
    scores = Scores(runs, labels, list(map(str, range(500))), 3600, metric=metric)
    text = as_latex(coverage(scores))
    assert "\\begin{table}" in text and "Overfull" not in compiled(tmp_path, text)
    assert text.count(r"\textbf{380/500}") == 2


def test_a_large_table_stays_on_its_pages(tmp_path):
    rows = [[f"row {row}, column {column}" for column in range(15)] for row in range(800)]
    text = as_latex(Table("Large", rows))
    assert text.startswith(r"% It needs \usepackage{booktabs,longtable}.")
    log = compiled(tmp_path, text, "booktabs,longtable")
    assert not re.findall("Overfull.*|Float too large.*", log)
    assert text.count("14") >= 800


def test_the_summary_ranks_by_the_bounds_in_every_format(tmp_path):
    flags = []
    for label, bound in (("behind", 3), ("ahead", 6)):
        body = f"progress.rule_out({bound})\nreturn Answer('unknown')"
        flags += ["--method", method_file(tmp_path, body, f"{label}.py"), "--label", label]
    out = tmp_path / "out"
    run = cli("compare", EASY, MEDIUM, *flags, "--out", out)
    assert "ahead ranks first by what it reached" in run.stdout
    files = ("summary.md", "summary.tex", "tables/open.tex", "report.html")
    for text in (run.stdout, *[(out / name).read_text() for name in files]):
        words = re.findall(r"\w+", re.sub(r"<[^>]*>|textbf", " ", text))
        assert "ahead 2 14 0 behind 2 8 0" in " ".join(words)


@pytest.mark.usefixtures("in_a_new_folder")
def test_the_horizon_at_which_a_run_was_stopped_has_a_row():
    Path("leap.py").write_text("def schedule(lower, upper): return 49 if lower else 0")
    methods = ["sat-unrolled", "sat-unrolled:schedule=leap.py"]
    runs = planner.compare(HARD, methods, "out", cpu_limit=1)
    for run, horizon in zip(runs, (runs[0]["lower_bound"], 49), strict=True):
        rows = [row for row in csv_rows(Path("out/horizons.csv")) if row["run"] == run["key"]]
        last = rows[-1]
        assert (last["horizon"], last["result"]) == (str(horizon), "unknown")
        assert (last["stopped"], last["conflicts"] != "0") == ("timeout", True)
        total = sum(float(row["cpu_seconds"]) for row in rows)
        assert total == pytest.approx(run["cpu_seconds"], abs=0.01)


@pytest.mark.usefixtures("in_a_new_folder")
def test_the_routes_of_sat_share_its_time():
    (run,) = planner.compare(DENSE, "sat", "out", cpu_limit=3)
    times = {row["route"]: float(row["cpu_seconds"]) for row in csv_rows(Path("out/routes.csv"))}
    assert times["beam"] > 0 < times["unrolled"]
    assert sum(times.values()) == pytest.approx(run["cpu_seconds"], abs=0.01)
    assert "unrolled" in Path("out/tables/routes.tex").read_text()
