"""Some of our modules as one script, for a machine that has nothing but Python."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

_OPENING = """\
import sys

if __name__ == "__main__" and not sys.flags.safe_path:
    del sys.path[0]  # so that no file beside this one can stand in for the standard library
"""


def source_of(module: str) -> str:
    spec = find_spec(module)
    assert spec and spec.origin
    return Path(spec.origin).read_text("utf-8")


def pasted(heading: str, modules: Sequence[str]) -> str:
    """The modules one after another, without their imports of each other. The last one runs.

    They share one namespace, so they must import names and not modules, must not give one name to
    two things, and must not name anything in an annotation before it is defined.
    """
    comment = "".join(f"# {line}".rstrip() + "\n" for line in heading.splitlines())
    parts = [f"{comment}\n{_OPENING}"]
    for module in modules:
        lines = source_of(module).splitlines(keepends=True)
        for node in reversed(ast.parse("".join(lines)).body):
            span = slice(node.lineno - 1, node.end_lineno)
            if isinstance(node, ast.ImportFrom) and _is_needless(node):
                lines[span] = [f"{n.asname} = {n.name}\n" for n in node.names if n.asname]
            elif _runs_as_script(node) and module != modules[-1]:
                del lines[span]
        parts.append(f"# ---- {module}\n{''.join(lines).rstrip()}\n")
    return "\n\n".join(parts)


def _is_needless(node: ast.ImportFrom) -> bool:
    return (node.module or "").partition(".")[0] in ("planner", "__future__")


def _runs_as_script(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return "__name__" in ast.unparse(node.test)
    return isinstance(node, ast.FunctionDef) and node.name == "main"
