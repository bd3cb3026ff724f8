"""Writing levels for other solvers."""

from __future__ import annotations

from pathlib import Path
from typing import overload

from planner.exports.exporter import Exporter
from planner.exports.targets import export_files, export_lines
from planner.formats.formulas.horizons import HorizonsLike
from planner.formats.levels import LevelLike
from planner.formats.text import Source
from planner.methods.sat.options import EncodingLike
from planner.running.tasks import Watcher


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
    """Write a level as dimacs, wcnf, asp or pddl.

    Returns the text or, with `out`, the formulas' files.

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
