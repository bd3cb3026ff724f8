"""Writing levels for other solvers."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import overload

from planner.api.formulas import unrolled
from planner.api.saving import Destination
from planner.encodings.frozen import FOR_ONE_HORIZON
from planner.encodings.objectives import OBJECTIVES
from planner.formats.exports import FORMATS, Format, Question, Writer
from planner.formats.files import folder_path, is_folder, level_paths, protect_inputs
from planner.formats.levels import LevelLike, as_level, label_of
from planner.formats.text import STANDARD_STREAM, Source
from planner.methods.sat.options import ENCODING_NAMES, EncodingLike, encoding_named
from planner.outputs.folders import writing_in
from planner.outputs.output import Tell, faults_named, pour
from planner.outputs.receipts import Receipts
from planner.outputs.scratch import scratch_folder
from planner.outputs.streams import is_stream
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import Watcher

Files = dict[str, tuple[Writer, Level]]  # by the path below the folder

EXPORT_ENCODINGS = f"{', '.join(FOR_ONE_HORIZON)}, {ENCODING_NAMES}"
EXPORT_FORMATS = tuple(FORMATS)
EXPORT_OBJECTIVES = tuple(OBJECTIVES)


def formats_taking(setting: str) -> list[str]:
    return [name for name, form in FORMATS.items() if setting in form.takes]


@overload
def export(
    level: LevelLike,
    format: str,
    out: None = None,
    *,
    horizon: int | None = None,
    encoding: EncodingLike | None = None,
    minimize: str | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
) -> str: ...
@overload
def export(
    level: LevelLike,
    format: str,
    out: Source,
    *,
    horizon: int | None = None,
    encoding: EncodingLike | None = None,
    minimize: str | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
) -> list[Path]: ...
def export(
    level: LevelLike,
    format: str,
    out: Source | None = None,
    *,
    horizon: int | None = None,
    encoding: EncodingLike | None = None,
    minimize: str | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
) -> str | list[Path]:
    """A level as dimacs, wcnf, asp or pddl. Returns the text or, with `out`, the files written.

    `level` may be a folder of levels. `out` is a folder, or a file with the format's suffix.
    """
    exporter = Exporter(format, horizon, encoding, minimize, (watcher or Watcher()).remark)
    if out is None:
        return "".join(exporter.lines(level, force=force))
    return exporter.write(level, out, force=force)


class Exporter:
    """A format with its settings, which are checked before any level is read."""

    def __init__(
        self,
        name: str,
        horizon: int | None,
        encoding: EncodingLike | None,
        minimize: str | None,
        tell: Tell,
    ) -> None:
        for setting, value, choices in (
            ("format", name, FORMATS),
            ("minimize", minimize, OBJECTIVES),
        ):
            if value is not None and value not in choices:
                raise InputError(f"{setting} is one of {', '.join(choices)}, not {value!r}")
        self._name = name
        self._format = FORMATS[name]
        self._tell = tell
        self._horizon = horizon
        self._minimize = minimize or "turns"
        self._encoding = "placements" if encoding is None else encoding
        if self._encoding not in FOR_ONE_HORIZON:
            encoding_named(self._encoding)
        if self._encoding == "pruned" and "minimize" in self._format.takes:
            cause = "a model of the encoding pruned need not be a plan"
            raise InputError(f"{cause}, so --format {name} takes pruned-ranked in its place")
        if horizon is not None and (not isinstance(horizon, int) or horizon < 0):
            raise InputError(f"the horizon is a whole number, 0 or more, not {horizon!r}")
        for setting, given in (("horizon", horizon), ("minimize", minimize)):
            if given is None and setting in self._format.needs:
                raise InputError(f"--format {name} needs --{setting}")
            if given is not None and setting not in self._format.takes:
                raise InputError(f"--format {name} has no --{setting}")
        if encoding is not None and "encoding" not in self._format.takes:
            tell(f"--encoding has no effect, since --format {name} has a model of its own")

    def lines(self, level: LevelLike, *, force: bool = False) -> Iterable[str]:
        if is_folder(level):
            raise InputError("a folder of levels needs --out DIR", source=label_of(level))
        if not self._format.suffix:
            raise InputError(f"--format {self._name} is several files, and needs --out DIR")
        if force:
            self._tell("--force has no effect without --out")
        return self._format.files[self._format.suffix](self._question(as_level(level)))

    def write(self, level: LevelLike, out: Source, *, force: bool = False) -> list[Path]:
        sources = _by_stem(level)
        inputs = [
            each
            for each in (*sources.values(), self._encoding)
            if isinstance(each, str | os.PathLike)
        ]
        if self._is_one_file(level, out):
            Destination(out, inputs, self._tell).write(self.lines(level), force=force)
            return [Path(out)]
        folder = folder_path(out)
        files = self._files(sources, is_single=not is_folder(level))
        paths = [folder / name for name in files]
        protect_inputs(paths, inputs)
        self._fill(folder, files, force)
        return paths

    def _is_one_file(self, level: LevelLike, out: Source) -> bool:
        suffix = self._format.suffix
        if is_folder(level) or not suffix:
            return False
        return is_stream(out) or (Path(out).suffix == suffix and not is_folder(out))

    def _files(self, sources: dict[str, LevelLike], *, is_single: bool) -> Files:
        form: Format = self._format
        files: Files = {}
        for stem, source in sources.items():
            level = as_level(source)
            own_folder = "" if is_single else f"{stem}/"  # for files with fixed names
            prefix = stem if form.suffix else own_folder
            files |= {prefix + name: (writer, level) for name, writer in form.files.items()}
        return files

    def _fill(self, folder: Path, files: Files, force: bool) -> None:
        """Nothing is put in place unless every file can be."""
        with writing_in(folder, Receipts.in_cache, self._tell) as output:
            output.require_writable(files)
            with scratch_folder(folder) as scratch:
                drafts = {name: Path(scratch, str(number)) for number, name in enumerate(files)}
                for name, (writer, level) in files.items():
                    with faults_named(folder / name):
                        pour(writer(self._question(level)), drafts[name].open("wb"))
                for name, draft in drafts.items():
                    output.move_in(name, draft, force=force)

    def _question(self, level: Level) -> Question:
        formula = partial(unrolled, level, self._encoding, self._horizon)
        return Question(level, self._horizon, formula, self._minimize)


def _by_stem(level: LevelLike) -> dict[str, LevelLike]:
    """A path below the folder, without its suffix unless two levels differ only in that."""
    if not isinstance(level, str | os.PathLike) or level == STANDARD_STREAM:
        return {"level": level}
    if not is_folder(level):
        return {Path(level).stem: level}
    below = {path: Path(path).relative_to(level) for path in level_paths([level])}
    stems = Counter(relative.with_suffix("") for relative in below.values())
    keeps_suffixes = max(stems.values()) > 1
    return {
        (relative if keeps_suffixes else relative.with_suffix("")).as_posix(): path
        for path, relative in below.items()
    }
