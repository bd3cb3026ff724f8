"""Seeded studies that never ran, with timeouts, crashes, ties, flags and missing runs."""

import json
from itertools import product
from random import Random

from planner import format_level
from tests.support import sketch

LIMIT = 10
MACHINE = {"processor": "Z80", "cores": 1, "memory_gib": 1, "system": "CP/M", "versions": {}}


def write_study(folder, seed):
    random = Random(seed)
    methods = list("abcd"[: random.choice([1, 2, 2, 3, 4])])
    optima = {f"L{n}": 3 + n for n in range(random.choice([1, 3, 7, 12, 15, 16]))}
    repeats = random.choice([1, 1, 2, 3, 4])
    trouble = {method: random.choice([0, 0, 0.1, 0.4, 1]) for method in methods}
    pace = {method: random.choice([1, 1, 1.5, 6]) for method in methods}
    is_coarse = random.random() < 0.5  # so that ratios tie
    planned = list(product(optima, methods, range(1, repeats + 1)))
    missing = random.choice([0, 0, 0, 0, 0, 0.15, 0.15, 0.8])
    runs = []
    for level, method, repeat in planned:
        noise = random.choice([1, 1, 2]) if is_coarse else random.lognormvariate(0, 0.3)
        run = {"key": f"{level} {method} {repeat}", "level": level, "method": method}
        run |= _solved(optima[level], pace[method] * noise)
        if random.random() < trouble[method]:
            run |= _unsolved(optima[level], random)
        if random.random() < 0.1:
            run["disturbed"] = random.choice(["starved", "suspended"])
        if not runs or random.random() >= missing:
            runs.append(run | {"repeat": repeat})
    _write(folder, optima, methods, planned, runs)


def _plan(optimum, detours=0):
    return ["0 RIGHT", "0 LEFT"] * detours + ["0 LEFT"] * optimum


def _solved(optimum, cost):
    return {
        "status": "optimal",
        "plan": _plan(optimum),
        "lower_bound": optimum,
        "cpu_seconds": round(0.01 * optimum * cost, 4),
        "counts": {"conflicts": round(40 * (optimum - 3) * cost), "clauses": 900 * optimum},
    }


def _unsolved(optimum, random):
    stopped = random.choice(["timeout", "timeout", "timeout", "crash", "memory", "gave up"])
    return {
        "status": "unknown",
        "stopped": stopped,
        "plan": None,
        "best_plan": random.choice([None, _plan(optimum, 1), _plan(optimum, 2)]),
        "lower_bound": random.randrange(optimum),
        "cpu_seconds": LIMIT + 0.05 if stopped == "timeout" else random.random(),
    }


def _write(folder, optima, methods, planned, runs):
    shared = {"timeout": 60, "cpu_limit": LIMIT, "memory_mib": 100, "seed": 0, "machine": MACHINE}
    boards = {name: sketch("E" + "." * (turns - 1) + "0.") for name, turns in optima.items()}
    design = shared | {
        "version": 3,
        "methods": methods,
        "levels": [
            {"name": name, "cells": 9, "level": json.loads(format_level(board))}
            for name, board in boards.items()
        ],
        "runs": [" ".join(map(str, each)) for each in planned],
        "repeat": planned[-1][2],
        "jobs": None,
    }
    constant = shared | {"version": 1, "options": {}, "started": "2027-01-01T00:00:00+00:00"}
    folder.mkdir()
    (folder / "study.json").write_text(json.dumps(design))
    (folder / "runs.jsonl").write_text("".join(json.dumps(constant | run) + "\n" for run in runs))
