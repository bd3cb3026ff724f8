"""Whether the study in a folder has the design that is asked for."""

from __future__ import annotations

from collections import Counter

from planner.studies.record.design import Design
from planner.studies.record.folder import StudyFolder


def difference_in_design(folder: StudyFolder, new: Design, *, runs_here: bool) -> str | None:
    """The first, in words. A difference in a method's code is for its pins to tell."""
    old = folder.study.design
    differences = {
        f"the one in {folder.path} is of an earlier release": folder.version < Design.NEWEST,
        f"the one in {folder.path} joins others": bool(old.parts),
        f"the one in {folder.path} has runs of another": not folder.lines.keys() <= set(old.runs),
        "the limits differ": old.run_limits != new.run_limits,
        "the seeds differ": (old.seed, old.vary_seed) != (new.seed, new.vary_seed),
        "the repeats differ": old.repeat != new.repeat,
        "the levels differ": _levels_by_content(old) != _levels_by_content(new),
        "the methods differ": set(old.runs) != set(new.runs),
        "the machine or a package differs": runs_here and old.machine != new.machine,
    }
    return next((words for words, holds in differences.items() if holds), None)


def _levels_by_content(design: Design) -> Counter[str]:
    return Counter(repr(level.level) for level in design.levels)
