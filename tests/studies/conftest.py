import pytest


@pytest.fixture
def quick(tmp_path, monkeypatch):
    """Work in a new folder, and without plots, which take most of a small study's time."""
    monkeypatch.setattr("planner.studies.report.plots_of", lambda *_: [])
    monkeypatch.chdir(tmp_path)
