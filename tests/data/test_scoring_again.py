"""The migration to the one score leaves the boards that recording the same results would."""

from datetime import date, timedelta
from itertools import product
from random import Random

import pytest
import sqlalchemy as sa
from alembic import command

from tests.released import create_schema
from winery.data import tables
from winery.data.modes.daily import DAILIES, Result
from winery.data.server.moderation import RulingKind, apply
from winery.data.server.settings import save_member
from winery.data.storage.database import open_database
from winery.data.storage.migrate import configuration, stored_schema
from winery.play.modes.daily.standings import record

DAYS = [date(2026, 12, 26) + timedelta(n) for n in range(11)]
"""They span a week that is split between two months and two years."""


async def play(connection):
    random = Random(1)
    for player, server in product((1, 2, 3), (7, 8)):
        await save_member(connection, player, server, "name")
    await save_member(connection, 1, 8, "name", since=DAYS[-1])
    await apply(connection, RulingKind.EXCLUDED, player_id=2, server_id=8)
    await apply(
        connection, RulingKind.VOIDED, player_id=3, server_id=8, daily="gentle", day=DAYS[6]
    )
    for player, day, daily in product((1, 2, 3), DAYS, DAILIES):
        points = random.choice([0, 12, 40, 50, 77, 100, 135]) if player < 3 else 99
        if player < 3 or daily == "gentle":
            won = {"won": points >= 40, "assisted": points == 40, "points": points}
            await record(connection, Result(player, daily, day, 1, **won))


def migrate_with_old_scores(connection):
    held = {
        name: connection.execute(sa.select(tables.metadata.tables[name])).mappings().all()
        for name in ("results", "standings", "members", "voided", "exclusions")
    }
    tables.metadata.drop_all(connection)
    create_schema(connection, "0020")
    for table in stored_schema(connection).sorted_tables:
        if rows := held.get(table.name):
            connection.execute(table.insert(), [{c.name: r[c.name] for c in table.c} for r in rows])
    connection.exec_driver_sql("UPDATE standings SET score = 1 WHERE daily = 'both'")
    connection.exec_driver_sql("DELETE FROM standings WHERE daily = 'both' AND player_id = 3")
    command.upgrade(configuration(connection), "head")


@pytest.mark.slow
@pytest.mark.both_databases
async def test_stored_results_are_scored_again(database_url):
    async with open_database(database_url) as database, database.write() as connection:
        await play(connection)
        recorded = set(map(tuple, await connection.execute(sa.select(tables.standings))))
        await connection.run_sync(migrate_with_old_scores)
        assert set(map(tuple, await connection.execute(sa.select(tables.standings)))) == recorded
    assert (3, "week20261228", "both", 8, 5 * 99) in recorded
    latecomers = {row[1] for row in recorded if (row[0], *row[2:4]) == (1, "both", 8)}
    assert latecomers == {"today20270105", "week20270104", "month20270101", "all"}
