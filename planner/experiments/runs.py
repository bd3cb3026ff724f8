"""One run of a study: what identifies it, and performing it on this machine."""

from __future__ import annotations

import hashlib
import inspect
import json
import os
import platform
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from planner.experiments.store import Run
from planner.formats.levels import format_level
from planner.methods.contract import Answer, Progress
from planner.methods.table import BUILT_IN, Method
from planner.puzzle.level import Level
from planner.running.result import judge
from planner.running.supervisor import Limits, Watcher, supervise
from planner.version import __version__

_PACKAGES = ("python-sat", "networkx", "up-fast-downward", "up-symk")


class Job(NamedTuple):
    level_name: str
    level: Level
    method: Method
    limits: Limits
    seed: int
    repeat: int

    def identity(self) -> dict[str, Any]:
        """What a stored run says about where it belongs. Any difference changes the key."""
        facts = {
            "level": self.level_name,
            "method": self.method.label,
            "options": self.method.options,
            "timeout": self.limits.seconds,
            "memory_mib": self.limits.memory_mib,
            "seed": self.seed,
            "repeat": self.repeat,
        }
        code = __version__ if self.method.name in BUILT_IN else _source_of(self.method.function)
        content = json.dumps([facts, format_level(self.level), code], sort_keys=True)
        return {"key": hashlib.sha256(content.encode()).hexdigest()[:24], **facts}


def run_here(
    jobs: Sequence[Job], at_once: int, watch: Watcher | None = None
) -> Iterator[tuple[Job, Run]]:
    tasks = [partial(_seeded, job) for job in jobs]
    for number, outcome in supervise(tasks, jobs[0].limits, at_once, watch) if jobs else ():
        job = jobs[number]
        if outcome.stopped != "interrupted":
            result = judge(job.level, job.method.label, outcome)
            yield job, result.as_json() | {"machine": machine()}


@cache
def machine() -> dict[str, Any]:
    processor = platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if "model name" in line).partition(":")[2].strip()
    versions = {"python": platform.python_version(), "virus-planner": __version__}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return {
        "processor": processor,
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / (1 << 30)),
        "system": f"{platform.system()} {platform.machine()}",
        "versions": versions,
    }


def _seeded(job: Job, progress: Progress) -> Answer:
    random.seed(f"{job.seed} {job.repeat}")  # for methods that use the random module
    return job.method.run(job.level, progress)


def _source_of(function: Any) -> str:
    """So that editing one's own method runs it again."""
    with suppress(OSError, TypeError):
        return hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).hexdigest()
    code = getattr(function, "__code__", None)  # typed at a prompt
    return repr((code.co_code, code.co_consts, code.co_names) if code else function)
