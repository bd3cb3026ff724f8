"""Writing certificates."""

from __future__ import annotations

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from planner.api import DEFAULT_MEMORY_MIB
from planner.api.verifying import check_in_order
from planner.encodings.table import ENCODINGS
from planner.formats.files import folder_path, is_folder, level_paths, protect_inputs
from planner.formats.levels import LevelLike, as_file, as_level, fingerprint, label_of, load_level
from planner.formats.names import as_among
from planner.formats.text import Source
from planner.methods.contract import Answer, Crash, Progress, Status
from planner.methods.sat.options import EncodingLike
from planner.outputs.folders import require_absent, writing_in
from planner.outputs.output import Output
from planner.outputs.receipts import Receipts
from planner.outputs.scratch import scratch_folder
from planner.proofs.bundles.bundle import Bundle, require_bundle_or_free, safe_name
from planner.proofs.trusted.certificate import read_certificate
from planner.proofs.trusted.claim import CERTIFICATE_FILES
from planner.proofs.trusted.index import IndexRow
from planner.proofs.writing import staging
from planner.proofs.writing.certifying import write_certificate
from planner.proofs.writing.wishes import AUTO, PREFERENCES, Wishes
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.solving.judging import judge
from planner.solving.result import Result
from planner.wording.stops import OUT_OF_RESOURCES, Stop

__all__ = ["AUTO", "PREFERENCES", "prove", "prove_all"]


def prove(
    level: LevelLike,
    out: Source,
    *,
    kind: str = "auto",
    source: str = "auto",
    encoding: EncodingLike = "auto",
    force: bool = False,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Result:
    """Write a certificate of the fewest turns, or that there is no plan, in the folder `out`.

    The result's `route` is the kind of evidence. If its status is UNKNOWN, nothing was written.
    """
    if is_folder(level):
        raise InputError("this is a folder; prove_all certifies its levels", source=str(level))
    loaded = as_level(level)
    folder = folder_path(out)
    wishes = _wishes(kind, source, encoding)
    require_fit = partial(_require_no_other_work, loaded, force)
    tell = (watcher or Watcher()).remark
    with writing_in(folder, Receipts.in_cache, tell, require_fit) as output:
        output.require_writable(CERTIFICATE_FILES)
        if not isinstance(level, Level):
            name, text = as_file(loaded, "level")
            unchanged = (folder / name).is_file() and (folder / name).read_bytes() == text.encode()
            replaced = [each for each in CERTIFICATE_FILES if each != name or not unchanged]
            protect_inputs(map(folder.joinpath, replaced), [level])
        with scratch_folder(folder) as scratch:
            draft = Path(scratch, "new")
            task = Task(label_of(level), partial(_write, loaded, wishes, draft))
            outcome = Executor(Limits(timeout, memory_mib), watcher).run_one(task)
            if isinstance(outcome.error, InputError):
                raise outcome.error.within(task.name)
            return _publish(loaded, outcome, draft, output, folder, force)


def _require_no_other_work(level: Level, force: bool, output: Output) -> None:
    folder = output.folder
    if (folder / "bundle.json").exists():
        raise InputError("this folder is a bundle; choose another", source=str(folder))
    if force:
        return
    try:
        certified = read_certificate(folder).setup.fingerprint()
    except InputError:
        foreign = [name for name in CERTIFICATE_FILES if not output.is_ours(name)]
        require_absent(folder, foreign, "it is not part of a certificate; --force replaces it")
        return
    if certified != fingerprint(level):
        cause = "this is the certificate of another level; --force replaces it"
        raise InputError(cause, source=str(folder))


def prove_all(
    levels: Source,
    out: Source,
    *,
    kind: str = "auto",
    source: str = "auto",
    encoding: EncodingLike = "auto",
    force: bool = False,
    jobs: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> dict[str, Result]:
    """Certify every level below a folder, as a bundle in `out`. The same call resumes.

    Returns the results of this call by level, without those that were certified already.
    """
    folder = folder_path(out)
    wishes = _wishes(kind, source, encoding)
    watcher = watcher or Watcher()
    found = _levels_below(folder_path(levels))
    executor = Executor(Limits(timeout, memory_mib), watcher, jobs)
    with (
        writing_in(folder, Receipts.inside, watcher.remark, require_bundle_or_free) as output,
        scratch_folder(folder) as scratch,
    ):
        bundle = Bundle(output)
        certified = bundle.certified()
        named = _as_certified(found, certified)
        kept = [name for name in certified if not (force and name in named)]
        rows = {name: bundle.row_on_disk(name) for name in kept}
        _require_as_wanted(bundle, rows, named, kind)
        results: dict[str, Result] = {}
        for name, limit in _verify_doubtful(bundle, kept, executor).items():
            rows[name] = IndexRow(name, rows[name].fingerprint)
            results[name] = Result(Status.UNKNOWN, "prove", stopped=limit.value)
            watcher.remark(f"{name}: its certificate stays, but a limit came before it was checked")
        pending = [name for name in named if name not in rows]
        rows |= {name: IndexRow(name, fingerprint(named[name])) for name in pending}
        bundle.write(rows.values())
        drafts = [Path(scratch, str(number)) for number in range(len(pending))]
        tasks = [
            Task(name, partial(_write, named[name], wishes, draft))
            for name, draft in zip(pending, drafts, strict=True)
        ]
        done = len(named) - len(pending)
        watcher.advanced(done, len(named))
        try:
            for number, outcome in executor.run(tasks):
                name = pending[number]
                place = bundle.certificate(name)
                results[name] = _publish(named[name], outcome, drafts[number], output, place, force)
                if not results[name].stopped:
                    bundle.note_as_sound(name)
                    rows[name] = bundle.row_on_disk(name)
                done += 1
                watcher.advanced(done, len(named))
        finally:
            bundle.write(rows.values())
    return results


def _require_as_wanted(
    bundle: Bundle, rows: dict[str, IndexRow], named: dict[str, Level], kind: str
) -> None:
    """The rows come from the certificates' own level files, so no short fingerprint is trusted."""
    for name, row in rows.items():
        if name not in named:
            continue
        other_kind = kind != AUTO and row.kind not in (kind, "none")
        if other_kind or row.fingerprint != fingerprint(named[name]):
            cause = "it is of another level or kind; --force replaces it"
            raise InputError(cause, source=str(bundle.certificate(name)))


def _verify_doubtful(bundle: Bundle, kept: list[str], executor: Executor) -> dict[str, Stop]:
    """The index repeats their claims, so those that are not as we left them are verified first.

    Returns the limit that came first, for each that could not be.
    """
    doubtful = [name for name in kept if not bundle.is_known_sound(name)]
    verdicts = list(check_in_order(list(map(bundle.certificate, doubtful)), executor))
    limits = {}
    for name, verdict in zip(doubtful, verdicts, strict=True):
        if verdict.verified:
            bundle.note_as_sound(name)
        elif verdict.stopped in OUT_OF_RESOURCES:
            limits[name] = verdict.stopped
    for verdict in verdicts:
        if verdict.stopped == Stop.CRASH:
            raise Crash(f"{verdict.folder}: {verdict.reason}")
        if not verdict.verified and verdict.stopped not in OUT_OF_RESOURCES:
            cause = f"it does not verify ({verdict.reason}); remove it to have it proved again"
            raise InputError(cause, source=str(verdict.folder))
    return limits


def _write(level: Level, wishes: Wishes, draft: Path, progress: Progress) -> Answer:
    draft.mkdir()
    return write_certificate(level, wishes, draft, progress)


def _publish(
    level: Level, outcome: Outcome, draft: Path, output: Output, folder: Path, force: bool
) -> Result:
    error = outcome.error
    if isinstance(error, OSError):
        raise OSError(error.errno, error.strerror, str(folder))
    result = judge(level.limited_to(None), "prove", outcome)
    if outcome.stopped:  # the bounds may have met, but there is no certificate
        stopped = result.stopped or outcome.stopped.value
        result = replace(result, status=Status.UNKNOWN, plan=None, stopped=stopped)
    if isinstance(error, InputError):
        result = replace(result, stopped=Stop.UNSUPPORTED.value)
    if not result.stopped:
        staging.publish(draft, output, folder, force=force)
    shutil.rmtree(draft, ignore_errors=True)
    return result


def _levels_below(folder: Path) -> dict[str, Level]:
    named: dict[str, Level] = {}
    for path in map(Path, level_paths([folder])):
        name = safe_name(path.relative_to(folder).as_posix() if path != folder else path.name)
        while name in named:
            name += "_"
        named[name] = load_level(path)
    return named


def _as_certified(levels: dict[str, Level], certified: list[str]) -> dict[str, Level]:
    """Each under the name of its certificate, which may spell its accents another way."""
    others = [name for name in certified if name not in levels]
    return {as_among(name, others): level for name, level in levels.items()}


def _wishes(kind: str, source: str, encoding: EncodingLike) -> Wishes:
    if isinstance(encoding, type):  # a subclass is none of the frozen ones, whatever its name
        names = (name for name, ours in ENCODINGS.items() if ours is encoding)
        encoding = next(names, encoding.__qualname__ + " (a class of your own)")
    return Wishes.of(kind, source=source, encoding=encoding)
