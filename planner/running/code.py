"""Digests of installed code, to tell whether two runs have run the same."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import planner.encodings

OUR_FOLDERS = (Path(__file__).parents[1], *map(Path, planner.encodings.__path__))


def digest_of_files(paths: Iterable[Path]) -> str:
    """The SHA-256 of the files' content alone, wherever they lie."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def digest_of_library(name: str) -> str | None:
    """The SHA-256 of the package or module that `import name` would find, without importing it."""
    try:
        spec = find_spec(name)
    except ValueError:  # a module that a program has made up
        return None
    if spec is None:
        return None
    folders = map(Path, spec.submodule_search_locations or ())
    paths = [path for folder in folders for path in sorted(folder.rglob("*"))]
    paths = paths or [Path(spec.origin or "")]
    return digest_of_files(p for p in paths if p.is_file() and "__pycache__" not in p.parts)


def digest_of_ours() -> str:
    """The SHA-256 of our source, the same in a wheel and with other line endings."""
    paths = {path for folder in OUR_FOLDERS for path in folder.rglob("*.py")}
    examples = OUR_FOLDERS[0] / "examples"  # only a wheel has them there
    texts = [path.read_text("utf-8") for path in paths if not path.is_relative_to(examples)]
    return hashlib.sha256("\0".join(sorted(texts)).encode()).hexdigest()
