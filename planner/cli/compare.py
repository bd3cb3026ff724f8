"""Run methods on levels, each run in its own process, and write tables and plots."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from planner.cli import options
from planner.cli.console import on_terminal, remark, status_line
from planner.cli.report import print_summary
from planner.experiments.store import load_study
from planner.experiments.study import DEFAULT_TIMEOUT, compare

_BAR = 30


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
    add("--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler")


def run(arguments: Namespace) -> int:
    tenths_logged = 0

    def show_progress(done: int, total: int) -> None:
        nonlocal tenths_logged
        bar = f"[{'#' * (_BAR * done // total):.<{_BAR}}] {done}/{total} runs"
        status_line.show(bar)
        if not on_terminal() and 10 * done // total > tenths_logged:
            tenths_logged = 10 * done // total
            remark(bar)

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
            scheduler=arguments.scheduler,
            on_progress=show_progress,
            on_remark=remark,
        )
    except KeyboardInterrupt:
        remark("finished runs are kept; the same command resumes")
        raise
    return print_summary(load_study(arguments.out), arguments.out)
