"""What changes of time zone have done to each player's days."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, upsert
from winery.data.tables import games, open_days, players, results, short_days


class OpenDay(NamedTuple):
    """The earliest day that had not ended for a player when their zone last changed."""

    day: date
    ends_at: datetime
    """Its midnight in the most westerly zone that they have had during it."""


class Mover(NamedTuple):
    """A player whose zone is about to change."""

    player_id: int
    open_day: OpenDay | None
    has_played_before: bool


async def lock_movers(connection: Connection, midnight: datetime, **who: int | None) -> list[Mover]:
    """Lock and return the players whose columns have the values in `who`.

    `midnight` began their present day, and is in the zone that they are leaving.
    """
    has_played = sa.or_(
        sa.exists().where(games.c.owner_id == players.c.id, games.c.started_at < midnight),
        sa.exists().where(results.c.player_id == players.c.id, results.c.day < midnight.date()),
    )
    query = (
        sa.select(players.c.id, open_days.c.day, open_days.c.ends_at, has_played)
        .outerjoin(open_days, open_days.c.player_id == players.c.id)
        .where(*(players.c[name] == value for name, value in who.items()))
        .order_by(players.c.id)
        .with_for_update(of=players)
    )
    return [
        Mover(player_id, OpenDay(day, ends_at) if day else None, bool(played))
        for player_id, day, ends_at, played in await connection.execute(query)
    ]


async def save_open_days(connection: Connection, by_player: Mapping[int, OpenDay]) -> None:
    if rows := [{"player_id": id_, **one._asdict()} for id_, one in by_player.items()]:
        insert = upsert(connection, open_days)
        changes = {name: insert.excluded[name] for name in OpenDay._fields}
        await connection.execute(
            insert.on_conflict_do_update(index_elements=["player_id"], set_=changes), rows
        )


async def add_short_days(connection: Connection, days: list[tuple[int, date]]) -> None:
    if rows := [{"player_id": player_id, "day": day} for player_id, day in days]:
        await connection.execute(upsert(connection, short_days).on_conflict_do_nothing(), rows)


async def forget_short_days(connection: Connection, since: Mapping[int, date]) -> None:
    """Delete each player's short days from the day given for them onwards."""
    if rows := [{"player": player_id, "first": day} for player_id, day in since.items()]:
        theirs = short_days.delete().where(short_days.c.player_id == sa.bindparam("player"))
        await connection.execute(theirs.where(short_days.c.day >= sa.bindparam("first")), rows)
