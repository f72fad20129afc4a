"""Going back to an earlier position from More."""

from dataclasses import replace
from random import Random

import pytest

from tests.bot.test_coop import opened
from tests.bot.test_race import race_of
from tests.dailies import begin, longer_line, win_over_par
from tests.engine.sweeps import sweep
from tests.engine.test_landmarks import at_random
from tests.known import winning_line
from tests.shown import SELECT
from winery.data.game.games import save_game
from winery.engine.analysis.landmarks import landmarks
from winery.engine.history import MAX_MOVES
from winery.engine.rules import GAMES
from winery.play.game.seats import find_seat
from winery.play.runtime.services import Caller

LINE = winning_line("winery", 1).split()


async def game_of(person):
    return (await find_seat(person.room.services, Caller(person.id, ""))).game


async def board_with(person, history, number):
    await person.slash("new", game=history.start.rules.id, deal=number)
    game = await game_of(person)
    async with person.room.services.database.write() as connection:
        await save_game(connection, replace(game, history=history), expected=game.revision)
    return await person.slash("show")


async def more_twice(person):
    """More in two messages. Their buttons are the same, as they are for a double tap."""
    return [await person.press(await person.slash("show"), "More") for _ in range(2)]


def earlier(more):
    """The id of the menu of earlier positions, and its values."""
    (menu,) = [one for one in more.all(SELECT) if one["placeholder"] == "Rewind further"]
    return menu["custom_id"], [option["value"] for option in menu["options"]]


async def test_two_taps_go_back_to_what_is_named_and_a_third_changes_nothing(one):
    await one.slash("new", deal=1)
    await one.slash("move", moves=" ".join(LINE[:22]))
    again, more = await more_twice(one)
    assert more.text.splitlines()[2:4] == ["Before pile 2 was filled", "-# Move 18 · 5 cards home"]
    board = await one.press(more, "Rewind")
    assert board.text.splitlines()[1].startswith("18 moves")
    assert board.text.splitlines()[-1].startswith("-# Rewound. ↷ steps forward again.")
    assert again.button("Rewind")["custom_id"] == more.button("Rewind")["custom_id"]
    await one.press(again, "Rewind")
    game = await game_of(one)
    assert (len(game.history.moves), game.undos, game.assisted) == (18, 1, False)


@sweep("games", sample=["klondike"], full=list(GAMES))
async def test_in_every_game_it_is_one_undo_and_redo_comes_back(one, games):
    for rules in map(GAMES.get, games):
        seed = next(n for n in range(1, 99) if len(landmarks(at_random(rules, n, 30))) > 2)
        history = at_random(rules, seed, 30)
        await board_with(one, history, seed)
        out_of_date, more = await more_twice(one)
        menu, values = earlier(more)
        board = await one.select(more, menu, turns := Random(seed).choice(values))
        await one.select(out_of_date, menu, values[-1])
        game = await game_of(one)
        assert (game.history, game.undos, game.assisted) == (history.rewind(int(turns)), 1, False)
        await one.press(board, "Redo")
        assert (await game_of(one)).history == history.rewind(int(turns) + 1)


@pytest.mark.slow
async def test_the_longest_game_goes_back_to_near_its_start(one):
    board = await board_with(one, at_random(GAMES["winery"], 3, MAX_MOVES), 3)
    menu, values = earlier(more := await one.press(board, "More"))
    await one.select(more, menu, values[-1])
    assert len((await game_of(one)).history.turns) < MAX_MOVES // 10


async def in_a_daily(one, _two):
    return (await begin(one))[1].split()


async def in_a_race(one, two):
    return (await race_of(one, two))[1]


async def in_another_try(one, _two):
    await one.press(await win_over_par(one), "Improve")
    return (await longer_line(one.room, 0)).split()


@pytest.mark.slow
@pytest.mark.parametrize("enter", [in_a_daily, in_a_race, in_another_try])
async def test_it_is_no_help_in_a_contest(one, two, enter):
    line = await enter(one, two)
    board = await one.slash("move", moves=" ".join(line[:20]))
    before = await game_of(one)
    await one.press(board, "More", "Rewind")
    game = await game_of(one)
    assert (game.undos, game.assisted) == (before.undos + 1, False)
    assert len(game.history.undone) > 1
    assert game.history.turns + game.history.undone == before.history.turns


@pytest.mark.slow
async def test_in_co_op_going_far_back_takes_a_majority(room, one, two):
    await opened(one, two, three := room.join("three"))
    board = await one.slash("move", moves=" ".join(LINE[2:22]))
    await two.choose(await two.press(board, "More"), "Before 8♠ took the last cell")
    board = await room.tick(board, seconds=5)
    assert "1 of 2 votes to undo to move 2" in board.text
    board = await three.press(board, "Vote: undo further")
    assert board.text.splitlines()[1].startswith("2 moves")


@pytest.mark.slow
async def test_a_race_offers_nothing_from_before_a_card_turned_up(room, one, two):
    lobby = await two.press(await one.slash("race", game="klondike", difficulty="easy"), "Join")
    await one.press(lobby, "Start")
    await room.tick(seconds=5)
    line = (await one.par_line()).split()
    more = await one.press(await one.slash("move", moves=" ".join(line[:-25])), "More")
    history = (await game_of(one)).history
    assert int(earlier(more)[1][-1]) == history.last_turning_up > 0
