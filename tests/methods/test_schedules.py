"""A user's schedule chooses the horizons, and cannot change an answer."""

from importlib.util import find_spec

import pytest

from planner import InputError, Status, solve
from tests.support import EASY, EASY_TURNS, ROOT, answer_of, cli, need, random_level


def schedule_file(folder, expression):
    path = folder / "order.py"
    head = "import random\nrandom = random.Random(1)\n\ndef schedule(lower, upper):\n"
    path.write_text(f"{head}    return {expression}\n")
    return path


def test_the_example_strides_ahead_and_comes_back():
    result = solve(EASY, f"sat-unrolled:schedule={ROOT}/examples/my_schedule.py", polish=False)
    asked = [(attempt.horizon, attempt.has_plan) for attempt in result.attempts]
    assert asked[:2] == [(5, False), (11, True)]
    assert (asked[-1], result.turns) == ((EASY_TURNS - 1, False), EASY_TURNS)


@pytest.mark.parametrize("expression", ["0", "-7", "14", "upper or 3", "random.randrange(-5, 16)"])
@pytest.mark.parametrize("options", ["", ",incremental=off", ",bound=50"])
def test_no_schedule_changes_an_answer(tmp_path, expression, options):
    method = f"sat-unrolled:schedule={schedule_file(tmp_path, expression)}{options}"
    compared = 0
    for level in map(random_level, range(25)):
        truth = answer_of("search", level)
        if truth.status is Status.OPTIMAL:
            assert len(answer_of(method, level).plan) == len(truth.plan)
            compared += 1
    assert compared >= 5


def test_a_turn_limit_holds_whatever_the_schedule_asks(tmp_path):
    method = f"sat-unrolled:schedule={schedule_file(tmp_path, 10**9)}"
    assert solve(EASY, method, max_turns=EASY_TURNS).turns == EASY_TURNS
    assert solve(EASY, method, max_turns=EASY_TURNS - 1).status is Status.EXCEEDS_MAX_TURNS


def test_cp_sat_takes_one_too(tmp_path):
    need(find_spec("ortools"), "the cp-sat extra")
    result = solve(EASY, f"cp-sat:schedule={schedule_file(tmp_path, 10)}")
    assert result.turns == EASY_TURNS
    assert 10 in [attempt.horizon for attempt in result.attempts]


@pytest.mark.parametrize(
    ("expression", "words"), [("1.5", "1.5, which is no whole"), ("1 // 0", "ZeroDivisionError")]
)
def test_a_schedule_that_fails_is_a_crash(tmp_path, expression, words):
    result = solve(EASY, f"sat-unrolled:schedule={schedule_file(tmp_path, expression)}")
    assert (result.status, result.stopped, words in result.error) == ("unknown", "crash", True)


def test_a_file_that_is_no_schedule_is_refused(tmp_path):
    (tmp_path / "number.py").write_text("schedule = 3")
    with pytest.raises(InputError, match="is not a function"):
        solve(EASY, f"sat-unrolled:schedule={tmp_path}/number.py")
    for name, words in (("missing.py", "cannot load it"), ("halving", "linear, doubling, or")):
        run = cli("solve", EASY, "--method", f"sat-unrolled:schedule={name}")
        assert (run.returncode, words in run.stderr) == (2, True)
