"""What an outside SAT or MaxSAT solver prints."""

from __future__ import annotations

import re

from planner.formats.text import numbered_lines, quoted
from planner.puzzle.errors import InputError

MAX_BYTES = 256 << 20

_VERDICTS = {"sat": "sat", "satisfiable": "sat", "unsat": "unsat", "unsatisfiable": "unsat"}
_VERDICTS |= {"unknown": "unknown", "indet": "unknown", "indeterminate": "unknown"}
_VERDICTS |= {"optimum found": "sat"}
# A MaxSAT solver gives a model as one word of bits, too long for a variable's number.
_BITS = re.compile(r"v\s+([01]{19,})")
_LITERAL = re.compile(r"-?[0-9]{1,18}")
_COST = re.compile(r"o\s+[0-9]+")


def parse_answer(text: str) -> tuple[str, set[int]]:
    """The verdict (sat, unsat or unknown) and the true variables. MiniSat's style is read too.

    An optimising solver prints better and better models, and the last whole one counts. If it is
    stopped it may say "unknown", which is about the optimum, and leaves the models true.
    """
    verdict = None
    gave_up = False
    models = _Models()
    for number, line in numbered_lines(text):
        words = line.split()
        if words[0] == "c" or line.startswith("*** Info"):  # the second is clasp's
            gave_up |= words == ["c", "UNKNOWN"]  # CaDiCaL at a limit
            continue
        if re.search(r"Problem Statistics|^WARNING: for repeatability", line):
            advice = "run `minisat formula.cnf result.txt`, and pass its result file, result.txt"
            raise InputError(f"this is MiniSat's screen output, which has no model; {advice}")
        if said := _VERDICTS.get(line.lower().removeprefix("s ").strip()):
            if verdict not in (None, said):
                raise InputError("this contradicts the answer above", number)
            verdict = said
        elif bits := _BITS.fullmatch(line):
            models.add_bits(bits[1])
        elif not _COST.fullmatch(line):
            models.add_literals(_literals_in(line, number))
    true = models.last_whole()
    if verdict == "unsat":
        return verdict, set()
    if true:
        return "sat", true
    if verdict == "unknown" or (gave_up and not verdict):
        return "unknown", set()
    raise InputError("there is no model in it")


def _literals_in(line: str, number: int) -> list[int]:
    words = line.removesuffix(" -").split()  # a kill may have cut the line there
    literals = words[1:] if words[0] == "v" else words
    if not all(map(_LITERAL.fullmatch, literals)):
        raise InputError(f"expected a solver's model but found {quoted(line)}", number)
    return list(map(int, literals))


class _Models:
    """The models that a solver prints, one after another.

    Some end each with a 0, and others just begin the next.
    """

    def __init__(self) -> None:
        self._whole: dict[int, bool] = {}  # the value of each variable
        self._begun: dict[int, bool] = {}

    def add_literals(self, literals: list[int]) -> None:
        for literal in literals:
            if literal == 0 or abs(literal) in self._begun:
                self._end(is_marked=literal == 0)
            if literal:
                self._begun[abs(literal)] = literal > 0

    def add_bits(self, bits: str) -> None:
        self._end()
        self._begun = {variable: bit == "1" for variable, bit in enumerate(bits, 1)}

    def last_whole(self) -> set[int]:
        """The true variables of the last whole model."""
        self._end()
        return {variable for variable, value in self._whole.items() if value}

    def _end(self, *, is_marked: bool = False) -> None:
        """End the model that has been begun.

        Without its 0, a model that is shorter than the one before has been cut off.
        """
        if self._begun and (is_marked or len(self._begun) >= len(self._whole)):
            self._whole = self._begun
        self._begun = {}


def statistics_in(text: str) -> dict[str, int]:
    """The counters that CaDiCaL, Kissat, Glucose and MiniSat print."""
    found = re.findall(r"(?m)^(?:c )?(conflicts|decisions|propagations) *: *([0-9]{1,18})\b", text)
    return {name: int(number) for name, number in found}
