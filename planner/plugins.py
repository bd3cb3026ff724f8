"""Users' own code: a .py file with the neighbours that it imports, or an entry point."""

from __future__ import annotations

import ast
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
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
    folder, found = Path(name).resolve().parent, [Path(name).resolve()]
    for file in found:
        for module in _imports_in(file, folder):
            packages = [each / "__init__.py" for each in (module, *module.parents)]
            candidates = {module.with_name(f"{module.name}.py"), *packages} - {*found}
            found += sorted(c for c in candidates if c.is_relative_to(folder) and c.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def _imports_in(file: Path, folder: Path) -> Iterator[Path]:
    """Where each module would lie, if it were a neighbour. Also those imported inside functions."""
    with suppress(SyntaxError, ValueError, IndexError):  # running it will say so
        for node in ast.walk(ast.parse(file.read_bytes())):
            home, names = folder, list[str]()
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                home, module = (
                    file.parents[node.level - 1] if node.level else folder,
                    node.module or "",
                )
                names = [module, *[f"{module}.{alias.name}" for alias in node.names]]
            parts = [name.split(".") for name in names if name.split(".")[0] != "planner"]
            yield from (home.joinpath(*each) for each in parts)


def unpack(files: Iterable[tuple[str, Sources]], folder: str) -> None:
    """Write the sources that came from another machine, and load each name from there."""
    for number, (name, sources) in enumerate(files):
        home = Path(folder, str(number))
        for relative, content in sources.items():
            (home / relative).parent.mkdir(parents=True, exist_ok=True)
            (home / relative).write_bytes(content)
        _copies[name] = home / next(iter(sources))
