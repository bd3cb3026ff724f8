"""Users' own code: a .py file with the neighbours that it imports, or an entry point."""

from __future__ import annotations

import ast
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from planner.puzzle.errors import InputError

Sources = dict[str, bytes]  # by path, relative to the file's folder


class Plugin:
    """The `attribute` of the file `name`, or the entry point `name` in a group."""

    def __init__(self, name: str, attribute: str, group: str = "") -> None:
        self.path = Path(name).resolve() if name.endswith(".py") else None
        self._neighbours: dict[str, ModuleType] = {}
        with users_faults(name, "cannot load it"):
            if self.path:
                self.content: Any = getattr(self._run(self.path), attribute)
            else:
                self.content = installed(group)[name].load()

    @contextmanager
    def among_neighbours(self) -> Iterator[None]:
        """Make the files beside it importable.

        They stay out of `sys.modules` otherwise, since two folders may each have a helper.py.
        """
        if self.path is None:
            yield
            return
        folder = self.path.parent
        known = set(sys.modules)
        caching = sys.dont_write_bytecode
        sys.path.insert(0, str(folder))
        sys.modules.update(self._neighbours)
        sys.dont_write_bytecode = True  # a cache would miss two edits within one second
        try:
            yield
        finally:
            sys.dont_write_bytecode = caching
            sys.path.remove(str(folder))
            for name in set(sys.modules) - known:
                if _lies_in(folder, name):
                    self._neighbours[name] = sys.modules[name]
            for name in self._neighbours:
                sys.modules.pop(name, None)

    def _run(self, path: Path) -> ModuleType:
        spec = spec_from_file_location("plugin_" + re.sub(r"\W", "_", str(path)), path)
        assert spec  # any path that ends in .py has one
        module = module_from_spec(spec)
        sys.modules[spec.name] = module
        with self.among_neighbours():
            exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
        return module


def _lies_in(folder: Path, module_name: str) -> bool:
    """Whether a module that has been imported comes from the user's folder."""
    package = module_name.partition(".")[0]
    if package == "planner":  # that folder may be a checkout of ours
        return False
    module = sys.modules[module_name]
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", "")]
    return any(str(place).startswith(str(folder / package)) for place in places)


@contextmanager
def users_faults(name: str, what: str = "it fails") -> Iterator[None]:
    """Turn an exception in the user's code into one message, with the line of their file."""
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        path = str(Path(name).resolve())
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
        cause = f"{what}: {type(error).__name__}: {error}"
        raise InputError(cause, lines[-1] if lines else None, name) from None


def installed(group: str) -> dict[str, Any]:
    """The entry points of a group, by name."""
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in sorted(entry_points(group=group))}


def sources_of(name: str) -> Sources:
    """The file first, then every neighbour that it imports, directly or not."""
    folder = Path(name).resolve().parent
    found = [Path(name).resolve()]
    for file in found:
        for module in _imported_by(file, folder):
            packages = [each / "__init__.py" for each in (module, *module.parents)]
            candidates = {module.with_name(f"{module.name}.py"), *packages} - {*found}
            found += sorted(c for c in candidates if c.is_relative_to(folder) and c.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def _imports_in(source: bytes) -> Iterator[tuple[int, str]]:
    """Each name that may be a module, with its number of leading dots. Also inside functions."""
    with suppress(SyntaxError, ValueError):  # running it will say so
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from ((0, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = node.module or ""
                yield node.level, module
                yield from ((node.level, f"{module}.{alias.name}") for alias in node.names)


def _imported_by(file: Path, folder: Path) -> Iterator[Path]:
    """Where each module would lie, if it were a neighbour."""
    for dots, name in _imports_in(file.read_bytes()):
        parts = name.split(".")
        if parts[0] != "planner" and dots <= len(file.parents):
            home = file.parents[dots - 1] if dots else folder
            yield home.joinpath(*parts)
