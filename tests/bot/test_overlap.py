"""What needs a real socket: interactions at once, real deadlines, and user installs."""

import asyncio
import os
import re
import signal
from datetime import timedelta

import pytest
from discord import Permissions

from tests.loopback.people import Person, answer
from tests.loopback.process import until
from tests.timed import send_what_is_due
from winery.bot.display.controls import Act, Control
from winery.bot.display.screen import build

pytestmark = pytest.mark.usefixtures("connected")


@pytest.mark.both_databases
async def test_one_button_five_times_at_once_moves_once_and_answers_all(discord):
    one = Person(discord, 1)
    board = await one.slash("new", deal=1)
    answers = await asyncio.gather(*(one.press(board, "8♦") for _ in range(5)))
    assert all("1 move" in shown.text for shown in answers)
    assert sum("had moved on" in shown.text for shown in answers) == 4


async def test_a_slow_answer_is_acknowledged_first_and_holds_up_nobody(discord, monkeypatch):
    one, two = Person(discord, 1), Person(discord, 2)
    board, release = await one.slash("new", deal=1), asyncio.Event()

    async def slowly(screen, *, attach):
        if "Winery" in screen.parts[0]:
            await release.wait()
        return await build(screen, attach=attach)

    monkeypatch.setattr("winery.bot.core.reply.build", slowly)
    slow = [await one.start_press(board, "8♦"), await one.start("new", deal=2)]
    assert "Fortress" in (await two.slash("new", game="fortress", deal=3)).text
    await until(lambda: all(exchange.kind for exchange in slow))
    assert [exchange.kind for exchange in slow] == [6, 5]
    release.set()
    moved, dealt = [await answer(exchange) for exchange in slow]
    assert (moved.id, "1 move" in moved.text) == (board.id, True)
    assert dealt.files
    assert not dealt.private


async def test_a_user_installs_lobby_that_was_slow_to_open_is_still_kept_up_to_date(
    discord, connected, monkeypatch
):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 0)
    monkeypatch.setattr("winery.play.posts.EDIT_DELAY", timedelta())
    opened = await Person(discord, 1, user_install=True).start("race")
    lobby = await answer(opened)
    assert (opened.kind, lobby.id != opened.original) == (5, True)
    await Person(discord, 2, channel=20).slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    await until(lambda: not connected.admission.in_flight)
    await send_what_is_due(connected)
    assert "2. user2" in discord.messages[lobby.id].text.splitlines()


@pytest.mark.parametrize("guild", [None, 77 << 22], ids=["group DM", "foreign server"])
async def test_a_user_install_plays_with_nothing_but_its_interactions(discord, guild):
    one, two = (Person(discord, n, guild=guild, user_install=True) for n in (1, 2))
    board = await one.press(await one.slash("new", deal=1), "8♦")
    assert "1 move" in board.text
    assert board.files
    assert "someone else's" in (await two.press(board, "Undo")).text
    assert not [line for line in discord.requests if "/channels/" in line]


@pytest.mark.parametrize(
    "custom_id",
    ["hello", "9:tap:1:0:", "1:fly:1:0:", "1:tap:0:0:8D>10", "1:set:0:0:id=on", "1:nothing:0:0:"],
)
async def test_an_id_we_never_made_gets_a_sentence(discord, custom_id):
    one = Person(discord, 1)
    refusal = await one.click(await one.slash("new", deal=1), custom_id)
    assert refusal.private
    assert "not one I know" in refusal.text


async def test_a_command_we_do_not_have_gets_a_sentence(discord):
    assert "has changed" in (await Person(discord, 1).slash("fly")).text


@pytest.mark.slow
async def test_a_slow_hint_leaves_a_shared_board_public(discord, solver):
    one = Person(discord, 1)
    await one.slash("coop", deal=3)
    await one.press(await one.slash("hint"), "Hint anyway")
    await one.slash("move", moves="4s")
    os.kill(solver.worker.pid, signal.SIGSTOP)
    try:
        hint = await one.start("hint")
        await until(lambda: hint.kind)
    finally:
        os.kill(solver.worker.pid, signal.SIGCONT)
    await until(lambda: "Winnable" in discord.history(one.channel)[-1].text)
    assert "More" in discord.history(one.channel)[-1].enabled


async def test_a_replay_is_acknowledged_before_it_is_uploaded(discord):
    one = Person(discord, 1)
    board = await one.press(await one.slash("new", deal=1), "8♦")
    for label in ("More", "Give up", "Give up", "More"):
        board = await one.press(board, label)
    replay = await one.start_press(board, "Replay")
    assert (await answer(replay)).files
    assert replay.kind == 6


@pytest.mark.slow
async def test_a_reconnection_that_is_hung_up_on_is_tried_again(discord, caplog, monkeypatch):
    monkeypatch.setattr("discord.backoff.ExponentialBackoff.delay", lambda _: 0.01)
    discord.fail("GET /gateway", 503)
    discord.hang_ups = 2
    await discord.drop_connection()
    await until(lambda: discord.shards)
    assert (await Person(discord, 1).slash("new", deal=1)).files
    caplog.clear()


@pytest.mark.parametrize("allowed", [False, True])
async def test_the_days_post_in_a_thread_needs_the_permission_for_threads(discord, allowed):
    permissions = Permissions(manage_guild=True, view_channel=True)
    permissions.update(send_messages=not allowed, send_messages_in_threads=allowed)
    manager = Person(discord, 1, in_thread=True, permissions=permissions)
    shown = await manager.press(await manager.slash("setup"), "Use this channel")
    assert ("It goes to" if allowed else "Send Messages in Threads") in shown.text


async def test_a_picked_channel_where_the_bot_may_not_write_is_refused(discord):
    manager = Person(discord, 1, permissions=Permissions(manage_guild=True))
    screen = await manager.slash("setup")
    picked = {"id": "11", "type": 0, "name": "news", "permissions": "0", "app_permissions": "1024"}
    data = {"component_type": 8, "custom_id": Control(Act.POST_CHANNEL).id, "values": ["11"]}
    data["resolved"] = {"channels": {"11": picked}}
    assert "cannot post" in (await answer(await manager.send(3, data, screen))).text


@pytest.mark.slow
async def test_a_duel_in_a_group_dm_pings_in_its_answer_and_ends_by_dm(discord, connected):
    one, two = (Person(discord, n, guild=None, user_install=True) for n in (1, 2))
    user = {"id": "2", "username": "user2", "discriminator": "0", "avatar": None}
    target = {"target_id": "2", "resolved": {"users": {"2": user}}}
    post = await answer(await one.send(2, {"id": "2", "name": "Duel", "type": 2, **target}))
    assert (post.private, post.text.split("\n")[0]) == (False, "### ⚔️ user1 asks <@2> to a duel")
    for person in (one, two):
        await person.press(post, "Play")
        await person.press(await person.slash("show"), "More", "Give up", "Give up")
    assert not [line for line in discord.requests if "/channels/" in line]
    await send_what_is_due(connected)
    assert [shown.text for shown in discord.messages.values()].count("⚔️ Your duel is over.") == 2
