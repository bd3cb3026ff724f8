"""Writing certificates."""

from __future__ import annotations

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from planner.encodings.table import FROZEN
from planner.formats.files import level_paths, protect_inputs
from planner.formats.levels import LevelLike, as_file, as_level, fingerprint, label_of, load_level
from planner.formats.text import Source
from planner.methods.contract import Answer, Progress
from planner.methods.result import Result, judge
from planner.proofs import staging
from planner.proofs.bundle import Bundle, Row, safe_name
from planner.proofs.kinds import KINDS
from planner.proofs.prover import write_certificate
from planner.proofs.solution import Wishes
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.log import sole_writer
from planner.running.tasks import DEFAULT_MEMORY_MIB, Limits, Outcome, Task, Watcher

CHOICES = {
    "kind": ("auto", *KINDS),
    "source": ("auto", "solver", "layers"),
    "encoding": ("auto", *FROZEN),
}


def prove(
    level: LevelLike,
    out: Source,
    *,
    kind: str = "auto",
    source: str = "auto",
    encoding: str = "auto",
    force: bool = False,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> Result:
    """Write a certificate of the fewest turns, or that there is no plan, in the folder `out`.

    The result's `route` is the kind of evidence. If its status is UNKNOWN, nothing was written.
    """
    if not isinstance(level, Level) and Path(level).is_dir():
        raise InputError("this is a folder; prove_all certifies its levels", source=str(level))
    loaded, folder, wishes = as_level(level), Path(out), _wishes(kind, source, encoding)
    staging.require_room(folder, force=force)
    if not isinstance(level, Level):
        name, text = as_file(loaded, "level")
        unchanged = (folder / name).is_file() and (folder / name).read_bytes() == text.encode()
        replaced = [folder / each for each in staging.FILES if each != name or not unchanged]
        protect_inputs(replaced, [level])
    with staging.draft_in(folder) as draft:
        task = Task(label_of(level), partial(_write, loaded, wishes, draft / "new"))
        outcome = Executor(Limits(timeout, memory_mib), watcher).run_one(task)
        if isinstance(outcome.value, InputError):
            raise outcome.value.within(task.name)
        return _publish(loaded, outcome, draft / "new", folder)


def prove_all(
    levels: Source,
    out: Source,
    *,
    kind: str = "auto",
    source: str = "auto",
    encoding: str = "auto",
    force: bool = False,
    jobs: int | None = None,
    timeout: float | None = None,
    memory_mib: int | None = DEFAULT_MEMORY_MIB,
    watcher: Watcher | None = None,
) -> dict[str, Result]:
    """Certify every level below a folder, as a bundle in `out`. The same call resumes.

    Returns the results of this call by level, without those that were certified already.
    """
    bundle, wishes = Bundle(Path(out)), _wishes(kind, source, encoding)
    named, watcher = _levels_below(Path(levels), bundle.folder), watcher or Watcher()
    bundle.take()
    with sole_writer(bundle.folder), staging.draft_in(bundle.folder) as draft:
        kept = [name for name in bundle.certified() if not (force and name in named)]
        rows = {name: bundle.row_on_disk(name) for name in kept}
        pending = [name for name in named if name not in rows]
        for name in filter(named.get, kept):
            other_kind = kind != "auto" and rows[name].kind not in (kind, "none")
            if other_kind or rows[name].fingerprint != fingerprint(named[name]):
                cause = "it is of another level or kind; --force replaces it"
                raise InputError(cause, source=str(bundle.certificate(name)))
        rows = {name: Row(name, fingerprint(named[name])) for name in pending} | rows
        bundle.write(rows.values())
        drafts = [draft / str(number) for number in range(len(pending))]
        works = [partial(_write, named[n], wishes, d) for n, d in zip(pending, drafts, strict=True)]
        executor, results = (
            Executor(Limits(timeout, memory_mib), watcher, jobs),
            dict[str, Result](),
        )
        watcher.advanced(len(named) - len(pending), len(named))
        try:
            for number, outcome in executor.run(list(map(Task, pending, works))):
                name, folder = pending[number], bundle.certificate(pending[number])
                results[name] = _publish(named[name], outcome, drafts[number], folder)
                if not results[name].stopped:
                    rows[name] = bundle.row_on_disk(name)
                watcher.advanced(len(named) - len(pending) + len(results), len(named))
        finally:
            bundle.write(rows.values())
    return results


def _write(level: Level, wishes: Wishes, draft: Path, progress: Progress) -> Answer:
    draft.mkdir()
    return write_certificate(level, wishes, draft, progress)


def _publish(level: Level, outcome: Outcome, draft: Path, folder: Path) -> Result:
    if isinstance(error := outcome.value, OSError):
        raise OSError(error.errno, error.strerror, str(folder))
    result = judge(level.limited_to(None), "prove", outcome)
    if isinstance(error, InputError):
        result = replace(result, stopped="unsupported")
    if not result.stopped:
        staging.publish(draft, folder)
    shutil.rmtree(draft, ignore_errors=True)
    return result


def _levels_below(folder: Path, out: Path) -> dict[str, Level]:
    own = [out.resolve() / "certificates", out.resolve() / "bundle.json"]
    named: dict[str, Level] = {}
    for path in map(Path, level_paths([folder])):
        if not any(map(path.resolve().is_relative_to, own)):
            name = safe_name(path.relative_to(folder).as_posix() if path != folder else path.name)
            while name in named:
                name += "_"
            named[name] = load_level(path)
    if not named:
        raise InputError("this folder holds no level", source=str(folder))
    return named


def _wishes(kind: str, source: str, encoding: str) -> Wishes:
    wishes = Wishes(kind, source, encoding)
    for name, value in wishes._asdict().items():
        if value not in CHOICES[name]:
            raise InputError(f"{name} is one of {', '.join(CHOICES[name])}, not {value!r}")
    for name, value, needed in (("source", source, "drat"), ("encoding", encoding, "lrat")):
        if value != "auto" and kind != needed:
            raise InputError(f"--{name} goes with --kind {needed}")
    return wishes
