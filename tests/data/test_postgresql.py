"""PostgreSQL as providers host it: their URLs, a pooler, restarts and few rights."""

import asyncio
import traceback
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import psycopg
import pytest
import sqlalchemy as sa

from tests.players import stored
from tests.postgres import POOLER, SERVER, new_database, run_sql
from tests.released import SAMPLES, load_into
from tests.stocked import spare_deals
from winery.data.storage.copying import copy_database
from winery.data.storage.database import (
    ConnectionLost,
    connect,
    inspect_database,
    open_database,
    open_unchanged,
)
from winery.data.storage.migrate import revision_of
from winery.data.storage.postgresql_driver import ENCODING_HELP, UNREADABLE_URL, Connector, read_url
from winery.data.tables import members
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.play.game.actions import Line, Undo
from winery.play.game.creating import start_game
from winery.play.game.seats import Stale, act
from winery.play.players.membership import record_visit
from winery.play.runtime.services import Caller, Services

DEAL = spare_deals(WINERY)[0]
MOVE = Line(DEAL.rating.line.split()[0])


@pytest.fixture
async def url():
    async with new_database() as url:
        yield url


def name_in(url):
    return url.rpartition("/")[2]


async def setting(url, name):
    async with connect(url) as database, database.read() as connection:
        return await connection.scalar(sa.select(sa.func.current_setting(name)))


async def refusal_at_start(url):
    with pytest.raises(Refusal) as caught:
        async with open_database(url):
            pass
    return caught.value


@pytest.mark.parametrize(
    ("query", "options"),
    [
        (
            "sslmode=require&channel_binding=require",
            {"sslmode": "require", "channel_binding": "require"},
        ),
        (
            "sslmode=verify-full&sslrootcert=system",
            {"sslmode": "verify-full", "sslrootcert": "system"},
        ),
        ("ssl=true", {"sslmode": "require"}),
        ("user=me@there", {"user": "me@there"}),
    ],
)
def test_options_reach_libpq(query, options):
    assert read_url(f"postgres://db/w?{query}") == {"host": "db", "dbname": "w", **options}


@pytest.mark.parametrize("query", ["ssl=require", "search_path=winery"])
def test_an_option_that_libpq_does_not_know_is_refused_and_not_dropped(query):
    with pytest.raises(Refusal) as caught:
        read_url(f"postgresql://me:hunter2@db/w?{query}")
    assert str(caught.value) == UNREADABLE_URL


@pytest.mark.parametrize(
    ("given", "used"), [({}, "/system.pem"), ({"SSL_CERT_FILE": "/own.pem"}, "/own.pem")]
)
def test_the_systems_certificates_are_found_for_libpq(monkeypatch, given, used):
    paths = SimpleNamespace(cafile="/system.pem", capath=None)
    monkeypatch.setattr("ssl.get_default_verify_paths", lambda: paths)
    monkeypatch.setattr("os.environ", environment := dict(given))
    Connector("postgresql://db/w?sslrootcert=system")
    assert environment == {"SSL_CERT_FILE": used}


@pytest.mark.parametrize(
    ("written", "meant"),
    [("a#b", "a#b"), ("[ab]", "[ab]"), ("a?b", "a?b"), ("a%2Fb%40", "a/b@"), ("a:b", "a:b")],
)
def test_a_password_is_read_as_psql_reads_it(written, meant):
    assert read_url(f"postgresql://me:{written}@db/w")["password"] == meant


async def test_every_form_of_url_connects(url):
    port, name = urlsplit(url).port, name_in(url)
    sockets = (await setting(url, "unix_socket_directories")).split(",")[0]
    for form in [
        f"{url}?connect_timeout=10&channel_binding=prefer&keepalives_idle=30",
        url.replace("postgresql:", "postgres:"),
        url.replace("postgresql:", "postgresql+asyncpg:") + "?sslmode=prefer",
        url.replace("@", f"@{quote(f'{sockets}/none', safe='')}:{port},"),
        f"postgresql://winery@/{name}?host={sockets}&port={port}",
    ]:
        assert await setting(form, "port") == str(port)
    with_settings = f"{url}?options=-c%20work_mem%3D5MB%20-c%20search_path%3Da,b"
    assert await setting(with_settings, "work_mem") == "5MB"
    assert await setting(with_settings, "search_path") == "a,b"


@pytest.mark.parametrize(
    "password", ["hun/ter2", "12/hunter2", "hun@ter2", "hun%ter2", "1/hun?ter2", "1/hun?ter2=x"]
)
async def test_a_password_that_breaks_the_url_is_never_shown(url, password):
    refusal = await refusal_at_start(url.replace("@", f":{password}@"))
    assert str(refusal) == UNREADABLE_URL
    assert "ter2" not in "".join(traceback.format_exception(refusal))


@pytest.mark.parametrize("password", ["hun#ter2", "[hunter2]"])
async def test_a_failed_login_with_an_unencoded_password_says_to_encode_it(url, password):
    refusal = await refusal_at_start(url.replace("winery@", f"nobody:{password}@"))
    assert str(refusal).endswith(ENCODING_HELP)
    assert "ter2" not in "".join(traceback.format_exception(refusal))


@pytest.mark.skipif(not POOLER, reason="needs PgBouncer in WINERY_TEST_PGBOUNCER")
async def test_two_starts_and_eight_players_share_a_transaction_pooler(url):
    async def play(services, caller):
        await start_game(services, caller, DEAL)
        for action in [MOVE, Undo()] * 4:
            seat = await act(services, caller, action)
        return seat.game.revision

    async def process(players):
        async with open_database(url.replace(SERVER, POOLER)) as database:
            services = Services(database, None)
            return await asyncio.gather(*(play(services, Caller(n, "")) for n in players))

    assert await asyncio.gather(process([1, 2, 3, 4]), process([5, 6, 7, 8])) == [[8] * 4] * 2
    async with connect(url) as database, database.read() as connection:
        held = await connection.exec_driver_sql(
            "SELECT objid FROM pg_locks JOIN pg_database ON oid = database "
            "WHERE locktype = 'advisory' AND datname = current_database()"
        )
        assert held.all() == []


async def test_a_tap_outlasts_a_server_that_hangs_up_and_turns_it_away(url, monkeypatch):
    name, really_connect, turned_away = name_in(url), psycopg.AsyncConnection.connect, []

    async def back_after_one_refusal(*args, **options):
        try:
            return await really_connect(*args, **options)
        except psycopg.OperationalError:
            turned_away.append(options["dbname"])
            await run_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            raise

    async with open_database(url) as database:
        services, caller = Services(database, None), Caller(1, "")
        await start_game(services, caller, DEAL)
        await run_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await run_sql(
            "SELECT pg_terminate_backend(pid, 90000) FROM pg_stat_activity "
            f"WHERE datname = '{name}'"
        )
        monkeypatch.setattr(psycopg.AsyncConnection, "connect", back_after_one_refusal)
        assert (await act(services, caller, MOVE)).game.revision == 1
    assert turned_away == [name]


def hang_up_once(monkeypatch, where):
    """The next call of this query finds that the server has ended its connection."""

    async def query(connection, *args, **options):
        monkeypatch.undo()
        await connection.execute(sa.text("SELECT pg_terminate_backend(pg_backend_pid())"))

    monkeypatch.setattr(where, query)


@pytest.mark.parametrize(
    "where", ["winery.play.game.seats.load_player_and_game", "winery.play.game.seats.select_game"]
)
async def test_a_tap_that_is_cut_off_is_played_once_and_a_typed_move_is_not_repeated(
    url, monkeypatch, where
):
    async with open_database(url) as database:
        services, caller = Services(database, None), Caller(1, "")
        game = (await start_game(services, caller, DEAL)).game
        hang_up_once(monkeypatch, where)
        with pytest.raises(ConnectionLost):
            await act(services, caller, MOVE)
        hang_up_once(monkeypatch, where)
        game = (await act(services, caller, MOVE, game.id, seen=0)).game
    assert (game.revision, len(game.history.turns)) == (1, 1)


async def test_a_tap_whose_commit_stood_though_it_was_cut_off_is_not_played_again(url, monkeypatch):
    really_commit = psycopg.AsyncConnection.commit

    async def commit_unheard(connection):
        monkeypatch.undo()
        await really_commit(connection)
        await connection.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    async with open_database(url) as database:
        services, caller = Services(database, None), Caller(1, "")
        await start_game(services, caller, DEAL)
        game = (await act(services, caller, MOVE)).game
        monkeypatch.setattr(psycopg.AsyncConnection, "commit", commit_unheard)
        with pytest.raises(Stale) as stale:
            await act(services, caller, Undo(), game.id, seen=1)
    game = stale.value.seat.game
    assert (game.revision, game.history.turns) == (2, ())


async def test_a_user_who_may_not_create_tables_is_given_a_remedy_that_works(url):
    user = name_in(url)
    theirs = url.replace("winery@", f"{user}@")
    remedy = f"GRANT USAGE, CREATE ON SCHEMA public TO {user};"
    await run_sql(f"CREATE USER {user}; REVOKE CREATE ON SCHEMA public FROM PUBLIC", url)
    try:
        with pytest.raises(Refusal) as caught:
            await inspect_database(theirs)
        assert str(caught.value) == str(await refusal_at_start(theirs))
        assert str(caught.value).rpartition(": ")[2] == remedy
        await run_sql(remedy, url)
        async with open_database(theirs):
            assert await inspect_database(theirs) == f"{theirs} is up to date."
    finally:
        await run_sql(f"DROP OWNED BY {user}; DROP USER {user}", url)


async def test_a_read_only_database_fails_inspection(url):
    await run_sql(f"ALTER DATABASE {name_in(url)} SET default_transaction_read_only = on")
    with pytest.raises(Refusal, match="is read-only"):
        await inspect_database(url)


@pytest.mark.slow
async def test_sql_ascii_holds_any_name_and_any_game():
    async with new_database("template0 ENCODING SQL_ASCII") as url:
        async with open_database(url) as database:
            services, caller = Services(database, None), Caller(1, "Zoë 🍷", server_id=2)
            await record_visit(services, caller)
            await start_game(services, caller, DEAL)
            game = (await act(services, caller, Line(DEAL.rating.line))).game
            assert (await stored(services, game.id)).history == game.history
            async with database.read() as connection:
                assert await connection.scalar(sa.select(members.c.name)) == "Zoë 🍷"
        assert await inspect_database(url) == f"{url} is up to date."


async def test_an_encoding_that_cannot_hold_every_name_is_refused_at_the_start():
    async with new_database("template0 ENCODING LATIN1 LOCALE 'C'") as url:
        refusal = str(await refusal_at_start(url))
        assert refusal.startswith("The database's encoding is LATIN1, which cannot hold every")
        with pytest.raises(Refusal) as from_doctor:
            await inspect_database(url)
        assert str(from_doctor.value) == refusal


@pytest.mark.slow
async def test_an_old_latin1_database_is_copied_and_left_as_it_was(url):
    async with new_database("template0 ENCODING LATIN1 LOCALE 'C'") as source:
        async with connect(source) as database, database.write() as connection:
            before = await connection.run_sync(load_into, SAMPLES[0])
        async with open_unchanged(source) as old, open_database(url) as new:
            counts = await copy_database(old, new, lambda *_: None)
            async with old.read() as connection:
                assert await connection.run_sync(revision_of) == "0004"
    assert counts == {name: len(rows) for name, rows in before.items()}
    assert await inspect_database(url) == f"{url} is up to date."
