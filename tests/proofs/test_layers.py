import resource
import shutil
import subprocess
import sys
from random import Random

import pytest

from planner import Direction, Move, Progress, format_level, legal_turns, load_level
from planner.methods.explicit import astar
from planner.outputs.folders import LOCK_FILE
from planner.proofs.checkers import check_certificate
from planner.proofs.trusted import check_layers
from tests.proofs.certificates import accepted, certify, pad, reclaim
from tests.support import (
    CROWDED,
    EASY,
    EASY_TURNS,
    LEVELS,
    MEDIUM,
    UNSOLVABLE,
    WIDE_UNSOLVABLE,
    answer_of,
    cli,
    json_lines,
    random_level,
    sketch,
    visible_in,
)


def damage(path, random):
    lines = path.read_text().splitlines()[1:]
    rows = [(int(label), cells) for label, _, cells in (line.partition(" ") for line in lines)]
    cut = random.randrange(max([label for label, _ in rows], default=0) + 1)
    rows = random.choice(
        [
            rows,
            [(label + 1, cells) for label, cells in rows],
            [(label + 2 * (label > cut), cells) for label, cells in rows],
            [(label * 2, cells) for label, cells in rows],
            [(max(0, label + random.choice([-1, 0, 0, 1])), cells) for label, cells in rows],
            [(label and 99, cells) for label, cells in rows],
            [row for row in rows if row[0] <= cut],
            [row for row in rows if random.random() < 0.9],
            [],
        ]
    )
    path.write_text("".join(f"{label} {cells}\n" for label, cells in rows))


@pytest.mark.parametrize("relaxed", [False, True])
def test_true_claims_pass_and_no_false_claim_does(tmp_path, monkeypatch, relaxed):
    monkeypatch.setattr(astar, "SMALL_LEVEL", 0 if relaxed else 10_000)
    forgeries = 0
    for seed in range(90):
        level, random = random_level(seed), Random(seed)
        truth = answer_of("bfs:max_positions=1500", level)
        if truth.status == "unknown":
            continue
        honest = certify(level, tmp_path / str(seed))
        verdict = check_certificate(honest, Progress())
        assert verdict.verified, verdict.reason
        assert verdict.claim.turns == (None if truth.plan is None else len(truth.plan))
        for attempt in range(8 if truth.plan else 0):
            forged = shutil.copytree(honest, tmp_path / f"{seed}-{attempt}")
            if attempt % 2 or not pad(forged, level):
                reclaim(forged, status="unsolvable", turns=None)
            if attempt == 7:
                reclaim(forged, kept=random.sample(level.ids, 2))
            for name in ("layers.txt", "relaxed.txt"):
                (forged / name).touch()
            for name in ("layers.txt", "relaxed.txt"):
                if random.random() < 0.7:
                    damage(forged / name, random)
            assert not accepted(forged), forged
            assert check_layers.main([str(forged)]) == 1
            forgeries += 1
    assert forgeries > 150


def test_the_checkers_rules_are_the_engines():
    for level in [random_level(seed, 7) for seed in range(200)]:
        game = check_layers.Game(
            set(level.open_cells), level.board.exit, {m.id: list(m.cells) for m in level.molecules}
        )
        afters = {t.move: level.starting_at(t.after) for t in legal_turns(level, level.start)}
        for index, id_ in enumerate(level.ids):
            for direction in Direction:
                after = afters.get(Move(id_, direction))
                cells = after and [game.cells(m.cells) for m in after.molecules]
                assert game.push(game.start, index, direction.name) == cells


def test_a_relaxed_level_may_not_split_a_shape(tmp_path):
    folder = certify(sketch("E0..1.2"), tmp_path / "c")
    rows = [f"{x} {x},0 {y},0" for x in range(7) for y in range(7) if x < y]
    (folder / "relaxed.txt").write_text("\n".join(rows))
    reclaim(folder, kept=[0, 1])
    assert "only some of the enzymes" in check_certificate(folder, Progress()).reason


def test_prove_then_verify_on_the_examples(tmp_path):
    (tmp_path / "wide.json").write_text(format_level(WIDE_UNSOLVABLE))
    (tmp_path / "won.txt").write_text("5\n0\n1\n0 -1 3\n")
    paths = [*sorted(LEVELS.iterdir()), tmp_path / "wide.json", tmp_path / "won.txt"]
    folders = [tmp_path / "out" / path.stem for path in paths]
    for path, folder in zip(paths, folders, strict=True):
        assert cli("prove", path, "--out", folder).returncode == 0
    run = cli("verify", "--json", *folders)
    assert run.returncode == 0
    assert [r["claim"]["turns"] for r in json_lines(run.stdout)] == [
        8,
        22,
        50,
        31,
        20,
        None,
        148,
        None,
        0,
    ]
    checker = shutil.copy(check_layers.__file__, tmp_path)
    alone = subprocess.run([sys.executable, "-I", "-S", checker, *folders], capture_output=True)
    assert (alone.returncode, alone.stdout.count(b"verified")) == (0, len(folders))


def replan(folder, first=None, last=None):
    """A plan of the claimed length, whose evidence is honest."""
    moves = (folder / "plan.txt").read_text().splitlines()
    (folder / "plan.txt").write_text(
        "\n".join([first or moves[0], *moves[1:-1], last or moves[-1]])
    )


def drop_a_position(folder):
    lines = (folder / "layers.txt").read_text().splitlines(keepends=True)
    (folder / "layers.txt").write_text("".join(lines[:20] + lines[21:]))


def swap_evidence(folder):
    shutil.copy(certify(load_level(MEDIUM), folder.parent / "other") / "layers.txt", folder)


@pytest.mark.parametrize(
    ("spoil", "code", "reason"),
    [
        (lambda folder: pad(folder, load_level(EASY)), 1, "rejected: a successor"),
        (lambda folder: reclaim(folder, turns=EASY_TURNS + 1), 1, "the plan has 8"),
        (lambda folder: reclaim(folder, kind="none"), 1, "needs evidence"),
        (lambda folder: reclaim(folder, status="unsolvable"), 1, "contradicts"),
        (lambda folder: replan(folder, first="0 UP"), 1, "turn 1 of the plan is illegal"),
        (lambda folder: replan(folder, last="0 RIGHT"), 1, "does not bring the Virus to the exit"),
        (drop_a_position, 1, "missing or labelled too high"),
        (swap_evidence, 1, "no position of this level"),
        (lambda folder: reclaim(folder, version=5), 2, "up to version 4"),
        (lambda folder: (folder / "claim.json").write_text("{"), 2, "bad JSON"),
        (lambda folder: (folder / "layers.txt").unlink(), 2, "layers.txt: cannot read"),
        (lambda folder: (folder / "layers.txt").write_bytes(b"\xff\xfe"), 2, "not text"),
        (shutil.rmtree, 2, "no claim.json"),
    ],
)
def test_a_wrong_certificate_gets_its_reason(tmp_path, spoil, code, reason):
    spoil(certify(load_level(EASY), tmp_path / "c"))
    run = cli("verify", tmp_path / "c")
    assert run.returncode == code
    assert reason in run.stdout + run.stderr


def test_only_force_replaces_and_it_spares_other_files(tmp_path):
    (tmp_path / "plan.txt").write_text("mine")
    (tmp_path / "notes.md").write_text("mine")
    assert cli("prove", EASY, "--out", tmp_path).returncode == 2
    assert (tmp_path / "plan.txt").read_text() == "mine"
    assert cli("prove", EASY, "--out", tmp_path, "--force", "--kind", "drat").returncode == 0
    assert cli("prove", UNSOLVABLE, "--out", tmp_path, "--force").returncode == 0
    names = [
        "README.md",
        "check.py",
        "claim.json",
        "layers.txt",
        "level.txt",
        "notes.md",
        "plan.txt",
    ]
    assert visible_in(tmp_path) == names


def test_a_limit_or_a_full_disk_before_any_evidence_leaves_nothing(tmp_path):
    assert cli("prove", CROWDED, "--out", tmp_path / "c", "--timeout", "0.001").returncode == 3

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    full = cli("prove", MEDIUM, "--out", tmp_path / "c", preexec_fn=small_disk)
    assert (full.returncode, full.stderr.count("\n")) == (3, 1)
    assert [path.name for path in tmp_path.glob("c/*")] == [LOCK_FILE]
