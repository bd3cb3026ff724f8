"""Reading studies of versions 1 and 2, in which a folder kept the runs of several commands."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from planner.methods.declaration import spelled
from planner.methods.plugins import sources_of
from planner.methods.progress import Attempt
from planner.outputs.output import Remark
from planner.outputs.receipts import Receipts, digest_of
from planner.solving.table import name_and_settings
from planner.studies.record.design import Design, Study
from planner.studies.record.recipes import DIGITS, PLACE, Pin, Recipe, digest_of_bytes
from planner.studies.record.runs import Run, is_winning
from planner.wording.phrases import counted


class StoredRecipe(Recipe, Struct):
    copies: dict[str, str] = {}  # the place of each file that the user typed


class StoredDesign(Design, Struct):
    version: int = 2  # those in `earlier` have none
    recipes: dict[str, StoredRecipe] = {}  # type: ignore[assignment]
    renamed: dict[str, tuple[str, str]] = {}  # a run's level and method, by its key
    earlier: list[StoredDesign] = []  # of the commands before this one, oldest first


@dataclass(frozen=True, kw_only=True)
class StoredRun(Run):
    """A run as any release has stored it. A method could once put text in a counter."""

    counts: dict[str, Any] = field(default_factory=dict)
    attempts: tuple[tuple[int, bool, float, dict[str, Any]], ...] = ()  # type: ignore[assignment]
    code: str | None = None  # a digest of all the method's code

    def as_run(self) -> Run:
        values = {each.name: getattr(self, each.name) for each in fields(Run)}
        values["counts"] = _numbers_among(self.counts)
        values["attempts"] = tuple(
            Attempt(horizon, has_plan, seconds, _numbers_among(counts))
            for horizon, has_plan, seconds, counts in self.attempts
        )
        return Run(**values)


def _numbers_among(counts: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in counts.items() if type(value) in (int, float)}


def migrated(stored: StoredDesign, runs: Mapping[str, StoredRun], folder: Path) -> Study:
    design = Design(**{name: getattr(stored, name) for name in Design.__struct_fields__})
    own = []
    for run in filter(None, map(runs.get, stored.runs)):
        level, method = stored.renamed.get(run.key, (run.level, run.method))
        own.append(replace(run, level=level, method=method))
    samples = {run.method: run for run in own}
    design.recipes = {m: _recipe(stored, m, samples.get(m), folder) for m in stored.methods}
    if stored.version < 3 and _is_joined(folder):
        design.parts = {method: [0] for method in stored.methods}
    return Study(design, [run.as_run() for run in own])


def _is_joined(folder: Path) -> bool:
    """Whether an old study was joined from others.

    Only a join wrote the log at once, and so left a receipt for it.
    """
    log = folder / "runs.jsonl"
    return log.exists() and Receipts.inside(folder).has(log.name, digest_of(log))


def _recipe(design: StoredDesign, method: str, run: StoredRun | None, folder: Path) -> Recipe:
    name, settings = name_and_settings(method)
    by_name = StoredRecipe(name, {option: spelled(value) for option, value in settings})
    stored = design.recipes.get(method, by_name)
    recipe = Recipe(**{name: getattr(stored, name) for name in Recipe.__struct_fields__})
    if design.version < 3:
        release = (run.machine if run else design.machine)["versions"].get("virus-planner")
        recipe.libraries = {"planner": (run and run.code) or release}
        recipe.named = stored.copies
        recipe.files = dict(pin for place in stored.copies.values() for pin in _pins(place, folder))
        if recipe.typed_files and not stored.copies:
            recipe.unpinned = "releases up to 0.3.0 kept no source"
    return recipe


def _pins(place: str, folder: Path) -> Iterator[tuple[str, Pin]]:
    """The pins of an old study's copy.

    A file lay with its neighbours in a folder that is named by the digest of them all.
    """
    home = place.rpartition("/")[0]
    yield place, Pin(None, place)  # which stands for a copy that is missing or edited
    with suppress(OSError):
        sources = sources_of(str(folder / place)) if PLACE.fullmatch(place) else {}
        texts = [(name, text.replace(b"\r\n", b"\n")) for name, text in sources.items()]
        if home.endswith(hashlib.sha256(repr(texts).encode()).hexdigest()[:DIGITS]):
            for name, text in texts:
                yield f"{home}/{name}", Pin(digest_of_bytes(text), f"{home}/{name}")


def omissions(design: StoredDesign, runs: Mapping[str, StoredRun], folder: Path) -> Iterator[str]:
    """What the study of the latest command leaves out."""
    if left_out := len(runs.keys() - set(design.runs)):
        earlier = f"{counted(left_out, 'stored run')} of earlier commands in {folder}"
        yield f"the report leaves out {earlier}; `report --all` covers every run"
    texts = {
        name for run in runs.values() for name in run.counts.keys() - _numbers_among(run.counts)
    }
    for name in sorted(texts):
        yield f"the report leaves out the counter {name} where it is no number"


def earlier_studies(
    latest: StoredDesign, runs: Mapping[str, StoredRun], folder: Path, remark: Remark
) -> list[Study]:
    designs = [*latest.earlier, latest]
    described = {key for design in designs for key in design.runs}
    leftovers = [run for key, run in runs.items() if key not in described]
    earlier = [*_designs_of(leftovers, designs, remark), *latest.earlier]
    return [migrated(design, runs, folder) for design in earlier]


def _designs_of(
    runs: list[StoredRun], designs: list[StoredDesign], remark: Remark
) -> Iterator[StoredDesign]:
    """A design for each set of runs that no stored design lists.

    Version 1 kept no earlier design, so such a run has only the name of its level.
    """
    if not runs:
        return
    levels = {level.name: level for design in reversed(designs) for level in design.levels}
    loaded = {name: level.loaded() for name, level in levels.items()}
    named = [run for run in runs if run.level in levels]
    placed = [run for run in named if is_winning(loaded[run.level], run.best_plan)]
    if placed:
        earlier = f"{counted(len(placed), 'run')} of an earlier release"
        remark(f"the levels of {earlier} are known only by name, and may have been edited since")
    if lost := len(runs) - len(placed):
        remark(f"left out {counted(lost, 'run')} of an earlier release, whose levels were not kept")
    versions = defaultdict(list)
    times_run = Counter[object]()
    for run in placed:
        setting = run.method, run.code, run.timeout, run.cpu_limit, run.memory_mib, run.seed
        times_run[setting, run.level, run.repeat] += 1  # a second time, its code had changed
        versions[setting, times_run[setting, run.level, run.repeat]].append(run)
    for first, *others in versions.values():
        yield structs.replace(
            designs[0],
            version=1,
            methods=[first.method],
            levels=list(levels.values()),
            runs=[run.key for run in (first, *others)],
            timeout=first.timeout or designs[0].timeout,
            cpu_limit=first.cpu_limit,
            memory_mib=first.memory_mib,
            seed=first.seed,
            commands=[],
            recipes={},
        )
