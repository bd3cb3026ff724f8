"""Making one study of several. Levels are matched by their content, and methods by their code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, TypeVar

from msgspec import structs

from planner.formats.expected import Known
from planner.outputs.output import Tell
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.studies.conditions import RunLimits
from planner.studies.recipes import Recipe
from planner.studies.store import Run, StudiedLevel, Study, StudyDesign

K = TypeVar("K")

_LevelId = tuple[Level, int]  # numbered, since a study may have one level under several names


class _MethodId(NamedTuple):
    label: str
    settings: tuple[str, ...]
    code: Hashable


class _Entry(NamedTuple):
    """A run, with what it is to the joined study."""

    run: Run
    design: StudyDesign  # that it comes from
    level: _LevelId
    method: _MethodId

    @property
    def run_limits(self) -> RunLimits:
        return self.design.conditions_of(self.run).run_limits

    @property
    def event(self) -> tuple[object, ...]:
        """The same for every copy of the run, and another if it was run again."""
        run = self.run
        return run.work or run.key.partition("@")[0], run.started, run.seconds, run.cpu_seconds

    @property
    def recipe(self) -> Recipe:
        return self.design.recipe_of(self.run.method)


def joined(parts: Sequence[Study], only: Collection[str], tell: Tell) -> Study:
    """The parts come oldest first. `only` has the labels to keep, or is empty for all."""
    entries = [entry for number, part in enumerate(parts) for entry in _entries(part, number)]
    entries = _without_repeats(entries)
    if not entries:
        raise InputError("there are no finished runs to report on")
    samples = {entry.method: entry for entry in entries}
    labels = _told_apart({method: method.label for method in samples})
    names = _told_apart({method: entry.run.method for method, entry in samples.items()})
    chosen = _chosen(labels, only)
    entries = [entry for entry in entries if entry.method in chosen]
    levels = _levels(parts, {entry.level for entry in entries}, tell)
    keys = _told_apart({number: entry.run.key for number, entry in enumerate(entries)})
    runs = [
        replace(entry.run, key=key, level=levels[entry.level].name, method=names[entry.method])
        for key, entry in zip(keys.values(), entries, strict=True)
    ]
    latest = entries[-1]
    design = StudyDesign(
        methods=[names[method] for method in chosen],
        labels={names[m]: labels[m] for m in chosen if labels[m] != names[m]},
        recipes={names[m]: samples[m].recipe for m in chosen},
        levels=list(levels.values()),
        runs=list(keys.values()),
        timeout=latest.run_limits.timeout,
        cpu_limit=latest.run_limits.cpu_limit,
        memory_mib=latest.run_limits.memory_mib,
        other_limits={
            run.key: entry.run_limits
            for run, entry in zip(runs, entries, strict=True)
            if entry.run_limits != latest.run_limits
        },
        repeat=max(run.repeat for run in runs),
        seed=latest.design.seed,
        vary_seed=latest.design.vary_seed,
        jobs=latest.design.jobs,
        machine=latest.design.machine,
        commands=list(dict.fromkeys(text for entry in entries for text in entry.design.commands)),
    )
    return Study(design, runs)


def _entries(part: Study, number: int) -> Iterator[_Entry]:
    design = part.design
    levels = {level.name: id_ for id_, level in _levels_by_id(design).items()}
    recipes = {method: design.recipe_of(method) for method in design.methods}
    for run in part.runs:
        recipe = recipes[run.method]
        # Without a digest, the release tells our code apart, but nothing tells that of a user.
        release = run.machine["versions"].get("virus-planner")
        code = run.code or (release, number if recipe.files else None)
        method = _MethodId(design.label_of(run.method), recipe.without_paths, code)
        yield _Entry(run, design, levels[run.level], method)


def _levels_by_id(design: StudyDesign) -> dict[_LevelId, StudiedLevel]:
    copies = Counter[Level]()
    found = {}
    for studied in design.levels:
        level = studied.loaded()
        copies[level] += 1
        found[level, copies[level]] = studied
    return found


def _without_repeats(entries: list[_Entry]) -> list[_Entry]:
    """A run that several parts have under the same limits counts once, with its latest names."""
    return list({(entry.event, entry.run_limits): entry for entry in entries}.values())


def _chosen(labels: dict[_MethodId, str], only: Collection[str]) -> list[_MethodId]:
    """A label without its number stands for every version."""
    known = {*labels.values(), *[method.label for method in labels]}
    if unknown := [label for label in only if label not in known]:
        listing = ", ".join(labels.values())
        raise InputError(f"no method has the label {unknown[0]!r}; choose from {listing}")
    return [m for m, label in labels.items() if not only or label in only or m.label in only]


def _levels(
    parts: Sequence[Study], wanted: set[_LevelId], tell: Tell
) -> dict[_LevelId, StudiedLevel]:
    """Each has its first name, and its latest known answer."""
    found: dict[_LevelId, StudiedLevel] = {}
    for part in parts:
        for id_, level in _levels_by_id(part.design).items():
            if id_ in wanted:
                first = found.get(id_, level)
                found[id_] = structs.replace(first, expected=_later_answer(first, level, tell))
    names = _told_apart({id_: level.name for id_, level in found.items()})
    boards = {level.limited_to(None) for level, _ in found}
    if len(boards) < len({level for level, _ in found}):
        tell("some levels differ only in their turn limit, and count as different levels")
    return {id_: structs.replace(level, name=names[id_]) for id_, level in found.items()}


def _later_answer(first: StudiedLevel, later: StudiedLevel, tell: Tell) -> Known | None:
    if first.expected and later.expected and first.expected.turns != later.expected.turns:
        choice = f"the later one holds, from {later.expected.file}"
        tell(f"the known answers of {first.name} differ; {choice}")
    return later.expected or first.expected


def _told_apart(names: dict[K, str]) -> dict[K, str]:
    """Where several have one name, they get NAME@1, NAME@2 and so on."""
    bearers = Counter(names.values())
    numbers = {name: count(1) for name in bearers}

    def numbered(name: str) -> str:
        candidates = (f"{name}@{number}" for number in numbers[name])
        return next(each for each in candidates if each not in bearers)

    return {key: name if bearers[name] == 1 else numbered(name) for key, name in names.items()}
