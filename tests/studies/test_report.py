"""A study's report: its tables, plots and files."""

import json
import re
import shutil
from math import inf
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.figure import Figure

import planner
from planner.studies.record.folder import StudyFolder
from planner.studies.report import agreement, plots, rankings
from planner.studies.report.analysis import Analysis
from planner.studies.report.scores import Measurement, Scores
from planner.views.scales import Scale
from tests.support import EASY, MEDIUM, cli, csv_rows, json_lines, method_file, sketch

LIMIT = 10


def test_formulas_are_compared_on_the_same_levels():
    runs = [
        Measurement("1", "a", 1, None, 3, {"clauses": 10, "conflicts": 0}),
        Measurement("2", "a", 1, None, 3, {"clauses": 9000, "conflicts": 70}),
        Measurement("1", "b", 1, None, 3, {"clauses": 20}),
        Measurement("2", "b", 1, "timeout", None, {"clauses": 5}),
    ]
    table = rankings.formulas(Scores(runs, "ab", "12", LIMIT)).rows
    assert table[1:] == [["a", "1", "-", "10", "0"], ["b", "1", "-", "20", "-"]]


@pytest.mark.parametrize(
    "values", [[0.004, 0.09], [0, 3, 5000], [0], [0.05, 0.06], [0.002, 0.09, inf], [inf], []]
)
def test_an_axis_fits_its_data(values):
    axes, scale = Figure().subplots(), Scale(values)
    scale.apply(axes, "y")
    bottom, top = axes.get_ylim()
    assert all(bottom < scale.place(value) < top for value in values)
    assert top < 3 * max((value for value in values if 0 < value < inf), default=1)
    assert len(axes.get_yticks()) >= 2


def test_zero_conflicts_are_plotted_as_zero():
    runs = [Measurement(str(n), "a", 1, None, 1, {"conflicts": n}) for n in (0, 2, 900)]
    figure = plots.cactus(Scores(runs, "a", ["0", "2", "900"], LIMIT), "conflicts")
    assert list(figure.axes[0].lines[0].get_ydata()) == [0, 2, 900]


@pytest.mark.plots
def test_an_axis_shows_no_level_or_turn_that_cannot_be(tmp_path):
    won = sketch("E0").starting_at(((0, 0),))
    planner.compare(won, ["sat-unrolled", "search"], tmp_path)
    for name, highest in (("cactus", "1"), ("horizon", "0")):
        picture = ElementTree.parse(tmp_path / "plots" / f"{name}.svg")
        ticks = [each for each in picture.iter() if each.get("id", "").startswith("xtick")]
        assert ["".join(tick.itertext()) for tick in ticks] == [highest]


@pytest.mark.plots
def test_labels_cpu_time_bounds_and_links(tmp_path):
    body = (
        "time.sleep(1)\nprogress.rule_out(2)\n"
        "progress.found(solve(level, 'search').plan)\nreturn Answer(Status.UNKNOWN)"
    )
    guess, out = method_file(tmp_path, body, "guesser.py"), tmp_path / "out"
    nap = method_file(tmp_path, "time.sleep(1)\nreturn Answer.optimal(solve(level).plan)", "nap.py")
    command = ["compare", EASY, "--out", out, "--method", nap, "--label", "<N>", "--method", guess]
    run = cli(*command, "--label", "G")
    assert run.returncode == 0 and "quality" in run.stdout
    for path in [
        out / "summary.md",
        out / "summary.tex",
        out / "pairs.csv",
        *out.glob("plots/*.svg"),
    ]:
        assert "guesser" not in path.read_text() and "G" in path.read_text()
    napped, guessed = csv_rows(out / "results.csv")
    assert float(napped["cpu_seconds"]) < 1 < float(napped["seconds"])
    assert (
        f"| **1/1** | **{float(napped['cpu_seconds']):.3f}** |" in (out / "summary.md").read_text()
    )
    assert (guessed["label"], guessed["quality"]) == ("G", "1.0")
    bounds = [(r["lower"], r["upper"]) for r in csv_rows(out / "bounds.csv") if r["label"] == "G"]
    assert bounds == [("3", ""), ("3", "8"), ("3", "8")]
    assert {"ratio", "low", "high", "p"} <= set(csv_rows(out / "pairs.csv")[0])
    page = (out / "report.html").read_text()
    assert "<N>" not in page and page.index("ranks first by the levels") < page.index("<table")
    links = re.findall(r'<a href="([^"]*)"', page)
    assert {"pairs.csv", "plots/bounds.svg"} <= set(links)
    assert all(f'id="{to[1:]}"' in page if to[0] == "#" else (out / to).exists() for to in links)
    assert "2 of 2 runs are in" in cli(*command, "--label", "other").stderr
    assert csv_rows(out / "pairs.csv")[0]["second"] == "other"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--label a --method sat", "right after the --method"),
        ("--method sat --label a --label b", "right after the --method"),
        ("--method sat --label a --method bfs --label a", "on both sat and bfs"),
        ("--method sat --method bfs --label sat", "on both sat and bfs"),
        ("--method sat --label a --method sat --label b", "given twice"),
        ("--method sat --label=", "cannot be the label"),
    ],
)
def test_a_label_names_one_method(tmp_path, flags, words):
    run = cli("compare", EASY, "--out", tmp_path / "out", *flags.split())
    assert (run.returncode, words in run.stderr) == (2, True)


def test_no_winner_is_named_beside_a_disagreement(tmp_path):
    liar = method_file(tmp_path, "return Answer(Status.UNSOLVABLE)")
    planner.compare(EASY, {"honest": "search", "liar": str(liar)}, tmp_path / "out")
    analysis = Analysis(StudyFolder(tmp_path / "out").study)
    assert analysis.groups[0].conclusion.headline.startswith("No winner is named")
    assert "liar says unsolvable" in analysis.alarms[0]
    table = (tmp_path / "out/tables/coverage.tex").read_text()
    assert "liar & 0/1" in table and "liar says unsolvable" in table


def test_repeats_add_no_comparisons_and_a_watcher_is_told(tmp_path, monkeypatch):
    class Counting(planner.Watcher):
        def advanced(self, done, total):
            told.append((done, total))

    told = []
    planner.compare([EASY, MEDIUM], "search", tmp_path, watcher=Counting())
    assert told == [(0, 2), (1, 2), (2, 2)]
    runs = json_lines((tmp_path / "runs.jsonl").read_text())
    runs = [run | {"key": f"{run['key']} {n}", "repeat": n} for run in runs for n in range(300)]
    (tmp_path / "runs.jsonl").write_text("".join(json.dumps(run) + "\n" for run in runs))
    settings = json.loads((tmp_path / "study.json").read_text())
    settings |= {"runs": [run["key"] for run in runs], "repeat": 300}
    (tmp_path / "study.json").write_text(json.dumps(settings))
    comparisons = []
    monkeypatch.setattr(agreement, "disagree", lambda *pair: comparisons.append(pair))
    assert len(planner.report(tmp_path)) == 600 > len(comparisons)


@pytest.mark.parametrize("label", ["# big", "1. first", "- dash", "+ plus"])
def test_a_label_is_no_markdown(tmp_path, label):
    planner.compare(EASY, {label: "search"}, tmp_path)
    opening = (tmp_path / "summary.md").read_text().splitlines()[0]
    assert re.match(r"\d*\\", opening)
    assert opening.replace("\\", "").startswith(f"{label} solved")


@pytest.mark.parametrize(
    ("settings", "backend"),
    [
        ("text.usetex: True", "agg"),
        ("axes.formatter.use_mathtext: True\nfont.size: 30\nsvg.fonttype: path", "agg"),
        ("", "module://matplotlib_inline.backend_inline"),
    ],
)
@pytest.mark.plots
def test_the_users_matplotlib_settings_change_no_plot(tmp_path, settings, backend):
    def plots_drawn():
        return {path: path.read_bytes() for path in tmp_path.glob("out/plots/*")}

    planner.compare([EASY, MEDIUM], ["search", "sat-probing"], tmp_path / "out")
    before = plots_drawn()
    shutil.rmtree(tmp_path / "out/plots")
    (tmp_path / "matplotlibrc").write_text(settings)
    run = cli("report", "out", cwd=tmp_path, env={"MPLBACKEND": backend})
    assert (run.returncode, plots_drawn()) == (0, before)


@pytest.mark.plots
def test_the_calling_programs_matplotlib_settings_stay(tmp_path):
    with matplotlib.rc_context({"font.size": 30}):
        planner.compare(EASY, "search", tmp_path)
        assert matplotlib.rcParams["font.size"] == 30
