"""Checking certificates and bundles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from planner.formats.text import Source, quoted
from planner.proofs.bundle import Bundle, Row
from planner.proofs.verifier import Verdict, check_certificate
from planner.puzzle.errors import InputError
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits, Outcome, Task, Watcher, why_unknown
from planner.wording import counted


def verify(
    folder: Source,
    *,
    jobs: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Verdict:
    """Check a certificate, or a whole bundle. Raises InputError if it cannot be read."""
    executor = Executor(Limits(timeout, memory_mib), watcher, jobs)
    verdicts = list(verify_all([Path(folder)], executor))
    verdict = next((each for each in verdicts if not each.verified), verdicts[0])
    if verdict.stopped == "unreadable":
        raise InputError(verdict.reason)
    if not Bundle(Path(folder)).exists():
        return verdict
    reason = f"{counted(len(verdicts), 'certificate')}, each as the index lists it"
    reason = reason if verdict else f"{verdict.folder}: {verdict.reason}"
    return Verdict(Path(folder), verdict.verified, reason, verdict.stopped, parts=tuple(verdicts))


def verify_all(folders: Sequence[Path], executor: Executor) -> Iterator[Verdict]:
    """A verdict for each certificate, in order, and for each fault of an index."""
    wanted: list[tuple[Path, Row | None]] = []
    for folder in folders:
        if not (bundle := Bundle(folder)).exists():
            wanted.append((folder, None))
            continue
        try:
            rows = bundle.rows()
        except InputError as error:
            yield Verdict(folder, False, str(error), "unreadable")
            continue
        faults = {verdict.folder: verdict for verdict in _faults_of_index(bundle, rows)}
        yield from faults.values()
        listed = [(bundle.certificate(row.level), row) for row in rows]
        wanted += [entry for entry in listed if entry[0] not in faults]
    tasks = [Task(str(folder), partial(check_certificate, folder)) for folder, _ in wanted]
    ended: dict[int, Verdict] = {}
    reported = 0
    for number, outcome in executor.run(tasks):
        ended[number] = _verdict(*wanted[number], outcome)
        while reported in ended:
            yield ended[reported]
            reported += 1


def _faults_of_index(bundle: Bundle, rows: list[Row]) -> Iterator[Verdict]:
    listings, certified = Counter(row.level for row in rows), set(bundle.certified())
    if not rows:
        yield Verdict(bundle.folder, False, "index.csv lists nothing")
    for name in sorted(certified - set(listings)):
        yield Verdict(bundle.certificate(name), False, "index.csv does not list it")
    for row in rows:
        folder = bundle.certificate(row.level)
        if listings[row.level] > 1:
            yield Verdict(folder, False, "index.csv lists it more than once")
        elif row.level not in certified and row == Row(row.level, row.fingerprint):
            yield Verdict(folder, False, "the index says that it has not been proved", "unproved")
        elif row.level not in certified:
            yield Verdict(folder, False, "index.csv lists it, but the certificate is missing")


def _verdict(folder: Path, listed: Row | None, outcome: Outcome) -> Verdict:
    if isinstance(outcome.value, InputError):
        return Verdict(folder, False, str(outcome.value), "unreadable")
    if outcome.stopped:
        why = f"fault: {outcome.value}" if outcome.value else why_unknown(outcome.stopped)
        return Verdict(folder, False, why, outcome.stopped)
    verdict: Verdict = outcome.value
    if listed and verdict.verified and verdict.level and verdict.claim:
        actual = Row.of(listed.level, verdict.level, verdict.claim, folder)
        for column, said, found in zip(Row._fields, listed, actual, strict=True):
            if said != found:
                reason = f"index.csv gives the {column} as {quoted(said)}, not {quoted(found)}"
                return replace(verdict, verified=False, reason=reason)
    return verdict
