"""Checking a refutation of some clauses. If the flow encoding yields each for this level and
horizon, then every plan gives a model of them, and so their refutation shows that there is none.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from planner.encodings.flow import FlowEncoding, Group
from planner.proofs.trusted.check_layers import (
    Rejected,
    Setup,
    cells_in,
    horizon_below,
    listed,
    natural,
    require,
    require_evidence,
)
from planner.proofs.trusted.check_lrat import ClausesById, NotRefuted, check_steps


class FlowClauses:
    """The formula for one horizon, without writing out its turns."""

    def __init__(self, setup: Setup, horizon: int, groups: Iterable[Group]) -> None:
        self.encoding = encoding = FlowEncoding(setup.open_cells(), setup.exit, setup.molecules)
        self.horizon = horizon
        self.start = set(map(frozenset, encoding.start()))
        self.goal = cache(lambda t: set(map(frozenset, encoding.goal(t, horizon))))
        self.turn = defaultdict(list)  # the names of the families, by each clause of the first turn
        for family in encoding.families():
            for clause in family():
                self.turn[frozenset(clause)].append(family.__name__)
        for group in groups:
            is_possible = group and all(placement in encoding.at for placement in group)
            require(is_possible, "a group is empty, or has a placement that this level has not")
            for clause in encoding.loop(group):
                self.turn[frozenset(clause)].append("loop")

    def origins(self, clause: frozenset[int]) -> Iterator[str]:
        """Each family and turn that yields it."""
        if clause in self.start:
            yield "start@0"
        stride = self.encoding.stride
        first = (min(map(abs, clause)) - 1) // stride
        for t in (first, first - 1):  # it may be about the next position alone
            unshifted = frozenset(v - t * stride if v > 0 else v + t * stride for v in clause)
            if 0 <= t <= self.horizon and unshifted in self.goal(t):
                yield f"goal@{t}"
            if 0 <= t < self.horizon:
                yield from (f"{family}@{t}" for family in self.turn.get(unshifted, ()))


def header_of(fingerprint: str, horizon: int) -> dict[str, str]:
    claim = f"no plan wins in {horizon} turns or fewer"
    return {"fingerprint": fingerprint, "horizon": str(horizon), "claim": claim}


def read_core(path: Path, formula: FlowClauses, header: dict[str, str]) -> ClausesById:
    """Read formula.cnf, and check its clauses and each comment `c KEY: VALUE` that may mislead."""
    cause = f"formula.cnf is not this level's formula for at most {formula.horizon} turns"
    clauses = ClausesById()
    family = None
    other_lines = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if re.fullmatch(r"\s*(-?[1-9][0-9]{0,17}\s+)+0\s*", line):
            clauses[len(clauses) + 1] = clause = frozenset(map(int, line.split()[:-1]))
            origins = list(formula.origins(clause))
            require(origins, f"{cause}: line {number} is no clause of it")
            require(not family or family in origins, f"{cause}: line {number} is of another family")
        elif comment := re.fullmatch(r"c\s+(([0-9]{1,18})|\w+):\s*(.*)", line.rstrip()):
            key, variable, value = comment.groups()
            truth = formula.encoding.name(int(variable)) if variable else header.get(key, value)
            require(value == truth, f"{cause}: the comment on line {number} is false")
            family = value if key == "family" else family
        elif line.strip() and not line.startswith("c"):
            other_lines.append(line.split())
    size = f"p cnf {formula.encoding.variable_count(formula.horizon)} {len(clauses)}"
    require(other_lines == [size.split()], f"{cause}: expected only clauses, and the line {size}")
    return clauses


def groups_in(claim: dict[str, Any]) -> tuple[Group, ...]:
    """The groups in a claim. Each is a list of placements [kind, [x, y]]."""
    groups = []
    for group in listed(claim.get("groups", [])):
        if any(len(listed(placement)) != 2 for placement in listed(group)):
            raise ValueError("expected a placement [kind, [x, y]] in 'groups'")
        groups.append(tuple((natural(kind), cells_in([p])[0]) for kind, p in group))
    return tuple(groups)


def check_flow(folder: Path, setup: Setup, claim: dict[str, Any], lower: float) -> int:
    """Check a refutation in the flow encoding, and return the number of its steps."""
    require_evidence(claim, "lrat", "flow")
    formula = FlowClauses(setup, horizon_below(lower), groups_in(claim))
    header = header_of(setup.fingerprint(), formula.horizon)
    clauses = read_core(folder / "formula.cnf", formula, header)
    return require_refuted(folder, clauses, len(clauses))


def require_refuted(folder: Path, clauses: ClausesById, last_id: int) -> int:
    """Check that proof.lrat refutes the clauses, and return the number of its steps."""
    with (folder / "proof.lrat").open("rb") as proof:
        try:
            return check_steps(clauses, last_id, proof)
        except NotRefuted as reason:
            raise Rejected(f"proof.lrat: {reason}") from None
