"""What somebody without a clone has to go by: the help, the examples and Tab."""

import shutil
import subprocess
from argparse import ArgumentTypeError

import pytest

from planner import copy_examples
from planner.cli.commands import COMMANDS, GROUPS
from planner.cli.options import seconds
from planner.solving.table import BUILT_IN
from tests.docs.shell import check_serving, shell
from tests.support import EASY, ROOT, cli, json_lines, need


@pytest.mark.parametrize("command", COMMANDS)
def test_a_help_ends_with_examples_that_run(tmp_path, monkeypatch, command):
    text = cli(command, "--help").stdout
    assert text.startswith(f"usage: virus-planner {command}")
    heading, *examples = text.split("\n\n")[-1].splitlines()
    assert heading.startswith("examples")
    assert any(f"virus-planner {command}" in example for example in examples)
    monkeypatch.chdir(tmp_path)
    if "after `virus-planner examples`" in heading:
        copy_examples()
    for example in examples:
        if command == "play":
            check_serving(example)
        else:  # in a pipe, a SAT solver's own exit code 10 is no failure
            run = shell(f"set +o pipefail; {example}")
            assert run.returncode == 0, (example, run.stdout)


def test_the_top_help_lists_each_command_under_its_group():
    sections = [part.splitlines() for part in cli("--help").stdout.split("\n\n")]
    listed = {heading: [line.split()[0] for line in lines] for heading, *lines in sections}
    assert all(listed[f"{group}:"] == list(names) for group, names in GROUPS.items())
    assert len(COMMANDS) == sum(map(len, GROUPS.values()))


def test_a_mistyped_command_is_named():
    run = cli("slove", EASY)
    assert (run.returncode, "no command 'slove'" in run.stderr) == (2, True)


def test_copying_the_examples_again_keeps_an_edit(tmp_path):
    listed = cli("examples", cwd=tmp_path).stdout.split()
    assert "examples/levels/1-easy.txt" in listed
    edited = tmp_path / "examples" / "my_encoding.py"
    edited.write_text("mine")
    assert "my_encoding.py.bak" in cli("examples", cwd=tmp_path).stderr
    assert edited.with_suffix(".py.bak").read_text() == "mine"
    assert all((tmp_path / name).read_bytes() == (ROOT / name).read_bytes() for name in listed)


def test_in_a_clone_the_examples_are_only_listed():
    assert "1-easy.txt" in cli("examples", cwd=ROOT).stdout
    assert not list((ROOT / "examples").glob(".*"))


def test_one_method_is_explained_with_its_options():
    text = cli("methods", "sat-unrolled").stdout
    assert all(words in text for words in ("textbook", "schedule=linear", "linear, doubling, or"))
    assert "twins" not in text
    assert "width=20000" in cli("methods", ROOT / "examples" / "my_method.py").stdout
    unknown = cli("methods", "sta")
    assert (unknown.returncode, "unknown method 'sta'" in unknown.stderr) == (2, True)


def test_the_methods_as_json():
    methods = {each["name"]: each for each in json_lines(cli("methods", "--json").stdout)}
    assert list(methods) == list(BUILT_IN)
    assert (methods["asp"]["extra"], methods["sat"]["extra"]) == ("asp", None)
    assert json_lines(cli("methods", "bfs", "--json").stdout) == [methods["bfs"]]
    options = {option["name"]: option for option in methods["sat-unrolled"]["options"]}
    assert options["incremental"]["default"] is True
    assert any(option["choices"] for method in methods.values() for option in method["options"])


@pytest.mark.parametrize(
    ("text", "value"),
    [("90", 90), ("90s", 90), ("10m", 600), ("1.5h", 5400), ("2H", 7200), ("10 min", 600)],
)
def test_a_time_may_have_a_unit(text, value):
    assert seconds(text) == value


@pytest.mark.parametrize("text", ["", "m", "0m", "-1h", "500ms", "1h30m", "1,5h", "inf", "1e9h"])
def test_what_is_no_time(text):
    with pytest.raises(ArgumentTypeError, match="such as 90, 90s, 10m or 2h"):
        seconds(text)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ver", ["verify"]),
        ("solve --cross", ["--cross-check"]),
        ("solve --method sat-p", ["sat-parallel", "sat-probing"]),
        ("solve --method examples/my_me", ["examples/my_method.py"]),
        ("compare --method examples/my_me", ["examples/my_method.py"]),
        ("export --encoding examples/my_e", ["examples/my_encoding.py"]),
        ("export --encoding place", ["placements"]),
        ("export --out READ", ["README.md"]),
        ("prove --kind l", ["layers", "lrat"]),
        ("solve examples/levels/1", ["examples/levels/1-easy.txt"]),
    ],
)
def test_bash_completes(typed, offered):
    script = f"""{cli("--completion", "bash").stdout}
        COMP_WORDS=(virus-planner {typed})
        COMP_CWORD={len(typed.split())}
        $(complete -p virus-planner | sed 's/.*-F //; s/ .*//')
        echo "${{COMPREPLY[@]}}"
    """
    bash = need(shutil.which("bash"), "bash")
    run = subprocess.run([bash], input=script, cwd=ROOT, capture_output=True, text=True)
    assert sorted(run.stdout.split()) == offered
