"""Some of our modules as one script, for a machine that has nothing but Python."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_OPENING = """\
import sys

if __name__ == "__main__" and not sys.flags.safe_path:
    del sys.path[0]  # so that no file beside this one can stand in for the standard library
"""


class _Definition(NamedTuple):
    """The definition of a function, a class or a constant."""

    text: str  # with the comments above it
    defines: set[str]
    uses: set[str]


class _Module(NamedTuple):
    title: str
    imports: list[tuple[str | None, str]]  # from the standard library: `from` what, and the name
    definitions: list[_Definition]


def source_of(module: str) -> str:
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin).read_text("utf-8")


def pasted(heading: str, modules: Sequence[str], call: str) -> str:
    """A script that makes this call, with only those definitions of the modules that it needs.

    They share one namespace, so they must import names and not modules, must not give one name to
    two things, and must not name anything in an annotation before it is defined.
    """
    parsed = list(map(_parsed, modules))
    needed = _needed_for(call, [each for module in parsed for each in module.definitions])
    comment = "".join(f"# {line}".rstrip() + "\n" for line in heading.splitlines())
    imports = {each for module in parsed for each in module.imports if each[1] in needed}
    parts = [f"{comment}\n{_OPENING}\n{''.join(_import_lines(imports))}"]
    for title, _, definitions in parsed:
        if kept := [each.text for each in definitions if each.defines & needed]:
            parts.append(title + "".join(kept).lstrip("\n"))
    return "\n\n".join([*parts, f'if __name__ == "__main__":\n    {call}\n'])


def _needed_for(call: str, definitions: list[_Definition]) -> set[str]:
    needed = _names_in(ast.parse(call))
    while more := {n for each in definitions if each.defines & needed for n in each.uses} - needed:
        needed |= more
    return needed


def _import_lines(imports: Iterable[tuple[str | None, str]]) -> Iterator[str]:
    by_module = defaultdict(list)
    for module, name in imports:
        by_module[module].append(name)
    yield from (f"import {name}\n" for name in sorted(by_module.pop(None, [])) if name != "sys")
    for module in sorted(by_module, key=str):
        yield f"from {module} import {', '.join(sorted(by_module[module]))}\n"


@cache
def _parsed(name: str) -> _Module:
    """A module's imports and definitions.

    If the module is a script too, its docstring is about that script, and is left out.
    """
    source = source_of(name)
    lines = source.splitlines(keepends=True)
    nodes = ast.parse(source).body
    ends = [0, *[node.end_lineno for node in nodes]]
    is_script = any(isinstance(node, ast.If) for node in nodes)
    has_docstring = isinstance(nodes[0], ast.Expr)
    docstring = "".join(lines[: ends[1]]) if has_docstring and not is_script else ""
    module = _Module(f"# ---- {name}\n{docstring}", [], [])
    for previous_end, node in zip(ends, nodes, strict=False):
        if isinstance(node, ast.Import):
            module.imports.extend((None, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not any(alias.asname for alias in node.names)
            if (node.module or "").partition(".")[0] not in ("planner", "__future__"):
                module.imports.extend((node.module, alias.name) for alias in node.names)
        elif defined := _defined_by(node):
            text = "".join(lines[previous_end : node.end_lineno])
            module.definitions.append(_Definition(text, defined, _names_in(node)))
    return module


def _defined_by(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Assign):
        return set().union(*map(_names_in, node.targets))
    return _names_in(node.target) if isinstance(node, ast.AnnAssign) else set()


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
