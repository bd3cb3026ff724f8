"""Write a certificate of a level's minimal turn count, or that it has no plan."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from planner.api.levels import is_folder
from planner.api.proving import AUTO, PREFERENCES, prove, prove_all
from planner.cli import options
from planner.cli.console import remark, say
from planner.cli.exit_codes import Exit, exit_code
from planner.views.results import finding
from planner.wording.phrases import counted, printable
from planner.wording.stops import Stop

EXAMPLES = """\
virus-planner prove examples/levels/2-medium.txt --out certificate
virus-planner prove examples/levels --out bundle
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, - for standard input, or a folder of levels")
    add("--out", metavar="DIR", required=True, help="for the certificate, or the bundle")
    for name, option in PREFERENCES.items():
        add(
            f"--{name}", choices=(AUTO, *option.choices), default=AUTO, help=f"{option.help} (auto)"
        )
    add("--jobs", type=options.positive, metavar="N", help="levels at a time (one a core)")
    add("--force", action="store_true", help="replace other certificates, and keep no backups")
    options.add_limits(parser)


def run(arguments: Namespace) -> int:
    settings = {name: getattr(arguments, name) for name in (*PREFERENCES, "force")}
    settings |= options.limited(arguments)
    if is_folder(arguments.level):
        return _prove_folder(arguments, settings)
    options.remark_on_idle_jobs(arguments)
    path, name, level = options.file_of(arguments)
    is_file = path != "-" and Path(path).is_file()
    given = path if is_file else level  # a pipe gives it only once
    result = prove(given, arguments.out, **settings)
    if result.stopped:
        remark(f"{name}: {finding(result)}")
        return exit_code(result)
    found = "no plan exists" if result.turns is None else finding(result)
    say(printable(f"{name}: {found}; certificate in {arguments.out} (evidence: {result.route})"))
    if level.max_turns is not None and (result.turns or 0) > level.max_turns:
        remark(f"that is over the level's own limit of {counted(level.max_turns, 'turn')}")
    return Exit.YES


def _prove_folder(arguments: Namespace, settings: dict[str, Any]) -> int:
    try:
        results = prove_all(arguments.level, arguments.out, jobs=arguments.jobs, **settings)
    except KeyboardInterrupt:
        remark("finished certificates are kept; the same command resumes")
        raise
    failed = {name: result for name, result in results.items() if result.stopped}
    codes = []
    for name, result in failed.items():
        if result.stopped == Stop.UNSUPPORTED:
            remark(f"{name}: {result.error}")
            codes.append(Exit.BAD_INPUT)
        else:
            remark(f"{name}: {finding(result)}")
            codes.append(exit_code(result))
    written = counted(len(results) - len(failed), "new certificate")
    missing = f", and {counted(len(failed), 'level')} without one" if failed else ""
    say(printable(f"{written}{missing}; the index is {Path(arguments.out, 'index.csv')}"))
    return max(codes, default=Exit.YES)
