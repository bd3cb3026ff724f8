"""No checker may accept a refutation of a satisfiable formula, or fail without a clear error."""

from contextlib import closing, suppress
from itertools import count
from random import Random

import pytest
from pysat.solvers import Solver

from planner import InputError, Progress, load_level
from planner.methods.sat.backends.pysat_core import LratLogger
from planner.proofs.checkers import check_certificate
from planner.proofs.trusted import check_drat, check_layers, check_lrat, drat_steps
from planner.proofs.writing.trimming import SolverLog
from tests.proofs.certificates import certify
from tests.support import EASY


def is_satisfiable(formula):
    with Solver(bootstrap_with=formula) as solver:
        return solver.solve()


def random_clause(random, variables, size):
    return [v * random.choice([1, -1]) for v in random.sample(range(1, variables + 1), size)]


def on_the_edge(seed):
    """A formula without a model, and the same with one clause changed so that it has one."""
    random, formula = Random(seed), []
    while is_satisfiable(formula):
        formula.append(random_clause(random, 9, random.choice([2, 3, 3, 3])))
    return formula, [*formula[:-1], [*formula[-1], 10]]


def honest_proofs(formula, folder):
    with closing(LratLogger("cadical195", folder / "log", Progress(), {})) as solver:
        solver.add(formula)
        assert solver.solve([]) is False
    with (folder / "lrat").open("wb") as lrat, (folder / "drat").open("wb") as drat:
        log = SolverLog(folder / "log", {})
        log.write_lrat(lrat, {at: at + 1 for at in log.inputs_in_use}, len(formula))
        log.write_drat(drat)
    return [
        [line.split() for line in (folder / name).read_text().splitlines()]
        for name in ("lrat", "drat")
    ]


def mutated(steps, random):
    steps = [list(step) for step in steps]
    for _ in range(random.randrange(4)):
        step, other = random.choice(steps), random.choice(steps)
        i, j = random.randrange(len(step)), random.randrange(len(step))
        match random.randrange(8):
            case 0 if len(steps) > 1:
                steps.remove(step)
            case 1:
                steps.insert(random.randrange(len(steps)), list(step))
            case 2:
                step[i], step[j] = step[j], step[i]
            case 3 if step[i] not in ("0", "d"):
                step[i] = str(random.choice([-int(step[i]), int(step[i]) + 1]))
            case 4 if step[i] != "0" and len(step) > 1:
                del step[i]
            case 5:
                step[0] = other[0]
            case 6:
                steps.insert(steps.index(step), [step[0], "d", str(random.randint(1, 60)), "0"])
            case 7:
                del steps[random.randint(1, len(steps)) :]
    return steps


def lrat_accepts(formula, steps):
    with suppress(check_lrat.NotRefuted, ValueError):
        return check_lrat.check(formula, [" ".join(step).encode() + b"\n" for step in steps]) > 0
    return False


def drat_accepts(formula, steps, path):
    path.write_text("".join(" ".join(map(str, step)) + "\n" for step in steps))
    with suppress(check_layers.Rejected, InputError):
        return bool(check_drat.replay(formula, 10, path, Progress()))
    return False


@pytest.mark.parametrize("native_up_to", [0, check_drat.NATIVE_MAX_BYTES])
def test_a_mutated_proof_never_refutes_a_satisfiable_formula(tmp_path, monkeypatch, native_up_to):
    monkeypatch.setattr(check_drat, "NATIVE_MAX_BYTES", native_up_to)
    for seed in range(40):
        (unsatisfiable, satisfiable), random = on_the_edge(seed), Random(seed)
        lrat, drat_steps = honest_proofs(unsatisfiable, tmp_path)
        assert lrat_accepts(unsatisfiable, lrat)
        assert drat_accepts(unsatisfiable, drat_steps, tmp_path / "p")
        for _ in range(40):
            assert not lrat_accepts(satisfiable, mutated(lrat, random)), seed
            assert not drat_accepts(satisfiable, mutated(drat_steps, random), tmp_path / "p"), seed


@pytest.mark.parametrize("native_up_to", [0, check_drat.NATIVE_MAX_BYTES])
def test_a_random_proof_never_refutes_a_satisfiable_formula(tmp_path, monkeypatch, native_up_to):
    """So few variables that steps are often valid, and deletions often hit a reason."""
    monkeypatch.setattr(check_drat, "NATIVE_MAX_BYTES", native_up_to)
    refuted = {"lrat": 0, "drat": 0}
    for seed in range(4000):
        random = Random(seed)
        formula = [
            random_clause(random, 3, random.randint(1, 2)) for _ in range(random.randint(2, 4))
        ]
        live, lrat, steps, ids = list(formula), [], [], count(len(formula) + 1)
        for clause in [
            *[random_clause(random, 4, random.randint(1, 2)) for _ in range(random.randrange(3))],
            [],
        ]:
            if random.random() < 0.6:
                steps.append(["d", *random.choice(live), 0])
            live.append(clause or [1])
            steps.append([*clause, 0])
            hints = [random.randint(-1, len(live)) or 1 for _ in range(random.randrange(5))]
            lrat.append(list(map(str, [next(ids), *clause, 0, *hints, 0])))
        verdicts = {
            "lrat": lrat_accepts(formula, lrat),
            "drat": drat_accepts(formula, steps, tmp_path / "p"),
        }
        for name in filter(verdicts.get, verdicts):
            assert not is_satisfiable(formula), (name, seed)
            refuted[name] += 1
    assert min(refuted.values()) > 10  # or the proofs would be too wild to say anything


def garbled(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data))
        junk = [
            b"",
            b"\0",
            b"\xff",
            b"-",
            b" 0 ",
            b"\n",
            b"d",
            b"9" * 30,
            b"9" * 5000,
            b"[",
            b"1e9",
            b"null",
        ]
        data[at : at + random.choice([0, 1, 1, 9, len(data)])] = random.choice(junk)
        data = data or bytearray(b" ")
    return bytes(data)


@pytest.mark.parametrize("kind", ["layers", "lrat"])
def test_a_garbled_certificate_gets_a_verdict_or_a_message(tmp_path, kind):
    folder, random, codes = certify(load_level(EASY), tmp_path / "c", kind), Random(0), set()
    paths = sorted(folder.glob("[!.]*"))
    lrat_files = [str(folder / "formula.cnf"), str(folder / "proof.lrat")]
    for _ in range(300 if kind == "layers" else 80):
        honest = (path := random.choice(paths)).read_bytes()
        path.write_bytes(garbled(honest, random))
        codes.add(
            check_layers.main([str(folder)]) if kind == "layers" else check_lrat.main(lrat_files)
        )
        with suppress(InputError):
            check_certificate(folder, Progress())
        path.write_bytes(honest)
    assert codes == {0, 1, 2}


@pytest.mark.parametrize(
    "honest", [b"c hi\n1 -200 0\nd 1 -200 0\n0\n", b"a\x02\x91\x03\0d\x02\x91\x03\0a\0"]
)
def test_garbled_drat_is_read_or_refused(tmp_path, honest):
    (path := tmp_path / "p").write_bytes(honest)
    assert list(drat_steps.read_steps(path)) == [(False, [1, -200]), (True, [1, -200]), (False, [])]
    refused = 0
    for seed in range(500):
        path.write_bytes(garbled(honest, Random(seed)))
        try:
            assert all(0 not in literals for _, literals in drat_steps.read_steps(path))
        except InputError:
            refused += 1
    assert 0 < refused < 500
