"""The manual's links lead somewhere, and its tables say what the committed results say."""

import re
from ast import literal_eval
from itertools import product

import pytest

import planner
from benchmarks import pages
from benchmarks.study import STUDIES
from planner import __version__
from planner.puzzle.box import GAME_ENZYMES, orientations
from planner.wording.stops import Stop
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_in_the_docs_lead_somewhere():
    links = [
        (page.parent / (name or page.name), anchor)
        for page in PAGES
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [target for target, _ in links if not target.exists()] == []
    anchored = [(target, anchor) for target, anchor in links if anchor]
    assert [(target, anchor) for target, anchor in anchored if anchor not in anchors(target)] == []


def test_every_table_stands_once_and_is_what_the_results_give():
    texts = [(pages.DOCS / name).read_text(encoding="utf-8") for name in pages.PAGES]
    assert sorted(re.findall(r"<!-- table (\S+) -->", "".join(texts))) == sorted(pages.TABLES)
    assert [pages.with_fresh_tables(text) for text in texts] == texts


@pytest.mark.parametrize("name", STUDIES)
def test_the_results_have_one_run_of_each_method_on_each_level(name):
    design, scores = STUDIES[name], pages.scores_of(name)
    levels = [
        f"{kind}/{n}.json" for kind, count in design.levels.items() for n in range(1, count + 1)
    ]
    assert sorted(scores.levels) == sorted(levels)
    assert {len(scores.runs[run]) for run in product(levels, design.methods)} == {1}


def test_the_manual_lists_every_reason_to_stop():
    page = (pages.DOCS / "command-line.md").read_text(encoding="utf-8")
    section = page.partition("## Why a run stops")[2]
    assert sorted(re.findall(r"^\| `([a-z ]+)` \|", section, flags=re.MULTILINE)) == sorted(
        ["stopped", *Stop]
    )


def test_the_api_page_has_every_public_name():
    page = (pages.DOCS / "api.md").read_text(encoding="utf-8")
    names = set(planner.__all__) - {"__version__"}
    assert [name for name in names if not re.search(rf"`{name}[`(]", page)] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[(\S+\.md)\]", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in PAGES if page.name != "README.md")


def test_the_pictures_of_levels_are_up_to_date():
    for name, picture in pages.level_pictures().items():
        assert (pages.DOCS / name).read_text(encoding="utf-8") == picture, name


def test_the_census_page_draws_the_enzymes_of_the_box():
    page = (pages.DOCS / "census.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| \d \| (\(.*\)) \| (\d) \|$", page, flags=re.MULTILINE)
    listed = [(literal_eval(cells), int(count)) for cells, count in rows]
    assert listed == [(shape, len(orientations(shape))) for shape in GAME_ENZYMES]


def test_the_citation_names_this_version():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text()
