"""The scripts that check certificates with Python alone, and each certificate's README."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from planner.encodings.frozen import FROZEN
from planner.formats.pasting import pasted
from planner.proofs.trusted.claim import Claim
from planner.version import __version__

# The first line of a guide, by which a later release knows one too.
MARK = "# A certificate of The Virus"

_FOR_FLOW = (
    "planner.proofs.trusted.check_layers",
    "planner.encodings.flow",
    "planner.proofs.trusted.check_lrat",
    "planner.proofs.trusted.check_flow",
)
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
    # The other frozen encodings, from which a formula is derived again.
    "planner.encodings.cnf",
    "planner.encodings.turn",
    "planner.encodings.placements",
    "planner.encodings.compact",
    "planner.encodings.renaming",
    "planner.encodings.unrolled",
    "planner.encodings.pruned",
    "planner.encodings.frozen",
    "planner.formats.formulas.dimacs",
    # The checkers.
    *_FOR_FLOW,
    "planner.proofs.trusted.drat_steps",
    "planner.proofs.trusted.check_rup",
    "planner.proofs.trusted.claim",
    "planner.proofs.trusted.verdict",
    "planner.proofs.trusted.certificate",
    "planner.proofs.trusted.evidence",
    "planner.proofs.trusted.judgement",
    "planner.proofs.trusted.index",
    "planner.proofs.trusted.inventory",
    "planner.proofs.trusted.standalone",
)

_BUNDLE_HEADING = f"""\
Check a bundle or a certificate of The Virus:  python check.py [--gap N|any] FOLDER...

Exit 0: every claim holds, and settles its level or is within the gap. 1: a claim is rejected.
2: something cannot be read or judged. 3: a level is left open, or has no certificate.

This needs only Python 3.11 or later. It is the code that `virus-planner verify` runs, pasted
together by virus-planner {__version__}. To read it, begin with `check_all` at the end."""

_HEADING = f"""\
{MARK.removeprefix("# ")} is checked by:  python check.py [--gap N|any] [FOLDER]

Exit 0: the claim holds. 1: it is not established. 2: the certificate cannot be read or judged.
3: the claim holds, but leaves more turns open than the gap. To read on, see `check_folder`."""

_README = f"""\
{MARK}

In the puzzle The Virus (Anti-Virus), each turn moves one molecule by a cell, and pushes along all
that it bumps. A plan wins when molecule 0 covers the exit. This folder backs the claim in
`claim.json` about the level in `level.txt` or `level.json`:

- `optimal`: `plan.txt` wins in so many `turns`, and no plan has fewer.
- `bounded`: no plan has fewer turns than `lower_bound`. Any `upper_bound` is that of `plan.txt`.
- `unsolvable`: there is no plan.

To check it, run this here, with Python 3.11 or later:

    python check.py .

That exits 0 if the claim holds and settles the level, and 3 if it holds but is only `bounded`. Any
other exit code means that nothing is shown. You need trust no solver, but the script came with the
claim, so read it first. `virus-planner verify .` makes the same check, and says if the script has
been altered.

## The evidence

"""
_LAYERS = """\
`layers.txt` lists the positions within reach, each with its turn, and none wins in time. Where
there is a `relaxed.txt`, it lists those of the level without some molecules. The script checks that
no position is missing. Its function `check_no_plan` has the argument.
"""
_FLOW = """\
`formula.cnf` holds clauses that every plan below the bound would satisfy, and `proof.lrat` shows
that nothing satisfies them. Comments name each variable and each family of clauses, with its turn.
The script accepts a clause only if its class `FlowEncoding` yields it for this level and horizon,
with the `groups` in `claim.json`. That class says, beside each family, why every plan satisfies it.
"""
_WHOLE_FORMULA = """\
`formula.cnf` has a model if there is a plan below the bound, and `proof.{kind}` shows that it has
none. The script derives that formula from the level again, in the encoding `{encoding}`, and checks
each step of the proof.
"""
_SECOND_OPINION = {
    "lrat": """
The formally verified checker cake_lpr takes the two files as they are. It must print
`s VERIFIED UNSAT`, since it exits 0 on a wrong proof too:

    cake_lpr formula.cnf proof.lrat
""",
    "drat": """
That is slow for a large proof. `drat-trim formula.cnf proof.drat` is far quicker, and must print
`s VERIFIED`, but it does not check that the formula is this level's.
""",
}


def bundle_script() -> str:
    return pasted(_BUNDLE_HEADING, PASTED, "sys.exit(check_all(sys.argv[1:]))")


def guides_for(claim: Claim, level_file: Path) -> dict[str, str]:
    """A certificate's README and script, by their names. They are the same for any bound."""
    reader = "read_json_level" if level_file.suffix == ".json" else "read_text_level"
    if claim.lower_bound == 0:
        return _guides("none", None, reader)
    return _guides(claim.kind, claim.encoding, reader)


@cache
def _guides(kind: str, encoding: str | None, reader: str) -> dict[str, str]:
    modules: tuple[str, ...] = _FOR_FLOW
    if kind == "none":
        words, check = "A lower bound of 0 needs none.\n", "check_layers_bound"
    elif kind == "layers":
        words, check = _LAYERS, "check_layers_bound"
    elif kind == "drat":
        modules = PASTED
        words, check = _WHOLE_FORMULA.format(kind=kind, encoding="placements"), "check_drat_bound"
    elif encoding in FROZEN:
        modules = PASTED
        words = _WHOLE_FORMULA.format(kind=kind, encoding=encoding)
        check = f'partial(check_lrat_bound, "{encoding}", {FROZEN[encoding].__name__})'
    else:
        words, check = _FLOW, "check_flow"
    call = f"sys.exit(check_folders(sys.argv[1:], {reader}, {check}))"
    readme = _README + words + _SECOND_OPINION.get(kind, "")
    return {"README.md": readme, "check.py": pasted(_HEADING, modules, call)}
