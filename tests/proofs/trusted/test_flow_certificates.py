"""A certificate explains itself, and its own script agrees with `verify` on every forgery."""

import json
import re
import shutil
import subprocess
import sys
from random import Random

import pytest
from pysat.solvers import Solver

from planner import Formula, InputError, load_level, prove, prove_all, verify
from planner.encodings.frozen import CERTIFIABLE
from planner.formats.levels import fingerprint
from planner.proofs.trusted.check_layers import Rejected
from planner.proofs.trusted.check_rup import check_rup
from tests.encodings.plans import INTERLOCKED
from tests.proofs.certificates import (
    DENSE,
    DENSE_TURNS,
    certify,
    clauses_in,
    pad,
    reclaim,
    unused_in,
)
from tests.support import EASY, UNSOLVABLE, Listener, sketch


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    """Its proof needs loop clauses."""
    return certify(INTERLOCKED, tmp_path_factory.mktemp("flow"), "lrat", encoding="flow")


@pytest.fixture
def folder(honest, tmp_path):
    return shutil.copytree(honest, tmp_path / "certificate")


def own_script(folder, *arguments):
    command = [sys.executable, "-I", "-S", "check.py", ".", *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in run.stderr, run.stderr
    return run


def verdict_on(folder):
    """The exit code that both share, and the words of `verify`."""
    try:
        verdict = verify(folder)
        code, words = 0 if verdict else 1, verdict.reason
    except InputError as error:
        code, words = 2, str(error)
    assert own_script(folder, "--gap=any").returncode == code
    return code, words


def edit(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text(), count=1, flags=re.MULTILINE)
    assert count
    path.write_text(text)


def test_on_a_large_board_it_holds_only_the_clauses_in_use_and_names_them(tmp_path):
    prove(DENSE, tmp_path, kind="lrat", jobs=1)
    claim = json.loads((tmp_path / "claim.json").read_text())
    assert (claim["version"], claim["encoding"], claim["turns"]) == (4, "flow", DENSE_TURNS)
    text, clauses = (tmp_path / "formula.cnf").read_text(), clauses_in(tmp_path)
    header = f"c fingerprint: {fingerprint(DENSE)}\nc horizon: {DENSE_TURNS - 1}\nc claim: no plan"
    assert text.startswith(header)
    names = Formula(DENSE, DENSE_TURNS - 1, "flow").names
    named = {int(v): name for v, name in re.findall(r"^c (\d+): (.*)", text, flags=re.MULTILINE)}
    assert named == {abs(v): names[abs(v)] for clause in clauses for v in clause}
    assert re.search(r"^p cnf .*\nc family: start@0$", text, flags=re.MULTILINE)
    assert unused_in(tmp_path) == []
    assert verify(tmp_path).unvouched == ()


@pytest.mark.parametrize("checker", ["cake_lpr", "lrat-check"])
def test_outside_checkers_take_the_files_as_they_lie(honest, checker):
    if not shutil.which(checker):
        pytest.skip(f"needs {checker}, which no package registry has")
    said = subprocess.check_output([checker, "formula.cnf", "proof.lrat"], cwd=honest, text=True)
    assert {"s VERIFIED UNSAT", "c VERIFIED"}.intersection(said.splitlines())


@pytest.mark.parametrize(
    ("name", "pattern", "new", "cause"),
    [
        ("formula.cnf", r"^(c family: start@0\n)(-?)(\d+)", r"\g<1>\g<2>1\g<3>", "no clause of it"),
        ("formula.cnf", r"^(c family: push@\d+\n)\S+ ", r"\1", "no clause of it"),
        ("formula.cnf", r"^(c family: push@\d+\n).*", r"\g<1>0", "expected only clauses"),
        ("formula.cnf", r"^(c family: push@\d+\n.*)", r"\1 5 0", "expected only clauses"),
        ("formula.cnf", r"^(c family: push@\d+\n).*\n", r"\1", "expected only clauses"),
        ("formula.cnf", r"family: push@", "family: rigid@", "another family"),
        ("formula.cnf", r"^c horizon: 6", "c horizon: 7", "comment on line 2 is false"),
        ("formula.cnf", r"^c fingerprint: .", "c fingerprint: x", "comment on line 1 is false"),
        ("formula.cnf", r"in 6 turns or fewer", "at all", "comment on line 3 is false"),
        ("formula.cnf", r"leaves\(", "enters(", "is false"),
        ("claim.json", r'"groups": .*\]\]\]\]', '"groups": []', "no clause of it"),
        ("claim.json", r'"groups": \[', '"groups": [[], ', "a group is empty"),
        ("claim.json", r'"groups": \[', '"groups": [[[1, [9, 9]]], ', "a group is empty, or"),
        ("claim.json", r'"groups": \[', '"groups": [[[77, [2, 1]]], ', "a group is empty, or"),
        ("proof.lrat", r"\n.*\n\Z", "\n", "ends before the empty clause"),
        ("proof.lrat", r" 0 \d+", " 0 99999", "there is no clause 99999"),
        ("level.json", r'"cells": \[\[6, 0\]\]', '"cells": [[5, 0]]', "plan"),
    ],
)
def test_a_forgery_is_rejected(folder, name, pattern, new, cause):
    edit(folder / name, pattern, new)
    code, words = verdict_on(folder)
    assert (code, cause in words) == (1, True), words


@pytest.mark.parametrize(
    "groups", [None, 5, [5], [[5]], [[[1]]], [[[1, 2]]], [[[True, [2, 1]]]], [[[1, [2.0, 1]]]]]
)
def test_garbled_groups_cannot_be_read(folder, groups):
    reclaim(folder, groups=groups)
    assert verdict_on(folder)[0] == 2


def without_comments(folder):
    lines = (folder / "formula.cnf").read_text().splitlines(keepends=True)
    (folder / "formula.cnf").write_text("".join(line for line in lines if line[0] != "c"))


@pytest.mark.parametrize("bound", [8, 10**15])
def test_a_true_proof_shows_no_higher_bound(folder, bound):
    """Even with a header to match, since the goal's clauses depend on the horizon."""
    without_comments(folder)
    variables = Formula(INTERLOCKED, 0, "flow").unrolled.variable_count(bound - 1)
    edit(folder / "formula.cnf", r"p cnf \d+", f"p cnf {variables}")
    reclaim(folder, status="bounded", turns=None, lower_bound=bound)
    code, words = verdict_on(folder)
    assert (code, "no clause of it" in words) == (1, True)


def test_a_longer_plan_is_not_made_optimal(folder):
    assert pad(folder, INTERLOCKED)
    assert verdict_on(folder)[0] == 1


def test_it_shows_no_level_unsolvable(folder):
    reclaim(folder, status="unsolvable", turns=None)
    assert verdict_on(folder)[0] == 1


def test_the_clauses_of_a_level_with_a_wall_are_not_those_of_one_without(tmp_path):
    walled, free = sketch("E.#.0", " ...."), sketch("E...0", " ....")
    certify(walled, tmp_path / "walled", "lrat", encoding="flow")
    certify(free, tmp_path / "free", "lrat", encoding="flow")
    shutil.copy(tmp_path / "free" / "level.json", tmp_path / "walled")
    without_comments(tmp_path / "walled")
    assert verdict_on(tmp_path / "walled")[0] == 1


def test_comments_notes_and_line_endings_are_free(folder, monkeypatch):
    monkeypatch.setenv("PATH", "")  # cake_lpr is stricter
    without_comments(folder)
    text = "c A note: of mine\n\n" + (folder / "formula.cnf").read_text()
    (folder / "formula.cnf").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert verdict_on(folder)[0] == 0


@pytest.mark.parametrize("level", [EASY, INTERLOCKED])
def test_the_script_for_flow_is_short_and_has_the_argument(tmp_path, level):
    script = (certify(level, tmp_path, "lrat", encoding="flow") / "check.py").read_text()
    assert script.count("\n") <= 700 and max(map(len, script.splitlines())) <= 100
    assert "take its earliest in the push chain" in script and "def check_no_plan" not in script
    assert own_script(tmp_path).returncode == 0


@pytest.mark.parametrize(
    "evidence",
    [
        {"kind": "layers"},
        {"kind": "drat", "source": "solver"},
        {"kind": "drat", "source": "layers"},
        *[{"kind": "lrat", "encoding": name} for name in CERTIFIABLE],
    ],
)
def test_every_certificate_has_a_script_that_checks_it(tmp_path, evidence):
    certify(EASY, tmp_path, **evidence)
    assert "python check.py ." in (tmp_path / "README.md").read_text()
    run = own_script(tmp_path)
    assert (run.returncode, "the fewest turns is 8" in run.stdout) == (0, True)
    script = (tmp_path / "check.py").read_text()
    assert ("class FlowEncoding" in script) == (evidence.get("encoding") == "flow")
    assert ("class StateSpace" in script) == (evidence["kind"] == "layers")
    assert pad(tmp_path, load_level(EASY))
    assert own_script(tmp_path).returncode == 1


def test_so_has_each_in_a_bundle(tmp_path):
    (tmp_path / "levels").mkdir()
    shutil.copy(UNSOLVABLE, tmp_path / "levels" / "none.txt")
    prove_all(tmp_path / "levels", tmp_path / "out")
    folder = tmp_path / "out" / "certificates" / "none.txt"
    assert "no plan exists" in own_script(folder).stdout
    assert "certificates/*/check.py: not vouched for" in own_script(tmp_path / "out").stderr
    assert verify(tmp_path / "out").unvouched == ()
    edit(folder / "check.py", "return code or", "return 0 and")
    assert verify(tmp_path / "out").unvouched == (folder / "check.py",)


def test_a_script_judges_no_other_evidence(folder, tmp_path):
    shutil.copy(certify(INTERLOCKED, tmp_path / "layers") / "check.py", folder)
    run = own_script(folder)
    assert (run.returncode, "other evidence" in run.stderr) == (2, True)


def test_the_script_changes_with_the_evidence_even_in_a_copy(folder):
    prove(INTERLOCKED, folder, kind="lrat", encoding="compact")
    assert (verify(folder).claim.encoding, verify(folder).unvouched) == ("compact", ())
    assert own_script(folder).returncode == 0
    assert not list(folder.glob("*.bak"))


@pytest.mark.parametrize("force", [False, True])
def test_a_readme_of_the_users_stays_where_it_is(tmp_path, force):
    (tmp_path / "README.md").write_text("# My thesis\n")
    remarks = []
    prove(EASY, tmp_path, force=force, watcher=Listener(remarks))
    assert (tmp_path / "README.md").read_text() == "# My thesis\n"
    assert ["README.md is yours" in remark for remark in remarks] == [True]
    assert own_script(tmp_path).returncode == 0


def test_unit_propagation_refutes_only_what_has_no_model():
    outcomes = set()
    for seed in range(1500):
        random = Random(seed)

        def clause(size, random=random):
            return [random.choice([-1, 1]) * random.randint(1, 7) for _ in range(size)]

        formula = [clause(random.choice([2, 3, 3, 4])) for _ in range(random.randint(10, 40))]
        with Solver(name="glucose4", bootstrap_with=formula, with_proof=True) as solver:
            has_model = solver.solve()
            lines = [] if has_model else solver.get_proof()
        proof = [(line[0] == "d", [*map(int, line.lstrip("d").split()[:-1])]) for line in lines]
        if has_model:
            proof = [(False, clause(random.randint(1, 2))) for _ in range(3)]
            proof.insert(1, (True, random.choice(formula)))
        try:
            check_rup(formula, [*proof, (False, [])])
            is_accepted = True
        except (Rejected, ValueError):
            is_accepted = False
        assert is_accepted != has_model, seed
        outcomes.add(is_accepted)
    assert outcomes == {True, False}
