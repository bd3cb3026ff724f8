"""Options and aids act where they can, and the user is told where they cannot."""

import pytest

import planner
from planner.generators.dense import dense_level
from tests.support import EASY, ROOT, Listener

EXAMPLE = ROOT / "examples" / "my_encoding.py"


LARGE = dense_level(10, 45, "large")


AIDS = ("prune", "twins", "simulate")


class Silent(planner.PlacementEncoding):
    pass


class Admitting(planner.PlacementEncoding):
    AIDS = planner.PlacementEncoding.AIDS


class Heir(Admitting):
    pass


def aids_on(run):
    return tuple(aid for aid in AIDS if run["options"][aid])


def test_options_are_recorded_as_they_were_in_effect(tmp_path):
    remarks, mine = [], f"sat-probing:encoding={EXAMPLE},twins=on"
    methods = ["sat-probing", mine, "sat-probing:simulate=on"]
    runs = planner.compare([EASY, LARGE], methods, tmp_path, cpu_limit=1, watcher=Listener(remarks))
    assert [run["options"]["encoding"] for run in runs[::3]] == ["placements", "compact"]
    assert [aids_on(run) for run in runs[::3]] == [AIDS, ("prune",)]
    assert any("simulate has no effect on 1 of 2 levels, since the level is" in r for r in remarks)


def test_an_encoding_admits_the_aids_that_it_lists_itself(tmp_path):
    methods = [planner.with_options("sat-probing", encoding=c) for c in (Admitting, Silent, Heir)]
    ours, admitting, silent, heir = planner.compare(EASY, ["sat-probing", *methods], tmp_path)
    assert [aids_on(run) for run in (admitting, silent, heir)] == [AIDS, (), ()]
    assert admitting["options"]["encoding"] == "Admitting"
    assert ours["counts"] == admitting["counts"] != silent["counts"] == heir["counts"]
    assert planner.solve(EASY, "sat-unrolled:bound=500", encoding=Admitting).turns == 8
    with pytest.raises(planner.InputError, match="AIDS"):
        planner.solve(EASY, "sat-unrolled:bound=500", encoding=Silent)


@pytest.mark.parametrize("aids", [("twin",), "prune", None])
def test_a_mistyped_aid_is_refused(aids):
    mistaken = type("Mistaken", (planner.PlacementEncoding,), {"AIDS": aids})
    with pytest.raises(planner.InputError, match="Mistaken: AIDS is a tuple of names"):
        planner.solve(EASY, "sat-probing", encoding=mistaken)


@pytest.mark.parametrize(
    ("method", "idle"),
    [
        ("sat-probing:encoding=cells,twins=on", "twins"),
        ("sat-probing:probe=off,simulate=on", "simulate"),
        ("sat-frontier:solver=cadical195,propagate=on", "propagate"),
        ("sat:prune=on", "prune"),
    ],
)
def test_an_option_without_effect_gets_a_remark_and_changes_nothing(capsys, method, idle):
    asked = planner.solve(EASY, method)
    assert f"the option {idle} has no effect, since" in capsys.readouterr().err
    opposite = {"=on": "=off", "off": "on"}[method[-3:]]
    assert planner.solve(EASY, method[:-3] + opposite).counts == asked.counts


def test_a_default_or_an_option_that_acts_gets_no_remark(capsys):
    for method in ("sat", "sat-probing:encoding=cells", "sat-probing:twins=off,encoding=auto"):
        planner.solve(EASY, method)
    assert capsys.readouterr().err == ""
