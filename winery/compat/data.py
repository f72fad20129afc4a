"""Released queries that Winery itself no longer makes."""

from collections.abc import Mapping
from datetime import date

import sqlalchemy as sa

from winery.data.server.servers import Server, servers_of, servers_set_up
from winery.data.server.standings import GLOBAL
from winery.data.storage.database import Connection, upsert
from winery.data.tables import results, standings


async def points_between(
    connection: Connection, player_id: int, rules: str, spans: list[tuple[date, date]]
) -> list[int]:
    """The player's total for each span of days."""
    totals = (
        sa.func.sum(sa.case((results.c.day.between(*span), results.c.points), else_=0))
        for span in spans
    )
    query = sa.select(*totals).where(results.c.player_id == player_id, results.c.rules == rules)
    return list((await connection.execute(query)).one())


async def set_scores(
    connection: Connection, player_id: int, rules: str, scores: Mapping[str, int]
) -> None:
    """Set a player's score for each period, globally and in every server of theirs."""
    servers = await servers_of(connection, player_id)
    rows = [
        {"player_id": player_id, "period": period, "rules": rules, "server_id": id_, "score": score}
        for id_ in (GLOBAL, *servers)
        for period, score in scores.items()
    ]
    insert = upsert(connection, standings)
    replace = insert.on_conflict_do_update(
        index_elements=list(standings.primary_key), set_={"score": insert.excluded.score}
    )
    await connection.execute(replace, rows)


async def servers_due(connection: Connection, day: date) -> list[Server]:
    servers = await servers_set_up(connection)
    return [one for one in servers if one.channel_id and (one.recapped or date.min) < day]
