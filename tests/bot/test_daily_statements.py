"""How many statements the dailies' busiest paths send to the database."""

from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from tests.dailies import todays_deal, win
from tests.organising import manager, score
from winery.data.posts import latest_day_post
from winery.play.server.day_post import current_day_post


@contextmanager
def statements():
    sent = []

    def note(_connection, _cursor, statement, *_):
        if statement.split()[0] in ("SELECT", "INSERT", "UPDATE", "DELETE"):
            sent.append(statement)

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        yield sent
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)


def reads_of(table, sent):
    return sum(one.startswith("SELECT") and f"FROM {table}" in one for one in sent)


async def test_opening_a_daily_reads_the_players_day_once(room, one, two):
    await two.slash("daily")
    await one.slash("stats")
    with statements() as begun:
        await one.slash("daily")
    with statements() as resumed:
        await one.slash("daily")
    counts = [(len(sent), reads_of("open_days", sent)) for sent in (begun, resumed)]
    assert counts == [(30, 1), (8, 1)]


@pytest.mark.parametrize("others", [1, 5])
async def test_a_finish_costs_the_same_however_many_have_played(room, one, others):
    for n in range(others):
        await score(room.join(f"p{n}"), room.clock().date(), 50 + n)
    await one.slash("daily", game="fortress")
    line = (await todays_deal(room)).rating.line
    with statements() as sent:
        await one.slash("move", moves=line)
    assert len(sent) == 35


async def test_the_days_post_is_read_in_a_fixed_number_of_statements(room, one):
    await manager(room)
    await win(one)
    await room.wait(hours=18)
    await room.recaps()
    async with room.services.database.read() as connection:
        (post_id,) = await latest_day_post(connection, room.guild.id)
    with statements() as sent:
        await current_day_post(room.services, post_id)
    assert len(sent) == 13
