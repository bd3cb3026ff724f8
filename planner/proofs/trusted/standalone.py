"""The part that only check.py has: it goes through the folders, one certificate at a time."""

import sys
from collections.abc import Iterator
from pathlib import Path

from planner.proofs.trusted.certificate import Certificate
from planner.proofs.trusted.check_layers import read_arguments
from planner.proofs.trusted.evidence import (
    Accepted,
    require_formula,
)
from planner.proofs.trusted.inventory import Inventory
from planner.proofs.trusted.judgement import judge_certificate
from planner.proofs.trusted.verdict import (
    Verdict,
    exit_code_of,
    in_words,
    left_open_in_words,
    unvouched_in_words,
)
from planner.puzzle.errors import InputError
from planner.wording.stops import Stop


class NeedsOtherChecker(Exception):
    """All holds that this script can check, but that is not everything."""


def check_drat_formula_only(certificate: Certificate) -> Accepted:
    require_formula(certificate, "placements")
    raise NeedsOtherChecker(
        "its plan and formula are right, but proof.drat needs `virus-planner verify` or drat-trim"
    )


def verdicts_on(inventory: Inventory) -> Iterator[Verdict]:
    yield from inventory.faults
    for folder in inventory.certificates:
        try:
            yield inventory.as_listed(judge_certificate(folder, check_drat_formula_only))
        except InputError as error:
            yield Verdict(folder, False, str(error), Stop.UNREADABLE)
        except NeedsOtherChecker as gap:
            yield Verdict(folder, False, str(gap), Stop.UNSUPPORTED)
        except MemoryError:
            yield Verdict(folder, False, "the memory ran out", Stop.MEMORY)


def main(arguments: list[str]) -> int:
    folders, gap = read_arguments(arguments)
    genuine = {"check.py": Path(__file__).read_text("utf-8")}
    verdicts: list[Verdict] = []
    for folder in folders:
        inventory = Inventory(Path(folder))
        first = len(verdicts)
        for verdict in verdicts_on(inventory):
            print(in_words(verdict), file=sys.stderr if verdict.stopped else sys.stdout, flush=True)
            verdicts.append(verdict)
        for path in inventory.unvouched(verdicts[first:], genuine):
            print(unvouched_in_words(path), file=sys.stderr)
    if words := left_open_in_words(verdicts, gap):
        print(words, file=sys.stderr)
    return exit_code_of(verdicts, gap)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(main(sys.argv[1:]))
