"""What two runs must have in common before their times may be compared."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct

from planner.running.machine import Machine
from planner.wording.phrases import joined_by_and


class Hardware(NamedTuple):
    processor: str
    cores: int | None
    memory_gib: int
    system: str

    @classmethod
    def of(cls, machine: Machine) -> Hardware:
        return cls(machine["processor"], machine["cores"], machine["memory_gib"], machine["system"])

    def __str__(self) -> str:
        return f"{self.processor}, {self.cores} cores, {self.memory_gib} GiB, {self.system}"


class RunLimits(Struct, frozen=True):
    """The limits of each run."""

    timeout: float
    cpu_limit: float | None
    memory_mib: int | float | None

    @property
    def seconds(self) -> float:
        """The most CPU time that it leaves one core."""
        return min(self.timeout, self.cpu_limit or self.timeout)

    def __str__(self) -> str:
        cpu = [f"{self.cpu_limit:g} s of CPU time"] if self.cpu_limit else []
        memory = f"{self.memory_mib or 'unlimited'} MiB"
        return joined_by_and([*cpu, f"{self.timeout:g} s of wall time", memory])


class Conditions(NamedTuple):
    hardware: Hardware
    run_limits: RunLimits

    def __str__(self) -> str:
        return f"{self.run_limits}, on {self.hardware}"
