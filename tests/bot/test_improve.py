"""Improving on a daily's win, and every route by which a winner might first see a line."""

import asyncio
import json
import re
from dataclasses import replace

import pytest
import sqlalchemy as sa

from tests.dailies import begin, longer_line, todays_deal, win, win_over_par
from tests.losing import wait_for_second_chances
from winery.bot.display.controls import Control, Row
from winery.data.game.games import daily_games
from winery.data.modes.daily import FORTRESS_DAILY, player_results
from winery.data.players.record import latest_wins
from winery.data.players.settings import update_player
from winery.data.tables import games, second_chances
from winery.engine.errors import Refusal
from winery.engine.notation.move_text import read_printed_moves
from winery.play.game import advice
from winery.play.game.actions import Ability, Line
from winery.play.game.fair_play import NotFinal, gate
from winery.play.game.seats import act, find_seat
from winery.play.modes.daily.attempts import improve, make_final
from winery.play.modes.daily.compare import podium_game
from winery.play.players.fingerprints import seed_for
from winery.play.runtime.services import Caller
from winery.solver.answers import Difficulty

pytestmark = [pytest.mark.both_databases, pytest.mark.slow]

PAR = 87
ASKED = "Seeing that makes your result final, so you can no longer improve on it."
FINAL = "Your result at that daily is final."


async def result_of(person):
    async with person.room.services.database.read() as connection:
        (result,) = await player_results(connection, person.id)
    return result


async def games_of(person):
    day = (await result_of(person)).day
    async with person.room.services.database.read() as connection:
        return await daily_games(connection, person.id, FORTRESS_DAILY, day)


async def play(person, extra=0):
    return await person.slash("move", moves=await longer_line(person.room, extra))


async def board_of(person):
    board = await person.slash("leaderboard", game="fortress", period="today")
    return [line for line in board.plain.splitlines() if "moves" in line]


async def test_a_shorter_win_replaces_the_result_until_a_proved_par(room, one):
    finish = await win_over_par(one)
    board = await one.press(finish, "Improve")
    assert (board.private, board.plain.splitlines()[2]) == (True, "To beat: 93 moves")
    await room.restart()
    second = await play(one, 2)
    assert "Improved: **93 → 89 moves**" in second.plain.splitlines()
    await one.press(second, "Improve")
    third = await play(one)
    assert "Improve" not in third.enabled
    assert await board_of(one) == ["🥇 one · 93 → 87 moves · 0 s"]
    assert (await result_of(one)).points == 100
    assert FINAL in (await one.press(finish, "Improve")).text
    assert "Won in 87 moves" in (await one.press(finish, "Share")).plain
    assert "Solution" in (await one.press(third, "Review")).enabled


async def test_a_longer_an_equal_a_given_up_and_an_open_try_cost_nothing(room, one):
    finish = await win_over_par(one)
    banked = await result_of(one)
    for extra in (8, 6):
        await one.press(finish, "Improve")
        await room.wait(seconds=30)
        assert "Your result stays at **93 moves**." in (await play(one, extra)).plain
    await one.press(finish, "Improve")
    board = await one.slash("move", moves=(await longer_line(room, 0)).split()[0])
    given_up = await one.press(board, "More", "Give up", "Give up")
    assert "Won in 93 moves" in (await one.press(given_up, "Share")).plain
    await one.press(given_up, "Improve")
    await wait_for_second_chances(room, hours=2)
    async with room.services.database.read() as connection:
        assert (await connection.execute(second_chances.select())).all() == []
    assert await result_of(one) == banked


async def test_the_tries_are_one_daily_played_and_won_in_the_shortest(room, one):
    finish = await win_over_par(one)
    await room.wait(seconds=1)
    await one.press(finish, "Improve")
    await play(one, 2)
    again = await one.slash("daily", game="fortress")
    assert "Improved: **93 → 89 moves**" in again.plain.splitlines()
    board = await one.press(again, "Improve")
    assert (await one.slash("show")).plain == board.plain
    stats = (await one.slash("stats")).plain
    assert re.findall(r"won \d+ of \d+", stats) == ["won 1 of 1"] * 2
    async with room.services.database.read() as connection:
        [win] = (await latest_wins(connection, one.id, ["daily"]))["fortress"]
    assert win.over_par == 89 - (await todays_deal(room)).rating.par
    listed = await one.press(await one.slash("help"), "My games")
    assert [option["description"] for option in listed.all(3)[0]["options"]] == [
        "Won in 89 moves · 2 Mar 2026"
    ]


async def test_winning_and_improving_ranks_above_restarting_but_not_above_a_first_win(
    room, one, two
):
    long, short = await longer_line(room, 6), await longer_line(room, 2)
    await win_over_par(room.join("direct"), 2)
    for person in (one, two):
        await begin(person)
        await person.slash("move", moves=long.split()[0])
        await person.slash("undo")
    await room.wait(seconds=60)
    finish = await one.slash("move", moves=long)
    await two.press(await two.slash("move", moves=" ".join(long.split()[:45])), "More", "Restart")
    await one.press(finish, "Improve")
    await room.wait(seconds=20)
    for person in (one, two):
        await person.slash("move", moves=short)
    assert await board_of(one) == [
        "🥇 direct · 89 moves · 0 s",
        "🥈 one · 93 → 89 moves · 1 undo · 1 min 20 s",
        "🥉 two · 89 moves · 2 undos · 1 min 20 s",
    ]


async def test_giving_up_a_rehearsal_sheds_no_undo_and_no_time(room, one):
    await one.press(await win_over_par(one), "Improve")
    await room.wait(seconds=40)
    await one.slash("move", moves=(await longer_line(room, 0)).split()[0])
    await one.press(await one.slash("undo"), "More", "Give up", "Give up", "Improve")
    await play(one)
    result = await result_of(one)
    assert (result.moves, result.undos, result.seconds) == (PAR, 1, 40)


async def test_a_break_adds_five_minutes_at_most(room, one):
    await begin(one)
    await room.wait(hours=8)
    await play(one)
    assert (await result_of(one)).seconds == 300


async def test_an_assisted_win_stays_assisted_and_its_hints_stay_free(one):
    await begin(one)
    await one.press(await one.slash("hint"), "Hint anyway")
    finish = await play(one, 6)
    asked = await one.press(finish, "More", "Review")
    assert asked.plain == ASKED
    assert "Winnable" in (await one.press(asked, "Improve", "Hint")).text
    await play(one, 2)
    result = await result_of(one)
    assert (result.moves, result.assisted, result.points) == (89, True, 40)


async def ask(person, shown, route):
    """Use a command, or press a button of the game on show that this message need not have."""
    if route.startswith("/"):
        return await person.slash(route[1:])
    act_name, _, detail = route.partition(" ")
    game = re.search(r":(?:more|after-game):(\w+:\d+):", json.dumps(shown.components))[1]
    id_ = f"1:{act_name}:{game}:{detail}"
    stored = person.room.env.backend.get_message(shown.handle.channel_id, shown.handle.id)
    stored.components[:] = [Row(Control.read(id_).button("Altered")).to_component_dict()]
    return await person.click(shown, id_)


REVIEWS = [
    "/review",
    "review",
    "review sure",
    "review-step next,1,",
    "replay-par",
    "try-again 0",
    "try-better try,1,1",
]


async def test_every_route_to_a_line_asks_first_and_changes_nothing(one):
    finish = await win_over_par(one)
    banked = await result_of(one)
    for route in REVIEWS:
        asked = await ask(one, await one.slash("show"), route)
        assert (asked.plain, asked.rows, asked.private) == (ASKED, [["Improve", "Show me"]], True)
    await one.press(finish, "Improve")
    for route in ("/hint", "hint", "hint sure", *REVIEWS):
        assert (await ask(one, await one.slash("show"), route)).plain == ASKED
    assert await result_of(one) == banked
    assert [game.assisted for game in await games_of(one)] == [False, False]


@pytest.mark.parametrize("route", ["/hint", "hint", "/review", "review", "replay-par"])
async def test_agreeing_shows_it_and_ends_the_try_that_is_open(room, one, route):
    finish = await win_over_par(one)
    banked = await result_of(one)
    asked = await ask(one, await one.press(finish, "Improve"), route)
    await room.restart()
    shown = await one.press(asked, "Show me")
    assert re.search("Winnable|can still be won|Par, 87 moves", shown.plain)
    board = (await one.slash("show")).plain
    assert (FINAL in board.splitlines(), "To beat" in board) == (True, False)
    late = await play(one)
    assert "Your result stays at **93 moves**." in late.plain.splitlines()
    assert "Improve" not in late.enabled
    assert await result_of(one) == replace(banked, improvable=False)


async def test_ones_own_replay_export_and_download_show_no_line_and_cost_nothing(room, one):
    finish = await win_over_par(one)
    assert "one, 93 moves" in (await one.press(finish, "More", "Replay")).plain
    assert (await one.slash("export")).private
    await one.press(await one.slash("show"), "Improve")
    (file,) = (await one.slash("mydata")).files.values()
    data = json.loads(file)
    assert [(game["rating"]["line"], game["plan"]) for game in data["games"]] == [("", None)] * 2
    assert [(row["moves"], row["improvable"]) for row in data["results"]] == [(93, True)]


async def test_the_coach_is_silent_in_a_try(room, one):
    finish = await win_over_par(one)
    async with room.services.database.write() as connection:
        await update_player(connection, one.id, coach=True)
    await one.press(finish, "Improve")
    first = (await longer_line(room, 0)).split()[0]
    assert not advice.may_be_coached(await act(room.services, Caller(one.id, "one"), Line(first)))


async def test_the_same_cards_are_dealt_nowhere_else(room, one, two, solver):
    await win(two)
    finish = await win_over_par(one)
    deal = await todays_deal(room)
    line = read_printed_moves(deal.rating.line)
    await one.press(finish, "Improve")
    await one.slash("move", moves=" ".join(move.code for move in line[:50]))
    seed = await seed_for(room.services, "deal", "fortress", deal.day)
    number, _ = solver.submit("find_daily", deal.cards.rules, Difficulty.EASY, seed).result()
    for person in (one, one.elsewhere()):
        await person.slash("new", game="fortress", deal=number)
        await person.slash("coop", game="fortress", deal=number)
        await person.slash("daily", game="fortress", date=str(deal.day))
        await person.paste(deal.cards.after(line[:45]))
        for route in ("same-deal", "challenge"):
            refusal = await ask(person, await person.slash("show"), route)
            assert "until this daily has closed everywhere" in refusal.plain
        assert (await person.slash("review")).plain == ASKED
    async with room.services.database.read() as connection:
        modes = await connection.scalars(sa.select(games.c.mode).filter_by(owner_id=one.id))
    assert list(modes) == ["daily", "daily"]


async def test_the_day_closes_when_it_would_have_whatever_the_zone(room, one):
    finish = await win_over_par(one)
    par = await longer_line(room, 0)
    await one.slash("settings", timezone="Honolulu")
    await one.press(finish, "Improve")
    await room.wait(hours=17, minutes=59)
    more = await one.press(finish, "More")
    asked = await one.press(more, "Review")
    assert asked.plain == ASKED
    day = (await result_of(one)).day
    with pytest.raises(Refusal, match="not closed everywhere"):
        await podium_game(room.services, Caller(one.id, "one"), FORTRESS_DAILY, day, 0, 0)
    await room.wait(minutes=1)
    assert "Solution" in (await one.press(more, "Review")).enabled
    assert "after its day had closed" in (await one.slash("move", moves=par)).plain
    assert FINAL in (await one.press(asked, "Improve")).plain
    assert (await result_of(one)).moves == 93


async def test_erasing_and_coming_back_gives_only_practice(room, one):
    await one.press(await win_over_par(one), "More", "Review", "Show me")
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    assert "Improve" not in (await win_over_par(one)).enabled
    async with room.services.database.read() as connection:
        assert await player_results(connection, one.id) == []


async def test_two_presses_at_once_make_one_try(room, one):
    await win_over_par(one)
    caller, game_id = Caller(one.id, "one"), (await result_of(one)).game_id
    seats = await asyncio.gather(*(improve(room.services, caller, game_id) for _ in range(2)))
    assert (seats[0].game.id, len(await games_of(one))) == (seats[1].game.id, 2)


@pytest.mark.parametrize("order", [1, -1])
async def test_a_win_at_the_moment_of_agreeing_leaves_the_result_final(room, one, order):
    await one.press(await win_over_par(one), "Improve")
    caller, game_id = Caller(one.id, "one"), (await result_of(one)).game_id
    winning = act(room.services, caller, Line(await longer_line(room, 2)))
    await asyncio.gather(*[winning, make_final(room.services, caller, game_id)][::order])
    assert not (await result_of(one)).improvable


async def test_a_hint_that_is_searched_for_during_the_first_win_is_not_shown(room, one):
    await begin(one)
    seat = await find_seat(room.services, Caller(one.id, "one"))
    with pytest.raises(NotFinal):
        async with gate(room.services, seat, Ability.HINT, consent=True):
            await play(one, 6)


async def test_more_says_what_review_costs_a_try(room, one):
    await one.press(await win_over_par(one), "Improve")
    board = await one.slash("move", moves=(await todays_deal(room)).rating.line.split()[0])
    more = await one.press(board, "More")
    assert more.text.splitlines()[-1] == "-# Review makes your result final."
