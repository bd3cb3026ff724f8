"""Imports go one way down, and the methods stay independent, or the cross-check means nothing."""

import ast
import subprocess
import sys
from collections import Counter

import networkx as nx
import pytest

import planner
from planner.cli.commands import COMMANDS
from planner.proofs.scripts import PASTED
from planner.solving.table import BUILT_IN
from tests.support import EASY, ROOT


def source_of(module):
    path = ROOT / module.replace("planner.encodings.", "encodings.").replace(".", "/")
    return path / "__init__.py" if (path / "__init__.py").exists() else path.with_suffix(".py")


def imports_of(module):
    """Also those inside functions."""
    for node in ast.walk(ast.parse(source_of(module).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if source_of(name).exists() else node.module


def reach(module, without=()):
    found = [module]
    for each in found:
        if each.startswith("planner."):
            found += set(imports_of(each)) - {*found, *without}
    return set(found[1:])


def outside_the_standard_library(modules):
    return {name for name in modules if name.split(".")[0] not in sys.stdlib_module_names}


def modules_in(folder, package):
    paths = sorted((ROOT / folder).rglob("[a-z]*.py"))
    names = [path.relative_to(ROOT / folder).with_suffix("") for path in paths]
    return [".".join([package, *name.parts]) for name in names]


ENCODINGS = modules_in("encodings", "planner.encodings")
DATA = {"planner.puzzle.board", "planner.puzzle.errors", "planner.puzzle.level"}
GEOMETRY = "planner.puzzle.geometry"
TRUSTED = modules_in("planner/proofs/trusted", "planner.proofs.trusted")
SAT_PARTS = modules_in("planner/methods/sat", "planner.methods.sat")
FRAME = {
    f"planner.methods.{name}"
    for name in ("contract", "declaration", "extras", "deepening", "schedules", "improving")
}
FRAME |= {*DATA, "planner.methods.plugins", "planner.wording.stops", "planner.wording.phrases"}


BEAM, PARALLEL = "planner.methods.explicit.beam", "planner.methods.sat.parallel.steps"
ORDERING = "planner.methods.sat.parallel.ordering"  # plays moves, but only to put a plan in order


# A package may import only from the rows before its own.
PACKAGES_IN_ORDER = [
    ["version", "wording", "puzzle"],
    ["encodings"],
    ["formats"],
    ["outputs"],
    ["methods"],
    ["running", "graphs", "generators", "audits"],
    ["solving", "bots"],
    ["views"],
    ["proofs", "studies", "censuses"],
    ["api"],
    ["web"],
    ["cli"],
    ["__main__"],
]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "planner").rglob("*.py"))
] + ENCODINGS
# What is imported by a name in a table. The one exception, `Level._repr_svg_`, is left out.
BY_NAME = {
    "planner": [f"planner.{home}" for home in planner._HOMES],
    "planner.cli.commands": [f"planner.cli.{name}" for name in COMMANDS],
    "planner.solving.table": [
        f"planner.methods.{at.partition(':')[0]}" for at in BUILT_IN.values()
    ],
}


def our_imports_of(module):
    return {name for name in [*imports_of(module), *BY_NAME.get(module, [])] if name in MODULES}


def package_of(module):
    """The public names of `planner` itself count as part of the API."""
    return "api" if module == "planner" else module.split(".")[1]


def test_no_import_is_part_of_a_cycle():
    graph = nx.DiGraph({module: our_imports_of(module) for module in MODULES})
    assert graph.number_of_edges() > 500
    assert [cycle for cycle in nx.strongly_connected_components(graph) if len(cycle) > 1] == []


def test_every_import_by_name_is_known():
    users = {module for module in MODULES if "import_module(" in source_of(module).read_text()}
    of_other_packages = {"planner.methods.extras", "planner.proofs.trusted.check_drat"}
    of_other_packages.add("planner.formats.formulas.compression")
    assert users == {*BY_NAME, *of_other_packages, "planner.puzzle.level"}


def test_packages_import_one_way():
    row_of = {
        package: row for row, packages in enumerate(PACKAGES_IN_ORDER) for package in packages
    }
    wrong_way = [
        (module, imported)
        for module in MODULES
        for imported in our_imports_of(module)
        if package_of(imported) != package_of(module)
        and row_of[package_of(imported)] >= row_of[package_of(module)]
    ]
    assert wrong_way == []


def test_the_command_line_only_calls_the_api_and_prints():
    commands = [module for module in MODULES if package_of(module) == "cli"]
    used = {package_of(imported) for module in commands for imported in our_imports_of(module)}
    assert used == {"cli", "api", "web", "views", "puzzle", "version", "wording"}


def test_one_file_uses_the_private_core_of_python_sat():
    users = [module for module in MODULES if "pysolvers" in imports_of(module)]
    assert users == ["planner.methods.sat.backends.pysat_core"]


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for module in MODULES
        for node in ast.parse(source_of(module).read_text()).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize(
    "method",
    [
        "portfolio",
        "frontier.search",
        "textbook",
        "unrolling.probing",
        "unrolling.flowing",
        "parallel.steps",
    ],
)
def test_sat_methods_know_moves_only_from_clauses(method):
    """`sat` may also take plans from two other methods."""
    allowed = {*ENCODINGS, GEOMETRY, *FRAME, *SAT_PARTS, "pysolvers", "pysat.solvers"}
    allowed -= set() if method == "parallel.steps" else {ORDERING}
    finders = {BEAM, PARALLEL} if method == "portfolio" else ()
    allowed |= {
        "planner.formats.formulas.answers",
        "planner.outputs.scratch",
    }  # to run a user's solver
    allowed |= {"planner.formats.text", "charset_normalizer", "psutil"}
    reached = outside_the_standard_library(reach(f"planner.methods.sat.{method}", finders))
    assert "planner.encodings.turn" in reached
    assert reached <= allowed


def test_the_parts_that_find_plans_for_sat_report_no_bound():
    """Only a method's own `run` does, which `sat` does not call."""
    explicit = {name for name in reach(BEAM) if ".explicit." in name}
    for module in (BEAM, PARALLEL, ORDERING, "planner.methods.sat.parallel.windows", *explicit):
        for part in ast.parse(source_of(module).read_text()).body:
            if getattr(part, "name", None) != "run":
                assert "rule_out" not in ast.dump(part), module


def test_the_beam_is_plain_python_with_rules_of_its_own():
    ours = outside_the_standard_library(reach(BEAM)) - FRAME
    parts = ("beam_tuning", "grid", "sweep", "ways")
    assert ours == {f"planner.methods.explicit.{name}" for name in parts}


@pytest.mark.parametrize("module", ENCODINGS)
def test_encodings_are_clauses_only(module):
    assert outside_the_standard_library(reach(module)) <= {*ENCODINGS, GEOMETRY, *DATA}


@pytest.mark.parametrize("module", modules_in("planner/puzzle", "planner.puzzle"))
def test_the_puzzle_stands_alone(module):
    assert outside_the_standard_library(reach(module)) <= DATA


@pytest.mark.parametrize("checker", ["check_layers", "check_lrat"])
def test_a_stand_alone_checker_shares_nothing(checker):
    assert not outside_the_standard_library(reach(f"planner.proofs.trusted.{checker}"))


def test_the_flow_encoding_needs_only_the_standard_library():
    assert not outside_the_standard_library(reach("planner.encodings.flow"))


def test_the_check_of_a_flow_certificate_rests_on_no_other_encoding():
    ours = outside_the_standard_library(reach("planner.proofs.trusted.check_flow"))
    checkers = {f"planner.proofs.trusted.{name}" for name in ("check_layers", "check_lrat")}
    assert ours == {"planner.encodings.flow", *checkers}


def test_the_folders_of_sat_build_on_each_other_in_order():
    order = ["backends", "frontier", "unrolling", "parallel", "portfolio"]
    rank = {part: order.index(home) for part in SAT_PARTS if (home := part.split(".")[3]) in order}
    assert set(rank.values()) == set(range(len(order)))
    for part in rank:
        assert all(rank.get(other, 0) <= rank[part] for other in reach(part)), part


def test_check_py_is_the_trusted_folder_without_dratify():
    of_proofs = {module for module in PASTED if package_of(module) == "proofs"}
    assert of_proofs == {module for module in TRUSTED if "check_drat" not in module}


@pytest.mark.parametrize("module", TRUSTED)
def test_what_is_trusted_needs_no_other_part_of_proofs(module):
    assert {name for name in reach(module) if ".proofs." in name} <= set(TRUSTED)


def test_checking_uses_no_solver():
    reached = reach("planner.proofs.checkers")
    assert "planner.proofs.trusted.check_drat" in reached
    assert {name for name in reached if ".methods." in name} == {"planner.methods.contract"}
    assert not reached & {
        "pysolvers",
        "pysat.solvers",
        "planner.puzzle.rules",
        "planner.methods.plugins",
    }


def test_search_and_bfs_are_independent_of_each_other_and_of_sat():
    search, bfs = (reach(f"planner.methods.explicit.{name}") for name in ("search", "bfs"))
    assert outside_the_standard_library(search & bfs) <= FRAME
    assert all(name.startswith("planner.") for name in outside_the_standard_library(search))
    assert not (search | bfs) & {*ENCODINGS, GEOMETRY}


@pytest.mark.parametrize("method", ["asp", "cp_sat", "bdd", "planners"])
def test_an_outside_method_shares_only_geometry(method):
    ours = {
        name for name in reach(f"planner.methods.outside.{method}") if name.startswith("planner.")
    }
    models = {
        "planner.formats.formulas.asp",
        "planner.formats.formulas.pddl",
        "planner.outputs.scratch",
    }
    assert ours - FRAME - models == {GEOMETRY}


def test_the_census_kernel_stands_alone_and_nothing_else_needs_numba():
    assert outside_the_standard_library(reach("planner.censuses.kernel")) == {
        "numba",
        "numpy",
    }
    assert [name for name in COMMANDS if "numba" in reach(f"planner.cli.{name}")] == ["census"]


def test_solving_loads_nothing_heavy():
    script = "import sys, planner.cli.main as m; m.main(sys.argv[1:]); print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, "solve", EASY], capture_output=True, text=True
    )
    assert "pysolvers" in run.stdout.split()
    assert not {"networkx", "matplotlib", "dratify", "jinja2", "msgspec"} & set(run.stdout.split())


def test_the_public_api():
    assert all(getattr(planner, name) for name in planner.__all__)
    assert not hasattr(planner, "anything_else")
