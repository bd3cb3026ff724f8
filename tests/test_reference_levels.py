"""Against the reference levels and the outside oracle, which are not part of the repository."""

import json
import runpy
import shutil
import subprocess
from importlib.util import find_spec

import pytest

from planner import census, load_level, solve
from planner.puzzle.slides import slides_of
from tests.support import SHARED, cli, csv_rows, json_lines, need

pytestmark = pytest.mark.skipif(
    not (SHARED / "levels").is_dir(), reason="the reference levels in ../shared are absent"
)

NARROW = ["booklet", "codingame", "rules", "deep", "loose", "unsolvable"]


def expected(folder):
    rows = csv_rows(SHARED / "levels" / "expected.csv")
    return {
        str(SHARED / "levels" / row["level"]): (
            row["status"],
            int(row["turns"]) if row["turns"] else None,
        )
        for row in rows
        if row["level"].startswith(folder + "/")
    }


@pytest.mark.parametrize(
    ("method", "folder"),
    [(method, folder) for method in ("sat", "search") for folder in [*NARROW, "crowded", "pairs"]]
    + [("sat-unrolled", folder) for folder in ("codingame", "rules", "loose")]
    + [("sat-probing", folder) for folder in ("codingame", "rules", "loose", "deep")]
    + [("sat", folder) for folder in ("mutation", "very-deep", "large")]
    + [("bfs", "rules"), ("sat-unrolled:encoding=cells", "rules")],
)
def test_the_reference_answers(method, folder):
    results = json_lines(cli("solve", "--json", "--method", method, *expected(folder)).stdout)
    assert {r["level"]: (r["status"], r["turns"]) for r in results} == expected(folder) != {}


def test_the_oracle_accepts_our_plans():
    oracle = runpy.run_path(str(SHARED / "yardstick.py"))["Level"]
    for path in [*SHARED.glob("levels/rules/*.txt"), *SHARED.glob("levels/codingame/*.txt")]:
        assert oracle(path.read_text()).wins([str(move) for move in solve(load_level(path)).plan])


@pytest.mark.parametrize("folder", ["rules", "unsolvable", "deep"])
def test_the_reference_levels_get_certificates(tmp_path, folder):
    for number, path in enumerate(expected(folder)):
        assert cli("prove", path, "--out", tmp_path / str(number)).returncode == 0
    verdicts = json_lines(cli("verify", "--json", *sorted(tmp_path.iterdir())).stdout)
    claims = [(v["claim"]["status"], v["claim"]["turns"]) for v in verdicts if v["verified"]]
    assert claims == list(expected(folder).values())


def test_the_first_booklet_level_takes_three_slides():
    assert len(slides_of(solve(SHARED / "levels/booklet/01.txt").plan)) == 3


@pytest.fixture(scope="module")
def census_oracle(tmp_path_factory):
    compiler = need(find_spec("numba") and shutil.which("g++"), "the census extra and g++")
    source = SHARED / "census_yardstick.cpp"
    program = tmp_path_factory.mktemp("oracle") / "oracle"
    subprocess.run([compiler, "-O2", "-std=c++17", source, "-o", program], check=True)
    return program


@pytest.mark.parametrize("enzymes", ["0", "1", "2"])
def test_the_census_equals_the_oracles(tmp_path, census_oracle, enzymes):
    theirs = json.loads(subprocess.check_output([census_oracle, enzymes]))
    del theirs["level"]
    assert census(tmp_path / "out", enzymes=enzymes)["enzymes"] == {enzymes: theirs}
