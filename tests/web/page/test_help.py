"""The optimum, hints and the solution."""

import re

from planner import load_level, solve
from tests.support import EASY, MEDIUM, UNSOLVABLE, wait_for
from tests.web.page.player import DENSE, PHONE, expect, layout_of, on_every_screen
from tests.web.serving import slow_level

START = layout_of(load_level(EASY))


def solves_started_by(player):
    """A list that grows."""
    started = []
    player.page.on("request", lambda sent: sent.url.endswith("/solves") and started.append(sent))
    return started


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


def test_a_solution_stays_as_it_is_when_a_shorter_one_is_found(visit):
    player = visit()
    player.reads("optimum", "8")
    reports = []

    def final_report(request):
        report = request.fetch().json()
        return report if report["status"] == "optimal" else None

    def first_with_a_detour(request):
        """The server's own report, but unfinished, and with a move there and back in front."""
        reports.append(request)
        if len(reports) > 1:
            return
        report = wait_for(lambda: final_report(request))
        best = report["best"]
        piece, direction = first = best["moves"][0]
        back = {"LEFT": "RIGHT", "RIGHT": "LEFT", "UP": "DOWN", "DOWN": "UP"}[direction]
        best["moves"][:0] = [first, [piece, back]]
        best["positions"][1:1] = ["there", "back"]
        request.fulfill(json={"status": "running", "bound": 17, "best": best})

    player.page.route("**/wait", first_with_a_detour)
    player.open_file(MEDIUM)
    player.reads("optimum", "17 to 24")
    player.press("solution")
    player.reads("sheet-title", "A solution in 24 turns")
    listed = player["slides"].inner_text()
    reports[-1].continue_()
    player.reads("optimum", "22")
    player.press("solution", "solution")
    player.reload()
    assert player["slides"].inner_text() == listed
    player.reads("solution-new", "Shorter: 22 turns")
    player.press("solution-new")
    player.reads("sheet-title", "A solution in 22 turns")


@on_every_screen
def test_the_solution_has_its_own_back_play_and_forward(visit, screen):
    player = visit(screen)
    player.press("go-LEFT", "go-RIGHT", "solution")
    player.sees("caption", "Turn 1 of 8")
    listed = player["slides"].inner_text()
    player.press("solution-forward", "solution-forward", "solution-back")
    player.sees("caption", "Turn 2 of 8")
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
    player.reads("turns", "2")
    assert player.board() == START


def test_a_line_of_the_solution_keeps_its_number_apart_from_the_piece(visit):
    player = visit(PHONE)
    player.press("solution")
    line = player.page.locator("#slides li").first
    number, piece = line.locator(".line"), line.locator(".chip")
    expect(number).to_have_text("1")
    expect(piece).to_have_text(player.advised_move()[0])
    assert piece.bounding_box()["x"] > number.bounding_box()["x"] + number.bounding_box()["width"]
    expect(piece).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    player.page.locator("#slides button").last.tap()
    player.sees("rank", "8 turns")


def test_no_way_out_and_a_stopped_solve_say_only_what_is_known(visit):
    player = visit()
    player.open_file(UNSOLVABLE)
    player.sees("caption", "Unsolvable")
    player.reads("optimum", "no way out")
    player.open_text(slow_level())
    player.reads("optimum", re.compile(r"at least \d+|\d+ to \d+"))
    player.press("cancel")
    expect(player["cancel"]).to_be_hidden()
    player.reads("optimum", re.compile(r"at least \d+|\d+ to \d+"))
