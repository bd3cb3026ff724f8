"""Writing and checking certificates."""

from __future__ import annotations

from planner.formats.levels import LevelLike
from planner.formats.text import Source
from planner.methods.sat.options import EncodingLike
from planner.proofs.trusted.verdict import (
    Verdict,
)
from planner.proofs.verifying import verify_all
from planner.proofs.writing.prover import Prover
from planner.puzzle.errors import InputError
from planner.running.tasks import DEFAULT_MEMORY_MIB, Watcher
from planner.solving.given_plans import PlanLike
from planner.solving.result import Result
from planner.solving.runner import Gap
from planner.wording.stops import Stop


def prove(
    level: LevelLike,
    out: Source,
    *,
    kind: str = "auto",
    source: str = "auto",
    encoding: EncodingLike = "auto",
    gap: Gap = None,
    plan: PlanLike | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Result:
    """Write a certificate of the fewest turns, or that there is no plan, in the folder `out`.

    The result's `route` is the kind of evidence. If its status is UNKNOWN, the certificate is of
    the result's interval, and the same call goes on from there.
    """
    prover = Prover(
        kind=kind,
        source=source,
        encoding=encoding,
        gap=gap,
        force=force,
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
        memory_mib=memory_mib,
        watcher=watcher,
    )
    (result,) = prover.prove(level, out, plan)
    return result


def prove_all(
    levels: Source,
    out: Source,
    *,
    kind: str = "auto",
    source: str = "auto",
    encoding: EncodingLike = "auto",
    gap: Gap = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> dict[str, Result]:
    """Certify every level below a folder, as a bundle in `out`. The same call resumes.

    Returns the results of this call by level, without those that were settled already.
    """
    prover = Prover(
        kind=kind,
        source=source,
        encoding=encoding,
        gap=gap,
        force=force,
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
        memory_mib=memory_mib,
        watcher=watcher,
    )
    return dict(prover.prove_all(levels, out))


def verify(
    folder: Source,
    *,
    jobs: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Verdict:
    """Check a certificate, or a whole bundle. Raises InputError if it cannot be read."""
    (verdict,) = verify_all(
        [folder], jobs=jobs, timeout=timeout, memory_mib=memory_mib, watcher=watcher
    )
    if verdict.stopped == Stop.UNREADABLE:
        raise InputError(verdict.reason)
    return verdict
