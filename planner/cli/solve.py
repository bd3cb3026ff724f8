"""Find a shortest plan for each level, and print one `moleculeId DIRECTION` line per turn."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from planner.api.solving import solve_all
from planner.cli import options
from planner.cli.console import Exit, complain, on_terminal, remark, say, use_colour
from planner.cli.outcomes import exit_code, summary
from planner.formats.files import level_paths, protect_inputs, save
from planner.formats.levels import as_level
from planner.formats.text import name_of
from planner.methods.result import Result
from planner.methods.table import resolve
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.wording import printable


def configure(parser: ArgumentParser) -> None:
    options.add_levels(parser)
    options.add_method(parser)
    options.add_max_turns(parser)
    options.add_limits(parser)
    add = parser.add_argument
    add("--cross-check", action="store_true", help="run bfs too, and compare the answers")
    add("--jobs", type=options.positive, metavar="N", help="levels at a time (one a core)")
    add("--json", action="store_true", help="print one JSON line per level")
    add("--steps", action="store_true", help="draw the board after each turn")
    add("--html", metavar="FILE", help="write a page that animates the plan")
    options.add_view(parser)


def run(arguments: Namespace) -> int:
    method = resolve(arguments.method, arguments.solver)
    paths = list(level_paths(arguments.levels))
    options.one_from_stdin(*paths)
    protect_inputs([arguments.html], [*paths, *method.files])
    if arguments.json and arguments.steps:
        raise InputError("choose one of --json and --steps")
    if arguments.html and len(paths) > 1:
        raise InputError("--html takes one level")
    code, loaded = Exit.YES, []
    for path in paths:
        try:
            loaded.append((path, as_level(path, arguments.max_turns)))
        except InputError as error:
            complain(error)
            code = Exit.BAD_INPUT
    named, executor = (
        [(name_of(path), level) for path, level in loaded],
        options.executor_of(arguments),
    )
    for number, result in enumerate(
        solve_all(named, method, executor, cross_check=arguments.cross_check)
    ):
        path, level = loaded[number]
        if len(paths) > 1 and not arguments.json:
            say(f"# {printable(path)}")
        _print(arguments, path, level, result)
        code = max(code, exit_code(result))
    return code


def _print(arguments: Namespace, path: str, level: Level, result: Result) -> None:
    if arguments.json:
        import json

        say(json.dumps({"level": path} | result.as_json()))
    elif result.plan is not None and arguments.steps:
        from planner.views.terminal import draw_steps

        say(draw_steps(level, result.plan, arguments.view, use_colour()))
    elif result.plan:
        say("\n".join(map(str, result.plan)))
    if result.plan is not None and arguments.html:
        from planner.views.page import SIGNATURE, replay_page

        page = replay_page(level, result.plan, name_of(path), arguments.view)
        save(arguments.html, page, remark, SIGNATURE)
    needs_words = not arguments.json and (not result.plan or result.cross_check)
    if on_terminal() or needs_words or result.error or result.cross_check == "disagreed":
        remark(f"{name_of(path)}: {summary(level, result)}")
