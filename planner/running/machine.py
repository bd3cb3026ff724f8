"""The hardware and the versions that a run's time depends on."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TypedDict

import psutil

from planner.version import __version__


class Machine(TypedDict):
    processor: str
    cores: int | None
    memory_gib: int
    system: str
    versions: dict[str, str]


@cache
def machine(packages: tuple[str, ...]) -> Machine:
    processor = platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if "model name" in line).partition(":")[2].strip()
    versions = {"python": platform.python_version(), "virus-planner": __version__}
    versions |= versions_of(["python-sat", "networkx", *packages])
    return {
        "processor": processor,
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / (1 << 30)),
        "system": f"{platform.system()} {platform.machine()}",
        "versions": versions,
    }


def versions_of(packages: Iterable[str]) -> dict[str, str]:
    """The versions of those packages that are installed."""
    versions = {}
    for package in packages:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions
