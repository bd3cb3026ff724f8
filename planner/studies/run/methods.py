"""A method as it takes part in a study: with its name, its pins and the way to call it."""

from __future__ import annotations

import inspect
import shlex
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from planner.methods.declaration import PARTS, Given, spelled
from planner.methods.plugins import installed, sources_of
from planner.methods.sat import options as sat_options
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.tasks import Limits, Outcome, Task
from planner.running.tracing import is_users_file, users_modules
from planner.running.uses import Use, UseKind, stamp_of
from planner.running.workspace import Workspace
from planner.solving.table import BUILT_IN, ENTRY_POINT_GROUP, Method
from planner.studies.record.labels import require_labels, told_apart
from planner.studies.record.recipes import Recipe
from planner.studies.run.calls import Call, MethodFacts, facts_of
from planner.studies.run.pins import Pins


class StudiedMethod:
    """A method in a study.

    It is loaded once at the start, in a process of its own, to learn what it is and uses.
    """

    def __init__(self, call: Call, pins: Pins, levels: list[Level]) -> None:
        self.name = call.label
        self.call = call
        self.pins = pins
        self.recipe = pins.recipe
        task = Task(self.name, call.doing(partial(facts_of, levels)))
        outcome = Executor(Limits(), reuse_below_mib=0).run_one(task)
        self.facts: MethodFacts = outcome.required(self.name)
        pins.add_libraries(self.facts.libraries)
        self.changed_in(outcome)

    @classmethod
    def of(cls, name: str, method: Method, levels: list[Level]) -> StudiedMethod:
        settings = {option: method.options[option] for option in method.given}
        objects = list(map(spelled, method.objects))
        recipe = Recipe(method.name, {key: method.plain_options[key] for key in settings}, objects)
        pins = Pins(recipe, {})
        for path in [*recipe.typed_files, *_defining_files(method)]:
            recipe.named[path] = pins.add_file(str(Path(path).resolve()))
        pins.add_libraries(_entry_point_packages(recipe))
        if objects:
            pins.give_up(f"a program passed {objects[0]}, and not the name of a file")
        function = method.function if method.is_registered else None
        stale = () if objects else users_modules()  # an object is meant as the program has it
        return cls(Call(name, method.name, settings, recipe.named, function, stale), pins, levels)

    @classmethod
    def again(
        cls, name: str, stored: Recipe, contents: dict[str, bytes], levels: list[Level]
    ) -> StudiedMethod:
        """Make a method again, from the `contents` of the files that another study has kept."""
        recipe = Recipe(stored.name, stored.options, named=stored.named, files=stored.kept)
        pins = Pins(recipe, contents)
        pins.add_libraries(_entry_point_packages(recipe))
        settings: dict[str, Given] = dict(recipe.options)
        if recipe.command:
            program, *flags = recipe.command
            program = str(Path(program_here(program)).absolute())
            settings["solver"] = shlex.join([program, *flags]) if flags else program
        workspace = Workspace({file: pins.copy_of(file) for file in contents}, is_away=True)
        call = Call(name, recipe.name, settings, recipe.named, None, users_modules(), workspace)
        return cls(call, pins, levels)

    @property
    def is_all_ours(self) -> bool:
        """Whether its name and options leave no room for the user's code."""
        return self.recipe.name in BUILT_IN and {*PARTS, "solver"}.isdisjoint(self.recipe.options)

    def changed_in(self, outcome: Outcome) -> list[str]:
        """The files and programs of which a run has used another version than the study's."""
        if self.is_all_ours:
            return []  # it is pinned as a whole
        if str(outcome.error).startswith("ModuleNotFoundError"):
            self.pins.give_up("it lacks a module")
        uses = map(_as_seen_from_here, outcome.uses) if outcome.machine else outcome.uses
        return self.pins.changed_among(uses)

    def use_copies(self, names: Iterable[str]) -> None:
        workspace = self.call.workspace
        files = workspace.files | {name: self.pins.copy_of(name) for name in names}
        self.call = self.call._replace(workspace=workspace._replace(files=files))

    def pack_for_a_cluster(self) -> None:
        """Let the method's files travel with it.

        No run has shown yet what it imports later, so the import statements have to tell.
        """
        if not self.call.workspace.is_away:
            for file in self.recipe.typed_files:
                for neighbour in sources_of(file):
                    self.pins.add_file(str(Path(file).resolve().parent / neighbour))
        self.call = self.call._replace(workspace=Workspace({}, is_away=True))
        self.use_copies(self.pins.contents)


def named_and_labelled(
    methods: Iterable[tuple[str | None, Method]],
) -> dict[str, tuple[str, Method]]:
    """Each method with its name, by its label, which is the name by default.

    A method that is repeated counts once.
    """
    distinct: dict[object, Method] = {}  # two classes may have one name
    given: dict[object, str | None] = {}
    for label, method in methods:
        key = method.label, *map(id, method.objects)
        distinct[key] = method
        first = given.setdefault(key, label) or method.label
        if first != (label or method.label):
            twice = f"as {first!r} and as {label or method.label!r}"
            raise InputError(f"{method.label} is given twice, {twice}")
    names = told_apart({key: method.label for key, method in distinct.items()})
    labels = {key: names[key] if label is None else label for key, label in given.items()}
    require_labels({names[key]: label for key, label in labels.items()})
    return {labels[key]: (names[key], method) for key, method in distinct.items()}


def program_here(path: str) -> str:
    """The path of an outside program here.

    On another machine, one of the same name on PATH stands in for a program that is missing.
    """
    return path if Path(path).exists() else shutil.which(Path(path).name) or path


def _defining_files(method: Method) -> list[str]:
    """The files that define the functions and classes that a program has passed.

    They are kept for reading.
    """
    files = []
    for each in method.objects:
        with suppress(TypeError, OSError):
            files.append(inspect.getfile(inspect.unwrap(getattr(each, "func", each))))
    return [file for file in files if stamp_of(file) and is_users_file(file)]


def _entry_point_packages(recipe: Recipe) -> list[str]:
    """The packages of the entry points that a method names.

    The caller has imported them already, so a run would not show them.
    """
    wanted = {sat_options.ENTRY_POINT_GROUP: recipe.options.get("encoding")}
    wanted[ENTRY_POINT_GROUP] = None if recipe.name in BUILT_IN else recipe.name
    entries = [installed(group).get(str(name)) for group, name in wanted.items() if name]
    return [entry.module.partition(".")[0] for entry in entries if entry]


def _as_seen_from_here(use: Use) -> Use:
    """What a run on a cluster has used, as this machine would see it.

    A program there counts as the one here if it is of the same size.
    """
    here = stamp_of(shutil.which(use.name) or use.name)
    if use.kind is UseKind.PROGRAM and here and use.stamp and here.size == use.stamp.size:
        return use._replace(stamp=here)
    is_unknown = use.kind in (UseKind.READ, UseKind.PROGRAM) and (not here or here != use.stamp)
    return Use(UseKind.UNSEEN, f"it uses {use.name} on a worker") if is_unknown else use
