"""Making one study of several. Levels are matched by their content, and methods by their code."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from planner.formats.levels.expected import KnownAnswer
from planner.outputs.output import Remark
from planner.puzzle.errors import InputError
from planner.puzzle.level import Level
from planner.studies.record.conditions import RunLimits
from planner.studies.record.design import Design, StudiedLevel, Study
from planner.studies.record.labels import require_labels, told_apart
from planner.studies.record.runs import Run

_LevelId = tuple[Level, int]  # numbered, since a study may have one level under several names


class _MethodId(NamedTuple):
    label: str
    code: Hashable  # with its options


class _Entry(NamedTuple):
    """A run, with what it is to the joined study."""

    run: Run
    design: Design  # that it comes from
    part: Hashable  # the experiment that ran it
    level: _LevelId
    method: _MethodId

    @property
    def run_limits(self) -> RunLimits:
        return self.design.conditions_of(self.run).run_limits


def joined(parts: Sequence[Study], only: Collection[str], remark: Remark) -> Study:
    """Join studies, which come oldest first. `only` has the labels to keep, or is empty for all."""
    entries = [entry for number, part in enumerate(parts) for entry in _entries(part, number)]
    entries = _without_repeats(entries)
    if not entries:
        raise InputError("there are no finished runs to report on")
    samples = {entry.method: entry for entry in entries}
    labels = told_apart({method: method.label for method in samples})
    names = told_apart({method: entry.run.method for method, entry in samples.items()})
    chosen = _chosen(labels, only)
    entries = [entry for entry in entries if entry.method in chosen]
    levels = _levels(parts, {entry.level for entry in entries}, remark)
    keys = told_apart({number: entry.run.key for number, entry in enumerate(entries)})
    runs = [
        replace(entry.run, key=key, level=levels[entry.level].name, method=names[entry.method])
        for key, entry in zip(keys.values(), entries, strict=True)
    ]
    numbers: dict[Hashable, int] = {}
    parts_of = defaultdict(set)
    for entry in entries:
        parts_of[entry.method].add(numbers.setdefault(entry.part, len(numbers)))
    latest = entries[-1]
    design = Design(
        methods=[names[method] for method in chosen],
        labels={names[m]: labels[m] for m in chosen if labels[m] != names[m]},
        recipes={names[m]: samples[m].design.recipes[samples[m].run.method] for m in chosen},
        parts={names[m]: sorted(parts_of[m]) for m in chosen},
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


def relabelled(study: Study, renamings: Sequence[str]) -> Study:
    """The study with new labels, each given as OLD=NEW.

    Both may have `=` in them, so OLD is the longest label that fits.
    """
    labels = {method: study.design.label_of(method) for method in study.design.methods}
    new: dict[str, str] = {}
    for text in renamings:
        fitting = [method for method, label in labels.items() if text.startswith(f"{label}=")]
        if not fitting:
            choices = ", ".join(labels.values())
            raise InputError(f"{text!r} is not OLD=NEW with a label as OLD; choose from {choices}")
        method = max(fitting, key=lambda each: len(labels[each]))
        if method in new:
            raise InputError(f"{labels[method]} is renamed twice")
        new[method] = text.removeprefix(f"{labels[method]}=")
    require_labels(labels | new)
    changed = {method: label for method, label in (labels | new).items() if label != method}
    return study._replace(design=structs.replace(study.design, labels=changed))


def _entries(part: Study, number: int) -> Iterator[_Entry]:
    design = part.design
    levels = {level.name: id_ for id_, level in _levels_by_id(design).items()}
    methods: dict[str, _MethodId] = {}
    for run in part.runs:
        if run.method not in methods:
            recipe = design.recipes[run.method]
            # Only the runs themselves can show that two methods without pins are one.
            code = recipe.fingerprint, recipe.unpinned and _event(run)
            methods[run.method] = _MethodId(design.label_of(run.method), code)
        experiment = number, *design.parts.get(run.method, ())
        yield _Entry(run, design, experiment, levels[run.level], methods[run.method])


def _event(run: Run) -> Hashable:
    """The same for every copy of the run, and another if it was run again."""
    return run.key.partition("@")[0], run.started, run.seconds, run.cpu_seconds


def _levels_by_id(design: Design) -> dict[_LevelId, StudiedLevel]:
    copies = Counter[Level]()
    found = {}
    for studied in design.levels:
        level = studied.loaded()
        copies[level] += 1
        found[level, copies[level]] = studied
    return found


def _without_repeats(entries: list[_Entry]) -> list[_Entry]:
    """The entries, with each run once.

    A run that several parts have under the same limits has its latest names.
    """
    return list({(_event(entry.run), entry.run_limits): entry for entry in entries}.values())


def _chosen(labels: dict[_MethodId, str], only: Collection[str]) -> list[_MethodId]:
    """The methods with these labels. A label without its number stands for every version."""
    known = {*labels.values(), *[method.label for method in labels]}
    if unknown := [label for label in only if label not in known]:
        listing = ", ".join(labels.values())
        raise InputError(f"no method has the label {unknown[0]!r}; choose from {listing}")
    return [m for m, label in labels.items() if not only or label in only or m.label in only]


def _levels(
    parts: Sequence[Study], wanted: set[_LevelId], remark: Remark
) -> dict[_LevelId, StudiedLevel]:
    """The wanted levels, each with its first name and its latest known answer."""
    found: dict[_LevelId, StudiedLevel] = {}
    for part in parts:
        for id_, level in _levels_by_id(part.design).items():
            if id_ in wanted:
                first = found.get(id_, level)
                found[id_] = structs.replace(first, expected=_later_answer(first, level, remark))
    names = told_apart({id_: level.name for id_, level in found.items()})
    boards = {level.limited_to(None) for level, _ in found}
    if len(boards) < len({level for level, _ in found}):
        remark("some levels differ only in their turn limit, and count as different levels")
    return {id_: structs.replace(level, name=names[id_]) for id_, level in found.items()}


def _later_answer(first: StudiedLevel, later: StudiedLevel, remark: Remark) -> KnownAnswer | None:
    if first.expected and later.expected and first.expected.turns != later.expected.turns:
        choice = f"the later one holds, from {later.expected.file}"
        remark(f"the known answers of {first.name} differ; {choice}")
    return later.expected or first.expected
