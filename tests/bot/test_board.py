"""Shortcuts, quick fingers, and the board's smaller courtesies."""

import pytest

from tests.dailies import win
from tests.known import endgame, winning_line
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS, WINERY

JAMMED = ("AH 2C KC", "AS 2D KD", "AC 2H KH", "AD 2S KS")


def lines(shown):
    return shown.plain.splitlines()


async def test_finish_wins_in_one_tap_and_counts_every_card(one):
    board = await one.paste(endgame(WINERY, "JH KH", "QH", "QS KS"))
    assert board.rows[-1] == ["Finish"]
    assert lines(await one.press(board, "Finish"))[1] == "### 🍷 Won in 7 moves!"


async def test_run_and_home_are_each_one_turn(one):
    moved = await one.press(await one.paste(endgame(FORTRESS, "9H 8H 7H 6H", "5H", *JAMMED)), "6♥")
    board = await one.press(moved, "Run → 6♥")
    assert (lines(board)[-1], board.rows[-1]) == ("-# 3 cards moved", ["Rules"])
    assert "Pile 2: 5♥ 6♥ 7♥ 8♥ 9♥." in board.alt
    assert (await one.press(board, "Undo")).alt == moved.alt
    start = await one.slash("new", deal=3)
    assert (await one.press(start, "Home (3)", "Undo")).alt == start.alt


async def test_in_a_shared_game_a_shortcut_is_one_persons_turn(one, two):
    board = await one.press(
        await one.slash("coop", game="fortress", deal=3, take_turns=True), "More"
    )
    line, movers = winning_line("fortress", 3).split(), [one, two]
    await two.press(await one.slash("show"), "More")
    while "Finish" not in board.enabled:
        answer = await movers[0].slash("move", moves=line.pop(0))
        if answer.files:
            board, movers = answer, movers[::-1]
    assert lines(await movers[1].press(board, "Finish"))[0].startswith("In this game nobody moves")
    assert lines(await movers[0].press(board, "Finish"))[1] == "### 🍷 Won in 70 moves!"


async def test_a_tap_whose_reply_was_lost_does_not_cost_the_next(room, one):
    board = await one.slash("new", deal=3)
    room.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)
    await one.actor.click(board.handle, custom_id=board.button("4♣")["custom_id"])
    assert lines(await one.press(board, "2♣"))[1:] == [
        "4 moves · may be impossible",
        "-# `2♣ → 3♥`",
    ]


async def test_after_an_undo_the_card_that_an_arrow_would_move_is_named(one):
    board = await one.press(await one.slash("new", deal=3), "3♥", "4♠", "Undo")
    assert (lines(board)[-1], board.rows[-1]) == (
        "-# Undone: `4♠ → 5♥` · last move `3♥ → 4♣`, then 2 cards home",
        ["→ 4♠ instead"],
    )


async def test_a_lost_game_offers_review_and_more_does_once_there_is_a_move(one):
    board = await one.press(await one.slash("new", deal=2), "Hint")
    assert board.rows[-1] == ["Review", "New deal"]
    assert "Review" not in (await one.press(board, "More")).enabled
    board = await one.press(await one.slash("new", deal=3), "3♥")
    assert "Review" in (await one.press(board, "More")).enabled


async def test_a_raw_shuffle_says_that_it_may_be_impossible(one):
    assert lines(await one.slash("new", difficulty="any"))[1] == "0 moves · may be impossible"


@pytest.mark.slow
async def test_many_unfinished_games_are_paged_told_apart_and_cleared(room, one):
    await one.slash("daily", game="fortress")
    for number in range(1, 28):
        await room.wait(seconds=1)
        await one.paste(deal(WINERY, number))
    first = await one.choose(await one.slash("show"), "All my games")
    second = await one.press(first, "Next")
    labels = [option["label"] for page in (first, second) for option in page.all(3)[0]["options"]]
    assert (first.private, len(set(labels))) == (True, 28)
    second = await one.press(second, "Give some up")
    (menu,) = second.all(3)
    values = [option["value"] for option in menu["options"]]
    await one.actor.select(second.handle, values, custom_id=menu["custom_id"])
    cleared = room.see(second.handle)
    assert lines(cleared)[2] == "Gave up 2 games. A ranked or shared one is given up on its board."
    last = await one.press(cleared, "Next")
    assert lines(await one.choose(last, "Fortress daily"))[0] == "**Fortress daily, 2 Mar** · one"


async def test_typing_a_card_that_is_home_says_so(one):
    await one.press(await one.slash("new", deal=3), "A♥")
    assert lines(await one.slash("move", moves="ah"))[0] == "`A♥` is already home."


async def test_a_line_edited_after_another_move_is_handed_back(one):
    form = await one.press(await one.slash("new", deal=1), "More", "Type moves")
    form = await one.press(await one.submit(form, "2h 9s"), "Edit the moves")
    await one.slash("move", moves="8d")
    form = await one.press(await one.submit(form, "2h 8s"), "Edit the moves")
    assert form.modal["components"][0]["component"]["value"] == "2h 8s"
    assert lines(await one.submit(form, "2h 8s"))[1].startswith("3 moves")


@pytest.mark.both_databases
async def test_share_challenge_and_try_again_pressed_twice_happen_once(room, one):
    daily = await win(one)
    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    for finish, label in ((daily, "Share"), (won, "Challenge")):
        assert [(await one.press(finish, label)).private for _ in range(2)] == [False, True]
    await room.wait(hours=1)
    assert not (await one.press(daily, "Share")).private
    review = await one.press(
        await one.slash("new", deal=1), "8♦", "More", "Give up", "Give up", "Review"
    )
    first, second = [await one.press(review, "Try from here") for _ in range(2)]
    assert first.button("More")["custom_id"] == second.button("More")["custom_id"]


async def test_imports_are_counted_apart(one):
    await one.press(await one.paste(endgame(WINERY, "KH")), "K♥")
    assert [line for line in lines(await one.slash("stats")) if "won" in line] == [
        "**Imported** · won 1 of 1",
    ]


@pytest.mark.parametrize("private", [False, True])
async def test_a_typed_move_undo_or_hint_cuts_the_board_before_it_down_to_a_line(
    room, one, private
):
    boards = [await one.slash("new", deal=1, private=private), await one.slash("move", moves="8d")]
    boards += [await one.slash("undo"), await one.slash("hint")]
    now = [room.see(board.handle) for board in boards]
    assert [(bool(shown.files), bool(shown.rows)) for shown in now] == [(False, False)] * 3 + [
        (True, True)
    ]
