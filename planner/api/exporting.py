"""Writing levels for other solvers."""

from __future__ import annotations

from pathlib import Path
from typing import overload

from planner.api.export_targets import export_files, export_lines
from planner.api.exporter import Exporter
from planner.encodings.frozen import FOR_ONE_HORIZON
from planner.encodings.objectives import OBJECTIVES
from planner.formats.exports import FORMATS
from planner.formats.formulas.compression import COMPRESSIONS
from planner.formats.formulas.horizons import HorizonsLike
from planner.formats.levels import LevelLike
from planner.formats.text import Source
from planner.methods.sat.options import ENCODING_NAMES, EncodingLike
from planner.running.tasks import Watcher

EXPORT_ENCODINGS = f"{', '.join(FOR_ONE_HORIZON)}, {ENCODING_NAMES}"
EXPORT_FORMATS = tuple(FORMATS)
EXPORT_OBJECTIVES = tuple(OBJECTIVES)
EXPORT_COMPRESSIONS = tuple(COMPRESSIONS)


def formats_taking(setting: str) -> list[str]:
    return [name for name, form in FORMATS.items() if setting in form.takes]


@overload
def export(
    level: LevelLike,
    format: str,
    out: None = None,
    *,
    horizon: HorizonsLike | None = None,
    encoding: EncodingLike | None = None,
    minimize: str | None = None,
    timeout: float | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
) -> str: ...
@overload
def export(
    level: LevelLike,
    format: str,
    out: Source,
    *,
    horizon: HorizonsLike | None = None,
    encoding: EncodingLike | None = None,
    minimize: str | None = None,
    compress: str | None = None,
    timeout: float | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
) -> list[Path]: ...
def export(
    level: LevelLike,
    format: str,
    out: Source | None = None,
    *,
    horizon: HorizonsLike | None = None,
    encoding: EncodingLike | None = None,
    minimize: str | None = None,
    compress: str | None = None,
    timeout: float | None = None,
    force: bool = False,
    watcher: Watcher | None = None,
) -> str | list[Path]:
    """A level as dimacs, wcnf, asp or pddl. Returns the text or, with `out`, the formulas' files.

    `level` may be a folder of levels. `out` is a folder, or a file with the format's suffix.
    """
    exporter = Exporter(
        format,
        horizon=horizon,
        encoding=encoding,
        minimize=minimize,
        compress=compress,
        timeout=timeout,
        watcher=watcher or Watcher(),
    )
    if out is None:
        return "".join(export_lines(exporter, level, force=force))
    return export_files(exporter, level, out, force=force)
