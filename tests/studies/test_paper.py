"""What a report gives for a paper: LaTeX, PDF, and the story of the levels that stay open."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import planner
from planner.views.latex import as_latex
from planner.views.tables import Exhibit
from tests.support import EASY, HARD, MEDIUM, ROOT, cli, csv_rows, method_file, need

DENSE = ROOT / "examples" / "dense-20x20.json"
AWKWARD = ["[a]_b&c% #$^~{}\\", '*"x"--y <|>`', "Größe ≥ \u03b1 中文 😀", "WIDE_long" * 12]


def compiled(folder, body):
    """The log of pdfLaTeX, for a page as wide as a two-column paper's."""
    pdflatex = need(shutil.which("pdflatex"), "pdflatex")
    head = r"\documentclass{article}\usepackage{booktabs,graphicx}\textwidth=17.8cm"
    (folder / "paper.tex").write_text(f"{head}\\begin{{document}}\n{body}\n\\end{{document}}")
    command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    return (folder / "paper.log").read_text(errors="replace")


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
    assert "Overfull" not in log and "Missing character" not in log
    for path in plots:
        width = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", path.read_bytes())[1]
        assert float(width) / 72 * 2.54 == pytest.approx(8.5)
        assert b"/Type3" not in path.read_bytes()


def test_a_large_table_stays_on_its_pages(tmp_path):
    rows = [[f"row {row}, column {column}" for column in range(15)] for row in range(100)]
    text = as_latex(Exhibit("Large", rows))
    assert "Overfull" not in compiled(tmp_path, text)
    assert text.count("14") >= 100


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
        words = re.findall(r"\w+", re.sub(r"<[^>]*>", " ", text))
        assert "ahead 2 14 0 behind 2 8 0" in " ".join(words)


@pytest.mark.usefixtures("quick")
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


@pytest.mark.usefixtures("quick")
def test_the_routes_of_sat_share_its_time():
    (run,) = planner.compare(DENSE, "sat", "out", cpu_limit=3)
    times = {row["route"]: float(row["cpu_seconds"]) for row in csv_rows(Path("out/routes.csv"))}
    assert times["beam"] > 0 < times["unrolled"]
    assert sum(times.values()) == pytest.approx(run["cpu_seconds"], abs=0.01)
    assert "unrolled" in Path("out/tables/routes.tex").read_text()
