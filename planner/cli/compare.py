"""Run methods on levels, each run in its own process, and write tables and plots."""

from __future__ import annotations

import shlex
import sys
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any

from planner.cli import options
from planner.cli.console import console, remark
from planner.cli.report import add_metric, print_summary
from planner.cli.rerun import print_differences, require_consent
from planner.puzzle.errors import InputError
from planner.running.tasks import DEFAULT_MEMORY_MIB
from planner.studies.comparing import (
    DEFAULT_CPU_LIMIT,
    LEAST_DEFAULT_TIMEOUT,
    make_comparison,
    run_limits,
)
from planner.studies.rerunning import Original
from planner.studies.run.experiment import StudySettings

EXAMPLES = """\
virus-planner compare examples/levels --method sat --method search --out study
virus-planner compare --like study --out study-again
"""

# What --like takes from the study.
_SETTINGS = ("cpu_limit", "timeout", "memory", "max_turns", "repeat", "seed", "vary_seed")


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
    add = parser.add_argument
    add("levels", metavar="LEVEL", nargs="*", help="files, folders, or - for stdin")
    add("--method", action="append", help="NAME[:OPTION=VALUE,...]; repeat it")
    add("--label", action=_Label, default={}, help="a short name for the --method before it")
    add("--out", metavar="DIR", required=True, help="the same design resumes here")
    cpu = f"CPU time for each run ({DEFAULT_CPU_LIMIT:g}, unless --timeout is given)"
    add("--cpu-limit", type=options.seconds, metavar="TIME", help=cpu)
    wall = (
        f"wall time for each run (three times the CPU limit, and {LEAST_DEFAULT_TIMEOUT:g} or more)"
    )
    add("--timeout", type=options.seconds, metavar="TIME", help=wall)
    options.add_memory(parser)
    options.add_max_turns(parser)
    add("--jobs", type=options.positive, metavar="N", help="runs at a time (1; on a cluster, all)")
    add("--repeat", type=options.positive, metavar="N", help="runs of each pair (1)")
    add("--seed", type=options.natural, help="for the order of runs, and `random` (0)")
    add("--vary-seed", action="store_true", help="give each repeat its own method option `seed`")
    add_metric(parser)
    add("--scheduler", metavar="ADDRESS", help="send the runs to this Dask scheduler")
    add("--like", metavar="DIR", help="run this study again, with its levels, methods and limits")
    add("--trust", action="store_true", help="with --like, run its stored code without asking")
    parser.set_defaults(**dict.fromkeys(_SETTINGS))  # so that those given can be told apart


def run(arguments: Namespace) -> int:
    command = shlex.join(["virus-planner", *sys.argv[1:]])
    try:
        if arguments.like is None:
            return _compare(arguments, command)
        return _compare_like(arguments, command)
    except KeyboardInterrupt:
        remark("finished runs are kept; the same command resumes")
        raise


def _compare(arguments: Namespace, command: str) -> int:
    if not arguments.levels or not arguments.method:
        raise InputError("compare needs a LEVEL and a --method, or else --like")
    if arguments.trust:
        remark("--trust has no effect without --like")
    labels = [arguments.label.get(index) for index in range(len(arguments.method))]
    memory_mib = arguments.memory or DEFAULT_MEMORY_MIB
    settings = StudySettings(
        run_limits(arguments.timeout, arguments.cpu_limit, memory_mib),
        arguments.repeat or 1,
        arguments.seed or 0,
        bool(arguments.vary_seed),
        arguments.jobs,
        arguments.scheduler,
        command,
    )
    methods = zip(labels, arguments.method, strict=True)
    made = make_comparison(
        arguments.levels,
        methods,
        arguments.out,
        settings,
        arguments.max_turns,
        arguments.metric,
        console,
    )
    return print_summary(made.summary, arguments.out)


def _compare_like(arguments: Namespace, command: str) -> int:
    given = [name for name in _SETTINGS if getattr(arguments, name) is not None]
    flags = [f"--{name.replace('_', '-')}" for name in given]
    if surplus := [*arguments.levels, *(["--method"] if arguments.method else []), *flags]:
        cause = "--like takes the levels, the methods and the limits from the study"
        raise InputError(f"{cause}, so leave out {surplus[0]}")
    original = Original(arguments.like, arguments.out)
    require_consent(original.code, is_given=arguments.trust)
    rerun, made = original.run_again(
        arguments.jobs, arguments.scheduler, command, arguments.metric, console
    )
    own_code = print_summary(made.summary, arguments.out)
    return max(own_code, print_differences(rerun, arguments.like, arguments.out))
