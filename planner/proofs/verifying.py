"""Verifying folders: each certificate in a process of its own, and then each folder as a whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from planner.formats.files import folder_path
from planner.formats.text import Source
from planner.proofs.bundles.companions import companions_of
from planner.proofs.checkers import check_certificate
from planner.proofs.scripts import guides_for
from planner.proofs.trusted.inventory import Inventory
from planner.proofs.trusted.verdict import (
    Verdict,
    severity,
)
from planner.puzzle.errors import InputError
from planner.running.executor import Executor
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.wording.phrases import counted
from planner.wording.stops import Stop, why_unknown


def verify_all(
    folders: Sequence[Source],
    *,
    jobs: int | None,
    timeout: float | None,
    memory_mib: int | None,
    watcher: Watcher | None,
    on_verdict: Callable[[Verdict], None] = lambda verdict: None,
) -> list[Verdict]:
    """A verdict on each folder. `on_verdict` gets one for each fault and each certificate."""
    executor = Executor(Limits(timeout, memory_mib), watcher, jobs)
    inventories = [Inventory(folder_path(folder)) for folder in folders]
    certificates = [folder for inventory in inventories for folder in inventory.certificates]
    verdicts = _check_in_order(certificates, executor)
    wholes = []
    for inventory in inventories:
        parts = list(inventory.faults)
        for fault in parts:
            on_verdict(fault)
        for _ in inventory.certificates:
            parts.append(inventory.as_listed(next(verdicts)))
            on_verdict(parts[-1])
        wholes.append(_as_a_whole(inventory, parts))
    next(verdicts, None)  # lets the executor end its children, or pass on a Ctrl-C
    return wholes


def _check_in_order(folders: Sequence[Path], executor: Executor) -> Iterator[Verdict]:
    """The verdict on each certificate, without regard to what else its folder holds."""
    tasks = [Task(str(folder), partial(check_certificate, folder)) for folder in folders]
    ended: dict[int, Verdict] = {}
    reported = 0
    for number, outcome in executor.run(tasks):
        ended[number] = _verdict(folders[number], outcome)
        while reported in ended:
            yield ended.pop(reported)
            reported += 1


def _verdict(folder: Path, outcome: Outcome) -> Verdict:
    if isinstance(outcome.error, InputError):
        return Verdict(folder, False, str(outcome.error), Stop.UNREADABLE)
    if outcome.stopped:
        why = f"fault: {outcome.error}" if outcome.error else why_unknown(outcome.stopped)
        return Verdict(folder, False, why, outcome.stopped)
    verdict: Verdict = outcome.value
    return verdict


def _as_a_whole(inventory: Inventory, parts: list[Verdict]) -> Verdict:
    folder = inventory.folder
    worst = max(parts, key=severity)
    unvouched = tuple(inventory.unvouched(parts, _genuine_files(inventory, parts)))
    if not inventory.is_bundle:
        return replace(worst, unvouched=unvouched)
    if worst.verified:
        reason = f"{counted(len(parts), 'certificate')}, each as the index lists it"
    elif worst.stopped == Stop.UNREADABLE:
        reason = worst.reason
    else:
        reason = f"{worst.folder}: {worst.reason}"
    return Verdict(
        folder, worst.verified, reason, worst.stopped, parts=tuple(parts), unvouched=unvouched
    )


def _genuine_files(inventory: Inventory, parts: list[Verdict]) -> dict[Path, str]:
    """The text that this release gives each page and script."""
    texts = [
        (part.folder, guides_for(part.claim, Path(part.level_file)))
        for part in parts
        if part.verified and part.claim and part.level_file
    ]
    if inventory.is_bundle:
        texts.append((inventory.folder, companions_of(inventory.folder, inventory.rows.values())))
    return {folder / name: text for folder, named in texts for name, text in named.items()}
