"""One slow server, or a stalled solver, holds up nobody else.

What is slow here does not end until the test says so, so whatever arrives has not waited for it.
"""

import asyncio
from concurrent.futures import Future
from dataclasses import replace

import pytest
import sqlalchemy as sa

from tests.loopback.discord import EDITED_TOO_OFTEN, dm_channel
from tests.loopback.people import answer
from tests.loopback.process import until
from tests.sending.events import code_of, moves_shown, pings, scheduled_race, vote
from tests.stocked import spare_deals
from winery.bot.display.controls import Control
from winery.bot.hosting.timers import timers
from winery.bot.outbox.sender import REQUESTS_A_SECOND, TICK, Sender
from winery.data import tables
from winery.data.game.dealing import add_stock
from winery.data.modes.race import load_race, save_race
from winery.engine.rules import FORTRESS
from winery.play import outbox, posts
from winery.play.modes.race.starting import MOST_DMS, advance_races
from winery.play.players.settings import set_preference
from winery.play.runtime.services import Caller
from winery.play.server.day_post import enqueue_day_posts

ROLE = 77


async def as_a_sprint(host, lobby):
    """As when the solver was too busy to find its puzzles."""
    async with host.services.database.write() as connection:
        race = await load_race(connection, Control.read(lobby.button("Join")["custom_id"]).subject)
        await save_race(connection, replace(race, sprint=True))


async def test_a_sprint_that_waits_for_the_solver_delays_no_vote_race_or_post(host, monkeypatch):
    await host.set_up(4)
    host.wait(hours=17)
    sprint = await scheduled_race(host, 1)
    await as_a_sprint(host, sprint)
    race = await scheduled_race(host, 2)
    board = await host.person(30, 3).slash("coop", deal=1, vote=True)
    host.wait(minutes=59, seconds=50)
    await vote(host, host.person(30, 3), board, "8♦")
    asked = []
    monkeypatch.setattr(
        host.services.solver, "submit", lambda *_, **__: asked.append(1) or Future()
    )
    working = asyncio.create_task(host.services.background.run())
    host.wait(seconds=10)
    async with timers(host.bot):
        await until(lambda: asked and moves_shown(host, board) == 1 and host.texts(4))
        await until(lambda: pings(host, 2) and "My board" in host.now_showing(race).enabled)
    working.cancel()
    assert (pings(host, 2), pings(host, 1)) == ([["20", "21"]], [])
    assert "Start" in host.now_showing(sprint).enabled


async def test_a_series_takes_its_next_deal_from_the_stock_though_the_solver_is_stalled(
    host, monkeypatch
):
    lobby = await scheduled_race(host, 1)
    spare = next(one for one in spare_deals(FORTRESS) if one.rating.level == 7)
    async with host.services.database.write() as connection:
        await connection.execute(tables.race_cards.delete())
        await add_stock(connection, 1, spare)
    monkeypatch.setattr(host.services.solver, "submit", lambda *_, **__: Future())
    await host.settle(minutes=59)
    await host.settle(seconds=55)
    assert "My board" in host.now_showing(lobby).enabled


@pytest.mark.parametrize("trouble", ["429", "500", "slow"])
async def test_one_servers_trouble_holds_up_no_other_post_champion_role_reminder_or_ping(
    host, trouble
):
    host.wait(days=6)
    await host.set_up(1, 2, champion_role=ROLE, hour=20)
    for server in (1, 2):
        await host.win(server, server)
        await set_preference(host.services, Caller(server, ""), "reminders", True)
    host.wait(days=1, hours=7)
    for server in (1, 2):
        await scheduled_race(host, server)
    first_server = f"/(channels/(1|{dm_channel(1)})|guilds/1)(/|$)"
    if trouble == "slow":
        host.discord.hold(first_server)
    else:
        host.discord.fail(first_server, int(trouble), EDITED_TOO_OFTEN, times=100)
    await host.tick(hours=1)
    await until(
        lambda: len(host.texts(2)) == 4 and host.texts(dm_channel(2)) and host.discord.roles
    )
    assert sorted(text.splitlines()[0] for text in host.texts(2) if text.startswith("## ")) == [
        "## 🍷 Monday 9 Mar",
        "## 🏁 Fortress race",
        "## 🏆 user2 wins the week!",
    ]
    assert (pings(host, 2), host.discord.roles) == ([["20", "21"]], {(2, 2, ROLE)})
    assert (len(host.texts(1)), host.texts(dm_channel(1))) == (1, [])


@pytest.mark.parametrize("waiting", [30, pytest.param(250, marks=pytest.mark.slow)])
async def test_edits_that_are_waiting_do_not_stop_another(host, waiting):
    await host.set_up(*range(1000, 1000 + waiting))
    await host.settle(hours=18)
    held = host.discord.hold("PATCH /channels/1[0-9]{3}/")
    async with host.services.database.write() as connection:
        post_ids = await connection.scalars(sa.select(tables.posts.c.id))
        await posts.redraw(connection, post_ids, host.clock())
    await host.tick()
    await until(lambda: held.waiting == waiting)
    lobby = await host.person(1).slash("race", game="fortress")
    await host.person(2, 2).slash("join", code=code_of(lobby))
    await host.tick(seconds=2)
    await until(lambda: "2. user2" in host.now_showing(lobby).text.splitlines())


async def test_many_posts_go_side_by_side_within_the_budget_and_a_ping_goes_before_them(host):
    servers = range(1000, 1035)
    await host.set_up(*servers)
    host.wait(hours=17, seconds=10)
    await scheduled_race(host, 1)
    await host.settle(seconds=2)
    held = host.discord.hold("POST /channels/1[0-9]{3}/")
    host.wait(minutes=59, seconds=48)
    await enqueue_day_posts(host.services)
    begun = [await host.bot.sender.start_due()]
    host.wait(seconds=5)
    await advance_races(host.services)
    begun.append(await host.bot.sender.start_due())
    await until(lambda: pings(host, 1))
    assert len(await outbox.due(host.services, 99)) == len(servers) - 18
    begun += [await host.bot.sender.start_due() for _ in range(3)]
    assert (begun, REQUESTS_A_SECOND * TICK) == ([10, 10, 10, 7, 0], 10)
    await until(lambda: held.waiting == len(servers))


@pytest.mark.slow
async def test_every_racer_who_is_promised_a_dm_gets_it_without_a_channel_being_opened(host):
    lobby = await scheduled_race(host, 1, racers=1)
    visitors = [host.person(n, n) for n in range(100, 130)]
    copies = [await visitor.slash("join", code=code_of(lobby)) for visitor in visitors]
    promised = ["-# You will be told when it starts." in copy.text.splitlines() for copy in copies]
    await host.settle(seconds=2)
    host.discord.hold("POST /users/@me/channels")
    answers = host.discord.hold(r"POST /channels/\d{10,}/", takes_effect_first=True)
    await host.tick(minutes=59, seconds=53)
    await until(lambda: answers.waiting == MOST_DMS)
    called = [len(host.texts(dm_channel(visitor.id))) == 1 for visitor in visitors]
    assert called == promised == [True] * 25 + [False] * 5


async def test_a_send_that_outlasts_its_lease_is_not_taken_over_by_another_process(host):
    await host.set_up(1)
    held = host.discord.hold("POST /channels/1/")
    await host.tick(hours=18)
    await until(lambda: held.waiting)
    for _ in range(6):
        await host.tick(seconds=6)
        assert await Sender(host.bot, host.services).start_due() == 0


async def test_collapsing_an_old_board_does_not_count_against_its_player(host):
    one = host.person(1)
    await one.slash("new", deal=1, private=False)
    held = host.discord.hold("PATCH /webhooks/")
    await answer(await one.start("move", moves="8d"))
    await until(lambda: held.waiting)
    assert host.bot.admission.in_flight == 0


async def test_a_promise_of_a_dm_is_not_taken_over_by_those_who_join_later(host, monkeypatch):
    monkeypatch.setattr("winery.play.modes.race.starting.MOST_DMS", 2)
    starter = replace(host.person(1), user_install=True)
    lobby = await starter.slash("race", game="fortress", difficulty="easy", start="in 1 hour")
    for visitor in (2, 3):
        await host.person(visitor, visitor).slash("join", code=code_of(lobby))
    await host.settle(minutes=59, seconds=55)
    assert [len(host.texts(dm_channel(racer))) for racer in (1, 2, 3)] == [1, 1, 0]
