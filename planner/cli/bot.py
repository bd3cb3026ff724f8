"""Play CodinGame's protocol on standard input and output, or export a bot to paste there."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.bots.bot import THINKING_SECONDS, Resigned, exported_source, play_as_bot
from planner.cli import options
from planner.cli.console import remark
from planner.cli.exit_codes import Exit, exit_code
from planner.outputs.destination import Destination
from planner.running.tasks import DEFAULT_MEMORY_MIB
from planner.solving.runner import MethodRunner
from planner.views.results import summary, unproved_words

EXAMPLES = """\
virus-planner bot --export bot.py
"""


def configure(parser: ArgumentParser) -> None:
    options.add_method(parser)
    options.add_limits(parser)
    parser.add_argument(
        "--export", metavar="FILE", help="write the search method as one standard-library file"
    )


def run(arguments: Namespace) -> int:
    method_file, _, _ = arguments.method.partition(":")
    target = options.destination(arguments.export, inputs=[method_file])
    runner = MethodRunner(**options.solving(arguments), timeout_with_plan=THINKING_SECONDS)
    if target:
        has_limits = arguments.timeout or arguments.memory != DEFAULT_MEMORY_MIB
        if runner.method.label not in ("sat", "search") or has_limits:
            remark("a method and limits have no effect on --export, whose bot is always search")
        _export(target)
        return Exit.YES
    try:
        play_as_bot(runner, lambda level, result: remark(unproved_words(level, result)))
    except Resigned as resigned:
        remark(summary(resigned.level, resigned.result))
        return exit_code(resigned.result)
    return Exit.YES


def _export(target: Destination) -> None:
    source = exported_source()
    target.write(source)
    if not target.is_standard_output:
        size = f"{len(source):,} characters"
        remark(f"wrote {target.name} ({size}): paste it into CodinGame as Python 3")
