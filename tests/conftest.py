import compileall
import os

import pytest

from tests.support import ROOT


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """Many tests wait for a process or a clock, and one more worker fills those gaps."""
    return (yield) + 1


def pytest_sessionstart():
    """Where Python keeps no bytecode by itself, each command would compile the source anew."""
    for folder in ("planner", "encodings"):
        compileall.compile_dir(ROOT / folder, quiet=2)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Receipts for the tests' files stay out of the developer's own cache."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def plots_only_where_marked(request):
    """Plots take most of a small study's time, so only a test marked `plots` has them drawn."""
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("plots"):
            patch.setattr("planner.studies.report.files.plots_of", lambda analysis, group: [])
            patch.setenv("PYTHONPATH", str(ROOT / "tests" / "without_plots"), prepend=os.pathsep)
        yield
