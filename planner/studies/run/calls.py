"""How a run finds its method: in its own process, anew from its files, and watched."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from planner.methods.declaration import Function, Given, Value, declaration_of
from planner.methods.progress import Progress
from planner.puzzle.level import Level
from planner.running.tasks import Prepared, Work
from planner.running.tracing import Tracer
from planner.running.uses import Use
from planner.running.warming import warm_up
from planner.running.workspace import Workspace
from planner.solving.idle import idle_option_remarks
from planner.solving.table import Method, method_from, register_method


class Call(NamedTuple):
    """What a process needs in order to load a method.

    Every method is called this way, ours too, so that all are measured alike.
    """

    label: str
    name: str
    settings: dict[str, Given]
    named: dict[str, str]  # the name in the workspace of each path that the user typed
    function: Function | None = None  # if a program has registered it
    stale_modules: Sequence[str] = ()  # of the user's, which the caller may have an old version of
    workspace: Workspace = Workspace({}, is_away=False)
    is_warmed_up: bool = False  # needed if the methods of a study load different things

    def doing(self, action: Callable[[Method, Progress], Any]) -> Prepared:
        return Prepared(partial(_preparation, self, action))


@contextmanager
def _preparation(
    call: Call, action: Callable[[Method, Progress], Any], report: Callable[[Use], None]
) -> Iterator[Work]:
    for name in call.stale_modules:
        sys.modules.pop(name, None)
    if call.function:
        register_method(call.name, call.function)
    with call.workspace.entered() as copies:
        Tracer(report).start()
        paths = {typed: copies[name] for typed, name in call.named.items() if name in copies}
        settings = [(option, paths.get(str(v), v)) for option, v in call.settings.items()]
        method = method_from(paths.get(call.name, call.name), settings)
        method = replace(method, label=call.label, options=method.arguments())
        if call.is_warmed_up:
            warm_up()
        yield partial(action, method)


class MethodFacts(NamedTuple):
    """What only a loaded method can tell."""

    options: dict[str, Value]  # with their defaults
    effects: list[dict[str, Value]]  # for each level, the options that act otherwise than given
    versions: dict[str, str]  # of its outside programs
    packages: tuple[str, ...]  # whose versions a study records
    libraries: list[str]  # that it declares, by the names that import them
    remarks: list[str]


def facts_of(levels: list[Level], method: Method, _: Progress) -> MethodFacts:
    effects = [{name: e.value for name, e in method.effects_on(each).items()} for each in levels]
    needs, packages, *_checks = declaration_of(method.function)
    modules = [*packages, *([needs.module.partition(".")[0]] if needs else [])]
    libraries = list(filter(str.isidentifier, modules))
    remarks = list(idle_option_remarks(method, levels))
    return MethodFacts(method.plain_options, effects, method.programs, packages, libraries, remarks)
