"""A study's folder: study.json says what is wanted, and runs.jsonl grows as runs finish."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from planner.formats.files import write_file
from planner.formats.level_json import parse_json, require_version
from planner.formats.text import read_text
from planner.puzzle.errors import InputError

STUDY_FORMAT, RUN_FORMAT = "virus-planner-study", "virus-planner-run"
VERSION = 1

Run = dict[str, Any]

_NUMBER, _NONE = (int, float), type(None)
_STUDY_FIELDS = {"levels": list, "methods": list, "timeout": _NUMBER, "runs": list}
_RUN_FIELDS = {
    **dict.fromkeys(["key", "level", "method", "status"], str),
    **dict.fromkeys(["turns", "lower_bound"], (int, _NONE)),
    **dict.fromkeys(["stopped", "error"], (str, _NONE)),
    **{"seconds": _NUMBER, "counts": dict, "horizons": list, "machine": dict},
}


class Study(NamedTuple):
    settings: dict[str, Any]
    runs: list[Run]  # the finished ones that the settings ask for, in their order


def load_study(folder: Path) -> Study:
    path = folder / "study.json"
    settings = _parse(read_text(path, 1 << 30), STUDY_FORMAT, _STUDY_FIELDS, path, None)
    finished = finished_runs(folder)
    return Study(settings, [finished[key] for key in settings["runs"] if key in finished])


def finished_runs(folder: Path) -> dict[str, Run]:
    path = folder / "runs.jsonl"
    # Whatever follows the last newline was cut off by a kill.
    lines = path.read_bytes().decode("utf-8", "replace").split("\n")[:-1] if path.exists() else []
    numbered = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    runs = [_parse(line, RUN_FORMAT, _RUN_FIELDS, path, number) for number, line in numbered]
    return {run["key"]: run for run in runs}


@contextmanager
def recording(
    folder: Path, settings: dict[str, Any]
) -> Iterator[tuple[dict[str, Run], Callable[[Run], None]]]:
    """Take the folder for one study. Gives the runs so far, and a function that stores another."""
    if (folder / "study.json").exists():
        load_study(folder)
    else:
        for name in ("results.csv", "report.html", "summary.md", "summary.tex", "plots"):
            if (folder / name).exists():
                cause = "it is not part of a study, and would be overwritten; choose another folder"
                raise InputError(cause, source=str(folder / name))
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock, (folder / "runs.jsonl").open("a+b") as log:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise InputError("another compare is writing here", source=str(folder)) from None
        finished = finished_runs(folder)
        log.seek(0)
        log.truncate(log.read().rfind(b"\n") + 1)
        head = {"format": STUDY_FORMAT, "version": VERSION}
        write_file(folder / "study.json", json.dumps(head | settings) + "\n")

        def record(run: Run) -> None:
            log.write(json.dumps(run | {"format": RUN_FORMAT, "version": VERSION}).encode() + b"\n")
            log.flush()
            os.fsync(log.fileno())

        yield finished, record


def _parse(
    text: str, format_name: str, fields: dict[str, Any], path: Path, line: int | None
) -> dict[str, Any]:
    try:
        document = parse_json(text)
        if not isinstance(document, dict):
            raise InputError("expected a JSON object")
        require_version(document, format_name, VERSION)
        for name, types in fields.items():
            if name not in document or not isinstance(document[name], types):
                raise InputError(f"the field '{name}' is missing or has the wrong type")
    except InputError as error:
        raise InputError(error.cause, line or error.line, str(path)) from None
    return document
