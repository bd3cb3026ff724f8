"""A DRAT proof in plain Python, as far as each step follows by unit propagation, as ours all do.

Suppose that every literal of a new clause is false. If unit propagation over the clauses so far
then meets a conflict, they imply the new one. Each clause *watches* its first two literals, and is
looked at only when one of those becomes false.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from planner.proofs.trusted.check_layers import require


class Propagator:
    def __init__(self) -> None:
        self.is_refuted = False
        self._true: set[int] = set()  # what follows from the clauses alone
        self._watching: defaultdict[int, list[list[int]]] = defaultdict(list)  # by literal
        self._copies: defaultdict[frozenset[int], list[list[int]]] = defaultdict(list)

    def add(self, literals: Sequence[int]) -> None:
        if not self._true.isdisjoint(literals):
            return
        clause = [literal for literal in set(literals) if -literal not in self._true]
        if len(clause) > 1:
            self._copies[frozenset(literals)].append(clause)
            self._watching[clause[0]].append(clause)
            self._watching[clause[1]].append(clause)
        else:
            self.is_refuted |= not clause or self._meets_conflict(clause)

    def delete(self, literals: Sequence[int]) -> None:
        """Forget a clause, which only saves time. What has followed from it stays true."""
        if copies := self._copies.get(frozenset(literals)):
            copies.pop().clear()

    def implies(self, literals: Sequence[int]) -> bool:
        denied = {-literal for literal in literals} - self._true
        if not self._true.isdisjoint(literals) or not denied.isdisjoint(literals):
            return True
        trail = list(denied)
        is_implied = self._meets_conflict(trail)
        self._true.difference_update(trail)
        return is_implied

    def _meets_conflict(self, trail: list[int]) -> bool:
        """Make these literals true, and add to them all that follows."""
        true = self._true
        true.update(trail)
        for literal in trail:  # grows
            watching = self._watching.pop(-literal, [])
            while watching:
                if not (clause := watching.pop()):  # it has been deleted
                    continue
                other = clause[0] + clause[1] + literal  # the second that it watches
                clause[0], clause[1] = other, -literal
                if other not in true:
                    free = next((i for i in range(2, len(clause)) if -clause[i] not in true), 1)
                    clause[1], clause[free] = clause[free], clause[1]
                self._watching[clause[1]].append(clause)
                if other in true or clause[1] != -literal:
                    continue
                if -other in true:
                    self._watching[-literal] += watching
                    return True
                true.add(other)
                trail.append(other)
        return False


def check_rup(clauses: Iterable[Sequence[int]], steps: Iterable[tuple[bool, list[int]]]) -> None:
    """Check that the steps refute the clauses.

    Raises Rejected, or ValueError for a step that may be right by DRAT's stronger rule.
    """
    propagator = Propagator()
    for clause in clauses:
        propagator.add(clause)
    for number, (is_deletion, literals) in enumerate(steps, 1):
        if propagator.is_refuted:
            break
        if is_deletion:
            propagator.delete(literals)
        elif propagator.implies(literals):
            propagator.add(literals)
        else:
            cause = f"step {number} of proof.drat does not follow by unit propagation"
            require(literals, cause)
            raise ValueError(f"{cause}, so only `virus-planner verify` or drat-trim can judge it")
    require(propagator.is_refuted, "proof.drat ends before the empty clause")
