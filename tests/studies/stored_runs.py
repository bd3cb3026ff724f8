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
    edit_design(folder, lambda design: design["machine"].update(processor="Z80"))


def as_release_0_3_stored_it(folder):
    def forget(design):
        design["version"] = 1
        for name in ("vary_seed", "commands", "recipes", "other_limits", "parts"):
            del design[name]

    edit_design(folder, forget)
    edit_runs(folder, lambda run: {"started": None, "sources": []})
    Path(folder, ".virus-planner-receipts").unlink()


def put_earlier_runs_back(folder):
    """Releases up to 0.3.0 kept them in the one log, with keys of their own."""
    logs = [*sorted(Path().glob(f"{folder}.*/runs.jsonl")), Path(folder, "runs.jsonl")]
    for number, log in enumerate(logs[:-1]):
        edit_runs(log.parent, lambda run, number=number: {"key": f"{number} {run['key']}"})
    logs[-1].write_text("".join(log.read_text() for log in logs))
    edit_runs(folder, lambda run: {"started": None, "sources": []})
