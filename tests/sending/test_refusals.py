"""What the sender does when Discord, or Cloudflare in front of it, says "not now"."""

import asyncio
import re
from dataclasses import replace

import pytest
from discord import Permissions

from tests.loopback.discord import LANDED, PAGE, TOKEN, dm_channel
from tests.loopback.people import ORDINARY
from tests.sending.events import code_of, scheduled_race
from winery.bot.hosting.channel_check import try_channel
from winery.bot.hosting.config import Settings
from winery.engine.errors import Refusal
from winery.play import outbox
from winery.play.players.settings import set_preference
from winery.play.runtime.services import Caller
from winery.play.runtime.startup import note_synced_commands
from winery.play.server.day_post import enqueue_day_posts
from winery.play.server.settings import find_server

ROLE = 77
BLOCKED = 40333


def manager(host):
    return replace(host.person(1), permissions=ORDINARY | Permissions(manage_guild=True))


async def ask_for_reminders(host, players):
    """They are due in eight hours."""
    for player in players:
        await host.win(player, 9, days_ago=1)
        await set_preference(host.services, Caller(player, ""), "reminders", True)


def reminded(host, players):
    return sum(len(host.texts(dm_channel(player))) for player in players)


@pytest.mark.parametrize("code", [BLOCKED, PAGE, 40004])
async def test_a_blocked_post_is_sent_later_and_no_permission_is_blamed(host, code):
    await host.set_up(1)
    host.discord.fail("POST /channels/1/", 403, code)
    await host.settle(hours=18)
    assert (host.texts(1), (await find_server(host.services, 1)).refused) == ([], False)
    await host.settle(seconds=2)
    assert len(host.texts(1)) == 1


async def test_a_blocked_role_dm_or_edit_is_tried_again(host):
    await host.set_up(1, champion_role=ROLE)
    await ask_for_reminders(host, [1])
    await host.win(1, 1, days_ago=2)
    lobby = await host.person(3, 3).slash("race", game="fortress")
    await host.person(2, 2).slash("join", code=code_of(lobby))
    for request in ("PATCH ", "POST /users/@me/channels", "PUT /guilds/1/"):
        host.discord.fail(request, 403, BLOCKED)
    await host.settle(seconds=2)
    await host.settle(seconds=2)
    assert "2. user2" in host.now_showing(lobby).text.splitlines()
    await host.settle(hours=8)
    await host.settle(seconds=2)
    assert reminded(host, [1]) == 1
    await host.win(1, 1)
    await host.settle(days=7)
    await host.settle(seconds=2)
    assert (host.discord.faults, host.discord.roles) == ([], {(1, 1, ROLE)})


async def test_a_blocked_search_for_an_earlier_try_does_not_double_the_post(host):
    await host.set_up(1)
    host.discord.fail("POST /channels/1/", 503, LANDED)
    await host.settle(hours=18)
    host.discord.nonces.clear()
    host.discord.fail("GET /channels/1/", 403, BLOCKED)
    for _ in range(2):
        await host.settle(minutes=10)
    assert (len(host.texts(1)), await outbox.due(host.services, 9)) == (1, [])


@pytest.mark.parametrize(("status", "code"), [(403, BLOCKED), (403, PAGE), (503, 0)])
async def test_set_up_says_to_try_again_when_discord_does_not_answer(host, status, code):
    screen = await manager(host).slash("setup")
    host.discord.fail("GET /channels/1", status, code)
    refused = await manager(host).press(screen, "Use this channel")
    assert refused.text.endswith("Discord is not answering me just now; try again in a moment.")


async def test_set_up_concludes_nothing_about_a_channel_that_it_was_blocked_from_reading(host):
    await host.set_up(1, channel_id=2)
    warned = []
    for code in (BLOCKED, 50001):
        host.discord.fail("GET /channels/2", 403, code)
        warned.append("I need View Channel" in (await manager(host).slash("setup")).text)
    assert warned == [False, True]


async def test_the_doctor_blames_no_permission_for_a_block(host):
    host.discord.fail("POST /channels/10/", 403, BLOCKED)
    with pytest.raises(Refusal, match=r"^I could not post a board just now; try again"):
        await try_channel(Settings(discord_token=TOKEN), "10")


@pytest.mark.parametrize(("status", "code", "syncs"), [(403, BLOCKED, [2, 2]), (429, PAGE, [1, 2])])
async def test_a_blocked_command_sync_is_repeated_once_any_ban_is_over(host, status, code, syncs):
    await note_synced_commands(host.services, "older")
    host.discord.fail("PUT /applications", status, code)
    await host.restart()
    for seconds, expected in zip((20, 3600), syncs, strict=True):
        host.wait(seconds=seconds)
        await host.bot.sync_commands()
        assert len(host.discord.syncs) == expected


@pytest.mark.slow
async def test_a_ban_stops_the_whole_sender_for_as_long_as_it_says_and_loses_nothing(host):
    await host.set_up(*(servers := range(100, 140)))
    host.discord.fail("POST /channels/", 429, PAGE, times=10)
    host.wait(hours=18)
    await enqueue_day_posts(host.services)
    await host.bot.sender.start_due()
    await asyncio.gather(*host.bot.sender.tries)
    host.discord.requests.clear()
    for seconds in (2, 598, 2999):
        await host.settle(seconds=seconds)
    assert host.discord.requests == []
    await host.settle(seconds=1)
    assert [len(host.texts(server)) for server in servers] == [1] * 40


@pytest.mark.slow
@pytest.mark.parametrize("request_line", ["POST /users/@me/channels", r"POST /channels/\d{10,}/"])
async def test_dms_too_fast_pauses_every_dm_and_nothing_else(host, request_line):
    await ask_for_reminders(host, players := range(100, 160))
    await host.set_up(1, hour=20, ping_role=ROLE)
    host.discord.fail(request_line, 400, 40003, times=300)
    await host.settle(hours=8)
    for _ in range(29):
        await host.settle(seconds=2)
    assert len(host.discord.faults) >= 297
    assert len(host.texts(1)) == 2
    host.discord.faults.clear()
    for _ in range(20):
        await host.settle(seconds=6)
    assert [len(host.texts(dm_channel(player))) for player in players] == [1] * 60


async def test_reminders_are_spread_out_and_a_races_call_does_not_wait_for_them(host):
    await ask_for_reminders(host, players := range(100, 108))
    host.wait(hours=7, seconds=6)
    lobby = await scheduled_race(host, 1, racers=1)
    await host.person(2, 2).slash("join", code=code_of(lobby))
    await host.settle(minutes=59, seconds=54)
    counts = [(reminded(host, players), reminded(host, [2]))]
    for _ in range(4):
        await host.settle(seconds=1)
        counts.append((reminded(host, players), reminded(host, [2])))
    assert counts == [(3, 0), (4, 1), (4, 1), (5, 1), (5, 1)]


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("code", "new_channel", "posts"), [(LANDED, 2, [1, 0]), (LANDED, None, [1, 0]), (0, 2, [0, 1])]
)
async def test_a_post_whose_channel_is_changed_after_an_error_arrives_once_and_is_followed(
    host, code, new_channel, posts
):
    await host.set_up(1)
    host.discord.fail("POST /channels/1/", 503, code)
    await host.settle(hours=18)
    await host.set_up(1, channel_id=new_channel)
    for _ in range(2):
        await host.settle(seconds=2)
    assert [len(host.texts(channel)) for channel in (1, 2)] == posts
    (message_id,) = host.discord.messages
    assert f"PATCH /channels/{posts.index(1) + 1}/messages/{message_id}" in host.discord.requests


@pytest.mark.parametrize(
    ("code", "new_channel", "counts"), [(LANDED, 2, [1, 0]), (LANDED, None, [1, 0]), (0, 2, [0, 1])]
)
async def test_champions_are_announced_once_though_the_channel_is_changed_after_an_error(
    host, code, new_channel, counts
):
    await host.set_up(1)
    await host.win(1, 1)
    await host.settle(days=7)
    host.discord.fail("POST /channels/1/", 503, code)
    await host.settle(hours=6)
    await host.set_up(1, channel_id=new_channel)
    for _ in range(2):
        await host.settle(seconds=2)
    assert [sum("🏆" in text for text in host.texts(channel)) for channel in (1, 2)] == counts


def test_the_invite_link_asks_to_read_the_history_in_which_an_earlier_try_is_found(host):
    asked = Permissions(int(re.search(r"permissions=(\d+)", host.bot.invitation)[1]))
    assert {name for name, is_asked in asked if is_asked} == {
        "attach_files",
        "read_messages",
        "read_message_history",
        "send_messages",
        "send_messages_in_threads",
    }
