"""Who sees what, and for how long things are kept."""

import asyncio
from datetime import timedelta

import pytest
import sqlalchemy as sa

from tests.dailies import begin, win
from tests.known import winning_line
from tests.loopback.process import TIMEOUT
from winery.bot.hosting.timers import timers
from winery.data import tables
from winery.data.players.personal_data import everything_about
from winery.play.game import advice
from winery.play.players.personal_data import erase
from winery.play.runtime.services import Caller
from winery.play.runtime.upkeep import delete_expired


async def test_the_rules_lead_back_to_a_private_game_and_to_no_public_one(one):
    board = await one.slash("new", deal=1, private=True)
    await one.slash("new", deal=2)
    rules = await one.press(board, "Rules")
    assert rules.rows == [["Back to my game", "Learn"], ["Key and tips"]]
    back = await one.press(rules, "Back to my game")
    assert (back.private, back.alt) == (True, board.alt)
    assert (await one.press(await one.choose(rules, "Fortress"), "Play")).private


async def test_nothing_that_follows_from_a_private_game_is_public(one):
    await one.slash("new", game="fortress", deal=3, private=True)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    following = [await one.press(await one.slash("undo"), "New deal")]
    following.append(await one.press(won, "New deal"))
    more = await one.press(won, "More")
    following += [await one.press(more, label) for label in ("Retry", "Replay")]
    following.append(await one.press((await begin(one))[0], "More", "New deal"))
    assert [shown.private for shown in following] == [True] * 5


@pytest.mark.parametrize("button", ["More", "8♦", "Hint"])
async def test_a_game_made_private_does_not_go_on_in_its_public_message(room, one, button):
    await one.slash("new", deal=2, private=True)
    board = await one.slash("new", deal=1)
    await one.choose(await one.slash("settings"), "Private boards")
    assert (await one.press(board, button)).private
    left = room.see(board.handle)
    assert left.components == board.components or left.text == "-# ⬇️ This board has moved down."


async def test_the_challengers_public_board_leads_a_taker_to_their_own_entry(one, two):
    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    await two.press(await one.press(won, "Challenge"), "Beat it")
    board = await two.press(won, "Review", "Play this deal")
    assert board.private
    assert board.text.splitlines()[2] == "Those cards are a Fortress challenge that you have open."


@pytest.mark.both_databases
async def test_a_broken_constraint_is_an_error_with_a_traceback(one, monkeypatch, caplog):
    monkeypatch.setattr("winery.data.game.games.write_turns", lambda _: None)
    apology = await one.slash("new", deal=1)
    (record,) = [record for record in caplog.records if record.levelname == "ERROR"]
    assert apology.text.startswith("Something went wrong on my side.")
    assert (record.args[0], record.exc_info[0]) == (
        apology.text.split("`")[1],
        sa.exc.IntegrityError,
    )
    caplog.clear()


@pytest.mark.both_databases
async def test_tokens_and_fingerprints_go_on_time_though_the_background_queue_is_full(room, one):
    async def kept():
        async with room.services.database.read() as connection:
            tokens = await connection.scalar(sa.func.count(tables.posts.c.token))
            return tokens, await connection.scalar(sa.func.count(tables.fingerprints.c.digest))

    async def after_the_timers_have_run(expected):
        async with timers(room.env.bot), asyncio.timeout(TIMEOUT):
            while await kept() != expected:  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    await win(one)
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    await one.slash("race")
    for key in range(2000):
        room.services.background.add(key, asyncio.Event().wait)
    assert await kept() == (1, 1)
    room.clock.time += timedelta(minutes=15)
    await after_the_timers_have_run((0, 1))
    room.clock.time += timedelta(hours=29, minutes=45)
    await after_the_timers_have_run((0, 0))


async def test_names_go_from_a_server_that_nobody_has_played_in_for_half_a_year(room, one, two):
    async def names():
        await delete_expired(room.services)
        async with room.services.database.read() as connection:
            query = sa.select(tables.members.c.name).order_by(tables.members.c.player_id)
            return list(await connection.scalars(query))

    await one.slash("help")
    await two.slash("help")
    await room.wait(days=170)
    await two.slash("help")
    await room.wait(days=170)
    assert await names() == ["one", "two"]
    await room.wait(days=11)
    assert await names() == ["", ""]
    await one.slash("help")
    assert await names() == ["one", ""]


@pytest.mark.parametrize("command", ["hint", "review"])
async def test_erasing_during_ones_own_search_leaves_nothing(room, one, monkeypatch, command):
    await one.slash("new", deal=1)
    search = room.solver.advise if command == "hint" else advice.analyse

    async def erase_meanwhile(*arguments):
        await erase(room.services, Caller(one.id, "one"))
        return await search(*arguments)

    patched = (room.solver, "advise") if command == "hint" else (advice, "analyse")
    monkeypatch.setattr(*patched, erase_meanwhile)
    assert (await one.slash(command)).text == "That game is no longer stored."
    async with room.services.database.read() as connection:
        assert not any((await everything_about(connection, one.id)).values())
