"""Imports go one way down, and the methods stay independent, or the cross-check means nothing."""

import ast
import re
import subprocess
import sys
from functools import cache

import networkx as nx
import pytest

import planner
from planner.cli.commands import COMMANDS
from planner.proofs.bundles.companions import COMPANIONS
from planner.proofs.scripts import PASTED
from planner.solving.table import BUILT_IN
from tests.support import EASY, ROOT

# A package may import only from the rows before its own.
PACKAGES_IN_ORDER = [
    ["version", "wording", "puzzle"],
    ["encodings"],
    ["formats"],
    ["outputs"],
    ["methods"],
    ["running"],
    ["solving"],
    ["views"],
    ["proofs", "studies", "exports", "audits", "censuses", "graphs", "bots"],
    ["generators"],
    ["api"],
    ["web"],
    ["cli"],
    ["__main__"],
]


def module_at(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    parts = parts if parts[0] == "planner" else ("planner", *parts)
    return ".".join(parts).removesuffix(".__init__")


PATHS = [*(ROOT / "planner").rglob("*.py"), *(ROOT / "encodings").glob("*.py")]
SOURCES = {module_at(path): path.read_text("utf-8") for path in sorted(PATHS)}
METHODS = {name: f"planner.methods.{at.partition(':')[0]}" for name, at in BUILT_IN.items()}

# What is imported by a name in a table. The one exception, `Level._repr_svg_`, is left out.
BY_NAME = {
    "planner": [f"planner.{home}" for home in planner._HOMES],
    "planner.cli.commands": [f"planner.cli.{name}" for name in COMMANDS],
    "planner.solving.table": list(METHODS.values()),
}


def named(name):
    """A module of ours. It has to exist, or a test that it is not reached could not fail."""
    assert f"planner.{name}" in SOURCES
    return f"planner.{name}"


def within(package):
    return {module for module in SOURCES if f"{module}.".startswith(f"{named(package)}.")}


RULES = named("puzzle.rules")
GEOMETRY = named("puzzle.geometry")
ORDERING = named("methods.sat.parallel.ordering")  # plays moves, but only to put a plan in order
SAT = within("methods.sat")
EXPLICIT = within("methods.explicit")
OUTSIDE = within("methods.outside")
ENCODINGS = within("encodings")
TRUSTED = within("proofs.trusted")
DATA = within("puzzle") - {RULES, GEOMETRY}
# What any method may use: none of it knows a rule, or reaches anything that does.
FRAME = DATA | within("wording") | (within("methods") - SAT - EXPLICIT - OUTSIDE)
FILES = within("formats") | within("outputs")
PLAN_FINDERS = {METHODS["beam"], METHODS["sat-parallel"]}


@cache
def tree_of(module):
    return ast.parse(SOURCES[module])


@cache
def imports_of(module):
    """Also those inside functions."""
    found = set()
    for node in ast.walk(tree_of(module)):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found.update(name if name in SOURCES else node.module for name in names)
    return {name for name in found if name.split(".")[0] not in sys.stdlib_module_names}


def reach(module, without=()):
    """All that it imports beyond the standard library, directly or not."""
    found = [module]
    for each in found:
        if each in SOURCES:
            found += imports_of(each) - {*found, *without}
    return set(found[1:])


def ours(modules):
    return SOURCES.keys() & modules


def package_of(module):
    """The public names of `planner` itself count as part of the API."""
    return "api" if module == "planner" else module.split(".")[1]


@cache
def import_graph():
    return nx.DiGraph({m: ours([*imports_of(m), *BY_NAME.get(m, [])]) for m in SOURCES})


def test_no_import_is_part_of_a_cycle():
    graph = import_graph()
    assert graph.number_of_edges() > len(SOURCES)
    assert [cycle for cycle in nx.strongly_connected_components(graph) if len(cycle) > 1] == []


def test_every_import_of_ours_by_name_is_known():
    of_ours = {m for m in SOURCES if re.search(r'import_module\(f?"planner', SOURCES[m])}
    assert of_ours == {*BY_NAME, planner.Level.__module__}


def test_packages_import_one_way():
    row_of = {name: row for row, packages in enumerate(PACKAGES_IN_ORDER) for name in packages}
    edges = {(package_of(one), package_of(other)) for one, other in import_graph().edges}
    assert [(a, b) for a, b in edges if a != b and row_of[b] >= row_of[a]] == []


def test_the_api_holds_only_what_a_user_can_call():
    kinds = ast.FunctionDef | ast.ClassDef
    nodes = [node for module in within("api") for node in tree_of(module).body]
    names = {node.name for node in nodes if isinstance(node, kinds)}
    assert {name for name in names if not name.startswith("_")} <= set(planner.__all__)


def test_one_file_uses_the_private_core_of_python_sat():
    assert len([module for module in SOURCES if "pysolvers" in imports_of(module)]) == 1


@pytest.mark.parametrize("method", [name for name in METHODS if METHODS[name] in SAT])
def test_sat_methods_know_moves_only_from_clauses(method):
    """`sat` may also take plans from two other methods."""
    reached = reach(METHODS[method], without=PLAN_FINDERS if method == "sat" else ())
    assert reached & ENCODINGS
    assert ours(reached) <= ENCODINGS | SAT | FRAME | FILES | {GEOMETRY}
    assert method == "sat-parallel" or ORDERING not in reached
    assert reached - ours(reached) <= {"pysolvers", "pysat.solvers", "psutil", "bs4"}


def test_the_parts_that_find_plans_for_sat_report_no_bound():
    """Only a method's own `run` does, which `sat` does not call."""
    of_beam = {METHODS["beam"]} | (reach(METHODS["beam"]) & EXPLICIT)
    for module in of_beam | within("methods.sat.parallel"):
        for part in tree_of(module).body:
            if getattr(part, "name", None) != "run":
                assert "rule_out" not in ast.dump(part), module


def test_the_explicit_methods_share_no_rules():
    beam, search, bfs = (reach(METHODS[name]) - FRAME for name in ("beam", "search", "bfs"))
    assert beam and search and beam | search <= EXPLICIT
    assert not beam & search
    assert bfs == {RULES, "networkx"}


@pytest.mark.parametrize("method", [name for name in METHODS if METHODS[name] in OUTSIDE])
def test_an_outside_method_shares_only_geometry(method):
    assert ours(reach(METHODS[method])) - FRAME - FILES == {GEOMETRY}


def test_encodings_are_clauses_only():
    for module in ENCODINGS:
        assert reach(module) <= ENCODINGS | DATA | {GEOMETRY}, module


def test_the_puzzle_stands_alone():
    for module in within("puzzle"):
        assert reach(module) <= DATA, module


def test_the_folders_of_sat_build_on_each_other_in_order():
    order = ["backends", "frontier", "unrolling", "parallel"]
    rank = {m: n for n, folder in enumerate(order) for m in within(f"methods.sat.{folder}")}
    for module in rank:
        assert all(rank.get(other, 0) <= rank[module] for other in reach(module)), module
        assert METHODS["sat"] not in reach(module)


@pytest.mark.parametrize("script", [name for name in COMPANIONS if name.startswith("check_")])
def test_a_stand_alone_checker_shares_nothing(script):
    assert not reach(named(f"proofs.trusted.{script.removesuffix('.py')}"))


def test_the_check_of_a_flow_certificate_rests_on_one_encoding_that_stands_alone():
    flow = planner.FlowEncoding.__module__
    assert not reach(flow)
    assert reach(named("proofs.trusted.check_flow")) - TRUSTED == {flow}


def test_check_py_is_the_trusted_folder_without_dratify():
    plain = {m for m in TRUSTED if "dratify" not in imports_of(m)} - {named("proofs.trusted")}
    assert within("proofs").intersection(PASTED) == plain


def test_what_is_trusted_needs_no_other_part_of_proofs():
    for module in TRUSTED:
        assert reach(module) & within("proofs") <= TRUSTED, module


def test_checking_uses_no_solver():
    reached = reach(named("proofs.checkers"))
    assert "dratify" in reached
    assert not reached & (SAT | EXPLICIT | OUTSIDE | {RULES, named("methods.plugins")})
    assert not reached & {"pysolvers", "pysat.solvers"}


def test_the_census_kernel_stands_alone_and_nothing_else_needs_numba():
    (kernel,) = [module for module in SOURCES if "numba" in imports_of(module)]
    assert reach(kernel) == {"numba", "numpy"}
    reached = {name: reach(f"planner.cli.{name}", without={"planner"}) for name in COMMANDS}
    assert [name for name in COMMANDS if kernel in reached[name]] == ["census"]


def test_solving_loads_nothing_heavy():
    script = "import sys, planner.cli.main as m; m.main(sys.argv[1:]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, "solve", EASY], capture_output=True, text=True
    )
    assert "pysolvers" in run.stdout.split()
    heavy = {"networkx", "matplotlib", "dratify", "jinja2", "msgspec", "bs4", "logging"}
    assert not heavy & set(run.stdout.split())


def test_the_public_api():
    assert all(getattr(planner, name) for name in planner.__all__)
    assert not hasattr(planner, "anything_else")
