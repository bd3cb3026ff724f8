"""Numbers beyond any real use, and a disk that fills."""

import resource

import pytest

import planner
from planner import InputError
from tests.support import EASY, cli

EXPORT = ["export", EASY, "--format", "dimacs", "--out", "out", "--horizon"]
COMPARE = ["compare", EASY, "--method", "sat", "--out", "out"]


@pytest.mark.parametrize(
    ("arguments", "ceiling"),
    [
        ([*EXPORT, 999_999], "the horizon is at most 10,000"),
        ([*EXPORT, "optimal+99999999"], "the horizon is at most 10,000"),
        ([*EXPORT, "0-9999"], "the sum of the horizons is at most 100,000"),
        (["decode", EASY, "--horizon", 999_999], "the horizon is at most 10,000"),
        ([*COMPARE, "--repeat", 10**9], "--repeat is at most 10,000"),
        ([*COMPARE, "--jobs", 10**9], "--jobs is at most 10,000"),
        (
            ["generate", "--source=dense", "--out=out", "--count", 10**9],
            "--count is at most 100,000",
        ),
        (["audit", "placements", "--levels", 10**9], "--levels is at most 100,000"),
        (["census", "--enzymes=1", "--out=out", "--sample", 10**9], "--sample is at most 100,000"),
    ],
)
def test_the_refusal_names_the_ceiling(tmp_path, arguments, ceiling):
    run = cli(*arguments, cwd=tmp_path)
    assert (run.returncode, ceiling in run.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_the_library_has_the_same_ceilings():
    with pytest.raises(InputError, match="at most 10,000"):
        planner.Formula(EASY, 10**6)
    with pytest.raises(InputError, match="at most 10,000"):
        planner.export(EASY, "dimacs", horizon=range(10**12))


def test_a_full_disk_under_a_study_names_the_file(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    run = cli(*COMPARE, "--repeat", 100, cwd=tmp_path, preexec_fn=small_disk)
    assert (run.returncode, "runs.jsonl: File too large" in run.stderr) == (3, True)
