"""What Discord sends or one player does cannot stop the bot for the rest."""

import asyncio
import gzip
import json
import logging
import threading
from contextlib import ExitStack
from dataclasses import replace

import pytest
from discord import Interaction, Permissions

from tests.known import winning_line
from tests.loopback.discord import LANDED, TOKEN
from tests.loopback.launch import redirections
from tests.loopback.people import ORDINARY, Person, answer
from tests.loopback.process import until
from tests.stocked import stock_up
from winery.bot.client import MOST_FOR_A_PLAYER, Admission, Winery
from winery.bot.core.request import SlowWork, TooMuchAtOnce
from winery.bot.display.controls import Act, Control
from winery.bot.hosting.config import Settings
from winery.bot.hosting.live import run_live
from winery.bot.hosting.timers import timers
from winery.data.installation import read_fact
from winery.data.records import Rating
from winery.data.storage.database import open_database
from winery.play.runtime.services import Services
from winery.render.replay import FileCache


@pytest.fixture
def redirected(discord, monkeypatch):
    for redirection in redirections(discord.address):
        monkeypatch.setattr(*redirection)


@pytest.mark.parametrize("field", ["id", "application_id"])
async def test_an_event_that_cannot_be_read_is_logged_and_skipped(
    discord, connected, caplog, field
):
    one = Person(discord, 1)
    sound = await one.start("help")
    await answer(sound)
    event = {key: value for key, value in sound.payload.items() if key != field}
    await discord.dispatch(event | {"token": "token-odd"})
    assert (await one.slash("new", deal=1)).files
    (record,) = (r for r in caplog.records if r.levelno == logging.ERROR)
    assert (record.args, record.exc_info[0]) == (("INTERACTION_CREATE",), KeyError)
    assert "token-odd" not in caplog.text
    caplog.clear()


async def test_a_command_sync_that_fails_for_now_is_repeated_until_it_works(
    discord, redirected, database_url, monkeypatch
):
    monkeypatch.setattr("winery.bot.hosting.timers.TIMED_JOBS", {})
    discord.fail("PUT /applications", 503)
    async with open_database(database_url) as database, Winery(Services(database, None)) as bot:
        await bot.login(TOKEN)
        assert len(discord.syncs) == 0
        async with timers(bot):
            await until(lambda: bot._commands_settled)
        await bot.sync_commands()
    assert len(discord.syncs) == 1


async def test_a_retry_of_an_answer_that_had_landed_raises_no_alarm(discord, connected, caplog):
    one = Person(discord, 1)
    board = await one.slash("new", deal=1)
    discord.fail("POST /interactions", 502, LANDED)
    await one.press(board, "8♦")
    await until(lambda: not connected.admission.in_flight)
    assert [r.message for r in caplog.records if r.levelno >= logging.WARNING] == []


@pytest.mark.parametrize(("in_thread", "pictures"), [(False, 1), (True, 0)])
async def test_a_picture_is_tried_wherever_the_bot_itself_may_not_write(
    discord, connected, in_thread, pictures
):
    threads_only = Permissions(view_channel=True, send_messages_in_threads=True)
    one = Person(discord, 1, permissions=threads_only, in_thread=in_thread)
    assert len((await one.slash("new", deal=1)).files) == pictures


async def test_setup_says_to_add_the_bot_where_only_its_commands_are(discord, connected):
    manager = Person(discord, 1, permissions=ORDINARY | Permissions(manage_guild=True))
    screen = await manager.slash("setup")
    discord.fail("GET /channels/10", 403, 50001)
    refused = await manager.press(screen, "Use this channel")
    assert refused.text.endswith("add me to the server with the host's invite link.")


def test_one_player_has_only_a_few_interactions_under_way():
    door = Admission()
    visits = [door.answering(1, 9) for _ in range(MOST_FOR_A_PLAYER)]
    for visit in visits:
        assert door.why_not(1, 9, 0) is None
        visit.__enter__()
    assert (bool(door.why_not(1, 9, 0)), door.why_not(2, 9, 0)) == (True, None)
    visits[0].__exit__(None, None, None)
    assert door.why_not(1, 9, 0) is None


def test_a_flood_from_one_player_is_spaced_out_and_mostly_goes_unanswered():
    door, delays = Admission(), []
    with ExitStack() as visits:
        for _ in range(4):
            visits.enter_context(door.answering(1, 9))
            delays.append(door.delay(1))
        assert (delays, door.delay(2)) == ([0, 0, 0.2, 0.4], 0)
    assert sum(door.should_send_busy_reply(1, 0) for _ in range(100)) == 10
    assert door.should_send_busy_reply(2, 0)


def test_slow_work_is_done_for_a_player_one_piece_at_a_time():
    slow_work = SlowWork()
    with slow_work.doing(1, 0), slow_work.doing(2, 0):  # noqa: SIM117
        with pytest.raises(TooMuchAtOnce), slow_work.doing(1, 0):
            pass


@pytest.mark.parametrize("command", ["stats", "mydata"])
@pytest.mark.slow
async def test_only_the_player_who_keeps_asking_for_slow_things_waits(room, one, two, command):
    for player in (one, two):
        await player.press(await player.slash("new", deal=1), "8♦")
    answers = [await one.slash(command) for _ in range(10)]
    assert [len(shown.files) for shown in answers] == [1] * 8 + [0] * 2
    assert str(TooMuchAtOnce()) in answers[-1].text.splitlines()
    assert len((await two.slash(command)).files) == len((await one.slash("show")).files) == 1
    await room.wait(seconds=15)
    assert len((await one.slash(command)).files) == 1


async def test_only_the_player_who_keeps_pressing_replay_waits(one, two, monkeypatch):
    monkeypatch.setattr("winery.bot.game.review.draw_replay", lambda *_, **__: b"GIF89a")
    monkeypatch.setattr("winery.bot.game.review._GIF_CACHE", FileCache(0))
    boards = []
    for player in (one, two):
        await player.slash("new", game="fortress", deal=3)
        won = await player.slash("move", moves=winning_line("fortress", 3))
        boards.append(await player.press(won, "More"))
    answers = [await one.press(boards[0], "Replay") for _ in range(10)]
    assert [len(shown.files) for shown in answers] == [1] * 8 + [0] * 2
    assert str(TooMuchAtOnce()) in answers[-1].text.splitlines()
    assert len((await two.press(boards[1], "Replay")).files) == 1


async def test_a_download_is_decoded_written_and_packed_off_the_event_loop(one, monkeypatch):
    loop, on_loop = threading.current_thread(), {}

    def watched(step, work):
        def watch(*arguments, **options):
            on_loop[step] = on_loop.get(step) or threading.current_thread() is loop
            return work(*arguments, **options)

        return watch

    await one.slash("new")
    monkeypatch.setattr(Rating, "__init__", watched("decode", Rating.__init__))
    monkeypatch.setattr(Rating, "par", property(watched("write", Rating.par.fget)))
    monkeypatch.setattr(gzip, "compress", watched("pack", gzip.compress))
    monkeypatch.setattr(Interaction, "filesize_limit", property(lambda _: 100, lambda *_: None))
    packed = (await one.slash("mydata")).files["winery-data.json.gz"]
    assert on_loop == {"decode": False, "write": False, "pack": False}
    assert len(json.loads(gzip.decompress(packed))["games"]) == 1


async def test_suggestions_count_against_a_players_limit(discord, connected):
    one = Person(discord, 1)
    await one.slash("new", deal=1)
    typing = {"name": "moves", "type": 3, "value": "", "focused": True}
    move = {"name": "move", "type": 1, "options": [typing]}
    data = {"id": "1", "name": "winery", "type": 1, "options": [move]}
    assert (await answer(await one.send(4, data)))["choices"]
    connected.admission._taps.spend(1, 10_000, connected.services.monotonic())
    ignored = await one.send(4, data)
    await replace(one, id=2).slash("new", deal=1)
    assert not ignored.answer.done()


async def test_ctrl_c_without_signal_handlers_is_a_clean_stop(discord, redirected, database_url):
    await stock_up(database_url)
    running = asyncio.create_task(
        run_live(Settings(discord_token=TOKEN, database_url=database_url))
    )
    await until(lambda: discord.shards or running.done())
    running.cancel()  # As asyncio does on Windows.
    await running
    async with open_database(database_url) as database, database.read() as connection:
        assert await read_fact(connection, "starts None") == "0 0"


async def test_a_role_that_the_bot_may_not_mention_is_refused_as_the_ping(discord, connected):
    manager = Person(discord, 1, permissions=ORDINARY | Permissions(manage_guild=True))
    screen, custom_id = await manager.slash("setup"), Control(Act.SET_UP, detail="ping").id
    role = {"id": "7", "name": "players", "mentionable": False}
    picked = {"component_type": 6, "values": ["7"], "resolved": {"roles": {"7": role}}}
    refused = await answer(await manager.send(3, picked | {"custom_id": custom_id}, screen))
    assert refused.text == "I cannot ping that role; in its settings, allow anyone to mention it."
