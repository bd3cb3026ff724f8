import pytest

import planner
from tests.support import EASY, Listener


@pytest.fixture
def in_a_new_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


class Study(Listener):
    """A call compares, and says how many runs that took. It keeps the `runs` and `remarks`."""

    def __init__(self):
        self.remarks = []
        super().__init__(self.remarks)

    def __call__(self, methods="search", levels=EASY, out="out", **settings):
        self.remarks.clear()
        self.counts = []
        self.runs = planner.compare(levels, methods, out, watcher=self, **settings)
        return max(self.counts, default=0) - min(self.counts, default=0)

    def advanced(self, done, total):
        self.counts.append(done)


@pytest.fixture
def study(in_a_new_folder):
    return Study()
