"""Writing and checking certificates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from planner.formats.files import protect_inputs
from planner.formats.levels import LevelLike, as_file, as_level, label_of
from planner.formats.text import Source
from planner.methods.result import Result, judge
from planner.proofs import staging
from planner.proofs.kinds import KINDS
from planner.proofs.verifier import Verdict, check_certificate
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits, Outcome, Task, Watcher, why_unknown

SOURCES = ("auto", "solver", "layers")


def prove(
    level: LevelLike,
    out: Source,
    *,
    kind: str = "auto",
    source: str = "auto",
    force: bool = False,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Result:
    """Write a certificate of the fewest turns, or that there is no plan, in the folder `out`.

    The result's `route` is the kind of evidence. If its status is UNKNOWN, nothing was written.
    """
    from planner.proofs.prover import write_certificate

    loaded, folder = as_level(level), Path(out)
    _require_kind(kind, source)
    staging.require_room(folder, force=force)
    if not isinstance(level, Level):
        name, text = as_file(loaded, "level")
        unchanged = (folder / name).is_file() and (folder / name).read_bytes() == text.encode()
        replaced = [folder / each for each in staging.FILES if each != name or not unchanged]
        protect_inputs(replaced, [level])
    with staging.draft_in(folder) as draft:
        task = Task(label_of(level), partial(write_certificate, loaded, kind, source, draft))
        outcome = Executor(Limits(timeout, memory_mib), watcher).run_one(task)
        if isinstance(error := outcome.value, OSError):
            raise OSError(error.errno, error.strerror, str(folder))
        if isinstance(error, InputError):
            raise error.within(task.name)
        result = judge(loaded.limited_to(None), "prove", outcome)
        if not result.stopped:
            staging.publish(draft, folder)
    return result


def verify(
    folder: Source,
    *,
    jobs: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Verdict:
    """Check a certificate. Raises InputError if it cannot be read."""
    (verdict,) = verify_all([Path(folder)], Executor(Limits(timeout, memory_mib), watcher, jobs))
    if verdict.stopped == "unreadable":
        raise InputError(verdict.reason)
    return verdict


def verify_all(folders: Sequence[Path], executor: Executor) -> Iterator[Verdict]:
    """In order."""
    tasks = [Task(str(folder), partial(check_certificate, folder)) for folder in folders]
    ended: dict[int, Verdict] = {}
    reported = 0
    for number, outcome in executor.run(tasks):
        ended[number] = _verdict(folders[number], outcome)
        while reported in ended:
            yield ended[reported]
            reported += 1


def _verdict(folder: Path, outcome: Outcome) -> Verdict:
    if isinstance(outcome.value, InputError):
        return Verdict(folder, False, str(outcome.value), "unreadable")
    if outcome.stopped:
        why = f"fault: {outcome.value}" if outcome.value else why_unknown(outcome.stopped)
        return Verdict(folder, False, why, outcome.stopped)
    verdict: Verdict = outcome.value
    return verdict


def _require_kind(kind: str, source: str) -> None:
    if kind not in ("auto", *KINDS) or source not in SOURCES:
        raise InputError(f"kind is auto, {', '.join(KINDS)}; source is {', '.join(SOURCES)}")
    if source != "auto" and kind != "drat":
        raise InputError("--source goes with --kind drat")
