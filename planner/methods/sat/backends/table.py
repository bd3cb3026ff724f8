"""The solvers of python-sat, and what each of them can do."""

from __future__ import annotations

import struct
from collections.abc import Mapping
from typing import NamedTuple

from planner.puzzle.errors import InputError

PACKAGES = ("python-sat",)
EFFORT = ("conflicts", "decisions", "propagations")


class Abilities(NamedTuple):
    minisat_family: bool = True  # only these tell what unit propagation derives
    incremental: bool = True  # it takes assumptions, and can be called again
    pauses: bool = True  # after a given number of conflicts
    resumes: bool = False  # from its last model; python-sat calls this a warm start
    counts_propagations: bool = True
    core_name: str | None = None  # if python-sat's core knows it by another name
    always_set: Mapping[str, int] = {}  # options of CaDiCaL's
    to_decide_in_order: Mapping[str, int] = {}  # see PySatWrapper.decide_in_order


_CADICAL = Abilities(minisat_family=False, to_decide_in_order={"stabilizeonly": 1, "lucky": 0})

SOLVERS = {
    "cadical103": Abilities(minisat_family=False, pauses=False),
    "cadical153": _CADICAL,
    "cadical195": _CADICAL,
    "cadical300": _CADICAL._replace(always_set={"factor": 0}),  # or it takes our variables
    "glucose3": Abilities(),
    "glucose4": Abilities(core_name="glucose41"),
    "glucose42": Abilities(core_name="glucose421"),
    "maplechrono": Abilities(),
    "maplecm": Abilities(counts_propagations=False),
    "maplesat": Abilities(counts_propagations=False),
    "mergesat3": Abilities(),
    "minisat22": Abilities(resumes=True),
    # It ignores assumptions, and aborts the process on a second call.
    "kissat404": Abilities(minisat_family=False, incremental=False, pauses=False),
}
INCREMENTAL = tuple(name for name, solver in SOLVERS.items() if solver.incremental)
ONE_SHOT = tuple(name for name, solver in SOLVERS.items() if not solver.incremental)
# python-sat hands a conflict budget to the MiniSat family as a C long where 64 bits are read. If
# a long is shorter, as on Windows, the budget is garbage, and only CaDiCaL pauses on time.
PAUSING_DEFAULT = "glucose4" if struct.calcsize("l") == 8 else "cadical195"


def is_path(name: str) -> bool:
    """Whether it names a solver of the user's, which may be followed by flags."""
    return any(mark in name for mark in "/\\. ")


def require_backend(name: str, *, incremental: bool = True, pausing: bool = False) -> None:
    if is_path(name):
        raise InputError("a solver of your own works only with sat-unrolled", source=name)
    if name not in SOLVERS:
        known = ", ".join(SOLVERS)
        raise InputError(f"unknown solver {name!r}; choose from {known}, or give a path")
    if incremental and not SOLVERS[name].incremental:
        raise InputError(
            f"{name} ignores assumptions and would give wrong answers here; "
            "it works only with sat-unrolled:incremental=off"
        )
    if pausing and not SOLVERS[name].pauses:
        raise InputError(f"{name} cannot pause after a number of conflicts, as this method needs")


def can_propagate(name: str) -> bool:
    """Whether it tells what unit propagation derives, without solving."""
    return SOLVERS[name].minisat_family


def effort_in(statistics: Mapping[str, int], abilities: Abilities) -> dict[str, int]:
    """Those of python-sat's statistics that mean something."""
    effort = {name: statistics[name] for name in EFFORT}
    if not abilities.counts_propagations:
        del effort["propagations"]  # it stays at 0
    return effort
