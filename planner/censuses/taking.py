"""Taking a census on the executor: first count every level, then go back for some of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from random import Random

from planner.censuses.folder import FILES, log_in, require_census_or_free, write_records
from planner.censuses.page import census_page
from planner.censuses.pieces import Pieces, dead_choices, from_the_box, in_rotation
from planner.censuses.results import Census, Part, Sample, Tally
from planner.censuses.survey import Survey, warm_up
from planner.formats.levels import SHORT_FINGERPRINT, fingerprint
from planner.formats.records import encode
from planner.methods.progress import Progress
from planner.outputs.folders import writing_in
from planner.outputs.receipts import Receipts
from planner.puzzle.level import Level
from planner.running.executor import Executor
from planner.running.log import Log
from planner.running.tasks import Task, Watcher

PART = 12  # sets of pieces in a task; the log's keys depend on it
BAND = 6  # depths that are sampled from the same sets of pieces, each of which costs a survey
MOST_RECORDS = 20  # levels of each kind of record
CODINGAME_CELLS = 14  # the most that its molecules cover

Counts = dict[Pieces, list[int]]  # the levels of 1 turn, of 2, and so on
Found = dict[int, list[Level]]  # by their turns
Wanted = dict[Pieces, dict[int, int]]  # so many levels of so many turns


def take_census(
    folder: Path,
    enzymes: range,
    like: Level | None,
    sample_size: int,
    executor: Executor,
    most_positions: float,
) -> Census:
    """Count the levels with so many of the box's enzymes or a level's pieces, into the folder."""
    parts = {f"like {fingerprint(like)}": [Pieces.of(like)]} if like else {}
    for number in enzymes:
        parts |= parts_of_the_box(number)
    remark = (executor.watcher or Watcher()).remark
    with writing_in(folder, Receipts.inside, remark, require_census_or_free) as output:
        output.require_writable(FILES)
        warm_up()
        counts = count_levels(parts, executor, log_in(output), most_positions)
        if not like:  # only one of each mirror pair has been counted
            counts |= {pieces.mirrored(): by_turns for pieces, by_turns in counts.items()}
        result = Census(tallies(counts), fingerprint(like)[:SHORT_FINGERPRINT] if like else None)
        shown = write_records(output, deepest(kinds_of_record(counts), executor))
        if sample_size:
            output.write("sample.json", encode(Sample.of(sample(counts, sample_size, executor))))
        output.write("census.html", census_page(result, shown))
        output.write("census.json", encode(result))
    return result


def parts_of_the_box(enzymes: int) -> dict[str, list[Pieces]]:
    """The sets of pieces with so many enzymes, in parts.

    Only one of each mirror pair is among them.
    """
    half = [each for each in from_the_box(enzymes) if each.shapes <= each.mirrored().shapes]
    return {f"{enzymes}/{n // PART}": half[n : n + PART] for n in range(0, len(half), PART)}


def count_levels(
    parts: dict[str, list[Pieces]], executor: Executor, log: Log[Part], most_positions: float
) -> Counts:
    tasks = {key: Task(key, partial(_count, part, most_positions)) for key, part in parts.items()}
    executor.resume(log, tasks, lambda key, outcome: Part(key, outcome.required("census")))
    return {
        pieces: by_turns
        for key, part in parts.items()
        for pieces, by_turns in zip(part, log.records[key].by_turns, strict=True)
    }


def tallies(counts: Counts) -> dict[str, Tally]:
    """The totals for each number of enzymes."""
    choices = len(dead_choices(next(iter(counts)).board))
    groups = _by_enzymes(counts).items()
    return {number: Tally.of(choices * len(group), group.values()) for number, group in groups}


def kinds_of_record(counts: Counts) -> dict[str, Counts]:
    """The counts that each have a record: of each number of enzymes, and of what fits CodinGame."""
    kinds = {f"{number}-enzymes": group for number, group in _by_enzymes(counts).items()}
    small = {
        pieces: by_turns
        for pieces, by_turns in counts.items()
        if sum(map(len, pieces.shapes)) <= CODINGAME_CELLS
    }
    if 0 < len(small) < len(counts):
        kinds["codingame"] = small
    return kinds


def _by_enzymes(counts: Counts) -> dict[str, Counts]:
    groups: dict[str, Counts] = defaultdict(dict)
    for pieces, by_turns in counts.items():
        groups[str(len(pieces.shapes) - 1)][pieces] = by_turns
    return groups


def choose(counts: Counts, depths: Iterable[int], size: int) -> Wanted:
    """Where to find `size` levels of each depth: one a set of pieces, or more if those are few."""
    wanted: Wanted = defaultdict(dict)
    for band, its_depths in groupby(depths, key=lambda turns: turns // BAND):
        order = Random(band).sample(list(counts), len(counts))
        for turns in its_depths:
            having = [pieces for pieces in order if len(counts[pieces]) >= turns][:size]
            for pieces in having:
                wanted[pieces][turns] = 1 if len(having) == size else size
    return wanted


def deepest(kinds: dict[str, Counts], executor: Executor) -> dict[str, tuple[int, list[Level]]]:
    """The most turns of each kind of pieces, with some levels that take them."""
    depths = {kind: max(map(len, counts.values())) for kind, counts in kinds.items()}
    wanted = {
        kind: choose(kinds[kind], [turns], MOST_RECORDS) for kind, turns in depths.items() if turns
    }
    requests = [request for of_kind in wanted.values() for request in of_kind.items()]
    samples = iter(_samples(requests, executor))  # all at once, to keep every core busy
    records = {}
    for kind, of_kind in wanted.items():
        found = _spread([next(samples) for _ in of_kind], MOST_RECORDS)
        records[kind] = depths[kind], found[depths[kind]]
    return records


def sample(counts: Counts, size: int, executor: Executor) -> Found:
    wanted = choose(counts, range(1, max(map(len, counts.values())) + 1), size)
    return _spread(_samples(list(wanted.items()), executor), size)


def _samples(wanted: list[tuple[Pieces, dict[int, int]]], executor: Executor) -> list[Found]:
    tasks = [Task("collecting levels", partial(_sample, *entry)) for entry in wanted]
    ended = dict(executor.run(tasks))
    return [ended[number].required("census") for number in range(len(tasks))]


def _spread(samples: list[Found], size: int) -> Found:
    """Choose up to `size` levels of each depth.

    Another of a family comes only after every family.
    """
    families: dict[int, dict[object, list[Level]]] = defaultdict(dict)
    for turns in sorted({turns for found in samples for turns in found}):
        for level in in_rotation(found.get(turns, []) for found in samples):
            families[turns].setdefault((Pieces.of(level), level.dead), []).append(level)
    return {turns: in_rotation(found.values())[:size] for turns, found in families.items()}


def _count(part: Sequence[Pieces], most_positions: float, _: Progress) -> list[list[int]]:
    return [Survey(pieces, most_positions).by_turns() for pieces in part]


def _sample(pieces: Pieces, wanted: dict[int, int], _: Progress) -> Found:
    return Survey(pieces).sample(wanted, Random(repr(pieces.shapes)))
