"""Answer set programming: the rules as a program for clingo, and a level as its facts."""

from __future__ import annotations

import re

from planner.puzzle.board import DIRECTIONS, Cell
from planner.puzzle.geometry import distances
from planner.puzzle.level import Level

BASE = """
dir(left;up;right;down).
bumps(M,P,D,C) :- slides(M,P,D,Q), covers(M,Q,C), not covers(M,P,C).
lands(M,P,D) :- slides(M,P,D,_).
#show move/3.
"""
# A least model has no cycle that supports itself, so the push chain needs no order.
STEP = """
turn(t) :- allowed(t), at(0,_,t-1), not won(t-1).
1 { heading(D,t) : dir(D) } 1 :- turn(t).
1 { chosen(M,t) : molecule(M) } 1 :- turn(t).
move(M,D,t) :- chosen(M,t), heading(D,t).

moves(M,t) :- chosen(M,t).
steps(M,D,t) :- moves(M,t), heading(D,t).
entered(C,t) :- steps(M,D,t), at(M,P,t-1), bumps(M,P,D,C).
moves(M,t) :- entered(C,t), holds(M,C,t-1).

% The next position is guessed and then constrained: that propagates in both directions of time.
1 { at(M,P,t) : distance(M,P,N), N <= t } 1 :- turn(t), molecule(M).
:- turn(t), at(M,P,t-1), not moves(M,t), not at(M,P,t).
:- turn(t), at(M,P,t), not moves(M,t), not at(M,P,t-1).
:- steps(M,D,t), at(M,P,t-1), not lands(M,P,D).
:- steps(M,D,t), at(M,P,t-1), slides(M,P,D,Q), not at(M,Q,t).
:- steps(M,D,t), at(M,Q,t), not at(M,P,t-1) : slides(M,P,D,Q).

% Implied, for the solver's sake.
:- turn(t), at(M,Q,t), not at(M,Q,t-1), not at(M,P,t-1) : slides(M,P,_,Q).
:- turn(t), at(M,P,t-1), not at(M,P,t), not at(M,Q,t) : slides(M,P,_,Q).
:- turn(t), cell(C), 2 { at(M,P,t) : covers(M,P,C) }.
"""
CHECK = """
holds(M,C,t) :- at(M,P,t), covers(M,P,C).
won(t) :- holds(0,C,t), exit(C).
"""


def multi_shot(level: Level) -> str:
    """The program in the parts that clingo's incremental mode expects."""
    query = "#external query(t).\n:- query(t), not won(t).\n"
    step = f"#program step(t).\nallowed(t).{STEP}"
    return f"{facts(level)}{BASE}\n{step}\n#program check(t).{CHECK}{query}"


def program(level: Level, horizon: int | None) -> str:
    """The program for stock clingo.

    It asks for the plans of at most `horizon` turns or, deepening, for a shortest one.
    """
    head = "% The Virus. The atoms move(ID,DIRECTION,TURN) of an answer are a plan.\n"
    if horizon is None:
        limit = "" if level.max_turns is None else f"#const imax={level.max_turns + 1}.\n"
        head += (
            "% It needs the clingo program's incremental mode, which `python -m clingo` lacks.\n"
        )
        return f"{head}#include <incmode>.\n{limit}{multi_shot(level)}"
    every_turn = re.sub(r"\bt\b", "T", STEP + CHECK)
    return f"{head}{facts(level)}{BASE}allowed(1..{horizon}).{every_turn}:- not won(_).\n"


def facts(level: Level) -> str:
    lines = [f"exit({_term(level.board.exit)})."]
    lines += [" ".join(f"cell({_term(cell)})." for cell in sorted(level.open_cells))]
    for molecule in level.molecules:
        m = name_of(molecule.id)
        steps = distances(level, molecule)
        lines.append(f"molecule({m}). at({m},{_term(molecule.least_cell)},0).")
        for least_cell, count in steps.items():
            atoms = [f"distance({m},{_term(least_cell)},{count})."]
            atoms += [
                f"covers({m},{_term(least_cell)},{_term(c)})."
                for c in molecule.cells_at(least_cell)
            ]
            atoms += [
                f"slides({m},{_term(least_cell)},{d.name.lower()},{_term(d.ahead(least_cell))})."
                for d in DIRECTIONS
                if d.ahead(least_cell) in steps
            ]
            lines.append(" ".join(atoms))
    return "\n".join(lines) + "\n"


def name_of(id_: int) -> str:
    """A molecule's name in the program.

    A large id is a string, since clingo's numbers have 32 bits.
    """
    return str(id_) if id_ < 1 << 31 else f'"{id_}"'


def _term(cell: Cell) -> str:
    return f"({cell[0]},{cell[1]})"
