"""PDDL: STRIPS with action costs, in which the optimal cost is the turn count.

One action for each pushed group would need tens of thousands. Instead a turn is several actions:
`choose` lifts a molecule and claims the cells ahead of it, at cost 1; `bump` does the same, free,
for a molecule on a claimed cell; `land` puts one down once its cells are empty. The next turn
waits until every molecule rests.
"""

from __future__ import annotations

import re

from planner.encodings.geometry import placements
from planner.puzzle.board import DIRECTIONS, Cell, Direction
from planner.puzzle.level import VIRUS, Level, Move, Plan


def domain(level: Level) -> str:
    sizes = sorted({len(molecule.cells) for molecule in level.molecules})
    all_rest = " ".join(f"(resting m{id_})" for id_ in level.ids)
    steps = "".join(
        f"\n    (step-{size} ?m - molecule ?d - direction {_cells(size)} - cell)" for size in sizes
    )
    actions = "".join(_actions(size, all_rest) for size in sizes)
    return f"""(define (domain virus)
  (:requirements :strips :typing :action-costs)
  (:types molecule direction cell)
  (:constants {" ".join(f"m{id_}" for id_ in level.ids)} - molecule)
  (:predicates
    (at ?m - molecule ?anchor - cell) (lifted ?m - molecule ?anchor - cell ?d - direction)
    (resting ?m - molecule) (empty ?c - cell) (claimed ?c - cell ?d - direction) (out)
    (covers ?m - molecule ?anchor ?c - cell) (winning ?anchor - cell){steps})
  (:functions (total-cost) - number)
{actions}
  (:action leave
    :parameters (?anchor - cell)
    :precondition (and (at m0 ?anchor) (winning ?anchor) {all_rest})
    :effect (out)))
"""


def problem(level: Level) -> str:
    taken = {cell for molecule in level.molecules for cell in molecule.cells}
    facts = [f"(empty {_name(cell)})" for cell in sorted(level.open_cells - taken)]
    for molecule in level.molecules:
        m, places = f"m{molecule.id}", placements(level, molecule)
        facts.append(f"(at {m} {_name(molecule.anchor)}) (resting {m})")
        for anchor, cells in places.items():
            facts.append(" ".join(f"(covers {m} {_name(anchor)} {_name(c)})" for c in cells))
            if molecule.id == VIRUS and level.board.exit in cells:
                facts.append(f"(winning {_name(anchor)})")
            for d in DIRECTIONS:
                if ahead := places.get(d.ahead(anchor)):
                    names = " ".join(map(_name, cells + ahead))
                    facts.append(f"(step-{len(cells)} {m} {d.name.lower()} {names})")
    init = "\n    ".join(facts)
    return f"""(define (problem level) (:domain virus)
  (:objects left up right down - direction
    {" ".join(map(_name, sorted(level.open_cells)))} - cell)
  (:init (= (total-cost) 0)
    {init})
  (:goal (out))
  (:metric minimize (total-cost)))
"""


def plan_in(text: str) -> Plan:
    """The turns in a planner's plan file: its `choose` actions."""
    chosen = re.findall(r"\(choose-\d+ m(\d+) (left|up|right|down) ", text.lower())
    return tuple(Move(int(id_), Direction[name.upper()]) for id_, name in chosen)


def _actions(size: int, all_rest: str) -> str:
    def each(template: str) -> str:
        return " ".join(template.format(n) for n in range(size))

    parameters = f"?m - molecule ?d - direction {_cells(size)} - cell"
    step = f"(step-{size} ?m ?d {_cells(size)})"
    lift = f"""(not (at ?m ?from0)) (not (resting ?m)) (lifted ?m ?from0 ?d)
      {each("(empty ?from{})")} {each("(claimed ?to{} ?d)")}"""
    return f"""
  (:action choose-{size}
    :parameters ({parameters})
    :precondition (and {step} (at ?m ?from0) {all_rest})
    :effect (and {lift} (increase (total-cost) 1)))
  (:action bump-{size}
    :parameters ({parameters} ?hit - cell)
    :precondition (and {step} (at ?m ?from0) (covers ?m ?from0 ?hit) (claimed ?hit ?d))
    :effect (and {lift}))
  (:action land-{size}
    :parameters ({parameters})
    :precondition (and {step} (lifted ?m ?from0 ?d) {each("(empty ?to{})")})
    :effect (and (not (lifted ?m ?from0 ?d)) (resting ?m) (at ?m ?to0)
      {each("(not (empty ?to{}))")} {each("(not (claimed ?to{} ?d))")}))
"""


def _cells(size: int) -> str:
    return " ".join(f"?{end}{n}" for end in ("from", "to") for n in range(size))


def _name(cell: Cell) -> str:
    return f"c{cell[0]}_{cell[1]}".replace("-", "n")
