import json
from collections import Counter
from importlib.util import find_spec
from itertools import product
from random import Random

import networkx as nx
import pytest

import planner
from planner import Board, Level, Molecule, is_won, legal_turns, load_level
from planner.censuses.pieces import Pieces, dead_choices, fitting, from_the_box
from planner.censuses.results import SHIPPED, Census, Sample
from planner.formats import records
from tests.support import DEEPEST, LARGER, answer_of, cli, csv_rows, need, sketch, start, wait_for


@pytest.fixture
def numba():
    need(find_spec("numba"), "the census extra")


@pytest.fixture(scope="module")
def shipped():
    return records.load(SHIPPED / "census.json", Census).enzymes


def by_the_rules(pieces, dead):
    """The number of levels of each depth in one family."""
    rows = [()]
    for shape in pieces.shapes:
        places = [cells for cells in fitting(shape, pieces.board) if set(cells).isdisjoint(dead)]
        rows = [
            (*row, cells)
            for row, cells in product(rows, places)
            if not set(cells) & {c for each in row for c in each}
        ]
    if not rows:
        return Counter()
    level = Level(tuple(map(Molecule, range(99), rows[0])), frozenset(dead), pieces.board)
    starts, backward = {tuple(cells[0] for cells in row): row for row in rows}, nx.DiGraph()
    for at in starts:
        sources = ["out"] if is_won(level, at) else [turn.after for turn in legal_turns(level, at)]
        backward.add_edges_from((source, at) for source in sources)
    depths = nx.shortest_path_length(backward, "out") if "out" in backward else {}
    unlabelled = {
        (starts[at][0], frozenset(starts[at])): n - 1 for at, n in depths.items() if n > 1
    }
    return Counter(unlabelled.values())


@pytest.mark.parametrize("seed", range(6))
def test_a_random_family_agrees_with_the_rules_engine(numba, seed):
    from planner.censuses.survey import Survey

    random, counted = Random(seed), Counter()
    while not counted:
        pieces = random.choice(from_the_box(3 + seed))
        choice = random.randrange(26, 326)
        counted = by_the_rules(pieces, dead_choices(pieces.board)[choice])
    layers = Survey(pieces)._layers()
    ours = {turns: (rows[:, choice // 64] >> choice % 64 & 1).sum() for _, turns, _, rows in layers}
    assert +Counter(ours) == counted


def test_the_pieces_of_a_level_with_triplets_on_its_own_board(numba, tmp_path):
    level = sketch("E12", "30.", "44#")
    pieces = Pieces.of(level)
    counted = sum((by_the_rules(pieces, dead) for dead in dead_choices(level.board)), Counter())
    (tally,) = planner.census(tmp_path, like=level)["enzymes"].values()
    assert dict(enumerate(tally["by_turns"], 1)) == counted
    assert tally["families"] == 1 + 8 + 28
    assert planner.solve(tmp_path / "deepest/4-enzymes-1.json").turns == tally["deepest"]


def test_more_choices_of_dead_cells_than_one_search_holds(numba, tmp_path):
    level = Level((Molecule(0, ((3, 4), (4, 4))),), board=Board.diamond(4))
    counted = sum((by_the_rules(Pieces.of(level), d) for d in dead_choices(level.board)), Counter())
    assert (
        dict(enumerate(planner.census(tmp_path, like=level)["enzymes"]["0"]["by_turns"], 1))
        == counted
    )


def test_too_big_is_said_before_anything_is_written(numba, tmp_path):
    run = cli("census", "--like", LARGER, "--memory", "100M", "--out", tmp_path / "out")
    assert (run.returncode, "too big" in run.stderr, list(tmp_path.iterdir())) == (3, True, [])


def test_a_killed_census_resumes(numba, tmp_path, shipped):
    command, log = ["census", "--enzymes", "2-3", "--out", tmp_path], tmp_path / "census.jsonl"
    with start(*command, "--jobs", 1) as first:
        wait_for(lambda: log.exists() and log.read_text().count("\n") >= 3, 120)
        first.kill()
    log.write_text(log.read_text() + '{"format": "virus-pl')
    run = cli(*command, "--sample", 2)
    assert "already" in run.stderr
    assert records.load(tmp_path / "census.json", Census).enzymes == {n: shipped[n] for n in "23"}
    assert len(records.load(tmp_path / "sample.json", Sample).levels) == 86
    assert "86 turns" in (tmp_path / "census.html").read_text()
    for row in csv_rows(tmp_path / "deepest/expected.csv"):
        assert len(answer_of("sat", load_level(tmp_path / "deepest" / row["level"])).plan) == int(
            row["turns"]
        )


def test_the_sample_is_as_full_as_the_census_allows(shipped):
    levels = Sample.shipped().levels
    assert len(levels) == max(tally.deepest for tally in shipped.values()) == 148
    for turns, marks in levels.items():
        exist = sum(sum(tally.by_turns[int(turns) - 1 : int(turns)]) for tally in shipped.values())
        assert len(set(marks)) == min(50, exist)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 1_000_000


def test_the_record_is_solved_by_sat_and_certified(tmp_path):
    assert planner.solve(DEEPEST).turns == planner.prove(DEEPEST, tmp_path).turns == 148
    assert planner.verify(tmp_path).verified


def test_a_graded_suite_needs_no_extra(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError")
    flags = ["--source", "census", "--turns", "10-130", "--count", 7, "--out", tmp_path / "suite"]
    assert cli("generate", *flags, env={"PYTHONPATH": str(tmp_path)}).returncode == 0
    rows = csv_rows(tmp_path / "suite/expected.csv")
    assert [int(row["turns"]) for row in rows] == list(range(10, 131, 20))
    results = cli("solve", tmp_path / "suite", "--json").stdout.splitlines()
    assert [json.loads(line)["turns"] for line in results] == list(range(10, 131, 20))
    assert (
        len({made.level for made in planner.generate(source="census", turns="20-21", count=100)})
        == 100
    )
    for wrong in ({"turns": 200}, {"turns": 20, "count": 51}, {"singles": 1}):
        with pytest.raises(planner.InputError, match="census"):
            planner.generate(source="census", **wrong)


def test_a_census_where_nothing_can_be_cached(tmp_path, numba):
    (tmp_path / "no home").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator",  # as if the install were read-only
        "XDG_CACHE_HOME": str(tmp_path / "no home"),
    }
    run = cli("census", "--enzymes", 0, "--out", tmp_path / "census", env=nowhere)
    assert (run.returncode, "3,808" in run.stdout) == (0, True), run.stderr
