"""Two processes, a shard each, on one PostgreSQL."""

import asyncio
import re
import socket
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from tests.loopback.people import Person
from tests.loopback.process import running_bot, until
from tests.postgres import new_database
from tests.stocked import stock_up
from winery.bot.game.status import TIPS
from winery.data.game.games import load_player_and_game
from winery.data.modes.daily import Result, player_results
from winery.data.players.settings import update_player
from winery.data.server.settings import save_member, update_server
from winery.data.storage.database import open_database
from winery.play.calendar.days import DAY, day_of
from winery.play.modes.daily.standings import record

EAST, WEST = 2 << 22, 3 << 22


@pytest.fixture
async def url(solver):
    async with new_database() as url:
        yield url


@pytest.fixture
async def start_both(discord, tmp_path, url):
    async def start():
        settings = {"DATABASE_URL": url, "WINERY_SHARD_COUNT": "2"}
        both = (
            running_bot(discord, tmp_path, n, WINERY_SHARD_IDS=str(n), **settings) for n in (0, 1)
        )
        bots.extend(await asyncio.gather(*map(stack.enter_async_context, both)))

    bots = []
    async with AsyncExitStack() as stack:
        yield start
    assert not any("ERROR" in bot.output for bot in bots), [bot.output for bot in bots]


def on_both(discord, player):
    return [Person(discord, player, guild, guild) for guild in (EAST, WEST)]


async def game_of(url, player):
    async with open_database(url) as database, database.read() as connection:
        return (await load_player_and_game(connection, player, None))[1]


async def test_two_starts_migrate_at_once_and_one_player_has_one_daily_and_one_result(
    discord, url, start_both
):
    await start_both()
    async with open_database(url) as database, database.write() as connection:
        await update_player(connection, 1, explained=" ".join(TIPS))  # A tip would fill that line.
    east, west = on_both(discord, 1)
    boards = await asyncio.gather(*(at.slash("daily", game="fortress") for at in (east, west)))
    assert boards[0].components == boards[1].components
    card = next(label for label in boards[0].enabled if label[-1] in "♣♦♥♠")
    taps = (at.press(board, card) for at, board in [(east, boards[0]), (west, boards[1])] * 5)
    assert sum("had moved on" in shown.text for shown in await asyncio.gather(*taps)) == 9
    game = await game_of(url, 1)
    assert (game.revision, len(game.history.turns)) == (1, 1)
    await west.slash("undo")
    line = (await game_of(url, 1)).rating.line
    finishes = await asyncio.gather(*(at.slash("move", moves=line) for at in (east, west) * 3))
    assert any("100 points" in finish.text for finish in finishes)
    async with open_database(url) as database, database.read() as connection:
        assert [result.points for result in await player_results(connection, 1)] == [100]
    assert "100 points" in (await west.slash("leaderboard", game="fortress", period="all")).text


async def test_one_recap_a_server_and_a_race_across_both(discord, url, start_both):
    await stock_up(url)
    servers = range(1000, 1030)
    async with open_database(url) as database, database.write() as connection:
        for server in servers:
            await update_server(connection, server, channel_id=server)
            await save_member(connection, 9, server, "nine")
        yesterday = day_of(datetime.now(UTC) - timedelta(hours=6)) - DAY
        await record(connection, Result(9, "winery", yesterday, 1, cards_home=5))
    await start_both()
    (host, _), (_, guest) = on_both(discord, 1), on_both(discord, 2)
    lobby = await host.slash("race", game="fortress")
    await guest.slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    await host.press(lobby, "Start")
    await until(lambda: "Go!" in discord.messages[lobby.id].text)
    assert (await host.slash("show")).alt == (await guest.slash("show")).alt
    line = (await game_of(url, 1)).rating.line
    await asyncio.gather(*(racer.slash("move", moves=line) for racer in (host, guest)))
    await until(lambda: "wins!" in discord.messages[lobby.id].text)
    assert re.findall("[🥇🥈]", discord.messages[lobby.id].text) == ["🥇", "🥈"]
    assert [len(discord.history(server)) for server in servers] == [1] * len(servers)


@pytest.mark.slow
async def test_health_and_metrics_are_served_on_loopback_when_asked_for(discord, tmp_path, solver):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"WINERY_HEALTH_PORT": str(port), "WINERY_SHARD_COUNT": "1"}
    async with (
        running_bot(discord, tmp_path, **settings),
        aiohttp.ClientSession(f"http://127.0.0.1:{port}") as client,
    ):
        await Person(discord, 1).slash("rules")
        health = await client.get("/health")
        assert (health.status, await health.json()) == (200, {"gateway": True, "database": True})
        assert "winery_answer_seconds_count 1.0" in await (await client.get("/metrics")).text()
