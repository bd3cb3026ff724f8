"""Optional dependencies, and how to get one that is missing."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from planner.puzzle.errors import InputError


class Extra(NamedTuple):
    name: str  # in pyproject.toml
    module: str
    requirement: str  # as it stands there
    imported: bool = True  # beforehand, so that the import is no part of a method's time

    def require(self, user: str) -> None:
        if not find_spec(self.module.partition(".")[0]):
            lack = f"{user} needs the `{self.name}` extra"
            raise InputError(f'{lack}; add it with: {_installer()} "{self.requirement}"')
        if self.imported:
            import_module(self.module)


def _installer() -> str:
    """The command that installs a package for this very interpreter.

    pipx and uv keep that off the PATH, and uv gives it no pip.
    """
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
