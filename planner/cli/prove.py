"""Write a certificate of a level's minimal turn count, or that it has no plan.

At a limit or Ctrl-C it is of the interval so far, and the same command goes on from there.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from planner import Result, Status
from planner.cli import options
from planner.cli.console import remark, say, say_json
from planner.cli.exit_codes import Exit, exit_code
from planner.formats.files import is_folder
from planner.proofs.writing.options import AUTO, FLAGS
from planner.proofs.writing.prover import Prover
from planner.puzzle.errors import InputError
from planner.views.results import finding, no_plan_words
from planner.wording.phrases import counted, printable
from planner.wording.stops import Stop

EXAMPLES = """\
virus-planner prove examples/levels/2-medium.txt --out certificate
virus-planner prove examples/levels --out bundle
"""

_RESUMES = "the same command goes on from there"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, - for standard input, or a folder of levels")
    add("--out", metavar="DIR", required=True, help="for the certificate, or the bundle")
    for name, option in FLAGS.items():
        add(
            f"--{name}", choices=(AUTO, *option.choices), default=AUTO, help=f"{option.help} (auto)"
        )
    options.add_interval(parser)
    add("--jobs", type=options.positive, metavar="N", help="levels or cubes at a time (one a core)")
    add(
        "--scheduler", metavar="ADDRESS", help="refute the cubes of hard horizons on a Dask cluster"
    )
    add(
        "--force",
        action="store_true",
        help="replace the certificate, or a bundle's that do not match; no backups",
    )
    options.add_limits(parser)
    options.add_json(parser, "each level's result")
    options.add_verbose(parser)


def run(arguments: Namespace) -> int:
    names = (*FLAGS, "gap", "force", "jobs", "scheduler")
    settings = {name: getattr(arguments, name) for name in names}
    prover = Prover(**settings, **options.limited(arguments))
    prove = _prove_folder if is_folder(arguments.level) else _prove_level
    try:
        return prove(prover, arguments)
    except KeyboardInterrupt:
        remark(f"stopped; what is certified is kept, and {_RESUMES}")
        return Exit.LIMIT


def _prove_level(prover: Prover, arguments: Namespace) -> int:
    options.one_from_stdin(arguments.level, arguments.plan)
    path, name, level = options.file_of(arguments)
    is_file = path != "-" and Path(path).is_file()
    given = path if is_file else level  # a pipe gives it only once
    for result in prover.prove(given, arguments.out, arguments.plan):
        if arguments.json:
            _print_json(path, Path(arguments.out), result)
        else:
            _print_words(name, arguments.out, result)
        if result.stopped == Stop.CRASH:
            remark(f"{name}: {finding(result)}")
        if level.max_turns is not None and (result.lower_bound or 0) > level.max_turns:
            remark(f"that is over the level's own limit of {counted(level.max_turns, 'turn')}")
    return _exit_code(result)


def _prove_folder(prover: Prover, arguments: Namespace) -> int:
    if arguments.plan is not None:
        raise InputError("--plan takes one level")
    results = []
    for name, result in prover.prove_all(
        arguments.level, arguments.out, with_settled=arguments.json
    ):
        results.append(result)
        if arguments.json:
            _print_json(name, Path(arguments.out, "certificates", name), result)
        if result.stopped == Stop.UNSUPPORTED:
            remark(f"{name}: {result.error}")
        elif result.error:
            remark(f"{name}: {finding(result)}")
        if result.stopped and not arguments.json and (result.route or not result.error):
            remark(f"{name}: {_interval(result)}")
    if not arguments.json:
        index = Path(arguments.out, "index.csv")
        say(printable(f"{_tally(prover.written, results)}; the index is {index}"))
    return max(map(_exit_code, results), default=Exit.YES)


def _print_words(name: str, certificate: str, result: Result) -> None:
    if result.route:
        found = no_plan_words(result) if result.status is Status.UNSOLVABLE else _interval(result)
        say(printable(f"{name}: {found}; certificate in {certificate} (evidence: {result.route})"))
    elif not result.error:  # there is no certificate
        remark(f"{name}: {finding(result)}")


def _interval(result: Result) -> str:
    """The result's bounds in words, even after a fault."""
    return finding(replace(result, error=None))


def _tally(written: int, results: list[Result]) -> str:
    unsettled = [result for result in results if result.stopped]
    bounded = sum(result.route is not None for result in unsettled)
    parts = [counted(written, "new certificate")]
    if bounded:
        parts.append(f"{counted(bounded, 'level')} only bounded")
    if missing := len(unsettled) - bounded:
        parts.append(f"{counted(missing, 'level')} without one")
    return ", and ".join(parts)


def _print_json(level: str, certificate: Path, result: Result) -> None:
    say_json({"level": level, "certificate": result.route and str(certificate)} | result.as_json())


def _exit_code(result: Result) -> Exit:
    """The exit code of `prove`. That there is no plan is as good a claim as any."""
    if result.stopped == Stop.UNSUPPORTED:
        return Exit.BAD_INPUT
    return exit_code(result) if result.stopped else Exit.YES
