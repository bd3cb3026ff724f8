"""DRAT proofs, as text or in the binary form that CaDiCaL writes by default."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader
from pathlib import Path

from planner.puzzle.errors import InputError

Step = tuple[bool, list[int]]  # whether it is a deletion, and the literals


def read_steps(path: Path) -> Iterator[Step]:
    """Read a proof in either form. A last step that is cut off is left out."""
    with path.open("rb") as file:
        head = file.peek(1)
        is_binary = head[:1] == b"a" or (head[:1] == b"d" and b"\0" in head)
        try:
            yield from _binary_steps(file) if is_binary else _text_steps(file)
        except InputError as error:
            raise error.within(str(path)) from None


def write_steps(steps: Iterable[Step], path: Path) -> None:
    """Write a proof as text, up to the empty clause."""
    with path.open("w", encoding="ascii", newline="") as file:
        for deletion, literals in steps:
            prefix = "d " if deletion else ""
            file.write(prefix + " ".join([*map(str, literals), "0\n"]))
            if not (deletion or literals):
                break


def _text_steps(file: BufferedReader) -> Iterator[Step]:
    deletion = False
    literals: list[int] = []
    for number, line in enumerate(file, 1):
        line = line.removeprefix(BOM_UTF8)
        if line.startswith(b"c"):
            continue
        for word in line.split():
            if word == b"0":
                yield deletion, literals
                deletion = False
                literals = []
            elif word == b"d" and not literals:
                deletion = True
            elif word.removeprefix(b"-").isdigit() and len(word) < 19 and int(word):
                literals.append(int(word))
            elif word != b"-" or line.endswith(b"\n"):  # a lone minus may be where it was cut off
                raise InputError(f"{word[:40].decode('latin-1')!a} is not DRAT", number)


def _binary_steps(file: BufferedReader) -> Iterator[Step]:
    """Read a binary proof.

    A step is 'a' or 'd', literals in base 128 with the sign lowest, and a zero byte.
    """
    unfinished: list[bytes] = []
    for chunk in iter(partial(file.read, 1 << 20), b""):
        unfinished.append(chunk)
        if b"\0" in chunk:
            *steps, rest = b"".join(unfinished).split(b"\0")
            unfinished = [rest]
            yield from map(_binary_step, steps)


def _binary_step(step: bytes) -> Step:
    literals = []
    number = 0
    shift = 0
    for byte in step[1:]:
        number |= (byte % 128) << shift
        shift += 7
        if shift > 56:
            break
        if byte < 128:  # the last digit
            variable, is_negative = divmod(number, 2)
            literals.append(-variable if is_negative else variable)
            number = shift = 0
    if step[:1] not in (b"a", b"d") or shift or 0 in literals:
        raise InputError("this is neither text nor binary DRAT")
    return step[:1] == b"d", literals
