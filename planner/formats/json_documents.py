"""Reading JSON of our own formats: parsed strictly, of a known version, and of a declared type."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TypeVar

import msgspec

from planner.formats.text import quoted
from planner.puzzle.errors import InputError

T = TypeVar("T")

LONGEST_CAUSE = 100  # characters, since it may quote the name of an unknown field


def parse_json(text: str, parse_float: Callable[[str], float] = float) -> object:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_float=parse_float)
    except json.JSONDecodeError as error:
        raise InputError(f"bad JSON: {error.msg} (column {error.colno})", error.lineno) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("bad JSON: it nests too deeply or holds a huge number") from None


def require_version(document: dict[str, object], format_name: str, newest: int) -> None:
    if document.get("format", format_name) != format_name:
        raise InputError(f"the format is {quoted(str(document['format']))}, not '{format_name}'")
    version = document.get("version")
    if type(version) is not int or not 1 <= version <= newest:
        found = quoted(json.dumps(version))
        raise InputError(f"the version is {found}, and this release reads up to version {newest}")


def typed(document: object, kind: type[T]) -> T:
    """The document as a value of this type. Raises InputError, with the field that is at fault."""
    try:
        return msgspec.convert(document, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause, _, field = str(error).partition(" - at `$.")
        cause = cause[0].lower() + cause[1:LONGEST_CAUSE]
        raise InputError(f"{field.removesuffix('`')}: {cause}" if field else cause) from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"the field {quoted(name)} is given twice")
        fields[name] = value
    return fields
