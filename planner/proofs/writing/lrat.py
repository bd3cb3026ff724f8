"""Writing `lrat` evidence, with one solver or from the fragments of a horizon's cubes.

A fragment's steps follow from the formula alone, so fragments can stand one after another. Then
the *ending* refutes the formula together with their negated cubes, which is easy.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from math import inf
from pathlib import Path

from planner.encodings.flow import Group
from planner.encodings.unrolled_flow import AnyUnrolled, UnrolledFlow
from planner.formats.formulas import dimacs
from planner.formats.levels import fingerprint
from planner.methods.progress import Progress
from planner.proofs.trusted.check_flow import header_of
from planner.proofs.trusted.claim import Claim
from planner.proofs.writing.checking import checked, checked_but_for_fragments
from planner.proofs.writing.cubes import Cube, Instance, Literals, is_wide, negated
from planner.proofs.writing.fragments import copy_steps, read_header
from planner.proofs.writing.refutation import GIVEN, NamedClause, Refutation

_LOG = "solver.log"
_LEGEND = """\
c The Virus, in the flow encoding: the clauses that proof.lrat uses. README.md has more.
c Each variable is named predicate(arguments)@turn, and each family of clauses family@turn.
"""


def write(instance: Instance, budget: float, draft: Path, progress: Progress) -> Claim | None:
    """Write a proof with one solver, or return None if that outlasts its budget.

    Raises Satisfiable.
    """
    with Refutation(instance, draft / _LOG, progress) as refutation:
        is_refuted = refutation.refutes_within(budget)
    if is_refuted:
        log, core = refutation.trimmed()
        ids, last_id = _write_formula(instance, refutation.formula, core.values(), draft)
        with (draft / "proof.lrat").open("wb") as proof:
            log.write_lrat(proof, {at: ids[each.literals] for at, each in core.items()}, last_id)
    (draft / _LOG).unlink()
    return checked(_claim(instance, refutation.groups), draft, progress) if is_refuted else None


def join(instance: Instance, paths: Mapping[Cube, Path], draft: Path, progress: Progress) -> Claim:
    """Write a proof from fragments whose cubes cover the horizon.

    Raises Satisfiable if a plan wins before the last turn of a cube, and the encoding gives the
    turns after a win no direction.
    """
    with Refutation(instance, draft / _LOG, progress, refuted=paths) as ending:
        ending.refutes_within(inf)
    log, core = ending.trimmed()
    progress.route = "joining"
    by_conclusion = {negated(cube, ending.formula): path for cube, path in paths.items()}
    needed = [clause.literals for clause in core.values() if clause.family == GIVEN]
    headers = {conclusion: read_header(by_conclusion[conclusion]) for conclusion in needed}
    clauses = [clause for clause in core.values() if clause.family != GIVEN]
    clauses += [clause for header in headers.values() for clause in header.core]
    groups = [*ending.groups, *(group for header in headers.values() for group in header.groups)]
    core_ids, last_id = _write_formula(instance, ending.formula, clauses, draft)
    with (draft / "proof.lrat").open("w+b") as proof:
        conclusions = {}
        for conclusion, header in headers.items():
            its_ids = [core_ids[clause.literals] for clause in header.core]
            last_id = copy_steps(by_conclusion[conclusion], its_ids, last_id, proof)
            conclusions[conclusion] = last_id
        ending_begins = proof.tell()
        ids = core_ids | conclusions
        log.write_lrat(proof, {at: ids[each.literals] for at, each in core.items()}, last_id)
        (draft / _LOG).unlink()
        proof.seek(ending_begins)
        claim = _claim(instance, groups)
        return checked_but_for_fragments(claim, draft, core_ids, conclusions, proof)


def _claim(instance: Instance, groups: Iterable[Group]) -> Claim:
    distinct = tuple(dict.fromkeys(groups))
    return Claim.of_bound(instance.horizon + 1, "lrat", encoding=instance.encoding, groups=distinct)


def _write_formula(
    instance: Instance, formula: AnyUnrolled, clauses: Iterable[NamedClause], draft: Path
) -> tuple[dict[Literals, int], int]:
    """Write formula.cnf.

    Returns the id of each of these clauses, and the number of clauses in the file.
    """
    path = draft / "formula.cnf"
    core = {clause.literals: clause for clause in clauses}
    level, horizon, encoding, _ = instance
    if isinstance(formula, UnrolledFlow):
        in_order = sorted(core.values(), key=lambda c: (c.turn, c.family != "start", c.family))
        with path.open("w", encoding="ascii", newline="") as file:
            file.writelines(_core_lines(formula, horizon, in_order))
        return {clause.literals: id_ for id_, clause in enumerate(in_order, 1)}, len(in_order)
    # On a wide board, the variables' names would be a quarter of an easy certificate.
    dimacs.write_formula(formula, horizon, path, comments=not is_wide(level, encoding))
    numbered = enumerate(map(tuple, formula.formula(horizon)), 1)
    ids = {literals: id_ for id_, literals in numbered if literals in core}
    return ids, formula.clause_count(horizon)


def _core_lines(
    formula: UnrolledFlow, horizon: int, core: Collection[NamedClause]
) -> Iterator[str]:
    header = header_of(fingerprint(formula.level), horizon)
    yield from (f"c {key}: {value}\n" for key, value in header.items())
    yield _LEGEND
    variables = sorted({abs(literal) for clause in core for literal in clause.literals})
    yield from (f"c {variable}: {formula.turn.name(variable)}\n" for variable in variables)
    yield f"p cnf {formula.variable_count(horizon)} {len(core)}\n"
    for (family, t), clauses in groupby(core, key=lambda clause: (clause.family, clause.turn)):
        yield f"c family: {family}@{t}\n"
        yield from (dimacs.clause_line(clause.literals) for clause in clauses)
