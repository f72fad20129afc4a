import json

import pytest

from tests.bot.test_review_steps import green
from tests.known import winning_line
from tests.losing import lose_a_game, wait_for_second_chances
from tests.players import losing_game
from winery.bot.display.controls import Control
from winery.data.players.personal_data import everything_about
from winery.engine.notation.descriptions import describe_move, describe_position
from winery.solver.answers import Verdict
from winery.solver.kernel.jobs import find_fork
from winery.solver.kernel.solving import solve
from winery.solver.review import locate_fork

NONE = "No second chance is waiting"


async def ask(person):
    return await person.slash("puzzle", kind="second-chance")


async def challenge(poster, taker):
    await poster.slash("new", game="fortress", deal=3)
    won = await poster.slash("move", moves=winning_line("fortress", 3))
    return await taker.press(await poster.press(won, "Challenge"), "Beat it")


def test_every_move_is_judged_by_a_proof_or_there_is_no_puzzle():
    before, slip, after = losing_game()
    fork = find_fork(after)
    assert (fork.position, fork.played) == (before.position, slip)
    verdicts = {m: solve(fork.position.play(m)).verdict for m in fork.position.legal_moves()}
    assert set(fork.losing) == {m for m, verdict in verdicts.items() if verdict is Verdict.LOST}
    assert verdicts[fork.answer] is Verdict.WINNABLE
    assert find_fork(before) is None
    unknown = {fork.position.play(fork.answer): Verdict.UNKNOWN}
    assert locate_fork(after, lambda one: unknown.get(one) or solve(one).verdict) is None


@pytest.mark.both_databases
async def test_a_lost_game_comes_back_unasked_as_a_puzzle_once(room, one):
    before, slip, _ = await lose_a_game(one)
    await wait_for_second_chances(room, minutes=59)
    assert NONE in (await ask(one)).text
    await wait_for_second_chances(room, minutes=1)
    await room.restart()
    board = await one.press(await one.slash("puzzle"), "Second chance")
    assert (board.private, board.alt) == (True, describe_position(before.position))
    assert (await ask(one)).button("More") == board.button("More")
    wrong = await one.slash("move", moves=slip.code)
    assert f"`{describe_move(before.position, slip)}` loses the game." in wrong.text
    board = await one.press(wrong, "Retry")
    solved = await one.press(board, str(find_fork(losing_game()[2]).answer.card))
    assert "You found one!" in solved.text
    assert green(solved) == ["Next puzzle"]
    assert "lost the game" in (await one.press(solved, "Review")).text
    assert "🎯 **Get" in (await one.press(solved, "Next puzzle")).text
    await wait_for_second_chances(room, hours=1)
    assert NONE in (await ask(one)).text
    assert "**Second chances** · 1 solved" in (await one.slash("stats")).text


async def test_a_game_that_was_left_unfinished_asks_before_it_is_marked_assisted(room, one):
    *_, left = await lose_a_game(one, give_up=False)
    await wait_for_second_chances(room, days=1)
    question = await ask(one)
    assert "marks that game as assisted" in question.text
    answer = await one.press(question, "Open it", "Answer")
    assert "Here is one answer" in answer.text
    assert "assisted" in (await one.press(left, "Undo")).text
    assert "Second chances" not in (await one.slash("stats")).text


@pytest.mark.slow
async def test_none_is_dealt_from_the_cards_of_an_open_challenge(room, one, two):
    await lose_a_game(two)
    await wait_for_second_chances(room, hours=1)
    assert "assisted" not in (await challenge(one, two)).text
    assert NONE in (await ask(two)).text


async def test_one_that_was_dealt_counts_as_help_and_waits_for_a_later_challenge(room, one, two):
    await lose_a_game(two)
    await wait_for_second_chances(room, hours=1)
    board = await ask(two)
    assert "assisted" in (await challenge(one, two)).text
    for label in (board.enabled[0], "Answer"):
        assert "Those cards are" in (await two.press(board, label)).text


@pytest.mark.slow
async def test_a_daily_is_not_searched_until_it_has_closed_everywhere(room, one):
    board = await one.slash("daily", game="fortress")
    await one.press(board, board.enabled[0], "More", "Give up", "Give up")
    for span, rows in (({"hours": 2}, 0), ({"days": 2}, 1)):
        await wait_for_second_chances(room, **span)
        async with room.services.database.read() as connection:
            assert len((await everything_about(connection, one.id))["second_chances"]) == rows


async def test_it_is_downloaded_without_its_answer_and_erased(room, one):
    await lose_a_game(one)
    await wait_for_second_chances(room, hours=1)
    page = await one.slash("mydata")
    (file,) = page.files.values()
    assert [row["finding"] for row in json.loads(file)["second_chances"]] == [None]
    await one.press(page, "Erase my data", "Erase for good")
    assert NONE in (await ask(one)).text


async def test_a_download_gives_away_no_puzzles_answer(room, one):
    await lose_a_game(one)
    await wait_for_second_chances(room, hours=1)
    await ask(one)
    await one.slash("puzzle", kind="today")
    (file,) = (await one.slash("mydata")).files.values()
    stored = {
        game["mode"]: (set(game["state"]), game["rating"]) for game in json.loads(file)["games"]
    }
    assert stored["second_chance"] == ({"source_id", "played"}, None)
    assert stored["puzzle"] == ({"goal", "day", "closes_at"}, None)


async def test_the_answer_button_of_a_board_from_an_earlier_release_works(room, one, monkeypatch):
    monkeypatch.setattr(
        "winery.bot.modes.puzzle.board._answer_button",
        lambda game: Control.on(game, "second-chance-answer").button("Answer"),
    )
    await lose_a_game(one)
    await wait_for_second_chances(room, hours=1)
    assert (await one.press(await ask(one), "Answer")).enabled == ["Next puzzle", "Review"]
