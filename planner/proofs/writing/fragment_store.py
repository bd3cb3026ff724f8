"""The fragments of the horizons under way. They are all the state, so to resume is to list them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from planner.formats.levels import fingerprint
from planner.outputs.scratch import remove_abandoned
from planner.proofs.trusted.inventory import FRAGMENTS, OLD_CUBES
from planner.proofs.writing.cubes import INITIALS, Cube, Instance
from planner.proofs.writing.directory import Directory
from planner.puzzle.level import Level


class FragmentStore:
    """The fragments in a certificate's directory, in a hidden folder for each formula."""

    def __init__(self, directory: Directory, level: Level) -> None:
        self._directory = directory
        self._output = directory.output
        self._folder = directory.folder / FRAGMENTS
        self._level_mark = fingerprint(level)[:16]

    def take_up(self, *, is_resumed: bool) -> None:
        remove_abandoned()  # the logs of a command that was killed
        if not is_resumed:
            self._output.remove_hidden_folder(self._name_of(self._folder))
        if (old := self._directory.folder / OLD_CUBES).exists():
            self._output.remark(f"{old} holds cubes that only release 0.4.0 can finish; they stay")

    def horizons(self, encoding: str) -> list[int]:
        return [horizon for horizon, its_encoding, _ in self._begun() if its_encoding == encoding]

    def files(self, instance: Instance) -> dict[Cube, Path]:
        paths = sorted(self._folder_of(instance).glob("*"))
        is_cube = re.compile(f"[{INITIALS}]{{1,{max(1, instance.horizon)}}}").fullmatch
        return {path.name: path for path in paths if is_cube(path.name)}

    def add(self, instance: Instance, cube: Cube, fragment: bytes) -> None:
        self._output.write(self._name_of(self._folder_of(instance) / cube), [fragment])

    def is_ours(self, path: Path) -> bool:
        return self._output.is_ours(self._name_of(path))

    def note_check(self, path: Path, fault: str | None) -> None:
        if fault:
            self._output.remark(f"{path}: {fault}; that cube begins again")
            self._output.vacate(self._name_of(path), force=True)
        else:
            self._output.note_as_ours(self._name_of(path), path)

    def drop_outside(self, lower: float, upper: float) -> None:
        """Remove the fragments of horizons that are refuted, or that have a plan."""
        for horizon, _, folder in self._begun():
            if not lower <= horizon < upper:
                self._output.remove_hidden_folder(self._name_of(folder))
        self._output.remove_empty_folders(self._name_of(self._folder))

    def _begun(self) -> Iterator[tuple[int, str, Path]]:
        for folder in self._folder.glob("*"):
            if name := re.fullmatch(rf"([0-9]{{1,4}})-(.+)-{self._level_mark}", folder.name):
                yield int(name[1]), name[2], folder

    def _folder_of(self, instance: Instance) -> Path:
        return self._folder / f"{instance.horizon}-{instance.encoding}-{self._level_mark}"

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self._output.folder).as_posix()
