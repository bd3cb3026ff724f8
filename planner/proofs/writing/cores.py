"""The *core* of a flow formula: the clauses that a proof uses, which are a few in a hundred."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from planner.encodings.unrolled_flow import Section, UnrolledFlow
from planner.formats.dimacs import clause_line
from planner.formats.levels import fingerprint
from planner.proofs.trusted.check_flow import header_of
from planner.proofs.writing.trimming import expecting_damage

_LEGEND = """\
c The Virus, in the flow encoding: the clauses that proof.lrat uses. README.md has more.
c Each variable is named predicate(arguments)@turn, and each family of clauses family@turn.
"""


@expecting_damage()
def reduce_to_core(formula: UnrolledFlow, horizon: int, used: set[int], folder: Path) -> None:
    """Write the clauses `used` to formula.cnf, and number proof.lrat to match, without gaps."""
    proof = folder / "proof.lrat"
    whole_proof = proof.rename(folder / "whole.lrat")
    core = []
    first_id = 1
    for family, t, clauses in formula.sections(horizon):
        ids = sorted(used.intersection(range(first_id, first_id + len(clauses))))
        core.append(Section(family, t, [clauses[id_ - first_id] for id_ in ids]))
        first_id += len(clauses)
    with (folder / "formula.cnf").open("w", encoding="ascii", newline="") as file:
        file.writelines(_formula_lines(formula, horizon, core))
    with proof.open("wb") as steps:
        steps.writelines(_renumbered(whole_proof, sorted(used)))
    whole_proof.unlink()


def _renumbered(proof: Path, core_ids: list[int]) -> Iterator[bytes]:
    """Each step is in `new_ids` while it is needed. The ids stay text, which saves parsing them."""
    new_ids = {b"%d" % id_: b"%d" % new for new, id_ in enumerate(core_ids, 1)}
    last_id = len(core_ids)
    with proof.open("rb") as lines:
        for line in lines:
            id_, step = line.split(b" ", 1)
            if step.startswith(b"d"):
                deleted = map(new_ids.pop, step.split()[1:-1])
                yield b"%d d %s 0\n" % (last_id, b" ".join(deleted))
                continue
            last_id += 1
            new_ids[id_] = b"%d" % last_id
            literals, hints = line.removeprefix(id_).split(b" 0 ", 1)
            new_hints = map(new_ids.__getitem__, hints.split()[:-1])
            yield b"%d%s 0 %s 0\n" % (last_id, literals, b" ".join(new_hints))


def _formula_lines(formula: UnrolledFlow, horizon: int, core: list[Section]) -> Iterator[str]:
    header = header_of(fingerprint(formula.level), horizon)
    yield from (f"c {key}: {value}\n" for key, value in header.items())
    yield _LEGEND
    clauses = [clause for section in core for clause in section.clauses]
    variables = sorted(set(map(abs, chain.from_iterable(clauses))))
    yield from (f"c {variable}: {formula.turn.name(variable)}\n" for variable in variables)
    yield f"p cnf {formula.variable_count(horizon)} {len(clauses)}\n"
    for family, t, used in core:
        if used:
            yield f"c family: {family}@{t}\n"
            yield from map(clause_line, used)
