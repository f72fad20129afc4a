"""What one player asks for costs the same, however many others there are."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from tests.players import ONE, THREE, TWO, running_race
from tests.released import IN_PLAY, restored
from tests.timed import run_game_clocks
from winery.data import tables
from winery.data.game.games import load_game
from winery.data.modes.daily import Result
from winery.data.modes.race import running_races_like, save_race_cards_once
from winery.data.records import Deal
from winery.data.server.divisions import Week, named_places
from winery.data.storage import sqlite_driver
from winery.data.storage.database import open_database
from winery.engine.analysis.deal_identity import same_cards, search_keys
from winery.engine.cards import Suit, card_at
from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.rules import FORTRESS, GAMES
from winery.play.game.advice import give_hint
from winery.play.game.seats import find_seat
from winery.play.modes import solo
from winery.play.modes.daily.standings import record
from winery.play.modes.race import lobby
from winery.play.modes.race.progress import COUNTDOWN, LONGEST
from winery.play.modes.race.starting import current_state
from winery.play.players.membership import record_visit
from winery.play.players.personal_data import download, erase
from winery.play.runtime.services import Caller
from winery.play.server import divisions as drawing

MONDAY = date(2026, 3, 2)


@pytest.fixture
def work(monkeypatch):
    """The rows that each of SQLite's statements gave."""
    rows, execute = [], sqlite_driver._Cursor.execute

    def counted(cursor, *arguments):
        rows.append(len(execute(cursor, *arguments).fetchall()))
        return cursor

    monkeypatch.setattr(sqlite_driver._Cursor, "execute", counted)
    return rows


async def others_race(services, count, monkeypatch):
    """On numbered deals from 1000, which need no solver."""

    async def deal_by_number(services, race, player):
        async with services.database.write() as connection:
            await save_race_cards_once(connection, race.id, Deal(deal(FORTRESS, player), None))

    monkeypatch.setattr("winery.play.modes.race.cards.look_for_cards", deal_by_number)
    for n in range(1000, 1000 + count):
        host = Caller(n, "host")
        race_id = (await lobby.open_lobby(services, host, FORTRESS, 7)).race.id
        await lobby.join(services, Caller(-n, "guest"), race_id)
        await lobby.start(services, host, race_id)
    services.now.time += COUNTDOWN
    await run_game_clocks(services)


@pytest.mark.slow
async def test_other_peoples_races_cost_nothing_and_stay_guarded(services, work, monkeypatch):
    async def cost(caller):
        work.clear()
        await solo.new_game(services, caller, FORTRESS, 3)
        await give_hint(services, caller, None, None, consent=True)
        await download(services, caller)
        await run_game_clocks(services)
        return len(work), sum(work)

    await cost(THREE)  # The deal's rating is stored once.
    alone = await cost(ONE)
    await others_race(services, 40, monkeypatch)
    assert await cost(TWO) == alone
    with pytest.raises(Refusal, match="a race that is running"):
        await solo.new_game(services, ONE, FORTRESS, 1020)


@pytest.mark.both_databases
async def test_a_race_is_in_the_index_only_while_it_runs(services):
    race_id = await running_race(services, ONE, TWO)
    cards = (await find_seat(services, ONE)).game.history.start
    for expected in ([race_id], []):
        async with services.database.read() as connection:
            assert await running_races_like(connection, cards) == expected
        services.now.time += LONGEST
        await current_state(services, race_id)


@given(st.sampled_from(list(GAMES)), st.sampled_from(list(GAMES)), st.integers(1, 9999))
def test_the_keys_find_every_disguise_that_is_recognised(game, renamed, number):
    random, cards = Random(number), deal(GAMES[game], number)
    suits, turn = random.sample(list(Suit), 4), random.choice([1, 1, 5])
    height = random.choice([0, 1, 2, 3, 99])
    piles = [
        tuple(
            card_at(c.rank, suits[c.suit], turn) for c in pile[: random.randint(height, height + 2)]
        )
        for pile in random.sample(cards.piles, len(cards.piles))
    ]
    disguised = replace(cards, rules=GAMES[renamed], piles=tuple(piles))
    for raced, dealt in ((cards, disguised), (disguised, cards)):
        is_found = any(
            one.shape == other.shape
            or len({*one.pairs} & {*other.pairs}) >= min(one.needed, other.needed)
            for one in search_keys(raced)
            for other in search_keys(dealt)
        )
        assert is_found or not same_cards(raced, dealt)


async def large_server(services, size):
    """Each won on Sunday, and the higher ids scored more."""
    ids, sunday = range(1, size + 1), MONDAY - timedelta(days=1)
    async with services.database.write() as connection:
        members = [{"player_id": n, "server_id": 9, "name": f"p{n}"} for n in ids]
        await connection.execute(tables.members.insert(), members)
        results = [
            vars(Result(n, "winery", sunday - timedelta(days=d), 1, True, points=(n + d) // 2))
            for n in ids
            for d in (0, 1)
        ]
        await connection.execute(tables.results.insert(), results)


async def first_daily(services, player_id):
    async with services.database.write() as connection:
        await record(connection, Result(player_id, "winery", MONDAY, 1))
        await drawing.place_player(connection, player_id, MONDAY, services.now())


async def divisions(services):
    async with services.database.read() as connection:
        return {
            one.player_id: one.division for one in await named_places(connection, Week(9, MONDAY))
        }


async def test_mondays_first_daily_leaves_a_large_servers_drawing_to_the_timer(services, work):
    await large_server(services, 296)
    work.clear()
    await first_daily(services, 1)
    assert sum(work) < 20
    work.clear()
    await drawing.draw_marked_weeks(services)
    assert sum(rows > 50 for rows in work) == 2  # Only the list of ids is read whole.
    assert await divisions(services) == {n: 37 - (n - 1) // 8 for n in range(1, 297)}


@pytest.mark.both_databases
async def test_a_drawing_allows_for_those_who_come_and_go_meanwhile(services, monkeypatch):
    await large_server(services, 64)
    await first_daily(services, 1)
    work_out = drawing._places

    async def slowly(connection, week):
        places = await work_out(connection, week)
        await erase(services, TWO)
        await record_visit(services, Caller(99, "new", 9))
        await first_daily(services, 99)
        return places

    monkeypatch.setattr(drawing, "_places", slowly)
    await drawing.draw_marked_weeks(services)
    assert await divisions(services) == {n: 8 - (n - 1) // 8 for n in range(1, 65) if n != 2} | {
        99: 8
    }
    async with services.database.read() as connection:
        assert TWO.id not in set(await connection.scalars(sa.select(tables.division_places)))


async def test_a_race_that_was_running_at_an_upgrade_stays_guarded(tmp_path):
    races, games = tables.races.c, tables.games.c
    async with (
        open_database(restored(IN_PLAY[-1], tmp_path)) as database,
        database.read() as connection,
    ):
        running = list(await connection.scalars(sa.select(races.id).filter_by(stage="running")))
        racers = await connection.scalars(sa.select(games.id).filter_by(mode="race"))
        cards = (await load_game(connection, max(racers))).history.start
        assert len(running) == 2
        assert sorted(await running_races_like(connection, cards)) == sorted(running)
