"""What a study notes of each method, so that somebody else can make it again."""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Collection, Mapping
from dataclasses import replace
from importlib.metadata import packages_distributions
from pathlib import Path

from msgspec import Struct

from planner.methods.declaration import Given, Value, spelled
from planner.methods.sat.backends.table import is_path
from planner.outputs.output import Output
from planner.running.machine import versions_of
from planner.solving.table import BUILT_IN, Method, files_named, method_from, name_and_settings
from planner.studies.snapshots import Snapshot
from planner.studies.sources import MethodCode


class Recipe(Struct):
    name: str
    options: dict[str, Value]  # those that were given
    copies: dict[str, str] = {}  # for each file of the user's, its place below the study's folder
    objects: list[str] = []  # the function and classes that a program has passed in
    programs: dict[str, str] = {}  # the SHA-256 of each outside program, by its path
    packages: dict[str, str] = {}  # the versions of those that the user's code needs

    @classmethod
    def named(cls, method: str) -> Recipe:
        """For a study of version 1, which has only the method's name with its options."""
        name, settings = name_and_settings(method)
        return cls(name, {option: spelled(value) for option, value in settings})

    @property
    def program(self) -> str | None:
        """The outside program that it would start."""
        solver = str(self.options.get("solver", ""))
        return solver if self.name in BUILT_IN and is_path(solver) else None

    @property
    def files(self) -> list[str]:
        """The user's files that it would load, whether they have copies or not."""
        return [file for file in files_named(self.name, self.options) if file != self.program]

    @property
    def without_paths(self) -> tuple[str, ...]:
        """The same wherever the user's files and programs lie."""
        paths = {*self.files, *self.programs}
        settings = sorted({"": self.name, **self.options}.items())
        return tuple(f"{name}={spelled(value)}" for name, value in settings if value not in paths)

    def method(self, label: str, folder: Path) -> Method:
        """It loads the copies in that folder, and starts the program to ask for its version."""
        paths = {file: str(folder / self.copies[file]) for file in self.files}
        if self.program:
            paths[self.program] = program_here(self.program)
        return _method_with(paths, self.name, self.options, label)


def kept_recipe(method: Method, output: Output) -> Recipe:
    """It also writes the copies."""
    code = MethodCode(method)
    objects = [method.name] if method.is_registered else []
    objects += [kind.__name__ for kind in method.objects]
    files = [*method.files, *(code.defining_files if objects else ())]
    snapshots = {file: Snapshot.of(file) for file in files}
    for snapshot in snapshots.values():
        snapshot.keep_in(output)
    return Recipe(
        method.name,
        {option: method.plain_options[option] for option in method.given},
        copies={file: snapshot.place for file, snapshot in snapshots.items()},
        objects=objects,
        programs={path: _sha256(path) for path in method.programs},
        packages=_versions(code.users_libraries),
    )


def with_files_from(folder: Path, copies: dict[str, str], method: Method) -> Method:
    """The same method, but it loads the copies of the user's files."""
    files = set(method.files) - set(method.programs)
    if not files:
        return method
    paths = {file: str(folder / copies[file]) for file in files}
    given = {option: method.options[option] for option in method.given}
    return _method_with(paths, method.name, given, method.label)


def _method_with(
    paths: dict[str, str], name: str, options: Mapping[str, Given], label: str
) -> Method:
    settings = [(option, paths.get(str(value), value)) for option, value in options.items()]
    return replace(method_from(paths.get(name, name), settings), label=label)


def program_here(path: str) -> str:
    """On another machine, one of the same name on PATH stands in for a program that is missing."""
    return path if Path(path).exists() else shutil.which(Path(path).name) or path


def _sha256(program: str) -> str:
    with Path(shutil.which(program) or program).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _versions(libraries: Collection[str]) -> dict[str, str]:
    if not libraries:
        return {}
    packages = packages_distributions()  # it is slow
    return versions_of(name for each in sorted(libraries) for name in packages.get(each, ()))
