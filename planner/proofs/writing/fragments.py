"""A *fragment* is the proof that a cube has no model: LRAT steps that end in the negated cube.

Its file has a header line with the m clauses of the formula that it uses, and then the steps. Those
clauses have the ids 1 to m, and the steps go on from there. A file never changes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO, ClassVar

from planner.encodings.cnf import Literal
from planner.encodings.flow import Group
from planner.formats import records
from planner.methods.progress import Progress
from planner.outputs.output import faults_named
from planner.outputs.scratch import scratch_folder
from planner.proofs.trusted.check_layers import require
from planner.proofs.trusted.check_lrat import check_steps
from planner.proofs.writing.checking import Damaged, expecting_damage
from planner.proofs.writing.cubes import Cube, Instance, negated
from planner.proofs.writing.refutation import NamedClause, Refutation, sections_of
from planner.proofs.writing.trimming import line_of, numbers_in
from planner.puzzle.errors import InputError

_STEP_OR_DELETION = re.compile(rb"[0-9]+ ((-?[1-9][0-9]* )*0|d) ([1-9][0-9]* )*0\n")


@dataclass(frozen=True)
class FragmentHeader:
    FORMAT: ClassVar[str] = "virus-planner-fragment"
    NEWEST: ClassVar[int] = 1

    groups: tuple[Group, ...]  # whose loop clauses its formula has
    core: list[NamedClause]


def read_header(path: Path) -> FragmentHeader:
    with path.open("rb") as file:
        return records.decode(file.readline().decode("ascii"), FragmentHeader, path)


def copy_steps(path: Path, core_ids: list[int], last_id: int, proof: BinaryIO) -> int:
    """Append a fragment to a proof, with these ids for its core and the next ones for its steps.

    Returns the last id.
    """
    ids = [b"%d" % id_ for id_ in (0, *core_ids)]  # by the fragment's own; the final 0 stays 0
    for line in _steps_in(path):
        is_deletion = b" d " in line
        if not is_deletion:
            last_id += 1
            ids.append(b"%d" % last_id)
        # Other cores wait for this, so the literals stay text and each id is formatted only once.
        head, separator, old_ids = line.partition(b" d " if is_deletion else b" 0 ")
        literals = head.lstrip(b"0123456789")
        new_ids = b" ".join(map(ids.__getitem__, numbers_in(old_ids)))
        proof.write(b"%d%s%s%s\n" % (last_id, literals, separator, new_ids))
    return last_id


def _steps_in(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from islice(file, 1, None)


def refute(instance: Instance, cube: Cube, budget: float, progress: Progress) -> bytes | None:
    """The fragment, or None if the cube outlasts its budget. Raises Satisfiable."""
    file = BytesIO()
    with scratch_folder() as scratch, faults_named(scratch):
        with Refutation(instance, Path(scratch, "solver.log"), progress, cube=cube) as refutation:
            if not refutation.refutes_within(budget):
                return None
        log, core = refutation.trimmed()
        header = FragmentHeader(refutation.groups, list(core.values()))
        file.write(records.encode(header).encode())
        steps_begin = file.tell()
        conclusion = negated(cube, refutation.formula)
        ids = {position: id_ for id_, position in enumerate(core, 1)}
        log.write_lrat(file, ids, len(core), weakened_by=conclusion)
    progress.route = "checking"
    file.seek(steps_begin)
    _check(header.core, file, conclusion)
    return file.getvalue()


def fault_in(instance: Instance, cube: Cube, path: Path, progress: Progress) -> str | None:
    """What is wrong with a fragment that we have no receipt for, if anything."""
    progress.route = "checking"
    try:
        with expecting_damage():
            header = read_header(path)
            formula = instance._replace(groups=header.groups).formula()
            strangers = set(header.core)
            for family, t, clauses in sections_of(formula, instance.horizon):
                strangers.difference_update((family, t, tuple(clause)) for clause in clauses)
            require(not strangers, "it has a clause of another formula")
            _require_fit_to_join(_steps_in(path), len(header.core))
            _check(header.core, _steps_in(path), negated(cube, formula))
    except (Damaged, InputError) as fault:
        return str(fault)
    return None


def _require_fit_to_join(steps: Iterable[bytes], core_size: int) -> None:
    """Refuse steps that cannot be joined to others.

    The checker lets pass more than `copy_steps` can take. Other fragments share the core.
    """
    last_id = core_size
    for line in steps:
        require(bool(_STEP_OR_DELETION.fullmatch(line)), "it has a line that is no step")
        if b" d " in line:
            *deleted, _ = numbers_in(line.partition(b" d ")[2])
            is_own = all(core_size < id_ <= last_id for id_ in deleted)
            require(is_own, "it deletes a clause that is none of its steps")
        else:
            last_id += 1
        require(line.startswith(b"%d " % last_id), "its steps are not numbered in a row")


@expecting_damage()
def _check(core: list[NamedClause], steps: Iterable[bytes], conclusion: Iterable[Literal]) -> None:
    """The checker wants the empty clause. It gets the cube's units only for one more step, which
    holds just if the last of the fragment is the negated cube."""
    clauses = {id_: frozenset(clause.literals) for id_, clause in enumerate(core, 1)}

    def and_a_contradiction() -> Iterator[bytes]:
        last_id = len(core)
        for line in steps:
            if b" d " not in line:
                last_id += 1
            yield line
        units = {-n: frozenset([-literal]) for n, literal in enumerate(conclusion, 1)}
        clauses.update(units)
        yield line_of([last_id + 1, 0, *units, last_id])

    check_steps(clauses, len(core), and_a_contradiction())
