"""What a task uses, as seen from outside its process, and whether the machine got in its way."""

from __future__ import annotations

from bisect import bisect_right

from planner.running.process_tree import MeterReading

LONGEST_BLINK = 1.0  # seconds between two readings; after more, we were suspended ourselves
# A task is disturbed once it has lost so many seconds. Starvation must also be a share of its time,
# since no task has a processor wholly to itself.
LEAST_LOSS = 0.5
STARVED_SHARE = 0.2


class Meter:
    """One task's readings. A task that sleeps, or waits for a disk, loses nothing by that."""

    def __init__(self, cpu_before: float) -> None:
        self._cpu_before = cpu_before  # what the process had used when the task began
        self._times = [0.0]
        self._cpu_by_then = [0.0]
        self._ever_seen: dict[int, float] = {}
        self._starved = self._suspended = 0.0  # seconds
        self.cpu_seconds = 0.0

    def note_cpu(self, process_total: float) -> None:
        """Note a reading of the CPU time.

        Every source can miss some of the time, and none adds any. So the highest is right.
        """
        self.cpu_seconds = max(self.cpu_seconds, process_total - self._cpu_before)

    def note_reading(self, seconds: float, reading: MeterReading) -> None:
        # Windows and macOS forget the time of a process that has ended.
        self._ever_seen |= reading.own_cpu_seconds
        self.note_cpu(max(reading.cpu_seconds, sum(self._ever_seen.values())))
        elapsed = seconds - self._times[-1]
        if "stopped" in reading.states or elapsed > LONGEST_BLINK:
            self._suspended += elapsed
        elif "running" in reading.states:  # or ready to, and waiting for a processor
            self._starved += elapsed - (self.cpu_seconds - self._cpu_by_then[-1])
        self._times.append(seconds)
        self._cpu_by_then.append(self.cpu_seconds)

    def cpu_by(self, seconds: float) -> float:
        """The CPU time at the last reading up to then."""
        return self._cpu_by_then[bisect_right(self._times, seconds) - 1]

    def disturbance(self, seconds: float) -> str | None:
        """How the machine got in the way of a task that took so many seconds, if it did."""
        if self._suspended >= LEAST_LOSS or seconds - self._times[-1] > LONGEST_BLINK:
            return "suspended"
        if self._starved >= max(LEAST_LOSS, STARVED_SHARE * seconds):
            return "starved"
        return None
