"""Reporting, in a task's own process, the files, libraries and programs that it really uses.

Python's audit events show whatever Python code opens or starts. They do not show what a compiled
library or another program opens, nor a mere look at whether a file exists.
"""

from __future__ import annotations

import builtins
import os
import re
import shutil
import sys
import sysconfig
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib.util import source_from_cache
from math import inf
from pathlib import Path
from typing import Any

from planner.outputs.scratch import is_in_scratch
from planner.running.code import OUR_FOLDERS
from planner.running.uses import Use, UseKind, stamp_of

_SYSTEM = ("/proc", "/sys", "/etc", *map(sysconfig.get_path, ("stdlib", "platstdlib")))
_NOT_THE_USERS = tuple(f"{folder}{os.sep}" for folder in (*_SYSTEM, *OUR_FOLDERS))
_IN_A_LIBRARY = re.compile(r"[\\/](?:site|dist)-packages[\\/]([^\\/.]*)")
_PLAIN_ARGUMENT = re.compile(r"-.*|[0-9.]+")
_UNSEEN = {
    "os.system": "it runs a shell command",
    "os.exec": "it becomes another program",
    "sqlite3.connect": "it opens a database",
    "socket.connect": "it connects to a server",
}


def is_users_file(path: str) -> bool:
    """Whether it belongs neither to the system, nor to a library, nor to us."""
    return not (path.startswith(_NOT_THE_USERS) or _IN_A_LIBRARY.search(path))


def users_modules() -> list[str]:
    """The names of those that have been imported."""
    names = []
    for name, module in list(sys.modules.items()):
        attributes = getattr(module, "__dict__", {})
        with suppress(TypeError):  # a library may put anything there
            places = [attributes.get("__file__"), *attributes.get("__path__", ())]
            if any(isinstance(place, str) and is_users_file(place) for place in places):
                names.append(name)
    return [name for name in names if name.partition(".")[0] not in ("__main__", "planner")]


class Tracer:
    """Reports what this process uses.

    An audit hook cannot be removed, so this is only for a process that ends with its task.
    """

    def __init__(self, report: Callable[[Use], None]) -> None:
        self._report = report
        self._reported: set[Use] = set()
        self._temporary_folders: list[str] = []
        self._written: set[str] = set()
        self._first_program_at = inf  # in nanoseconds, as files are stamped
        self._handlers: dict[str, Callable[..., None]] = {
            "open": self._opened,
            "import": self._imported_extension,
            "os.rename": lambda _, target, *__: self._wrote(_full(target)),
            "tempfile.mkdtemp": lambda folder: self._temporary_folders.append(_full(folder)),
            "subprocess.Popen": self._started,
            "os.posix_spawn": self._started,
            "ctypes.dlopen": self._linked,
        }

    def start(self) -> None:
        plain_import = builtins.__import__

        def noting_import(name: str, globals: Any = None, *more: Any, **keywords: Any) -> Any:
            self._note_import(name, globals or {})
            return plain_import(name, globals, *more, **keywords)

        builtins.__import__ = noting_import
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _UNSEEN:
            self._note(Use(UseKind.UNSEEN, _UNSEEN[event]))
        elif handler := self._handlers.get(event):
            with suppress(OSError, TypeError, ValueError):  # the call itself will say what is wrong
                handler(*arguments)

    def _note(self, use: Use) -> None:
        if use not in self._reported:
            self._reported.add(use)
            self._report(use)

    def _note_import(self, name: str, importer: Mapping[str, Any]) -> None:
        """Report the import of a module that is loaded already, and so opens no file."""
        package = name.partition(".")[0]
        module = sys.modules.get(package)
        if module is None or package in sys.stdlib_module_names:
            return
        file = getattr(module, "__file__", None) or ""
        is_library = _IN_A_LIBRARY.search(file) and package != "__main__"
        is_in_memory = package == "__main__" or not (file or hasattr(module, "__path__"))
        if (is_library or is_in_memory) and is_users_file(importer.get("__file__") or ""):
            unseen = Use(UseKind.UNSEEN, f"it imports {package} from the calling program")
            self._note(Use(UseKind.LIBRARY, package) if is_library else unseen)

    def _opened(self, file: Any, mode: object, flags: int) -> None:
        path = _full(file)
        is_new = flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
        if "__pycache__" in path:
            if not is_new:
                self._read(source_from_cache(path), is_relative=False)
            return
        if not is_new:
            self._read(path, is_relative=not Path(os.fsdecode(file)).is_absolute())
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._wrote(path)

    def _imported_extension(self, name: str, file: str | None, *_: object) -> None:
        if file:
            self._read(_full(file), is_relative=False)

    def _read(self, path: str, *, is_relative: bool) -> None:
        if library := _IN_A_LIBRARY.search(path):
            if library[1].isidentifier():
                self._note(Use(UseKind.LIBRARY, library[1]))
        elif is_users_file(path) and not self._is_own(path):
            stamp = stamp_of(path)
            is_programs_output = stamp and stamp.modified >= self._first_program_at
            # It may be a folder, a device, or the zip file that sys.path has just in case.
            is_no_file = stamp is None and (os.path.lexists(path) or path in sys.path)
            if not is_programs_output and not is_no_file:
                self._note(Use(UseKind.READ, path, stamp, is_relative, _import_root(path)))

    def _wrote(self, path: str) -> None:
        if is_users_file(path) and not self._is_own(path):
            self._written.add(path)
            self._note(Use(UseKind.WRITTEN, path))

    def _is_own(self, path: str) -> bool:
        """Whether the task itself has made it."""
        is_temporary = is_in_scratch(path) or path.startswith(tuple(self._temporary_folders))
        return is_temporary or path in self._written

    def _started(self, executable: Any, command: Any, *_: object) -> None:
        self._first_program_at = min(self._first_program_at, time.time_ns())
        words = [command] if isinstance(command, str) else list(map(os.fsdecode, command))
        program = os.fsdecode(executable or words[0])
        self._note(Use(UseKind.PROGRAM, program, stamp_of(shutil.which(program) or program)))
        if not all(map(self._is_plain, words[1:])):
            self._note(Use(UseKind.UNSEEN, f"it gives {program} a script or a file to read"))

    def _is_plain(self, argument: str) -> bool:
        """Whether it is a flag, a number or a file of the task's, and so hides no code or data."""
        if _PLAIN_ARGUMENT.fullmatch(argument):
            return stamp_of(argument.partition("=")[2]) is None
        return self._is_own(_full(argument))

    def _linked(self, file: Any) -> None:
        if is_users_file(path := _full(file)) and (stamp := stamp_of(path)):
            self._note(Use(UseKind.PROGRAM, path, stamp))


def _full(file: Any) -> str:
    """A file's absolute path. Raises TypeError for a descriptor."""
    return os.path.abspath(os.fsdecode(file))  # noqa: PTH100  (a link stands where it is named)


def _import_root(path: str) -> str | None:
    """The folder of sys.path in which a module was found."""
    if not path.endswith((".py", ".so", ".pyd")):
        return None
    roots = [root for root in map(_full, sys.path) if Path(path).is_relative_to(root)]
    return max(roots, key=len, default=None)
