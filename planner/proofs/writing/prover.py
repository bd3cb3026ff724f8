"""Taking the folder of a certificate or a bundle, and going on from what it holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from planner.encodings.table import ENCODINGS
from planner.formats.files import folder_path, is_folder, protect_inputs
from planner.formats.levels import LevelLike, as_file, as_level, fingerprint, label_of
from planner.formats.text import Source
from planner.methods.contract import Crash, Status
from planner.methods.sat.backends.table import PACKAGES
from planner.methods.sat.options import EncodingLike
from planner.outputs.folders import require_absent, writing_in
from planner.outputs.output import Output
from planner.outputs.receipts import Receipts
from planner.outputs.scratch import scratch_folder
from planner.proofs.bundles.bundle import Bundle, require_bundle_or_free
from planner.proofs.bundles.levels import as_certified, levels_below
from planner.proofs.trusted.certificate import read_certificate
from planner.proofs.trusted.claim import CERTIFICATE_FILES
from planner.proofs.trusted.index import IndexRow
from planner.proofs.writing.bounds import CertifiedBounds
from planner.proofs.writing.certifying import Certifier
from planner.proofs.writing.directory import Directory
from planner.proofs.writing.mending import examine, mend
from planner.proofs.writing.options import ProofOptions
from planner.proofs.writing.scheduling import Scheduler
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.local import uninterrupted
from planner.running.tasks import Limits, Outcome, Task, Watcher
from planner.solving.given_plans import PlanLike, winning_plan
from planner.solving.result import Result
from planner.solving.runner import Gap, turns_in
from planner.wording.stops import Stop

_FORCE_ADVICE = "--force replaces the certificate"

Begin = Callable[[], Certifier]  # a level's time limit runs from this call


class Prover:
    """Writes certificates and bundles.

    Its methods yield each result as it comes. Ctrl-C yields those begun, and then goes on.
    """

    def __init__(
        self,
        *,
        kind: str,
        source: str,
        encoding: EncodingLike,
        gap: Gap,
        force: bool,
        jobs: int | None,
        scheduler: str | None,
        timeout: float | None,
        memory_mib: int | None,
        watcher: Watcher | None,
    ) -> None:
        limits = Limits(timeout, memory_mib)
        self._executor = Executor(limits, watcher, jobs, scheduler, packages=PACKAGES)
        self._watcher = watcher or Watcher()
        self._options = _options(kind, source, encoding)._replace(gap=turns_in(gap))
        self._force = force
        self._directories: list[Directory] = []
        if scheduler and kind in ("layers", "drat"):
            self._watcher.remark(f"--scheduler has no effect, since --kind {kind} has no cubes")

    @property
    def written(self) -> int:
        """The certificates that it has written or narrowed."""
        return sum(directory.is_renewed for directory in self._directories)

    def prove(self, level: LevelLike, out: Source, plan: PlanLike | None) -> Iterator[Result]:
        if is_folder(level):
            raise InputError("this is a folder; prove_all certifies its levels", source=str(level))
        loaded = as_level(level)
        name = label_of(level)
        folder = folder_path(out)
        options = self._options._replace(plan=winning_plan(loaded, plan))
        require_fit = partial(_require_no_other_work, loaded, self._force)
        with writing_in(folder, Receipts.in_cache, self._watcher.remark, require_fit) as output:
            output.require_writable(CERTIFICATE_FILES)
            if not isinstance(level, Level):
                _protect_level_file(level, loaded, folder)
            directory = self._directory(output, folder)
            is_resumed = not self._force and (folder / "claim.json").is_file()
            for _, outcome in self._mend({name: directory} if is_resumed else {}, folder):
                yield self._unchecked(name, outcome)
                return
            with scratch_folder(folder) as scratch:
                begin = self._beginning(name, loaded, options, directory, scratch, is_resumed)
                for _, result in Scheduler([begin], self._executor).results():
                    if result.route or result.stopped != Stop.UNSUPPORTED:
                        yield result
                    if result.stopped == Stop.UNSUPPORTED:
                        raise InputError(str(result.error), source=name)

    def prove_all(
        self, levels: Source, out: Source, *, with_settled: bool = False
    ) -> Iterator[tuple[str, Result]]:
        """Certify each level below a folder.

        `with_settled` adds a result for each level that needs no more work.
        """
        folder = folder_path(out)
        found = levels_below(folder_path(levels))
        remark = self._watcher.remark
        with (
            writing_in(folder, Receipts.inside, remark, require_bundle_or_free) as output,
            scratch_folder(folder) as scratch,
        ):
            bundle = Bundle(output)
            certified = bundle.certified()
            named = as_certified(found, certified)
            directories = {
                name: self._directory(output, bundle.certificate(name))
                for name in dict.fromkeys([*certified, *named])
            }
            kept = {
                name: directories[name]
                for name in certified
                if self._is_kept(directories[name], named.get(name))
            }
            rows, unchecked = self._take_over(bundle, kept, named)
            bundle.write()
            yield from unchecked.items()
            settled = [name for name in rows if rows[name].status != "bounded"]
            passed_over = {*unchecked, *([] if with_settled else settled)}
            pending = {
                name: self._beginning(
                    name, level, self._options, directories[name], scratch, name in rows
                )
                for name, level in named.items()
                if name not in passed_over
            }
            yield from self._fill(bundle, pending, len(named))

    def _take_over(
        self, bundle: Bundle, kept: dict[str, Directory], named: dict[str, Level]
    ) -> tuple[dict[str, IndexRow], dict[str, Result]]:
        """Fill the index, which repeats only claims that are checked.

        Returns the certificates' rows, and a result for each where a limit came before its check.
        """
        unchecked = {}
        unreadable = set()
        for name, outcome in self._mend(kept, bundle.folder):
            if name not in named:  # --force would not help
                outcome.raise_bad_input()
            if self._force and isinstance(outcome.error, InputError):
                unreadable.add(name)
            else:
                unchecked[name] = self._unchecked(name, outcome)
        rows = {name: bundle.row_on_disk(name) for name in kept if name not in unreadable}
        for name in named.keys() - rows.keys():
            bundle.enter(IndexRow(name, fingerprint(named[name])))
        for name, row in rows.items():
            bundle.enter(IndexRow(name, row.fingerprint) if name in unchecked else row)
        return rows, unchecked

    def _fill(
        self, bundle: Bundle, pending: dict[str, Begin], total: int
    ) -> Iterator[tuple[str, Result]]:
        names = list(pending)
        done = total - len(pending)
        self._watcher.advanced(done, total)
        try:
            for number, result in Scheduler(list(pending.values()), self._executor).results():
                if result.route:  # the kind of its certificate, if it has one
                    bundle.enter(bundle.row_on_disk(names[number]))
                yield names[number], result
                done += 1
                self._watcher.advanced(done, total)
        finally:
            bundle.write()

    def _directory(self, output: Output, folder: Path) -> Directory:
        self._directories.append(Directory(output, folder, force=self._force))
        return self._directories[-1]

    def _beginning(
        self,
        name: str,
        level: Level,
        options: ProofOptions,
        directory: Directory,
        scratch: str,
        is_resumed: bool,
    ) -> Begin:
        def begin() -> Certifier:
            bounds = CertifiedBounds(level, options, directory, Path(scratch), is_resumed)
            return Certifier(name, bounds, options, self._executor.limits.seconds)

        return begin

    def _is_kept(self, directory: Directory, level: Level | None) -> bool:
        """Whether a bundle's certificate stays.

        Only --force gives up one that does not match its level.
        """
        if level is None:  # it stays in the index, so it has to be readable
            read_certificate(directory.folder)
            return True
        try:
            _require_match(directory.folder, level, self._options)
        except InputError:
            if not self._force:
                raise
            return False
        return True

    def _mend(self, directories: dict[str, Directory], out: Path) -> list[tuple[str, Outcome]]:
        """Mend the certificates that are not as we left them.

        Returns each that could not be examined.
        """
        for directory in directories.values():
            directory.finish_moving()
        doubtful = [name for name in directories if not directories[name].is_known_sound()]
        tasks = [Task(name, partial(examine, directories[name].folder)) for name in doubtful]
        here = replace(self._executor, scheduler=None, jobs=self._executor.local_capacity)
        unexamined = []
        for number, outcome in here.run(tasks):
            name = doubtful[number]
            if outcome.stopped:
                unexamined.append((name, outcome))
                continue
            with uninterrupted(), scratch_folder(out) as scratch:
                mend(directories[name], outcome.value, Path(scratch, "draft"), self._watcher.remark)
        return unexamined

    def _unchecked(self, name: str, outcome: Outcome) -> Result:
        """The result for a certificate whose check a limit has stopped.

        Any other error is raised.
        """
        if isinstance(outcome.error, InputError):
            raise InputError(f"{outcome.error}; {_FORCE_ADVICE}")
        if outcome.stopped is Stop.CRASH:
            raise Crash(f"{name}: {outcome.error}")
        self._watcher.remark(f"{name}: its certificate stays, but a limit came before its check")
        return Result(Status.UNKNOWN, "prove", stopped=str(outcome.stopped))


def _protect_level_file(source: Source, level: Level, folder: Path) -> None:
    name, text = as_file(level, "level")
    unchanged = (folder / name).is_file() and (folder / name).read_bytes() == text.encode()
    replaced = [each for each in CERTIFICATE_FILES if each != name or not unchanged]
    protect_inputs(map(folder.joinpath, replaced), [source])


def _require_no_other_work(level: Level, force: bool, output: Output) -> None:
    folder = output.folder
    if (folder / "bundle.json").exists():
        raise InputError("this folder is a bundle; choose another", source=str(folder))
    if force:
        return
    try:
        certified = read_certificate(folder).setup.fingerprint()
    except InputError as fault:
        foreign = [name for name in CERTIFICATE_FILES if not output.is_ours(name)]
        require_absent(folder, foreign, "it is not part of a certificate; --force replaces it")
        if (folder / "claim.json").is_file():  # a later release may have written it
            raise InputError(f"{fault}; {_FORCE_ADVICE}") from None
        return
    if certified != fingerprint(level):
        cause = "this is the certificate of another level; --force replaces it"
        raise InputError(cause, source=str(folder))


def _require_match(folder: Path, level: Level, options: ProofOptions) -> None:
    """Refuse a certificate of another level or kind.

    The certificate's own level file counts, so no short fingerprint of an index is trusted.
    """
    try:
        certificate = read_certificate(folder)
    except InputError as fault:
        raise InputError(f"{fault}; {_FORCE_ADVICE}") from None
    is_wanted_kind = certificate.claim.kind == "none" or options.admit(certificate.claim)
    if not is_wanted_kind or certificate.setup.fingerprint() != fingerprint(level):
        raise InputError("it is of another level or kind; --force replaces it", source=str(folder))


def _options(kind: str, source: str, encoding: EncodingLike) -> ProofOptions:
    if isinstance(encoding, type):  # a subclass is none of the frozen ones, whatever its name
        names = (name for name, ours in ENCODINGS.items() if ours is encoding)
        encoding = next(names, encoding.__qualname__ + " (a class of your own)")
    return ProofOptions.of(kind, source=source, encoding=encoding)
