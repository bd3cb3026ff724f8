"""Users' own code: a .py file with the neighbours that it imports, or an entry point."""

from __future__ import annotations

import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from planner.puzzle.errors import InputError

Sources = dict[str, bytes]  # by path, relative to the file's folder

_copies: dict[str, Path] = {}  # on a cluster's worker, where each file has been put


class Plugin:
    """The `attribute` of the file `name`, or the entry point `name` in a group."""

    def __init__(self, name: str, attribute: str, group: str) -> None:
        self.path = _copies.get(name, Path(name)).resolve() if name.endswith(".py") else None
        self._neighbours: dict[str, ModuleType] = {}
        with users_faults(name, "cannot load it"):
            self.content: Any = (
                getattr(self._run(self.path), attribute) if self.path else installed(group)[name]()
            )

    @contextmanager
    def among_neighbours(self) -> Iterator[None]:
        """They stay out of `sys.modules` otherwise: two folders may each have a helper.py."""
        if self.path is None:
            yield
            return
        folder, known, caching = self.path.parent, set(sys.modules), sys.dont_write_bytecode
        sys.path.insert(0, str(folder))
        sys.modules.update(self._neighbours)
        sys.dont_write_bytecode = True  # a cache would miss two edits within one second
        try:
            yield
        finally:
            sys.dont_write_bytecode = caching
            sys.path.remove(str(folder))
            for name in set(sys.modules) - known:
                package, module = name.partition(".")[0], sys.modules[name]
                places = getattr(module, "__path__", None) or [getattr(module, "__file__", "")]
                if package != "planner" and any(
                    str(place).startswith(str(folder / package)) for place in places
                ):
                    self._neighbours[name] = module
            for name in self._neighbours:
                sys.modules.pop(name, None)

    def _run(self, path: Path) -> ModuleType:
        spec = spec_from_file_location("plugin_" + re.sub(r"\W", "_", str(path)), path)
        assert spec  # any path that ends in .py has one
        module = sys.modules[spec.name] = module_from_spec(spec)
        with self.among_neighbours():
            exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
        return module


@contextmanager
def users_faults(name: str, what: str = "it fails") -> Iterator[None]:
    """An exception in the user's code becomes one message, with the line of their file."""
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        path = str(_copies.get(name, Path(name)).resolve())
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
        cause = f"{what}: {type(error).__name__}: {error}"
        raise InputError(cause, lines[-1] if lines else None, name) from None


def installed(group: str) -> dict[str, Any]:
    """A function that loads it, for each entry point in a group."""
    from importlib.metadata import entry_points

    return {entry.name: entry.load for entry in sorted(entry_points(group=group))}


def sources_of(name: str) -> Sources:
    """The file first, then every neighbour that it imports, directly or not."""
    from modulefinder import ModuleFinder

    path = Path(name).resolve()
    finder = ModuleFinder([str(path.parent)], excludes=["planner"])
    finder.run_script(str(path))
    files = {getattr(module, "__file__", None) for module in finder.modules.values()}
    neighbours = sorted(Path(file) for file in files - {str(path)} if file)
    return {f.relative_to(path.parent).as_posix(): f.read_bytes() for f in [path, *neighbours]}


def unpack(files: Iterable[tuple[str, Sources]], folder: str) -> None:
    """Write the sources that came from another machine, and load each name from there."""
    for number, (name, sources) in enumerate(files):
        home = Path(folder, str(number))
        for relative, content in sources.items():
            (home / relative).parent.mkdir(parents=True, exist_ok=True)
            (home / relative).write_bytes(content)
        _copies[name] = home / next(iter(sources))
