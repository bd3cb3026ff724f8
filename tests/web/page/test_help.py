"""The optimum, hints and the solution."""

import re

import pytest

from planner import format_level, legal_turns, load_level, solve
from tests.support import EASY, MEDIUM, UNSOLVABLE, wait_for
from tests.web.page.player import DENSE, PHONE, expect, layout_of, on_every_screen
from tests.web.serving import slow_level

START = layout_of(load_level(EASY))


def solves_started_by(player):
    """A list that grows."""
    started = []
    player.page.on("request", lambda sent: sent.url.endswith("/solves") and started.append(sent))
    return started


def play(player, move):
    player.type(str(move.molecule), f"Arrow{move.direction.name.title()}")


def numbers_in(text):
    return list(map(int, re.findall(r"\d+", text)))


def test_hints_count_down_to_the_win_and_solve_nothing_again(visit):
    player = visit()
    player.reads("optimum", "8")
    started = solves_started_by(player)
    for left in range(8, 0, -1):
        player.press("hint")
        player.sees("caption", f". {left} turn")
        assert player.page.locator("#slides li").count() <= 8 - left  # only the player's own
        player.press("go-" + player.advised_move()[1])
    player.sees("rank", "8 turns, the fewest possible")
    player.press("restart")
    player.reload()
    player.press("solution")
    player.reads("sheet-title", "A solution in 8 turns")
    assert not started


def test_a_hint_off_the_known_way_leaves_the_optimum_alone(visit):
    player = visit()
    player.reads("optimum", "8")
    player.type("ArrowLeft", "ArrowRight", "2", "ArrowRight", "ArrowRight")
    here = player.board()
    player.press("hint")
    player.sees("caption", re.compile(r"\. \d+ turns are left"))
    left = numbers_in(player["caption"].inner_text())[-1]
    level = load_level(EASY)
    position = tuple(min(here[str(molecule.id)]) for molecule in level.molecules)
    assert left == solve(level.starting_at(position), "bfs").turns
    player.reads("optimum", "8")


def test_the_optimum_shows_once_a_hint_has_found_it(visit):
    player = visit()
    player.reads("optimum", "8")
    held = []
    player.page.route("**/wait", lambda request: held.append(request), times=1)
    player.open_file(MEDIUM)
    wait_for(lambda: player.wait() or held)
    player.press("cancel")
    player.reads("optimum", "unknown")
    held[0].continue_()
    player.press("hint")
    player.reads("optimum", "22")


def test_help_on_a_hard_level_comes_from_the_best_plan_so_far(visit):
    player = visit()
    player.open_file(DENSE)
    player.reads("optimum", re.compile(r"^\d+ to \d+$"))
    started = solves_started_by(player)
    player.press("hint")
    player.sees("caption", re.compile(r"Hint: .* \d+ to \d+ turns are left"))
    player.press("solution")
    player.sees("caption", "not proved shortest")
    expect(player["cancel"]).to_be_enabled()  # so the solve is still running
    lower, upper = numbers_in(player["optimum"].inner_text())
    assert lower < upper <= numbers_in(player["sheet-title"].inner_text())[0]
    assert not started


def test_the_bounds_on_the_optimum_only_close_in(visit):
    player = visit()
    player.open_file(DENSE)
    player.reads("optimum", re.compile(" to "))
    player.page.evaluate(
        """() => {
          const optimum = document.getElementById("optimum");
          window.shown = [optimum.textContent];
          new MutationObserver(() => shown.push(optimum.textContent))
            .observe(optimum, { childList: true });
        }"""
    )
    for _ in range(3):  # each asks for a second solve, with smaller bounds of its own
        player.follow_a_hint()
    player.press("hint", "cancel")
    bounds = map(numbers_in, player.page.evaluate("shown"))
    lowers, uppers = zip(*bounds, strict=True)
    assert list(lowers) == sorted(lowers)
    assert list(uppers) == sorted(uppers, reverse=True)


# The server's own last report comes late. Before it comes a copy that begins with a detour.
_FIRST_A_DETOUR = """(detour) => {
  const send = window.fetch;
  const { promise: finished, resolve } = Promise.withResolvers();
  let report = null;
  window.finishSolving = resolve;
  window.fetch = async (route, settings) => {
    if (!route.endsWith("/wait")) return send(route, settings);
    if (report) return finished.then(() => Response.json(report));
    do report = await (await send(route, { method: "POST" })).json();
    while (report.status === "running");
    const [start, ...later] = report.best.positions;
    const moves = [...detour, ...report.best.moves];
    const best = { moves, positions: [start, ...detour.map(String), ...later] };
    return Response.json({ status: "running", bound: 17, best });
  };
}"""


def with_a_long_plan_so_far(visit):
    player = visit()
    player.reads("optimum", "8")
    player.page.evaluate(_FIRST_A_DETOUR, [["4", "UP"], ["4", "DOWN"]])
    player.open_file(MEDIUM)
    player.reads("optimum", "17 to 24")
    return player


def finish_solving(player):
    player.page.evaluate("finishSolving()")
    player.reads("optimum", "22")


def test_a_solution_stays_as_it_is_when_a_shorter_one_is_found(visit):
    player = with_a_long_plan_so_far(visit)
    player.press("solution")
    player.reads("sheet-title", "A solution in 24 turns")
    listed = player["slides"].inner_text()
    finish_solving(player)
    player.press("solution", "solution")
    player.reload()
    assert player["slides"].inner_text() == listed
    player.reads("solution-new", "Shorter: 22 turns")
    player.press("solution-new")
    player.reads("sheet-title", "A solution in 22 turns")


def test_a_hint_keeps_its_arrow_and_offers_a_better_one(visit):
    player = with_a_long_plan_so_far(visit)
    player.press("hint")
    player.sees("caption", "17 to 24 turns are left")
    expect(player["better-hint"]).to_be_hidden()
    finish_solving(player)
    assert (player.advised_move(), player.chosen()) == (["4", "UP"], "4")
    player.sees("caption", "to win in 24 turns. A way of 22 has been found since")
    player.press("better-hint")
    player.sees("caption", "22 turns are left")
    assert player.chosen() == player.advised_move()[0] != "4"
    expect(player["better-hint"]).to_be_hidden()


def test_the_bounds_in_a_hint_are_the_latest(visit):
    player = visit()
    player.reads("optimum", "8")
    player.page.evaluate(_FIRST_A_DETOUR, [])
    player.open_file(MEDIUM)
    player.press("hint")
    player.sees("caption", "17 to 22 turns are left")
    finish_solving(player)
    player.sees("caption", ". 22 turns are left")
    expect(player["better-hint"]).to_be_hidden()


def test_a_solution_counts_its_turns_from_the_levels_start(visit):
    player = visit()
    player.open_file(MEDIUM)
    for _ in range(4):
        player.follow_a_hint()
    player.press("solution", "solution-forward", "solution-forward")
    player.sees("caption", "Turn 7 of 22")
    player.reads("sheet-title", "A solution in 22 turns")
    player.reads("turns", "6")


@on_every_screen
def test_the_solution_has_its_own_back_play_and_forward(visit, screen):
    player = visit(screen)
    player.press("go-LEFT", "go-RIGHT", "solution")
    player.sees("caption", "Turn 3 of 10")
    listed = player["slides"].inner_text()
    player.press("solution-forward", "solution-forward", "solution-back")
    player.sees("caption", "Turn 4 of 10")
    pause = player.centre("#solution-play")
    player.press_at(pause)
    player.press_at(pause)
    expect(player["solution-play"]).to_have_attribute("aria-label", "Play")
    player.press("solution", "solution")
    assert player["slides"].inner_text() == listed
    player.press("solution-play")
    player.sees("rank", "10 turns, 2 more than the optimum")
    player.reads("stars", "")
    player.press("undo")
    player.reads("turns", "9")
    player.type(*"u" * 7)
    player.reads("turns", "2")
    assert player.board() == START


def test_a_line_of_the_solution_keeps_its_number_apart_from_the_piece(visit):
    player = visit(PHONE)
    player.press("solution")
    assert player.advised_move()[0] == player.chosen() != "0"
    line = player.page.locator("#slides li").first
    number, piece = line.locator(".line"), line.locator(".chip")
    expect(number).to_have_text("1")
    expect(piece).to_have_text(player.advised_move()[0])
    assert piece.bounding_box()["x"] > number.bounding_box()["x"] + number.bounding_box()["width"]
    expect(piece).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    player.page.locator("#slides button").last.click()
    player.sees("rank", "8 turns")


def test_no_way_out_and_a_stopped_solve_say_only_what_is_known(visit):
    player = visit()
    player.open_file(UNSOLVABLE)
    player.sees("caption", "Unsolvable")
    player.reads("optimum", "no way out")
    for button in ("hint", "solution"):
        expect(player[button]).to_be_disabled()
    player.open_text(slow_level())
    player.reads("optimum", re.compile(r"at least \d+|\d+ to \d+"))
    player.press("cancel")
    expect(player["cancel"]).to_be_hidden()
    player.reads("optimum", re.compile(r"at least \d+|\d+ to \d+"))


def test_a_tapped_line_is_marked_and_the_lit_button_always_closes_the_list(visit):
    player = visit()
    player.open_file(MEDIUM)
    player.press("solution")
    third = player.page.locator("#slides li").nth(2)
    third.click()
    expect(third).to_have_attribute("aria-current", "step")
    player.press("restart")
    level = load_level(MEDIUM)
    moves = [turn.move for turn in legal_turns(level, level.start)]
    play(player, next(move for move in moves if str(move).split() != player.advised_move()))
    player.sees("caption", "You have left the solution")
    player.press("solution")
    expect(player["solution"]).to_have_attribute("aria-pressed", "false")
    player.reads("sheet-title", "Your moves")


def test_a_limit_that_cannot_be_kept_is_told_as_soon_as_that_is_proved(visit):
    player = visit()
    player.open_text(format_level(load_level(MEDIUM).limited_to(10)))
    player.sees("caption", "cannot be won within its limit of 10 turns: it takes 22")
    player.press("hint")
    player.sees("caption", "too many for the limit")
    player.open_text(format_level(load_level(EASY).limited_to(9)))
    player.reads("optimum", "8")
    expect(player["count"]).not_to_have_class("fault")
    player.type("ArrowLeft", "ArrowRight")
    player.sees("caption", "can no longer be won within its limit of 9 turns")
    expect(player["count"]).to_have_class("fault")


def win_unaided(player):
    level = load_level(EASY)
    here = player.board()
    position = tuple(min(here[str(molecule.id)]) for molecule in level.molecules)
    for move in solve(level.starting_at(position), "bfs").plan:
        play(player, move)


@pytest.mark.parametrize("in_another_tab", [False, True])
def test_a_hint_is_help_even_if_its_move_is_undone_and_played_again(visit, in_another_tab):
    player = visit()
    player.press("hint")
    piece, direction = player.advised_move()
    player.press("go-" + direction)
    if in_another_tab:
        player = visit(address=player.page.url)
    player.type("u", "0", "ArrowLeft", "u", piece, f"Arrow{direction.title()}")
    win_unaided(player)
    player.sees("rank", "the fewest possible, with help on 1 of them")
    player.reads("stars", "★★☆")


def test_a_solution_is_help_even_if_it_is_closed_and_played_from_memory(visit):
    player = visit()
    player.press("solution")
    piece, direction = player.advised_move()
    player.press("solution")
    player.type(piece, f"Arrow{direction.title()}")
    win_unaided(player)
    player.sees("rank", "with help on")


@pytest.mark.parametrize("looks_again", [False, True])
def test_a_level_that_is_opened_anew_has_no_help_until_its_solution_shows(visit, looks_again):
    player = visit()
    player.press("solution")
    piece, direction = player.advised_move()
    player.open_text(EASY.read_text())
    expect(player["solution"]).to_have_attribute("aria-pressed", "false")
    if looks_again:
        player.press("solution")
    player.type(piece, f"Arrow{direction.title()}")
    win_unaided(player)
    player.sees("rank", "the fewest possible")
    assert ("with help" in player["rank"].inner_text()) == looks_again


def test_a_solution_is_help_in_every_copy_of_the_level_that_shows_it(visit):
    player = visit()
    player.open_text(EASY.read_text())
    player.press("solution")
    player.travel(-1)
    player.wait()
    piece, direction = player.advised_move()
    player.type(piece, f"Arrow{direction.title()}")
    win_unaided(player)
    player.sees("rank", "with help on")


@pytest.mark.parametrize(("hints", "stars"), [(0, "★★★"), (1, "★★☆"), (4, "")])
def test_help_costs_stars(visit, hints, stars):
    player = visit()
    for _ in range(hints):
        player.follow_a_hint()
    win_unaided(player)
    again = visit(address=player.page.url)
    for each in (player, again):
        each.sees("rank", "8 turns, the fewest possible")
        each.reads("stars", stars)
