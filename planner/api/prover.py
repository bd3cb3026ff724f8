"""Taking the folder of a certificate or a bundle, and going on from what it holds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from planner.api.plans import PlanLike, winning_plan
from planner.api.solving import Gap, turns_in
from planner.api.verifying import check_in_order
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
from planner.proofs.trusted.verdict import Verdict
from planner.proofs.writing.certifying import Certifier
from planner.proofs.writing.scheduling import Begin, certify_all
from planner.proofs.writing.staging import Place
from planner.proofs.writing.wishes import AUTO, Wishes
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import Limits, Watcher
from planner.solving.result import Result
from planner.wording.stops import OUT_OF_RESOURCES, Stop

_FORCE_ADVICE = "--force replaces the certificate"


class Prover:
    """Its methods yield each result as it comes. Ctrl-C yields those begun, and then goes on."""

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
        self._wishes = _wishes(kind, source, encoding)._replace(gap=turns_in(gap))
        self._force = force
        if scheduler and kind in ("layers", "drat"):
            self._watcher.remark(f"--scheduler has no effect, since --kind {kind} has no cubes")

    def prove(self, level: LevelLike, out: Source, plan: PlanLike | None) -> Iterator[Result]:
        if is_folder(level):
            raise InputError("this is a folder; prove_all certifies its levels", source=str(level))
        loaded = as_level(level)
        name = label_of(level)
        folder = folder_path(out)
        wishes = self._wishes._replace(plan=winning_plan(loaded, plan))
        require_fit = partial(_require_no_other_work, loaded, self._force)
        with writing_in(folder, Receipts.in_cache, self._watcher.remark, require_fit) as output:
            output.require_writable(CERTIFICATE_FILES)
            if not isinstance(level, Level):
                _protect_level_file(level, loaded, folder)
            place = Place(output, folder, force=self._force)
            is_resumed = not self._force and (folder / "claim.json").is_file()
            for verdict in self._doubts([place] if is_resumed else []):
                if verdict.stopped in OUT_OF_RESOURCES:
                    yield self._unchecked(name, verdict)
                    return
                if verdict.stopped:  # it may be true all the same
                    raise InputError(f"{verdict.reason}; {_FORCE_ADVICE}")
                self._watcher.remark(
                    f"{folder}: it does not verify ({verdict.reason}); starting anew"
                )
                is_resumed = False
            with scratch_folder(folder) as scratch:
                begin = self._beginning(name, loaded, wishes, place, scratch, is_resumed)
                for _, result in certify_all([begin], self._executor):
                    if result.stopped == Stop.UNSUPPORTED:
                        raise InputError(str(result.error), source=name)
                    yield result

    def prove_all(
        self, levels: Source, out: Source, *, with_settled: bool = False
    ) -> Iterator[tuple[str, Result]]:
        """`with_settled`, there is also a result for each level that needs no more work."""
        folder = folder_path(out)
        found = levels_below(folder_path(levels))
        tell = self._watcher.remark
        with (
            writing_in(folder, Receipts.inside, tell, require_bundle_or_free) as output,
            scratch_folder(folder) as scratch,
        ):
            bundle = Bundle(output)
            certified = bundle.certified()
            named = as_certified(found, certified)
            kept = [name for name in certified if not (self._force and name in named)]
            rows = {name: bundle.row_on_disk(name) for name in kept}
            _require_as_wanted(bundle, rows, named, self._wishes.kind)
            for name in named.keys() - rows.keys():
                bundle.list_as_unknown(name, fingerprint(named[name]))
            unchecked = self._list_if_verified(bundle, rows)
            bundle.write()
            yield from unchecked.items()
            settled = [name for name in rows if rows[name].status != "bounded"]
            passed_over = {*unchecked, *([] if with_settled else settled)}
            pending = {
                name: self._beginning(
                    name, level, self._wishes, self._place_in(bundle, name), scratch, name in rows
                )
                for name, level in named.items()
                if name not in passed_over
            }
            yield from self._fill(bundle, pending, len(named))

    def _fill(
        self, bundle: Bundle, pending: dict[str, Begin], total: int
    ) -> Iterator[tuple[str, Result]]:
        names = list(pending)
        done = total - len(pending)
        self._watcher.advanced(done, total)
        try:
            for number, result in certify_all(list(pending.values()), self._executor):
                if result.route:  # the kind of its certificate, if it has one
                    bundle.list_as_on_disk(names[number])
                yield names[number], result
                done += 1
                self._watcher.advanced(done, total)
        finally:
            bundle.write()

    def _place_in(self, bundle: Bundle, name: str) -> Place:
        return Place(bundle.output, bundle.certificate(name), force=self._force)

    def _beginning(
        self, name: str, level: Level, wishes: Wishes, place: Place, scratch: str, is_resumed: bool
    ) -> Begin:
        timeout = self._executor.limits.seconds
        return partial(Certifier, name, level, wishes, place, Path(scratch), is_resumed, timeout)

    def _list_if_verified(self, bundle: Bundle, rows: dict[str, IndexRow]) -> dict[str, Result]:
        """The index repeats their claims. Returns a result for each where a limit came first."""
        doubts = self._doubts([self._place_in(bundle, name) for name in rows])
        verdicts = {verdict.folder: verdict for verdict in doubts}
        unchecked = {}
        for name, row in rows.items():
            verdict = verdicts.get(bundle.certificate(name))
            if verdict is None:
                bundle.list_as_on_disk(name)
            elif verdict.stopped in OUT_OF_RESOURCES:
                bundle.list_as_unknown(name, row.fingerprint)
                unchecked[name] = self._unchecked(name, verdict)
            else:
                cause = f"it does not verify ({verdict.reason}); remove it to have it proved again"
                raise InputError(cause, source=str(verdict.folder))
        return unchecked

    def _doubts(self, places: list[Place]) -> list[Verdict]:
        """Certificates that are not as we left them are verified. Returns those that fail."""
        for place in places:
            place.finish_moving()
        doubtful = [place for place in places if not place.is_known_sound()]
        verdicts = list(check_in_order([place.folder for place in doubtful], self._executor.here))
        for place, verdict in zip(doubtful, verdicts, strict=True):
            if verdict.stopped == Stop.CRASH:
                raise Crash(f"{verdict.folder}: {verdict.reason}")
            if verdict.verified:
                place.note_as_sound()
        return [verdict for verdict in verdicts if not verdict.verified]

    def _unchecked(self, name: str, verdict: Verdict) -> Result:
        self._watcher.remark(f"{name}: its certificate stays, but a limit came before its check")
        return Result(Status.UNKNOWN, "prove", stopped=str(verdict.stopped))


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


def _wishes(kind: str, source: str, encoding: EncodingLike) -> Wishes:
    if isinstance(encoding, type):  # a subclass is none of the frozen ones, whatever its name
        names = (name for name, ours in ENCODINGS.items() if ours is encoding)
        encoding = next(names, encoding.__qualname__ + " (a class of your own)")
    return Wishes.of(kind, source=source, encoding=encoding)
