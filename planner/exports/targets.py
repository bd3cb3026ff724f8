"""Where an export goes: into a text, one file or a folder."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from planner.exports.exporter import ExportedFile, Exporter, levels_in
from planner.formats.files import folder_path, is_folder, protect_inputs
from planner.formats.formulas.compression import COMPRESSIONS, compressed
from planner.formats.formulas.manifest import MANIFEST, format_manifest, load_manifest
from planner.formats.levels import LevelLike, label_of
from planner.formats.text import Source
from planner.outputs.destination import Destination
from planner.outputs.folders import writing_in
from planner.outputs.output import Content, Output, faults_named, write_and_close
from planner.outputs.receipts import Receipts
from planner.outputs.scratch import scratch_folder
from planner.outputs.streams import is_stream
from planner.puzzle.errors import InputError


def export_lines(exporter: Exporter, level: LevelLike, *, force: bool) -> Iterable[str]:
    if exporter.compress:
        raise InputError("--compress needs --out")
    if force:
        exporter.remark("--force has no effect without --out")
    return exporter.text_of(_only_file(exporter, level))


def export_files(exporter: Exporter, level: LevelLike, out: Source, *, force: bool) -> list[Path]:
    """Write the export to `out`, and return its files without the manifest."""
    inputs = [each for each in (level, exporter.encoding) if isinstance(each, str | os.PathLike)]
    if _is_one_file(exporter, out):
        compress = _compression_of(out, exporter.compress)
        destination = Destination(out, inputs, exporter.remark)
        file = _only_file(exporter, level)
        destination.write(_content(exporter.text_of(file), compress), force=force)
        return [Path(out)]
    folder = folder_path(out)
    levels = levels_in(level)
    inputs += [named.label for named in levels]
    with writing_in(folder, Receipts.in_cache, exporter.remark) as output:
        files = exporter.files(levels, is_single=not is_folder(level))
        paths = [folder / name for name in files]
        protect_inputs([*paths, folder / MANIFEST], inputs)
        _fill(output, exporter, files, force)
        _update_manifest(output, files, force)
    exporter.require_every_optimum()
    return paths


def _is_one_file(exporter: Exporter, out: Source) -> bool:
    if is_folder(out) or not exporter.format.suffix:
        return False
    suffix = Path(out).suffix
    return is_stream(out) or suffix == exporter.format.suffix or suffix[1:] in COMPRESSIONS


def _compression_of(file: Source, asked_for: str | None) -> str | None:
    """The compression that a file's name asks for."""
    suffix = Path(file).suffix[1:]
    named = suffix if suffix in COMPRESSIONS else None
    if asked_for not in (None, named) and not is_stream(file):
        cause = f"with --compress {asked_for}, its name has to end in .{asked_for}"
        raise InputError(cause, source=os.fspath(file))
    return named or asked_for


def _only_file(exporter: Exporter, level: LevelLike) -> ExportedFile:
    if is_folder(level):
        raise InputError("a folder of levels needs --out DIR", source=label_of(level))
    if not exporter.format.suffix:
        raise InputError(f"--format {exporter.name} is several files, and needs --out DIR")
    file, *others = exporter.files(levels_in(level), is_single=True).values()
    if others:
        raise InputError("each horizon is a file, so several of them need --out DIR")
    return file


def _content(lines: Iterable[str], compress: str | None) -> Content:
    return compressed(lines, compress) if compress else lines


def _fill(output: Output, exporter: Exporter, files: dict[str, ExportedFile], force: bool) -> None:
    """Write the files. Nothing is put in place unless every one can be."""
    output.require_writable([*files, MANIFEST])
    with scratch_folder(output.folder) as scratch:
        drafts = {name: Path(scratch, str(number)) for number, name in enumerate(files)}
        for name, file in files.items():
            with faults_named(output.folder / name):
                content = _content(exporter.text_of(file), exporter.compress)
                write_and_close(content, drafts[name].open("wb"))
        for name, draft in drafts.items():
            output.move_in(name, draft, force=force)


def _update_manifest(output: Output, files: dict[str, ExportedFile], force: bool) -> None:
    """List the files in the manifest, along with those of earlier exports that are unchanged."""
    earlier = load_manifest(output.folder / MANIFEST) if output.is_ours(MANIFEST) else {}
    rows = {name: earlier[name] for name in earlier if name not in files and output.is_ours(name)}
    rows |= {name: each.header._asdict() for name, each in files.items() if each.header}
    if rows or earlier:
        output.write(MANIFEST, format_manifest(rows), force=force)
