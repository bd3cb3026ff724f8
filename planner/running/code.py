"""Digests of installed code, to tell whether two runs have run the same."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import planner.encodings


def digest_of_files(paths: Iterable[Path]) -> str:
    """Of their content alone, wherever they lie."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def digest_of_library(name: str) -> str | None:
    """Of the package or module that `import name` would find, without importing it."""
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


@cache
def our_modules() -> dict[str, Path]:
    """Each by its name."""
    homes = [("planner.encodings", Path(folder)) for folder in planner.encodings.__path__]
    homes.append(("planner", Path(__file__).parents[1]))
    modules = {}
    for package, home in homes:
        for path in home.rglob("*.py"):
            name = ".".join([package, *path.relative_to(home).with_suffix("").parts])
            if not name.startswith("planner.examples."):  # only a wheel has them there
                modules[name.removesuffix(".__init__")] = path
    return modules


def digest_of_ours(names: Iterable[str]) -> str:
    """Of these modules. It is the same in a checkout with other line endings."""
    texts = [our_modules()[name].read_text("utf-8") for name in sorted(names)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
