"""A whole audit: many walks, the cheap ones first, and the smallest fault among them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from planner.audits.checking import Fault, first_fault, lost_optimum
from planner.audits.coverage import Coverage
from planner.audits.openings import forced_openings
from planner.audits.shrinking import Check, shrunk
from planner.audits.walks import MOST_TURNS, Walk, seeded_walks, shortest_plan, starts_on, walks_on
from planner.encodings.table import EncodingClass
from planner.methods.declaration import spelled
from planner.methods.plugins import users_faults
from planner.methods.progress import Progress
from planner.methods.sat.options import EncodingLike, any_encoding_named
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.solving.parameters import accepted, bound
from planner.solving.table import name_and_settings

LAYOUTS_PER_LEVEL = 5  # most have no opening that is new

FAULTS_SHRUNK = 5  # each can end in a different smallest one
CHEAP = 1500  # beyond this bulk, one fault is enough


@dataclass(frozen=True)
class Audit:
    """The findings of an audit. It is true only if no fault was found."""

    fault: Fault | None  # the smallest
    covered: dict[str, int]  # how often the positions had each feature
    reached: dict[str, int] = field(default_factory=dict)  # the highest value of each size
    optima: int = 0  # the levels on which it looked for a shortest plan

    def __bool__(self) -> bool:
        return self.fault is None


def audit_encoding(
    encoding: EncodingLike,
    own: dict[str, Level],
    seeded: int,
    seed: int,
    optima: bool,
    progress: Progress,
) -> Audit:
    """Audit an encoding on the user's `own` levels, and on so many `seeded` ones."""
    source, kind = _loaded(encoding)
    walks = [walk for name, level in own.items() for walk in walks_on(name, level, seed)]
    walks += seeded_walks(seeded, seed)
    if not optima:
        with users_faults(source):
            return audit_moves(kind, walks, progress)
    starts = [start for name, level in own.items() for start in starts_on(name, level)]
    starts += forced_openings(LAYOUTS_PER_LEVEL * seeded, seed)
    if not starts:
        raise InputError("a brief search finds no optimum to check; add --levels for seeded ones")
    with users_faults(source):
        return audit_optima(kind, starts, walks, progress)


def _loaded(encoding: EncodingLike) -> tuple[str, Any]:
    """The encoding's name, and its class with the keywords that were given."""
    if isinstance(encoding, type):
        return spelled(encoding), any_encoding_named(encoding)
    name, keywords = name_and_settings(str(encoding))
    kind = any_encoding_named(name)
    if len(dict(keywords)) < len(keywords):
        raise InputError("a parameter is given twice", source=name)
    return name, bound(kind, accepted(kind, dict(keywords), f"the encoding {name}"))


def audit_moves(kind: EncodingClass, walks: Iterable[Walk], progress: Progress) -> Audit:
    """Whether the models are exactly the legal moves."""
    return _audit(partial(first_fault, kind), walks, progress)


def audit_optima(
    kind: EncodingClass, starts: Iterable[Walk], walks: Iterable[Walk], progress: Progress
) -> Audit:
    """Whether it keeps a shortest plan from each start, and allows only legal moves."""
    checked = []

    def keeps_optimum(level: Level, _: Plan) -> Fault | None:
        plan = shortest_plan(level)
        if not 0 < len(plan) <= MOST_TURNS:
            return None
        checked.append(level)
        return lost_optimum(kind, level, plan)

    optima = _audit(keeps_optimum, starts, progress)
    if optima.fault:
        return optima
    legality = _audit(partial(first_fault, kind, may_prune=True), walks, progress)
    return replace(legality, optima=len(checked))


def _audit(check: Check, walks: Iterable[Walk], progress: Progress) -> Audit:
    coverage = Coverage()
    faults: list[Fault] = []
    for level, moves, source in sorted(walks, key=lambda walk: _bulk(walk.level)):
        if len(faults) >= (FAULTS_SHRUNK if _bulk(level) <= CHEAP else 1):
            break
        coverage.add(level, moves)
        if fault := check(level, moves):
            faults.append(replace(fault, source=source))
        progress.count(positions=len(moves) + 1)
    smallest = min((shrunk(check, each) for each in faults), key=lambda f: f.size, default=None)
    return Audit(smallest, dict(coverage.positions_with), coverage.highest)


def _bulk(level: Level) -> int:
    """A rough measure of how large the level's formula is."""
    return len(level.molecules) ** 2 * len(level.open_cells)
