"""Find the fewest turns of every level that the box, or one level's pieces, can make."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from planner.api.census import census
from planner.cli import options
from planner.cli.console import console, remark, say
from planner.cli.exit_codes import Exit
from planner.views.tables import as_text

EXAMPLES = """\
virus-planner census --enzymes 0-1 --out census
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    pieces = parser.add_mutually_exclusive_group(required=True)
    pieces.add_argument(
        "--enzymes", type=partial(options.span, 0), metavar="A-B", help="of the box's 8"
    )
    pieces.add_argument("--like", metavar="LEVEL", help="this level's board and molecules")
    add("--out", metavar="DIR", required=True, help="the same command resumes here")
    add(
        "--sample", type=options.natural, default=0, metavar="N", help="keep N levels of each depth"
    )
    add("--jobs", type=options.positive, metavar="N", help="tasks at a time (one a core)")
    add("--scheduler", metavar="ADDRESS", help="send the tasks to this Dask scheduler")
    options.add_memory(parser)


def run(arguments: Namespace) -> int:
    try:
        result = census(
            arguments.out,
            enzymes=arguments.enzymes,
            like=arguments.like,
            sample=arguments.sample,
            jobs=arguments.jobs,
            scheduler=arguments.scheduler,
            memory_mib=arguments.memory,
            watcher=console,
        )
    except KeyboardInterrupt:
        remark("finished tasks are kept; the same command resumes")
        raise
    columns = ("families", "solvable", "deepest")
    rows = [[n, *[f"{tally[c]:,}" for c in columns]] for n, tally in result["enzymes"].items()]
    say("\n".join(as_text([["enzymes", *columns], *rows])))
    remark(f"the page is {Path(arguments.out, 'census.html')}")
    return Exit.YES
