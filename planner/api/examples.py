"""The example files, for a user who has no clone."""

from __future__ import annotations

from pathlib import Path

from planner.formats.files import folder_path
from planner.formats.text import Source
from planner.outputs.folders import writing_in
from planner.outputs.receipts import Receipts
from planner.running.tasks import Watcher

_IN_A_WHEEL = Path(__file__).parents[1] / "examples"
_IN_A_CLONE = Path(__file__).parents[2] / "examples"


def copy_examples(out: Source = "examples", *, watcher: Watcher | None = None) -> list[Path]:
    """Write the example levels and programs in the folder `out`, and return their paths."""
    folder = folder_path(out)
    home = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CLONE
    files = [path for path in sorted(home.rglob("*")) if path.suffix in (".txt", ".json", ".py")]
    names = [path.relative_to(home).as_posix() for path in files]
    if folder.resolve() != home.resolve():
        with writing_in(folder, Receipts.in_cache, (watcher or Watcher()).remark) as output:
            output.require_writable(names)
            for name in names:
                output.write(name, (home / name).read_text("utf-8"))
    return [folder / name for name in names]
