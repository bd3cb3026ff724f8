"""PDDL: STRIPS with action costs, in which the optimal cost is the turn count.

One action for each pushed group would need tens of thousands. Instead a turn is several actions:
`choose` lifts a molecule and claims the cells ahead of it, at cost 1; `bump` does the same, free,
for a molecule on a claimed cell; `land` puts one down once its cells are empty. `end-turn` waits
until every molecule rests.
"""

from __future__ import annotations

import re

from planner.puzzle.board import DIRECTIONS, Cell, Direction
from planner.puzzle.geometry import placements
from planner.puzzle.level import VIRUS, Level, Move, Plan


def domain(level: Level) -> str:
    sizes = sorted({len(molecule.cells) for molecule in level.molecules})
    all_rest = " ".join(f"(resting m{id_})" for id_ in level.ids)
    steps = "".join(
        f"\n    (step-{size} ?m - molecule ?d - direction {_cells(size)} - cell)" for size in sizes
    )
    actions = "".join(_actions(size) for size in sizes)
    return f"""(define (domain virus)
  (:requirements :strips :typing :action-costs)
  (:types molecule direction cell)
  (:constants {" ".join(f"m{id_}" for id_ in level.ids)} - molecule)
  (:predicates
    (at ?m - molecule ?least - cell) (resting ?m - molecule) (lifted ?m - molecule)
    (ready) (heading ?d - direction) (empty ?c - cell) (claimed ?c - cell) (out)
    (covers ?m - molecule ?least ?c - cell) (winning ?least - cell){steps})
  (:functions (total-cost) - number)
{actions}
  (:action end-turn
    :parameters (?d - direction)
    :precondition (and (heading ?d) {all_rest})
    :effect (and (not (heading ?d)) (ready)))
  (:action leave
    :parameters (?least - cell)
    :precondition (and (at m0 ?least) (winning ?least) (ready))
    :effect (out)))
"""


def problem(level: Level) -> str:
    taken = {cell for molecule in level.molecules for cell in molecule.cells}
    facts = [f"(empty {_name(cell)})" for cell in sorted(level.open_cells - taken)]
    for molecule in level.molecules:
        m = f"m{molecule.id}"
        places = placements(level, molecule)
        facts.append(f"(at {m} {_name(molecule.least_cell)}) (resting {m})")
        for least_cell, cells in places.items():
            facts.append(" ".join(f"(covers {m} {_name(least_cell)} {_name(c)})" for c in cells))
            if molecule.id == VIRUS and level.board.exit in cells:
                facts.append(f"(winning {_name(least_cell)})")
            for d in DIRECTIONS:
                if ahead := places.get(d.ahead(least_cell)):
                    names = " ".join(map(_name, cells + ahead))
                    facts.append(f"(step-{len(cells)} {m} {d.name.lower()} {names})")
    init = "\n    ".join(facts)
    return f"""(define (problem level) (:domain virus)
  (:objects left up right down - direction
    {" ".join(map(_name, sorted(level.open_cells)))} - cell)
  (:init (= (total-cost) 0) (ready)
    {init})
  (:goal (out))
  (:metric minimize (total-cost)))
"""


def plan_in(text: str) -> Plan:
    """The turns in a planner's plan file: its `choose` actions.

    Users' files go through `parse_plan`, which a method may not import if it is to be independent.
    """
    chosen = re.findall(r"\(choose-\d+ m(\d+) (left|up|right|down) ", text.lower())
    return tuple(Move(int(id_), Direction[name.upper()]) for id_, name in chosen)


def _actions(size: int) -> str:
    def each(template: str) -> str:
        return " ".join(template.format(n) for n in range(size))

    parameters = f"?m - molecule ?d - direction {_cells(size)} - cell"
    can_step = f"(step-{size} ?m ?d {_cells(size)}) (at ?m ?from0)"
    lift = f"(not (resting ?m)) (lifted ?m) {each('(empty ?from{})')} {each('(claimed ?to{})')}"
    return f"""
  (:action choose-{size}
    :parameters ({parameters})
    :precondition (and {can_step} (resting ?m) (ready))
    :effect (and (not (ready)) (heading ?d) (increase (total-cost) 1)
      {lift}))
  (:action bump-{size}
    :parameters ({parameters} ?hit - cell)
    :precondition (and {can_step} (resting ?m) (heading ?d)
      (covers ?m ?from0 ?hit) (claimed ?hit))
    :effect (and {lift}))
  (:action land-{size}
    :parameters ({parameters})
    :precondition (and {can_step} (lifted ?m) (heading ?d)
      {each("(empty ?to{})")})
    :effect (and (not (lifted ?m)) (resting ?m) (not (at ?m ?from0)) (at ?m ?to0)
      {each("(not (empty ?to{}))")} {each("(not (claimed ?to{}))")}))
"""


def _cells(size: int) -> str:
    return " ".join(f"?{end}{n}" for end in ("from", "to") for n in range(size))


def _name(cell: Cell) -> str:
    return f"c{cell[0]}_{cell[1]}".replace("-", "n")
