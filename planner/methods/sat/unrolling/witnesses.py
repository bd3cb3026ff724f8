"""Sparing the probes that would only find a model, by simulation, as SAT sweeping does.

A position that shows two facts together for the first time is a *witness*. The positions soon after
it are likely to show more, and unit propagation lists them for far less than a model of all the
turns costs. A witness only keeps a probe from being made, so no lemma and no bound rests on one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from planner.encodings.cnf import Literal
from planner.encodings.frontier import FrontierEncoding, State
from planner.encodings.probed import ProbedFormula
from planner.methods.progress import Progress
from planner.methods.sat import tuning
from planner.methods.sat.frontier.by_propagation import PropagationLister


class Witnesses:
    """Finds witnesses for a formula of placements, none of which is left out for good."""

    def __init__(self, formula: ProbedFormula, progress: Progress, *, symmetry: bool) -> None:
        self._timeline = formula.timeline
        self._progress = progress
        encoding = FrontierEncoding(formula.turn.level, symmetry=symmetry)
        # The run's counters stay those of its own solver.
        self._lister = PropagationLister(encoding, "minisat22", Progress(), seed=0)
        stride = encoding.turn.stride
        self._entry_of = {at - stride: entry for at, entry in encoding.anonymous.items()}
        self._fact_of = {
            self._entry_of[at]: i for i, fact in enumerate(formula.facts) for at in fact.variables
        }
        self._seen = {encoding.start}
        # The positions at the current turn, each with the turns for which it is still followed.
        self._followed = {encoding.start: tuning.FOLLOWED_TURNS}

    def advance(self, strike: Callable[[list[int]], bool]) -> None:
        """Go on to the next turn. `strike` gets each position's facts, and says if that is news."""
        earlier = self._followed
        self._followed = {}
        for state in sorted(earlier, key=earlier.__getitem__, reverse=True):
            for after in self._unseen_after(state):
                facts = [self._fact_of[entry] for entry in after if entry in self._fact_of]
                is_witness = strike(facts)
                turns_to_go = tuning.FOLLOWED_TURNS if is_witness else earlier[state] - 1
                if turns_to_go:
                    self._followed[after] = turns_to_go
        self._progress.count(simulated_positions=len(earlier))

    def follow(self, model: Sequence[Literal], t: int) -> None:
        """Go on from the witness that a probe's model has at t, the current turn."""
        now = self._timeline.at(t)
        entries = (entry for at, entry in self._entry_of.items() if model[now[at] - 1] > 0)
        self._followed[tuple(sorted(entries))] = tuning.FOLLOWED_TURNS

    def _unseen_after(self, state: State) -> Iterator[State]:
        for after in self._lister.successors(state):
            if after not in self._seen:
                self._seen.add(after)
                yield after
