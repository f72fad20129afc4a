"""The games that have been searched for the move that lost them, and the puzzles that wait."""

from collections.abc import Collection
from datetime import date, datetime

import sqlalchemy as sa

from winery.data.playing.games import Game, ModeName, Status
from winery.data.records import LosingChoice
from winery.data.storage.database import Connection, upsert
from winery.data.tables import games, second_chances

_IS_WAITING = second_chances.c.finding.is_not(None)


async def games_to_search(
    connection: Connection,
    modes: Collection[str],
    *,
    first_id: int,
    given_up_before: datetime,
    left_before: datetime,
    last_day: date,
    most_waiting: int,
    limit: int,
) -> list[int]:
    """Each player's latest game that was given up or left, and has not been searched."""
    theirs = sa.select(sa.func.count()).where(second_chances.c.player_id == games.c.owner_id)
    given_up = sa.and_(games.c.status == Status.GIVEN_UP, games.c.touched_at <= given_up_before)
    left = sa.and_(
        games.c.status == Status.PLAYING,
        games.c.mode == ModeName.SOLO,
        games.c.touched_at <= left_before,
    )
    latest = sa.func.max(games.c.id)
    query = sa.select(latest).where(
        games.c.id >= first_id,
        games.c.mode.in_(modes),
        games.c.turns != "",
        sa.or_(given_up, left),
        sa.or_(games.c.day.is_(None), games.c.day <= last_day),
        theirs.where(second_chances.c.game_id == games.c.id).scalar_subquery() == 0,
        theirs.where(_IS_WAITING).scalar_subquery() < most_waiting,
    )
    query = query.group_by(games.c.owner_id).order_by(latest.desc()).limit(limit)
    return list(await connection.scalars(query))


async def save_search(connection: Connection, game: Game, finding: LosingChoice | None) -> None:
    """Does nothing if the game has been searched already."""
    insert = upsert(connection, second_chances)
    values = insert.values(player_id=game.owner_id, game_id=game.id, finding=finding)
    await connection.execute(values.on_conflict_do_nothing())


async def waiting_chances(connection: Connection, player_id: int) -> dict[int, LosingChoice]:
    """By the id of the game that each comes from, the oldest first."""
    query = sa.select(second_chances.c.game_id, second_chances.c.finding).where(_IS_WAITING)
    rows = await connection.execute(query.filter_by(player_id=player_id).order_by("game_id"))
    return {row.game_id: row.finding for row in rows}


async def mark_dealt(connection: Connection, player_id: int, game_id: int) -> None:
    update = second_chances.update().filter_by(player_id=player_id, game_id=game_id)
    await connection.execute(update.values(finding=None))
