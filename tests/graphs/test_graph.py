import networkx as nx

from planner import Progress
from planner.graphs.facts import describe
from tests.support import EASY, EASY_TURNS, HARD, UNSOLVABLE, cli, json_lines, sketch


def test_the_facts_of_a_graph_small_enough_to_count():
    facts = describe(sketch("E...", "  .0"), 99, False, Progress()).facts
    assert (facts["positions"], facts["moves"], facts["turns"]) == (6, 11, 4)
    assert facts["optimal_plans"] == 2
    assert [gate["position"] for gate in facts["bottlenecks"]] == ["0:2,0", "0:1,0", "0:0,0"]


def test_two_moves_with_one_effect_are_two_plans():
    facts = describe(sketch("E01", ".10"), 99, False, Progress()).facts
    assert (facts["moves"], facts["edges"], facts["optimal_plans"]) == (2, 1, 2)


def test_graphml(tmp_path):
    (facts,) = json_lines(cli("graph", EASY, "--json", "--graphml", tmp_path / "g.xml").stdout)
    graph = nx.read_graphml(tmp_path / "g.xml")
    assert (len(graph), graph.number_of_edges()) == (facts["positions"], facts["edges"])
    assert graph.nodes["p0"]["to_go"] == facts["turns"] == EASY_TURNS


def test_no_plan_and_too_many_positions():
    assert json_lines(cli("graph", UNSOLVABLE, "--json").stdout)[0]["optimal_plans"] == 0
    assert cli("graph", HARD, "--max-positions", 10).returncode == 3
