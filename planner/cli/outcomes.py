"""Saying what a run came to, in a line and in an exit code."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence

from planner.cli.console import Exit, remark, status_line
from planner.cli.options import limits_of
from planner.methods.contract import Status
from planner.methods.table import resolve
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.child import Child
from planner.running.result import Result
from planner.running.solving import solve_all
from planner.running.supervisor import Limits, Outcome, Watcher, supervise
from planner.running.worker import Task
from planner.wording import counted

_STOPS = {
    "timeout": "the time limit came first",
    "memory": "the memory limit came first",
    "positions": "the position limit came first",
}


def exit_code(result: Result) -> Exit:
    if result.error or result.cross_check == "disagreed":
        return Exit.FAULT
    return {Status.OPTIMAL: Exit.YES, Status.UNKNOWN: Exit.LIMIT}.get(result.status, Exit.NO)


def summary(level: Level, result: Result) -> str:
    if result.status is Status.OPTIMAL:
        text = f"optimal, {counted(result.turns or 0, 'turn')}"
    elif result.status is Status.UNSOLVABLE:
        text = "unsolvable: no plan exists"
    elif result.status is Status.EXCEEDS_MAX_TURNS:
        limit = counted(level.max_turns or 0, "turn")
        text = f"no plan within the limit of {limit}; {_bound(result.lower_bound or 0)}"
    else:
        text = why_unknown(result.stopped, result.error, result.lower_bound or 0)
    route = f" by {result.route}" if result.route and result.route not in result.method else ""
    checked = f"; cross-check with bfs: {result.cross_check}" if result.cross_check else ""
    return f"{text} ({result.method}{route}, {result.seconds:.2f} s){checked}"


def why_unknown(stopped: str | None, error: object, lower_bound: int) -> str:
    if stopped in ("crash", "invalid"):
        return f"fault: {error}"
    bound = f"; {_bound(lower_bound)}" if lower_bound else ""
    return f"unknown: {_STOPS.get(stopped or '', stopped)}{bound}"


def watcher(names: Sequence[str]) -> Watcher:
    def watch(running: dict[int, Child]) -> None:
        for number, child in list(running.items())[:1]:
            progress = child.progress
            parts = [f"{child.seconds:.1f} s"]
            if progress.lower_bound:
                parts.append(f"horizon {progress.lower_bound - 1} ruled out")
            for name in ("positions", "proof_steps", "layouts"):
                if name in progress.counts:
                    parts.append(f"{int(progress.counts[name]):,} {name.replace('_', ' ')}")
            status_line.show(f"{names[number][-40:]}: {', '.join(parts)}")

    return watch


def solve_one(level: Level, arguments: Namespace) -> Result:
    method, watch = resolve(arguments.method, arguments.solver), watcher(["solving"])
    (result,) = solve_all([level], method, limits_of(arguments), watch=watch)
    return result


def run_limited(name: str, task: Task, limits: Limits) -> Outcome:
    """Run one task with live progress. Bad input and failed writes are raised again here."""
    outcomes = []
    for _, outcome in supervise([task], limits, watch=watcher([name])):
        if isinstance(outcome.value, InputError | OSError):
            raise outcome.value
        if outcome.stopped:
            why = why_unknown(outcome.stopped, outcome.value, outcome.progress.lower_bound)
            remark(f"{name}: {why}")
        outcomes.append(outcome)
    status_line.clear()
    return outcomes[0]


def stop_code(outcome: Outcome) -> Exit:
    return Exit.FAULT if outcome.stopped == "crash" else Exit.LIMIT


def _bound(lower_bound: int) -> str:
    return f"any plan needs at least {counted(lower_bound, 'turn')}"
