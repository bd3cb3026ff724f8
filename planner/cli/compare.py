"""Run methods on levels, each run in its own process, and write tables and plots."""

from __future__ import annotations

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any

from planner.api.comparing import DEFAULT_CPU_LIMIT, LEAST_DEFAULT_TIMEOUT, compare, label_methods
from planner.cli import options
from planner.cli.console import console, remark
from planner.cli.report import print_summary

EXAMPLES = """\
virus-planner compare examples/levels --method sat --method search --out study
"""


class _Label(Action):
    """Keeps each label under the index of the method that was given last."""

    def __call__(
        self, parser: ArgumentParser, arguments: Namespace, label: Any, flag: str | None = None
    ) -> None:
        index = len(arguments.method or ()) - 1
        if index < 0 or index in arguments.label:
            raise ArgumentError(self, f"put {label!r} right after the --method that it names")
        arguments.label = arguments.label | {index: label}


def configure(parser: ArgumentParser) -> None:
    options.add_levels(parser)
    add = parser.add_argument
    add("--method", action="append", required=True, help="NAME[:OPTION=VALUE,...]; repeat it")
    add("--label", action=_Label, default={}, help="a short name for the --method before it")
    add("--out", metavar="DIR", required=True, help="the same command resumes here")
    cpu = f"CPU time for each run ({DEFAULT_CPU_LIMIT:g}, unless --timeout is given)"
    add("--cpu-limit", type=options.seconds, metavar="TIME", help=cpu)
    wall = (
        f"wall time for each run (three times the CPU limit, and {LEAST_DEFAULT_TIMEOUT:g} or more)"
    )
    add("--timeout", type=options.seconds, metavar="TIME", help=wall)
    options.add_memory(parser)
    options.add_max_turns(parser)
    add("--jobs", type=options.positive, metavar="N", help="runs at a time (1; on a cluster, all)")
    add("--repeat", type=options.positive, default=1, metavar="N", help="runs of each pair (1)")
    add("--seed", type=options.natural, default=0, help="for the order of runs, and `random` (0)")
    add("--vary-seed", action="store_true", help="give each repeat its own method option `seed`")
    add("--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler")


def run(arguments: Namespace) -> int:
    labels = [arguments.label.get(index) for index in range(len(arguments.method))]
    chosen = label_methods(zip(labels, arguments.method, strict=True))
    try:
        compare(
            arguments.levels,
            chosen,
            arguments.out,
            timeout=arguments.timeout,
            cpu_limit=arguments.cpu_limit,
            memory_mib=arguments.memory,
            max_turns=arguments.max_turns,
            jobs=arguments.jobs,
            repeat=arguments.repeat,
            seed=arguments.seed,
            vary_seed=arguments.vary_seed,
            scheduler=arguments.scheduler,
            watcher=console,
        )
    except KeyboardInterrupt:
        remark("finished runs are kept; the same command resumes")
        raise
    return print_summary(arguments.out)
