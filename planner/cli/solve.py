"""Find a shortest plan for each level, and print one `moleculeId DIRECTION` line per turn.

On a terminal, each line is a slide: a run of one molecule's moves.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, NamedTuple

from planner import Result, Status
from planner.cli import options
from planner.cli.console import (
    complain,
    is_terminal,
    on_terminal,
    remark,
    say,
    say_all,
    say_json,
    use_colour,
)
from planner.cli.exit_codes import Exit, exit_code
from planner.formats.files import level_paths
from planner.formats.levels import LevelFile, open_level
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level, Plan
from planner.puzzle.slides import slides_of
from planner.solving.given_plans import winning_plan
from planner.solving.runner import MethodRunner
from planner.views.results import plan_words, summary, unproved_words
from planner.wording.phrases import counted, printable

if TYPE_CHECKING:
    from planner.outputs.destination import Destination

_ENDINGS = {True: "those are all", False: "there are more", None: "a limit came before the others"}

EXAMPLES = """\
virus-planner solve examples/levels/2-medium.txt
virus-planner solve examples/dense-20x20.json --gap any --timeout 1m
"""


def configure(parser: ArgumentParser) -> None:
    options.add_levels(parser)
    options.add_method(parser)
    options.add_max_turns(parser)
    options.add_limits(parser)
    options.add_interval(parser)
    add = parser.add_argument
    add("--no-polish", action="store_true", help="leave the plan as the method gave it")
    add("--all", type=options.positive, metavar="N", help="list up to N shortest plans")
    add("--cross-check", action="store_true", help="run bfs too, and compare the answers")
    add("--jobs", type=options.positive, metavar="N", help="levels at a time (one a core)")
    options.add_json(parser, "each level's result")
    add("--steps", action="store_true", help="draw the board after each turn")
    add("--html", metavar="FILE", help="write a page that animates the best plan, or - for stdout")
    options.add_view(parser)
    options.add_verbose(parser)


def run(arguments: Namespace) -> int:
    runner = MethodRunner(**options.solving(arguments), jobs=arguments.jobs)
    paths = list(level_paths(arguments.levels))
    options.one_from_stdin(*paths, arguments.plan)
    inputs = [*paths, *runner.method.files, *filter(None, [arguments.plan])]
    page = options.destination(arguments.html, inputs)
    _check_flags(arguments, paths)
    files = _readable_levels(arguments, paths)
    code = Exit.YES if len(files) == len(paths) else Exit.BAD_INPUT
    plan = winning_plan(files[0].level, arguments.plan, arguments.view) if files else None
    results = runner.solve_all(
        [(file.name, file.level) for file in files],
        cross_check=arguments.cross_check,
        gap=arguments.gap,
        plan=plan,
        polish=not arguments.no_polish,
    )
    for index, result in enumerate(results):
        file = files[index]
        if len(paths) > 1 and not arguments.json:
            say(f"# {printable(file.path)}")
        shown = _plans_to_show(arguments, runner, file.level, result)
        if arguments.json:
            _print_json(arguments, file, result, shown)
        else:
            _print_plans(arguments, file.level, shown)
        if page:
            _write_page(page, file, result, arguments.view)
        _print_remarks(arguments, file, result, shown)
        is_cut_short = shown.is_listing and shown.complete is None
        code = max(code, exit_code(result), Exit.LIMIT if is_cut_short else Exit.YES)
    return code


def _check_flags(arguments: Namespace, paths: list[str]) -> None:
    if arguments.json and arguments.steps:
        raise InputError("choose one of --json and --steps")
    if arguments.all and arguments.gap is not None:
        raise InputError("--all lists shortest plans, so it does not go with --gap")
    if arguments.html and len(paths) > 1:
        raise InputError("--html takes one level")
    if arguments.plan is not None and len(paths) > 1:
        raise InputError("--plan takes one level")
    if len(paths) == 1:
        options.remark_on_idle_jobs(arguments)
    is_for_people = arguments.steps or (is_terminal(sys.stdout) and not arguments.json)
    if arguments.view == "tray" and not (is_for_people or arguments.html):
        remark("--view tray has no effect on moves in JSON or in a pipe; --steps draws the tray")


def _readable_levels(arguments: Namespace, paths: list[str]) -> list[LevelFile]:
    """Open the levels. A bad file gets its message, and does not stop the others."""
    files = []
    for path in paths:
        try:
            files.append(open_level(path, arguments.max_turns))
        except InputError as error:
            complain(error, arguments.view)
    return files


class _Shown(NamedTuple):
    plans: list[Plan]
    is_listing: bool = False  # for --all
    complete: bool | None = None  # whether a listing has them all; None if a limit came first


def _plans_to_show(
    arguments: Namespace, runner: MethodRunner, level: Level, result: Result
) -> _Shown:
    if result.plan is not None and arguments.all:
        plans, complete = runner.plans_as_short(level, result.plan, arguments.all)
        return _Shown(plans, is_listing=True, complete=complete)
    if result.plan is not None:
        return _Shown([result.plan])
    # A program that reads the moves takes them for a shortest plan, unless it gave --gap.
    may_be_unproved = arguments.gap is not None or is_terminal(sys.stdout)
    best = _unproved_plan(result)
    return _Shown([best] if best and may_be_unproved else [])


def _unproved_plan(result: Result) -> Plan | None:
    return result.best_plan if result.status is Status.UNKNOWN and not result.error else None


def _write_page(page: Destination, file: LevelFile, result: Result, view: str) -> None:
    from planner.views.page import replay_page  # Jinja loads slowly

    if result.best_plan is None or result.error:
        remark(f"there is no plan to show, so nothing is written to {page.name}")
        return
    words = plan_words(file.level, result)
    page.write(replay_page(file.level, result.best_plan, file.name, words, view))


def _print_json(arguments: Namespace, file: LevelFile, result: Result, shown: _Shown) -> None:
    fields = {"level": file.path} | result.as_json()
    if arguments.all:
        shortest = shown.plans if shown.is_listing else []
        fields["plans"] = [list(map(str, plan)) for plan in shortest]
        fields["all_plans"] = shown.complete
    say_json(fields)


def _print_plans(arguments: Namespace, level: Level, shown: _Shown) -> None:
    for number, plan in enumerate(shown.plans, 1):
        if number > 1:
            say("")
        if shown.is_listing:
            say(f"# plan {number}")
        say_all(f"{line}\n" for line in _lines(arguments, level, plan))


def _lines(arguments: Namespace, level: Level, plan: Plan) -> list[str]:
    """The lines that show a plan.

    The views are imported on use, since a run in a pipe needs none.
    """
    if arguments.steps:
        from planner.views.terminal import draw_steps

        return [draw_steps(level, plan, arguments.view, use_colour())]
    if is_terminal(sys.stdout):
        from planner.views.words import slide_words

        return [slide_words(slide, arguments.view) for slide in slides_of(plan)]
    return list(map(str, plan))


def _print_remarks(arguments: Namespace, file: LevelFile, result: Result, shown: _Shown) -> None:
    needs_words = not arguments.json and (not result.plan or result.cross_check or result.rests_on)
    if on_terminal() or needs_words or exit_code(result) is Exit.FAULT:
        remark(f"{file.name}: {summary(file.level, result)}")
    if arguments.json:
        return
    if _unproved_plan(result):
        advice = "add --gap N or --json to get a plan that is not proved shortest"
        remark(f"{file.name}: {unproved_words(file.level, result) if shown.plans else advice}")
    if shown.is_listing:
        say(f"# {counted(len(shown.plans), 'shortest plan')}; {_ENDINGS[shown.complete]}")
