"""An empty database, and a solver that answers nothing until the test lets it."""

import asyncio
from concurrent.futures import Future

import pytest
import sqlalchemy as sa

from tests.loopback.people import answer
from tests.loopback.process import until
from tests.stocked import made_deals, spare_deals
from tests.timed import do_next_chore
from winery.data import tables
from winery.data.modes.challenge import StoredChallenge, insert_challenge
from winery.engine.notation.board_text import write_board
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.play.game.dealing import Deals, choose_deal, choose_spare, restock
from winery.play.modes.puzzle.sprint import next_in_solo_sprint, start_sprint
from winery.play.runtime.services import Caller
from winery.solver.client import ANYONE, SolverBusy

FINDING = "**Finding the cards…** It starts by itself when they are ready."


class StalledSolver:
    def __init__(self, solver, monkeypatch):
        self._solver, self._submit, self._monkeypatch = solver, solver.submit, monkeypatch
        self.asked = []
        monkeypatch.setattr(solver, "submit", self._hold)

    def _hold(self, *job, **who):
        self.asked.append((job, who, Future()))
        return self.asked[-1][-1]

    async def resume(self):
        self._monkeypatch.setattr(self._solver, "submit", self._submit)
        for job, who, held in self.asked:
            held.set_result(await asyncio.wrap_future(self._submit(*job, **who)))


@pytest.fixture
async def stalled(host, monkeypatch):
    monkeypatch.setattr("winery.play.modes.race.cards.PATIENCE", 0)
    solver = StalledSolver(host.services.solver, monkeypatch)
    working = asyncio.create_task(host.services.background.run())
    yield solver
    working.cancel()
    await asyncio.wait([working])


async def deals(host, **where):
    async with host.services.database.read() as connection:
        return list(await connection.scalars(sa.select(tables.games.c.deal).filter_by(**where)))


async def started_lobby(host, *, spares=False):
    one, two = host.person(1), host.person(2)
    for _ in () if spares else made_deals(FORTRESS, 1):
        await choose_spare(host.services, Deals(FORTRESS, 1), None)
    lobby = await two.press(await one.slash("race", game="fortress"), "Join")
    return await one.press(lobby, "Start")


async def once_running(host, lobby):
    while "Start" in host.now_showing(lobby).enabled:
        await host.settle(seconds=0.01)
    return host.now_showing(lobby)


@pytest.mark.slow
async def test_forty_newcomers_get_games_a_lesson_a_puzzle_and_a_lobby(host, stalled):
    async def arrive(person):
        for game in ("winery", "klondike"):
            await person.slash("new", game=game)
        await person.slash("learn")
        await person.slash("puzzle")
        return await person.slash("race")

    lobbies = await asyncio.gather(*(arrive(host.person(n)) for n in range(1, 41)))
    assert ["Start" in lobby.enabled for lobby in lobbies] == [True] * 40
    counts = [len(await deals(host, mode=mode)) for mode in ("solo", "lesson", "puzzle")]
    assert counts == [80, 40, 40]
    assert len(set(await deals(host, mode="solo"))) == 48


@pytest.mark.slow
async def test_a_player_gets_each_spare_once_whoever_else_has_had_it(host, stalled):
    spares = sorted(write_board(spare.cards) for spare in made_deals(WINERY, 1))
    for player in (1, 2):
        for _ in spares:
            await host.person(player).slash("new", difficulty="gentle")
            host.wait(minutes=2)
        assert sorted(await deals(host, owner_id=player)) == spares
    await host.person(2).start("new", difficulty="gentle")
    await until(lambda: [who["player"] for _, who, _ in stalled.asked if who["player"]] == [2])


async def test_deals_asked_for_at_once_differ_and_none_is_a_challenge(host, stalled):
    posted, *others = [one for one in spare_deals(FORTRESS) if one.rating.level == 9]
    async with host.services.database.write() as connection:
        await insert_challenge(connection, StoredChallenge(1, posted))
    for player in (1, 2):
        asking = (choose_deal(host.services, FORTRESS, None, 9, player) for _ in others)
        dealt = await asyncio.gather(*asking)
        assert sorted(one.number for one in dealt) == sorted(one.number for one in others)


@pytest.mark.slow
async def test_the_spares_last_for_a_whole_sprint(host, stalled):
    caller = Caller(1, "one")
    seat = await start_sprint(host.services, caller, WINERY)
    for _ in range(23):
        seat = await next_in_solo_sprint(host.services, seat)
    assert len(set(await deals(host))) == 24


async def test_a_start_with_no_fresh_deal_takes_a_spare_that_nobody_had_or_will_have(host, stalled):
    deals_of_level, count = Deals(FORTRESS, 1), len(made_deals(FORTRESS, 1))
    others = [await choose_spare(host.services, deals_of_level, 3) for _ in range(count - 1)]
    assert "My board" in (await started_lobby(host, spares=True)).enabled
    (raced,) = set(await deals(host))
    later = [await choose_spare(host.services, deals_of_level, 4) for _ in range(count)]
    assert later.pop() is None
    assert {one.cards for one in later} == {one.cards for one in others}
    assert raced not in [write_board(one.cards) for one in others]


async def test_a_contest_takes_no_spare_that_anyone_has_had(host, stalled):
    level_one = Deals(FORTRESS, 1)
    for _ in made_deals(FORTRESS, 1):
        await choose_spare(host.services, level_one, 1)
    assert await choose_spare(host.services, level_one, 2, contest=True) is None
    assert await choose_spare(host.services, level_one, 2) in made_deals(FORTRESS, 1)


@pytest.mark.slow
async def test_a_start_with_no_spare_left_waits_in_view_and_begins_by_itself(host, stalled):
    lobby = await started_lobby(host)
    await host.settle(minutes=1)
    assert host.now_showing(lobby).text.splitlines()[2] == FINDING
    assert lobby.text.splitlines()[2] == FINDING
    assert await deals(host) == []
    await stalled.resume()
    assert "My board" in (await once_running(host, lobby)).enabled
    mine, theirs = await deals(host)
    assert mine == theirs
    assert mine not in [write_board(spare.cards) for spare in made_deals(FORTRESS, 1)]


@pytest.mark.slow
async def test_a_solver_too_busy_for_the_host_refuses_no_lobby_and_no_start(host, monkeypatch):
    def submit(*job, player=None, payer=None):
        if player:
            raise SolverBusy("Too busy.")
        return real(*job)

    real = host.services.solver.submit
    monkeypatch.setattr(host.services.solver, "submit", submit)
    lobby = await started_lobby(host)
    assert lobby.text.splitlines()[2] == FINDING
    await host.settle(seconds=1)
    await do_next_chore(host.services)
    assert "My board" in (await once_running(host, lobby)).enabled


async def test_a_start_whose_cards_never_come_lapses(host, stalled):
    lobby = await started_lobby(host)
    await host.settle(minutes=15)
    lapsed = "This one lapsed, as I could not start it on time."
    assert host.now_showing(lobby).text.splitlines()[2] == lapsed


@pytest.mark.parametrize(
    ("command", "options"), [("new", {"deal": 1, "private": False}), ("race", {})]
)
async def test_a_public_answer_that_was_deferred_is_one_message(
    host, monkeypatch, command, options
):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 0)
    exchange = await host.person(1).start(command, **options)
    shown = await answer(exchange)
    await until(lambda: not host.bot.admission.in_flight)
    assert (exchange.kind, shown.private) == (5, False)
    assert list(host.discord.messages.values()) == [shown]


@pytest.mark.parametrize("kind", [0, 2, 5, 10, 11, 12, 13, 15, 16, 99, None])
async def test_a_channel_with_only_an_id_and_a_type_is_answered(host, monkeypatch, kind):
    def with_a_bare_channel(payload):
        channel = {"id": payload["channel_id"], "type": kind}
        del payload["channel"]
        return dispatch(payload if kind is None else payload | {"channel": channel})

    dispatch = host.discord.dispatch
    monkeypatch.setattr(host.discord, "dispatch", with_a_bare_channel)
    lobby = await host.person(2).press(await host.person(1).slash("race"), "Join")
    assert lobby.text.splitlines()[2:4] == ["1. user1 (host)", "2. user2"]


async def test_a_race_that_is_due_does_not_wait_for_a_restock(host, stalled, monkeypatch):
    def submit(*job, player=None, payer=None):
        if player:  # So the lobby finds no cards, as a series' next round has none.
            raise SolverBusy("Too busy.")
        return hold(*job, player=player)

    hold = host.services.solver.submit
    monkeypatch.setattr(host.services.solver, "submit", submit)
    restock(host.services, Deals(GAMES["castles-end"], 1))
    await until(lambda: stalled.asked)
    await started_lobby(host)
    await host.settle(seconds=1)
    await until(lambda: FORTRESS in [job[1] for job, _, _ in stalled.asked])
    asked = [(job[1].id, who["player"]) for job, who, _ in stalled.asked]
    assert asked[0] == ("castles-end", None)
    assert ("fortress", ANYONE) in asked
