import pytest

from tests.bot.test_review_steps import green
from tests.players import ONE
from winery.bot.display.controls import Control
from winery.bot.game.message import NextGame
from winery.bot.modes.puzzle.board import SoloSprintView
from winery.engine.rules import WINERY
from winery.play.game.seats import find_seat
from winery.play.modes.puzzle.sprint import SprintState, next_in_solo_sprint, start_sprint
from winery.play.runtime.services import Caller


async def test_a_sprint_alone_lasts_three_minutes_and_keeps_only_a_best(room, one):
    board = await one.press(await one.slash("puzzle"), "More", "Sprint")
    assert (board.private, "Answer" in board.enabled) == (True, False)
    board = await one.press(await one.play_par(), "Next puzzle", "Skip", "Skip it")
    assert "**Sprint, puzzle 3** · 1 solved" in board.text
    await room.restart()
    await room.wait(seconds=179)
    await one.press(await one.play_par(), "Next puzzle")
    await room.wait(seconds=1)
    late = await one.play_par()
    assert late.text.endswith("You solved 2 puzzles\nThat is your best sprint yet!")
    assert green(late) == ["Sprint again"]

    board = await one.press(late, "Sprint again")
    await room.wait(minutes=3)
    assert (await one.press(board, "Skip", "Skip it")).text.endswith("0 puzzles\nYour best is 2.")
    stats = (await one.slash("stats")).text
    assert "**Sprints alone** · best 2 solved" in stats
    assert not any(name in stats for name in ("**Sprints**", "**Races**", "**Puzzles**"))


async def test_asking_twice_for_the_next_puzzle_gives_the_same_one(room):
    first = await start_sprint(room.services, ONE, WINERY)
    seats = [await next_in_solo_sprint(room.services, first) for _ in range(2)]
    assert seats[0].game.id == seats[1].game.id != first.game.id


@pytest.mark.slow
async def test_a_sprint_alone_ends_after_its_last_puzzle(one):
    board = await one.press(await one.slash("puzzle", kind="sprint"), "Skip")
    for _ in range(22):
        board = await one.press(board, "Skip")
        board = await one.press(board, "Skip it") if "Skip it" in board.enabled else board
    assert "Sprint, puzzle 24" in board.text
    assert "in 6 taps" in board.text
    assert "You solved 1 puzzle\n" in (await one.play_par()).text


async def test_the_skip_button_of_a_board_from_an_earlier_release_works(room, one, monkeypatch):
    monkeypatch.setattr(
        SoloSprintView,
        "next_game",
        lambda _, game: NextGame(Control.on(game, "next-in-solo-sprint"), label_in_play="Skip"),
    )
    await one.press(await one.slash("puzzle", kind="sprint"), "Skip")
    assert SprintState.of((await find_seat(room.services, Caller(one.id, ""))).game).index == 1


async def test_when_time_is_up_the_board_shows_the_result_unasked(room, one):
    await one.slash("puzzle", kind="sprint")
    board = await one.press(await one.play_par(), "Next puzzle")
    assert (await room.tick(board, seconds=179)).rows == board.rows
    await room.tick(seconds=1)
    ended = await room.tick(board)
    assert ended.text.endswith("You solved 1 puzzle\nThat is your best sprint yet!")
    assert ended.enabled == ["Sprint again", "Today's puzzle"]


async def test_an_older_copy_of_a_sprints_board_gives_the_true_score(room, one):
    await one.slash("puzzle", kind="sprint")
    older, oldest = await one.play_par(), await one.slash("show")
    await one.press(await one.slash("show"), "Next puzzle")
    await one.play_par()
    await room.wait(minutes=3)
    ended = await one.press(older, "Next puzzle")
    assert ended.text.endswith("You solved 2 puzzles\nThat is your best sprint yet!")
    await one.press(ended, "Sprint again")
    ended = await one.press(oldest, "Next puzzle")
    assert ended.text.endswith("That sprint is over.\nYour best is 2.")
