"""Holding a method to one version of its code and data, which its runs report as they use them."""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path, PurePosixPath

from msgspec import structs

from planner.outputs.receipts import digest_of
from planner.running.code import digest_of_library, digest_of_ours
from planner.running.machine import versions_of
from planner.running.uses import Stamp, Use, UseKind, stamp_of
from planner.running.workspace import FileCopy, origin_of
from planner.studies.record.recipes import DIGITS, Pin, Recipe, digest_of_bytes

LARGEST_COPY = 64 << 20  # bytes; of a larger file, only the digest is kept


class Pins:
    """Holds a method to the files that it has used.

    Its `recipe` grows with each file, library or program that is used for the first time.
    """

    def __init__(self, recipe: Recipe, contents: dict[str, bytes]) -> None:
        self.recipe = recipe
        self.contents = contents  # of the files that are kept, by name
        self._checked: set[tuple[str, Stamp | None]] = set()
        self._written: set[str] = set()
        recipe.libraries = _digests_of_our_libraries() | recipe.libraries

    def copy_of(self, name: str) -> FileCopy:
        pin = self.recipe.files[name]
        return FileCopy(self.contents[name], pin.origin, pin.is_relative, pin.import_root)

    def add_libraries(self, names: Iterable[str]) -> None:
        libraries = self.recipe.libraries
        libraries |= {name: _digest_of_library(name) for name in names if name not in libraries}

    def add_file(self, path: str) -> str:
        """Pin a file that is known before any run, and return its name."""
        self.changed_among([Use(UseKind.READ, path, stamp_of(path))])
        return name_of(path)

    def give_up(self, reason: str) -> None:
        self.recipe.unpinned = self.recipe.unpinned or reason

    def changed_among(self, uses: Iterable[Use]) -> list[str]:
        """Pin what is new. Returns the names of what a run has used in another version."""
        changed = []
        for use in uses:
            match use.kind:
                case UseKind.READ if not self._holds_file(use):
                    changed.append(self._name_of(use.name))
                case UseKind.PROGRAM if not self._holds_program(use):
                    changed.append(use.name)
                case UseKind.WRITTEN:
                    self._written.add(self._name_of(use.name))
                case UseKind.LIBRARY if use.name not in self.recipe.libraries:
                    self.add_libraries([use.name])
                    self.recipe.packages |= versions_of(packages_distributions().get(use.name, ()))
                case UseKind.UNSEEN:
                    self.give_up(use.name)
        for name in self._written.intersection([*self.recipe.files, *changed]):
            self.give_up(f"it writes {name}, which it also reads")
        return [name for name in changed if name not in self._written]

    def difference_from(self, stored: Recipe) -> str | None:
        """Any reason why the stored runs may not be runs of this method."""
        if reason := stored.unpinned or self.recipe.unpinned:
            return reason
        for name in {**self.recipe.files, **stored.files}:
            pin = self.recipe.files.get(name) or _read(name)[0]
            if name not in stored.files or stored.files[name].sha256 != pin.sha256:
                return f"{name} has changed"
        for path in {**self.recipe.programs, **stored.programs}:
            if stored.programs.get(path) != _digest_of_program(path):
                return f"{path} has changed"
        for name, digest in stored.libraries.items():
            if digest != (self.recipe.libraries.get(name) or _digest_of_library(name)):
                return f"the library {name} has changed"
        return None

    def adopt(self, stored: Recipe) -> None:
        """What the earlier runs of the same study have used."""
        recipe = self.recipe
        for name in stored.kept.keys() - self.contents.keys():
            self.contents[name] = Path(name).read_bytes()
        for name, pin in stored.files.items():  # the project may have been moved since
            origin = recipe.files[name].origin if name in recipe.files else origin_of(name)
            recipe.files[name] = structs.replace(pin, origin=origin)
        recipe.programs = stored.programs | recipe.programs
        recipe.libraries = stored.libraries | recipe.libraries
        recipe.packages = stored.packages | recipe.packages

    def _name_of(self, path: str) -> str:
        """A file's name in the recipe.

        A study that is run again keeps the names that it had where it was first run.
        """
        origin = origin_of(path)
        names = (name for name, pin in self.recipe.files.items() if pin.origin == origin)
        return next(names, None) or name_of(path)

    def _holds_file(self, use: Use) -> bool:
        name = self._name_of(use.name)
        files = self.recipe.files
        if (name, use.stamp) not in self._checked:
            pin, content = _read(use.name)
            if stamp_of(use.name) != use.stamp or files.setdefault(name, pin).sha256 != pin.sha256:
                return False
            self._checked.add((name, use.stamp))
            if pin.place:
                self.contents[name] = content
        if use.is_relative:
            files[name] = structs.replace(files[name], is_relative=True)
        if use.import_root and not files[name].import_root:
            files[name] = structs.replace(files[name], import_root=name_of(use.import_root))
        return True

    def _holds_program(self, use: Use) -> bool:
        path = shutil.which(use.name) or use.name
        if (use.name, use.stamp) not in self._checked:
            digest = _digest_of_program(path)
            is_same = self.recipe.programs.setdefault(use.name, digest) == digest
            if not is_same or stamp_of(path) != use.stamp:
                return False
            self._checked.add((use.name, use.stamp))
            if _is_script(path):
                self.give_up(f"{use.name} is a script, which may start anything")
        return True


def name_of(path: str) -> str:
    """A file's path from the working directory, so that a project can be moved."""
    with suppress(ValueError):  # it is on another drive
        path = os.path.relpath(path)
    return Path(path).as_posix()


def _read(path: str) -> tuple[Pin, bytes]:
    """A file's pin, and the content to keep.

    A hidden file may hold a password, so it gets no copy.
    """
    origin = origin_of(path)
    with suppress(PermissionError):
        if stamp := stamp_of(path):
            parts = PurePosixPath(name_of(path)).parts
            is_hidden = any(part.startswith(".") and part != ".." for part in parts)
            if stamp.size > LARGEST_COPY or (is_hidden and not path.endswith(".py")):
                return Pin(digest_of(Path(path)), origin=origin), b""
            content = Path(path).read_bytes()
            digest = digest_of_bytes(content)
            return Pin(digest, f"sources/{digest[:DIGITS]}/{parts[-1]}", origin), content
    return Pin(None, origin=origin), b""


def _digest_of_program(program: str) -> str:
    """The SHA-256 of a program, or an empty text if there is none."""
    with suppress(OSError), Path(shutil.which(program) or program).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _is_script(path: str) -> bool:
    with suppress(OSError), Path(path).open("rb") as file:
        return file.read(2) == b"#!" or path.lower().endswith((".bat", ".cmd"))
    return False


@cache
def _digests_of_our_libraries() -> dict[str, str | None]:
    """The digests of the code under every method. A process goes on running what it has loaded."""
    return {name: _digest_of_library(name) for name in ("planner", "python", "pysat", "pysolvers")}


def _digest_of_library(name: str) -> str | None:
    if name == "python":
        return platform.python_version()
    return digest_of_ours() if name == "planner" else digest_of_library(name)
