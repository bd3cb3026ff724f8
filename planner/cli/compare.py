"""Run methods on levels, each run in its own process, and write tables and plots."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.api.comparing import DEFAULT_TIMEOUT, compare
from planner.cli import options
from planner.cli.console import console, remark
from planner.cli.report import print_summary
from planner.studies.store import load_study


def configure(parser: ArgumentParser) -> None:
    options.add_levels(parser)
    add = parser.add_argument
    add("--method", action="append", required=True, help="NAME[:OPTION=VALUE,...]; repeat it")
    add("--out", metavar="DIR", type=Path, required=True, help="the same command resumes here")
    options.add_limits(parser, DEFAULT_TIMEOUT)
    options.add_max_turns(parser)
    add("--jobs", type=options.positive, metavar="N", help="runs at a time (1; on a cluster, all)")
    add("--repeat", type=options.positive, default=1, metavar="N", help="runs of each pair (1)")
    add("--seed", type=options.natural, default=0, help="for the order of runs, and `random` (0)")
    add("--vary-seed", action="store_true", help="give each repeat its own method option `seed`")
    add("--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler")


def run(arguments: Namespace) -> int:
    try:
        compare(
            arguments.levels,
            arguments.method,
            arguments.out,
            timeout=arguments.timeout,
            memory_mib=arguments.memory,
            max_turns=arguments.max_turns,
            jobs=arguments.jobs,
            repeat=arguments.repeat,
            seed=arguments.seed,
            vary_seed=arguments.vary_seed,
            scheduler=arguments.scheduler,
            on_progress=console.advanced,
            on_remark=remark,
        )
    except KeyboardInterrupt:
        remark("finished runs are kept; the same command resumes")
        raise
    return print_summary(load_study(arguments.out), arguments.out)
