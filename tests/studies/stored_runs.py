"""Editing a stored study, as if it had come from elsewhere."""

import json
from pathlib import Path

from tests.support import json_lines


def edit_runs(folder, change):
    path = Path(folder, "runs.jsonl")
    runs = [run | change(run) for run in json_lines(path.read_text())]
    path.write_text("".join(json.dumps(run) + "\n" for run in runs))


def edit_design(folder, change):
    path = Path(folder, "study.json")
    design = json.loads(path.read_text())
    change(design)
    path.write_text(json.dumps(design))


def move_to_another_machine(folder):
    edit_runs(folder, lambda run: {"machine": run["machine"] | {"processor": "Z80"}})


def as_release_0_3_stored_it(folder):
    def forget(design):
        design["version"] = 1
        for name in ("vary_seed", "commands", "recipes", "other_limits", "earlier"):
            del design[name]

    edit_design(folder, forget)
    edit_runs(folder, lambda run: {"work": None, "code": None, "started": None, "sources": []})
