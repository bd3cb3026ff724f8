"""The files that the settings of an export ask for, and their text."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path
from typing import NamedTuple

from planner.encodings.flow import FlowEncoding
from planner.encodings.frozen import FOR_ONE_HORIZON, STRICTER
from planner.encodings.objectives import OBJECTIVES
from planner.exports.expectations import Expectation, Expectations
from planner.exports.formulas import unrolled
from planner.exports.table import FORMATS, Instance, Writer
from planner.formats.files import is_folder, level_paths
from planner.formats.formulas.compression import COMPRESSIONS
from planner.formats.formulas.horizons import Horizons, HorizonsLike, parse_horizons
from planner.formats.formulas.manifest import Header, header_lines
from planner.formats.levels import LevelLike, as_level, fingerprint, label_of
from planner.formats.text import STANDARD_STREAM
from planner.methods.declaration import spelled
from planner.methods.sat.options import EncodingLike, any_encoding_named, is_users
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.tasks import LimitReached, Watcher
from planner.version import __version__
from planner.wording.phrases import counted, joined_by_and

DEFAULT_TIMEOUT = 10.0  # for solving a level, to learn the answers of its formulas


class NamedLevel(NamedTuple):
    """A level to export."""

    level: Level
    label: str  # for messages: its path as it was given
    name: str  # for headers, which are handed on: without the folders above the set
    stem: str  # of its files


class ExportedFile(NamedTuple):
    """A file to write."""

    writer: Writer
    level: Level
    header: Header | None = None  # if it has a horizon


class Exporter:
    """A format with its settings, which are checked before any level is read."""

    def __init__(
        self,
        name: str,
        *,
        horizon: HorizonsLike | None,
        encoding: EncodingLike | None,
        minimize: str | None,
        compress: str | None,
        timeout: float | None,
        watcher: Watcher,
    ) -> None:
        for setting, value, choices in (
            ("format", name, FORMATS),
            ("minimize", minimize, OBJECTIVES),
            ("compress", compress, COMPRESSIONS),
        ):
            if value is not None and value not in choices:
                raise InputError(f"{setting} is one of {', '.join(choices)}, not {value!r}")
        self.name = name
        self.format = FORMATS[name]
        self._watcher = watcher
        self.remark = watcher.remark
        self._horizons = None if horizon is None else parse_horizons(horizon)
        self._minimize = minimize or "turns"
        self.compress = compress
        self._timeout = DEFAULT_TIMEOUT if timeout is None else timeout
        self.encoding = "placements" if encoding is None else encoding
        self._unsettled: list[str] = []  # the levels whose optimum was needed, and not found
        self._models_are_plans = _are_models_plans(self.encoding)
        if not self._models_are_plans and "minimize" in self.format.takes:
            cause = f"a model of the encoding {spelled(self.encoding)} need not be a plan"
            raise InputError(f"{cause}, so --format {name} takes pruned-ranked in its place")
        for setting, given in (("horizon", horizon), ("minimize", minimize)):
            if given is None and setting in self.format.needs:
                raise InputError(f"--format {name} needs --{setting}")
            if given is not None and setting not in self.format.takes:
                raise InputError(f"--format {name} has no --{setting}")
        if encoding is not None and "encoding" not in self.format.takes:
            self.remark(f"--encoding has no effect, since --format {name} has a model of its own")
        self._has_users_encoding = "encoding" in self.format.takes and is_users(self.encoding)
        if timeout is not None and horizon is None:
            self.remark("--timeout has no effect without --horizon")
        elif timeout is not None and not self._has_to_solve:
            self.remark("--timeout has no effect, since the answers of your encoding are not known")

    @property
    def _has_to_solve(self) -> bool:
        needs_optimum = self._horizons is not None and self._horizons.needs_optimum
        return needs_optimum or not self._has_users_encoding

    def files(self, levels: list[NamedLevel], *, is_single: bool) -> dict[str, ExportedFile]:
        """The files to write, by their paths below a folder. There is at least one."""
        if self._horizons is None:
            named = self._whole_levels(levels, is_single=is_single)
        else:
            named = self._formulas(levels, self._horizons)
        ending = f".{self.compress}" if self.compress else ""
        files = {name + ending: file for name, file in named}
        if not files:
            self.require_every_optimum()
            raise InputError("no level has such a horizon, so there is nothing to write")
        return files

    def text_of(self, file: ExportedFile) -> Iterable[str]:
        writer, level, header = file
        horizon = header.horizon if header else None
        formula = partial(unrolled, level, self.encoding, horizon)
        body = writer(Instance(level, horizon, formula, self._minimize))
        return chain(header_lines(header, self.format.comment) if header else (), body)

    def require_every_optimum(self) -> None:
        """Raise LimitReached if a level was left out for want of its optimum."""
        if self._unsettled:
            cause = f"the optimum was not found within {self._timeout:g} s"
            advice = "raise --timeout, or give it in an expected.csv"
            raise LimitReached(f"left out {joined_by_and(self._unsettled)}: {cause}; {advice}")

    def _whole_levels(
        self, levels: list[NamedLevel], *, is_single: bool
    ) -> Iterator[tuple[str, ExportedFile]]:
        for named in levels:
            own_folder = "" if is_single else f"{named.stem}/"  # for files with fixed names
            prefix = named.stem if self.format.suffix else own_folder
            for name, writer in self.format.files.items():
                yield prefix + name, ExportedFile(writer, named.level)

    def _formulas(
        self, levels: list[NamedLevel], horizons: Horizons
    ) -> Iterator[tuple[str, ExportedFile]]:
        ((suffix, writer),) = self.format.files.items()
        has_own_model = "encoding" not in self.format.takes
        encoding = self.name if has_own_model else Path(spelled(self.encoding)).name
        expectations = Expectations(horizons, self._timeout, self._watcher)
        for named in levels:
            expectation = Expectation(0, inf)
            if self._has_to_solve:
                expectation = expectations.of(named.label, named.level)
            for horizon in self._horizons_of(named.label, expectation, horizons):
                models_are_plans = has_own_model or self._models_are_plans
                expected = expectation.at(horizon, models_are_plans=models_are_plans)
                header = Header(
                    expected="unknown" if self._has_users_encoding else expected,
                    level=named.name,
                    fingerprint=fingerprint(named.level),
                    encoding=encoding,
                    horizon=horizon,
                    generator=f"virus-planner {__version__}",
                )
                mark = "" if horizons.is_one_number else f"-h{horizon}"
                yield named.stem + mark + suffix, ExportedFile(writer, named.level, header)

    def _horizons_of(self, label: str, expectation: Expectation, horizons: Horizons) -> list[int]:
        if not horizons.needs_optimum:
            return horizons.given()
        if not expectation.settles(horizons):
            self._unsettled.append(label)
            return []
        if expectation.lower_bound == inf:
            self.remark(f"{label} is left out, since it has no plan and so no optimum")
            return []
        optimum = int(expectation.lower_bound)
        wanted = horizons.given(optimum)
        possible = [horizon for horizon in wanted if horizon >= 0]
        if possible != wanted or not wanted:
            lacking = "some of these horizons" if possible else "all of these horizons"
            self.remark(f"{label} takes {counted(optimum, 'turn')}, so it lacks {lacking}")
        return possible


def _are_models_plans(encoding: EncodingLike) -> bool:
    """Whether every model of the encoding is a plan.

    Raises InputError if there is no such encoding.
    """
    if encoding in FOR_ONE_HORIZON:
        return encoding not in STRICTER
    return not issubclass(any_encoding_named(encoding), FlowEncoding)


def levels_in(level: LevelLike) -> list[NamedLevel]:
    levels = []
    for stem, source in _by_stem(level).items():
        loaded = as_level(source)
        label = label_of(source)
        name = Path(stem).parent / Path(label).name
        levels.append(NamedLevel(loaded, label, name.as_posix(), stem))
    return levels


def _by_stem(level: LevelLike) -> dict[str, LevelLike]:
    """Each level by its path below the folder.

    That has no suffix, unless two levels differ only in it.
    """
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
