"""What a bundle holds for its reader: the checkers, and a page that says how to use them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from planner.formats.pasting import pasted, source_of
from planner.proofs.trusted.index import IndexRow, files_of, folder_of
from planner.version import __version__

COMPANIONS = ("README.html", "check.py", "check_layers.py", "check_lrat.py")

PASTED = (
    "planner.version",
    "planner.wording.phrases",
    "planner.wording.stops",
    "planner.formats.names",
    # The puzzle's data, without its rules.
    "planner.puzzle.errors",
    "planner.puzzle.board",
    "planner.puzzle.level",
    "planner.puzzle.geometry",
    # The frozen encodings, from which a formula is derived again.
    "planner.encodings.cnf",
    "planner.encodings.turn",
    "planner.encodings.placements",
    "planner.encodings.compact",
    "planner.encodings.renaming",
    "planner.encodings.unrolled",
    "planner.encodings.pruned",
    "planner.encodings.frozen",
    "planner.formats.dimacs",
    # The checkers.
    "planner.proofs.trusted.check_layers",
    "planner.proofs.trusted.check_lrat",
    "planner.proofs.trusted.claim",
    "planner.proofs.trusted.verdict",
    "planner.proofs.trusted.certificate",
    "planner.proofs.trusted.evidence",
    "planner.proofs.trusted.judgement",
    "planner.proofs.trusted.index",
    "planner.proofs.trusted.inventory",
    "planner.proofs.trusted.standalone",
)

_HEADING = f"""\
Check a bundle or a certificate of The Virus:  python check.py [--gap N|any] FOLDER...

Exit 0: every claim holds, and settles its level or is within the gap. 1: a claim is rejected.
2: something cannot be read or judged. 3: a level is left open, or has no certificate.

This needs only Python 3.11 or later. It is the code that `virus-planner verify` runs, pasted
together by virus-planner {__version__}. To read it, begin with `main` at the end."""


def companions_of(bundle: Path, rows: Iterable[IndexRow]) -> dict[str, str]:
    """The text of each, by its name."""
    from planner.views.templating import render

    listing = [(row, files_of(folder_of(row, bundle))) for row in rows]
    return {
        "README.html": render("bundle.html", listing=listing),
        "check.py": pasted(_HEADING, PASTED),
        "check_layers.py": source_of("planner.proofs.trusted.check_layers"),
        "check_lrat.py": source_of("planner.proofs.trusted.check_lrat"),
    }
