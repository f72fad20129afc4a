import os
import re
import signal
from io import BytesIO

import pytest
from PIL import Image

from tests.known import endgame, winning_line
from tests.players import losing_game
from winery.data.game.dealing import count_stock
from winery.engine.deals import deal
from winery.engine.notation.descriptions import describe_move, describe_position
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.solver.answers import Solution, Verdict
from winery.solver.calibration import calibration
from winery.solver.kernel.solving import solve


async def lose(person):
    before, slip, after = losing_game()
    await person.slash("new", game="fortress", deal=3)
    board = await person.slash("move", moves=" ".join(turn[0].code for turn in after.turns))
    return before, slip, board


def number_of(board):
    return int(re.search(r"#(\d+)", board.text)[1])


@pytest.mark.parametrize(
    ("difficulty", "level"), [("easy", 7), ("medium", 8), ("hard", 9), ("expert", 10)]
)
async def test_a_new_game_is_winnable_with_a_par_even_while_the_solver_is_stopped(
    one, solver, difficulty, level
):
    os.kill(solver.worker.pid, signal.SIGSTOP)
    try:
        board = await one.slash("new", game="fortress", difficulty=difficulty)
        assert re.search(rf"par \d+★ · level {level}", board.text)
        assert "Winnable" in (await one.press(board, "Hint")).text
        again = await one.press(await one.slash("show"), "More", "New deal")
    finally:
        os.kill(solver.worker.pid, signal.SIGCONT)
    assert again.text.splitlines()[1].endswith(f" · level {level}")
    assert solve(deal(FORTRESS, number_of(board))).verdict is Verdict.WINNABLE


@pytest.mark.both_databases
async def test_the_stock_is_refilled_and_dealt_from(room, one):
    await one.slash("new", game="fortress", difficulty="hard")
    await room.chore()
    board = await one.slash("new", game="fortress", difficulty="hard")
    assert number_of(board) not in dict(calibration(FORTRESS).spare_deals)
    for _ in range(7):
        await room.chore()
    async with room.services.database.read() as connection:
        assert await count_stock(connection, FORTRESS, 9) == 6


async def test_a_numbered_deal_gets_its_par_in_the_background(room, one):
    assert "par" not in (await one.slash("new", game="fortress", deal=3)).text
    await room.chore()
    length = len(winning_line("fortress", 3).split())
    assert f"par {length}★" in (await one.slash("show")).text
    won = await one.slash("move", moves=winning_line("fortress", 3))
    assert won.text.splitlines()[1:3] == [
        f"### 🍷 Won in {length} moves!",
        "Right on par, the shortest win.",
    ]


async def test_a_deal_number_and_a_difficulty_do_not_mix(one):
    assert "not both" in (await one.slash("new", deal=1, difficulty="hard")).text


async def test_an_impossible_deal_says_so_only_when_asked(one):
    board = await one.slash("new", deal=2)
    assert "cannot be won" not in board.text
    board = await one.press(board, "Hint")
    assert "This deal cannot be won" in board.text
    assert "New deal" in board.enabled
    assert "No fault of yours" in (await one.slash("review")).text


async def test_a_hint_comes_in_three_steps(one):
    plain = await one.slash("new", deal=1)
    steps = [await one.press(plain, "Hint"), await one.slash("hint"), await one.slash("hint")]
    assert "Winnable" in steps[0].text
    assert "8♦" not in steps[0].text
    assert "`8♦`" in steps[1].text
    assert steps[2].text.splitlines()[-1] == "💡 `8♦ → 9♣` uncovers `3♠` for `2♥`"
    pictures = [next(iter(board.files.values())) for board in (plain, *steps)]
    assert pictures[0] == pictures[1]
    assert len(set(pictures)) == 3
    assert "💡" not in (await one.press(steps[2], "8♦")).text


@pytest.mark.parametrize(
    ("game", "number"), [pytest.param("winery", 185, marks=pytest.mark.slow), ("fortress", 3)]
)
async def test_following_every_hint_wins_by_a_short_line_with_no_position_repeated(
    room, one, game, number
):
    board = await one.slash("new", game=game, deal=number)
    board = await one.press(board, "Hint", "Hint", "Hint")
    seen = {board.alt}
    while "Won in" not in board.text:
        board = await one.press(board, "Play it")
        assert board.alt not in seen
        seen.add(board.alt)
        if len(seen) == 10:
            await room.restart()
    assert "assisted" in board.text
    assert int(re.search(r"Won in (\d+)", board.text)[1]) <= len(
        solve(deal(GAMES[game], number)).line
    )


async def test_help_marks_the_game_for_good(one):
    board = await one.press(await one.slash("new", deal=1), "8♦", "Hint", "Undo")
    assert "assisted" in board.text
    assert "assisted" in (await one.press(board, "8♦", "More", "Restart")).text


async def test_a_hint_that_finds_nothing_is_not_help(one, solver, monkeypatch):
    async def out_of_budget(*_):
        return Solution(Verdict.UNKNOWN)

    monkeypatch.setattr(solver, "advise", out_of_budget)
    assert "cannot tell" in (await one.press(await one.slash("new", deal=1), "Hint")).text
    assert "assisted" not in (await one.slash("show")).text


async def test_a_lost_game_goes_back_to_the_last_winnable_position_in_one_tap(one):
    before, _, board = await lose(one)
    board = await one.press(board, "Hint")
    assert "can no longer be won" in board.text
    board = await one.press(board, "Back to winnable")
    assert board.alt == describe_position(before.position)
    assert "Winnable" in (await one.press(board, "Hint")).text


async def test_a_review_names_the_move_that_lost_and_the_better_one_on_request(one):
    before, slip, _ = await lose(one)
    review = await one.slash("review")
    assert review.private
    played = describe_move(before.position, slip)
    assert f"Move {len(before.moves) + 1} lost the game**\n`{played}`" in review.text
    assert review.alt == describe_position(before.position)
    assert "better way" not in review.text
    review = await one.press(review, "Better move")
    better = re.search("`([^`]*)`", review.text)[1]
    board = await one.press(review, "Try from here")
    assert board.alt == review.alt
    assert "assisted" in board.text
    await one.slash("move", moves=better)
    assert "can still be won" in (await one.slash("review")).text


async def test_trying_again_after_giving_up_is_a_new_assisted_game(room, one):
    before, _, board = await lose(one)
    ended = await one.press(board, "More", "Give up", "Give up")
    board = await one.press(ended, "Review", "Try from here")
    assert board.alt == describe_position(before.position)
    assert "assisted" in board.text
    assert "Given up" in room.see(ended.handle).text


async def test_a_review_of_a_win_says_where_moves_were_spent(one):
    line = solve(deal(FORTRESS, 3)).line
    over = len(line) - len(winning_line("fortress", 3).split())
    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=" ".join(move.code for move in line))
    review = await one.press(won, "Review")
    assert f"{over} over par" in review.text
    assert 0 < int(re.search(r"cost (\d+)", review.text)[1]) <= over
    assert "assisted" not in (await one.slash("show")).text
    for button in ("Replay", "Solution"):
        (data,) = (await one.press(review, button)).files.values()
        assert Image.open(BytesIO(data)).n_frames > 52


async def test_moves_that_only_go_in_circles_are_a_dead_end(one):
    piles = "2C 9C 6H 7H,3C JD 8H,5H KH,5C KS,6C KD,7C KC,2D 9S,3D 9D,4D JC,4H 3S 6S".split(",")  # noqa: SIM905
    board = await one.paste(endgame(FORTRESS, *piles))
    assert "No moves left** but ones that go in circles" in board.text
    assert {"7♥", "Review", "New deal"} <= set(board.enabled)
    assert "No moves left" not in (await one.paste(deal(WINERY, 1))).text


async def test_taps_that_go_in_circles_point_to_taking_a_card_back(one):
    piles = "JH QH KD QD,JS 7S 9C,TC 9D 8C,6H,8D JC JD 7C 6D 5S 4H 3S,KH 2S 8S 7D 6S 5H 4S"
    piles += ",QC 8H KS QS,9H,TH TD 9S,5C 4D 5D 3H 7H 6C"
    board = await one.paste(endgame(WINERY, *piles.split(","), cells="TS KC"))
    assert board.text.splitlines()[2] == (
        "**No moves left** but ones that go in circles. "
        "Undo, restart, or take a card back under More."
    )
