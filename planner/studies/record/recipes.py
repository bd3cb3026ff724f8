"""What a study notes of each method, so that it can tell a change and make the method again."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from msgspec import Struct

from planner.methods.declaration import Value, spelled
from planner.methods.sat.backends.own_solver import command_of
from planner.methods.sat.backends.table import is_path
from planner.puzzle.errors import InputError
from planner.running.uses import stamp_of
from planner.solving.table import BUILT_IN, files_named

DIGITS = 12  # of the digest that names a folder in sources/
PLACE = re.compile(rf"sources/[0-9a-f]{{{DIGITS}}}(/(?!\.\.?(/|$))[^/\\]+)+")


def digest_of_bytes(content: bytes) -> str:
    """The SHA-256 of some bytes.

    CRLF is read as LF, since a checkout may change one into the other.
    """
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


class Pin(Struct, frozen=True):
    """A file of the user's, as the runs found it."""

    sha256: str | None  # None if they looked for it in vain
    place: str | None = None  # of its copy, below the study's folder
    origin: str = ""  # these three are as in a `FileCopy`
    is_relative: bool = False
    import_root: str | None = None

    def content_in(self, folder: Path) -> bytes:
        """The content of the copy. Raises InputError unless that is as it ran."""
        path = folder / (self.place or "")
        if not PLACE.fullmatch(self.place or "") or not stamp_of(str(path)):
            raise InputError(f"its source {path} is missing")
        content = path.read_bytes()
        if digest_of_bytes(content) != self.sha256:
            raise InputError(f"its source {path} is no longer what ran")
        return content


class Recipe(Struct):
    name: str
    options: dict[str, Value]  # those that were given
    objects: list[str] = []  # the functions and classes that a program has passed in
    named: dict[str, str] = {}  # the name in `files` of each path that the user typed
    files: dict[str, Pin] = {}  # by their paths from the working directory
    programs: dict[str, str] = {}  # the SHA-256 of each outside program, by its path
    libraries: dict[str, str | None] = {}  # a digest of each, by the name that imports it
    packages: dict[str, str] = {}  # the versions of those that the user's code needs
    unpinned: str | None = None  # why these do not tell all that it ran

    @property
    def command(self) -> list[str]:
        """The outside solver that it would start, with its flags. Empty if there is none."""
        solver = str(self.options.get("solver", ""))
        return command_of(solver) if self.name in BUILT_IN and is_path(solver) else []

    @property
    def typed_files(self) -> list[str]:
        """The user's files that its name and options ask for."""
        options = {name: value for name, value in self.options.items() if name != "solver"}
        return files_named(self.name, options)

    @property
    def kept(self) -> dict[str, Pin]:
        return {name: pin for name, pin in self.files.items() if pin.place}

    @property
    def fingerprint(self) -> tuple[object, ...]:
        """The same for the same options and code, wherever the files and programs lie."""
        settings = {"": self.name, **self.options}
        if self.command:
            settings["solver"] = " ".join(self.command[1:])
        values = {(name, spelled(v)) for name, v in settings.items() if v not in self.typed_files}
        digests = {pin.sha256 for pin in self.files.values()} | {*self.programs.values()}
        return frozenset(values), frozenset(digests - {None}), frozenset(self.libraries.items())
