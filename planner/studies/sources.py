"""Telling whether any code that a method runs has changed since a run was stored."""

from __future__ import annotations

import hashlib
import inspect
import platform
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from planner.methods.declaration import Value, declaration_of
from planner.methods.plugins import Sources, imports_in, sources_of
from planner.methods.sat.options import any_encoding_named
from planner.running.code import digest_of_files, digest_of_library, digest_of_ours, our_modules
from planner.running.machine import versions_of
from planner.solving.table import BUILT_IN, Method

_AROUND_A_METHOD = ("planner.running.worker", "planner.solving.table", "planner.solving.judging")
_SOLVING_LIBRARIES = ("pysat", "pysolvers", "networkx")  # which a user's code may call through us
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def digests_of(methods: Iterable[Method]) -> list[str]:
    """For each method, one digest of all the code that it runs. No path is part of it."""
    library_digest = cache(digest_of_library)  # methods share them, and some are large
    digests = []
    for method in methods:
        code = MethodCode(method)
        parts = [
            code.contents,
            digest_of_ours(code.modules),
            [(name, library_digest(name)) for name in sorted(code.libraries)],
            versions_of(declaration_of(method.function).packages),
            platform.python_version(),
        ]
        digests.append(hashlib.sha256(repr(parts).encode()).hexdigest())
    return digests


class MethodCode:
    """What a method runs, as far as its options and its imports show that."""

    def __init__(self, method: Method) -> None:
        self.modules: set[str] = set()  # ours
        self.libraries: set[str] = set()  # by the name under which they are imported
        self.users_libraries: set[str] = set()  # those that the user's code needs, or is part of
        self.contents: list[object] = []  # of the user's own code and programs
        self.defining_files: list[str] = []  # of functions and classes that no library has
        if method.name in BUILT_IN:
            self._add_built_in(method)
        elif method.name not in method.files:
            self._add_function(method.function)
        for file in method.files:
            self._add_users_sources(sources_of(file))
        for kind in _encodings_of(method):
            self._add_class(kind)
        for path, version in method.programs.items():
            self.contents += [version, digest_of_files([Path(shutil.which(path) or path)])]

    def _add_built_in(self, method: Method) -> None:
        reached = [method.function.__module__, *_AROUND_A_METHOD]
        for module in reached:
            imported = _imports_of(our_modules()[module].read_bytes())
            reached += imported.intersection(our_modules()).difference(reached)
            if module.startswith("planner.methods."):
                self.libraries |= _libraries_among(imported)
        self.modules.update(reached)
        if extra := declaration_of(method.function).needs:  # a planner is started, not imported
            self.libraries |= _libraries_among([extra.module])

    def _add_users_sources(self, sources: Sources) -> None:
        self.modules.update(our_modules())  # it may call any part of us
        self.libraries.update(_SOLVING_LIBRARIES)
        neighbours = {name.partition("/")[0].removesuffix(".py") for name in sources}
        for source in sources.values():
            self.contents.append(source)
            imported = _libraries_among(_imports_of(source)) - neighbours
            self.libraries |= imported
            self.users_libraries |= imported

    def _add_function(self, function: Any) -> None:
        """With the values that are bound to it."""
        if isinstance(function, partial):
            self.contents.append(_described([function.args, function.keywords]))
            function = function.func
        function = inspect.unwrap(function)
        if isinstance(function, FunctionType):
            self._add_definition(function, function)
        else:
            owner = getattr(function, "__self__", function)
            self.contents.append(_described(getattr(owner, "__dict__", None)))
            self._add_class(type(owner))

    def _add_class(self, kind: type) -> None:
        for ancestor in kind.__mro__:
            if _libraries_among([ancestor.__module__]):
                self._add_definition(ancestor, dict(vars(ancestor)))
            else:
                self.contents.append(ancestor.__name__)

    def _add_definition(self, definition: FunctionType | type, members: object) -> None:
        """Its file is not enough, since one file can make many functions or classes of one name."""
        self.contents.append(_described(members))
        sources: Sources = {}
        with suppress(OSError, TypeError):  # it was typed at a prompt, or in a notebook
            file = inspect.getfile(definition)
            sources = sources_of(file)
            if not _LIBRARY_FOLDERS.intersection(Path(file).parts):
                self.defining_files.append(file)
        self._add_users_sources(sources)
        self.users_libraries |= _libraries_among([definition.__module__])


def _encodings_of(method: Method) -> list[type]:
    """Those that are not given as a file."""
    encoding = method.options.get("encoding", "auto")
    is_named = isinstance(encoding, str) and encoding not in ("auto", *method.files)
    if method.name in BUILT_IN and is_named:  # it may be an entry point
        return [any_encoding_named(str(encoding))]
    return [each for each in method.objects if isinstance(each, type)]


@cache
def _imports_of(source: bytes) -> frozenset[str]:
    return frozenset(name for dots, name in imports_in(source) if not dots)


def _libraries_among(modules: Iterable[str]) -> set[str]:
    packages = {module.partition(".")[0] for module in modules}
    return packages - {"planner", *sys.stdlib_module_names}


def _described(thing: object) -> object:
    """Code and plain values, in a form that is the same in every interpreter session."""
    if isinstance(thing, FunctionType):
        enclosed = [cell.cell_contents for cell in thing.__closure__ or ()]
        values = [each for each in enclosed if not isinstance(each, FunctionType)]
        return _described([thing.__code__, thing.__defaults__, values])
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, _described(thing.co_consts)
    if isinstance(thing, dict):
        return sorted(repr(_described(item)) for item in thing.items())
    if isinstance(thing, tuple | list):
        return list(map(_described, thing))
    if isinstance(thing, set | frozenset):
        return sorted(repr(_described(each)) for each in thing)
    return thing if isinstance(thing, Value) else None
