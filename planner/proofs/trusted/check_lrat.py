"""Check that an LRAT proof refutes a formula:  python check_lrat.py formula.cnf proof.lrat

Standard library only. Exit 0: the formula is unsatisfiable. 1: the proof does not show that.
2: a file cannot be read.

The format is that of Cruz-Filipe and others, "Efficient Certified RAT Verification" (2017).
"""

import sys

if __name__ == "__main__" and not sys.flags.safe_path:
    del sys.path[0]  # or an array.py that came with the certificate would be imported

import hashlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any


class NotRefuted(Exception):
    """The proof does not refute the formula."""


ClausesById = dict[int, frozenset[int]]


class PackedClauses(ClausesById):
    """A whole formula's clauses, which stay packed until they are used, as most never are."""

    def __init__(self, formula: Iterable[Sequence[int]]) -> None:
        self.literals = array("q")
        self.ends = array("q", [0])
        for clause in formula:
            self.literals.extend(clause)
            self.ends.append(len(self.literals))
        self.inputs = len(self.ends) - 1
        self.deleted: set[int] = set()

    def __missing__(self, id_: int) -> frozenset[int]:
        if not 0 < id_ <= self.inputs or id_ in self.deleted:
            raise KeyError(id_)
        self[id_] = frozenset(self.literals[self.ends[id_ - 1] : self.ends[id_]])
        return self[id_]

    def pop(self, id_: int, default: Any = None) -> Any:
        if id_ <= self.inputs:
            self.deleted.add(id_)  # or it would be unpacked again
        return super().pop(id_, default)


def require_implied(clauses: ClausesById, literals: list[int], hints: list[int]) -> None:
    """Check a step by supposing its literals false. Each hint in turn must then have at most one
    literal left, which has to be true, until one has none. So the formula implies the new clause,
    and if that is empty, it has no model. Steps that need more than this (RAT) fail."""
    false = set(literals)
    for hint in hints:
        left = clauses[hint] - false
        if not left:
            return
        if len(left) > 1:
            raise NotRefuted(f"clause {hint} has more than one literal left")
        (literal,) = left
        false.add(-literal)
    raise NotRefuted("the hints end without a conflict")


def check(formula: Iterable[Sequence[int]], proof: Iterable[bytes]) -> int:
    clauses = PackedClauses(formula)
    return check_steps(clauses, clauses.inputs, proof)


def check_steps(clauses: ClausesById, last_id: int, proof: Iterable[bytes]) -> int:
    """Check a proof of the clauses with the ids 1 to `last_id`. Each of its lines is one step:

        id literals 0 hints 0    a new clause, with the ids of the clauses that it follows from
        id d ids 0               these clauses are not needed any more

    Returns the number of steps. Raises NotRefuted, or ValueError for a garbled line.
    """
    derived = 0
    for number, line in enumerate(proof, 1):
        words = line.split()
        if not words or words[0] == b"c":
            continue
        try:
            if words[1:2] == [b"d"]:
                for id_ in map(int, words[2:-1]):
                    clauses.pop(id_, None)
                continue
            id_, *rest = map(int, words)
            if rest.count(0) != 2 or rest[-1] != 0:
                raise ValueError
            first_zero = rest.index(0)
            literals = rest[:first_zero]
            hints = rest[first_zero + 1 : -1]
            if id_ <= last_id:
                raise NotRefuted(f"the id {id_} is not above {last_id}")
            require_implied(clauses, literals, hints)
        except NotRefuted as reason:
            raise NotRefuted(f"line {number}: {reason}") from None
        except KeyError as missing:
            raise NotRefuted(f"line {number}: there is no clause {missing}") from None
        except ValueError:
            if not line.endswith(b"\n"):
                break  # the file was cut off
            raise ValueError(f"line {number} is not a step of a text LRAT proof") from None
        clauses[id_] = frozenset(literals)
        last_id = id_
        derived += 1
        if not literals:
            return derived
    raise NotRefuted("it ends before the empty clause")


def read_dimacs(lines: Iterable[bytes]) -> Iterator[list[int]]:
    rows = (line.split() for line in lines if line.strip() and not line.startswith(b"c"))
    header = next(rows, [])
    if header[:2] != [b"p", b"cnf"] or len(header) != 4:
        raise ValueError("the formula does not start with 'p cnf VARIABLES CLAUSES'")
    variables = int(header[2])
    announced = int(header[3])
    clause: list[int] = []
    for literal in (int(word) for row in rows for word in row):
        if abs(literal) > variables:
            raise ValueError(f"the formula has the literal {literal} but {variables} variables")
        if literal:
            clause.append(literal)
        else:
            yield clause
            clause = []
            announced -= 1
    if clause or announced:
        raise ValueError("the formula does not have the clauses that its header announces")


def main(paths: list[str]) -> int:
    if len(paths) != 2:
        print("usage: python check_lrat.py formula.cnf proof.lrat", file=sys.stderr)
        return 2
    try:
        with Path(paths[0]).open("rb") as formula, Path(paths[1]).open("rb") as proof:
            derived = check(read_dimacs(formula), proof)
            formula.seek(0)
            fingerprint = hashlib.file_digest(formula, "sha256").hexdigest()
    except NotRefuted as reason:
        print(f"rejected: {reason}")
        return 1
    except (OSError, ValueError, OverflowError) as error:
        print(f"unreadable: {error}", file=sys.stderr)
        return 2
    print(
        f"verified: the formula with the SHA-256 {fingerprint} is unsatisfiable, in {derived} steps"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
