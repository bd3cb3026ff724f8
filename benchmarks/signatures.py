"""The tables of docs/api.md, read from the source so that they cannot drift."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

import planner

Table = list[list[str]]  # the first row is the header

RETURNED_TYPES = (
    *("ShortestPlans", "Hint", "Check", "Refereed", "Verdict", "Claim"),
    *("Decoded", "Generated", "Rerun", "Difference", "Audit", "Fault", "Attempt", "Turn"),
)


def calls() -> Table:
    public = [getattr(planner, name) for name in dir(planner)]
    rows = [["call", "what it does"]]
    for call in [*filter(inspect.isfunction, public), planner.Formula]:
        summary, _, _ = (inspect.getdoc(call) or "").partition("\n\n")
        rows.append([f"`{_signature(call)}`".replace("|", r"\|"), " ".join(summary.split())])
    return rows


def returned_types() -> Table:
    rows = [
        [f"`{name}`", ", ".join(_attributes(getattr(planner, name)))] for name in RETURNED_TYPES
    ]
    return [["type", "attributes"], *rows]


TABLES: dict[str, Callable[[], Table]] = {"calls": calls, "types": returned_types}


def _signature(call: Any) -> str:
    """With the defaults and the type returned. The parameters' types would hide their names."""
    whole = inspect.signature(call)
    parameters = [each.replace(annotation=each.empty) for each in whole.parameters.values()]
    text = f"{call.__name__}{inspect.Signature(parameters)}"
    if inspect.isclass(call):
        return text
    definition = ast.parse(inspect.getsource(call)).body[0]
    assert isinstance(definition, ast.FunctionDef) and definition.returns
    return f"{text} -> {ast.unparse(definition.returns)}"


def _attributes(kind: type) -> Iterator[str]:
    """Each field, with the comment beside it, and then each property."""
    field = r"(?m)^    ([a-z_]+): [^#\n]*(?:# (.*))?$"
    for name, comment in re.findall(field, inspect.getsource(kind)):
        yield f"`{name}` ({comment})" if comment else f"`{name}`"
    yield from (f"`{name}`" for name, member in vars(kind).items() if isinstance(member, property))
