"""Leaderboards, kept sorted.

Each player has a row on every board they appear on, rewritten from their results whenever one
changes. That costs a few writes a move, and lets any page of any board be read from one index.
"""

from collections.abc import Mapping
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, upsert
from winery.data.tables import members, players, standings

GLOBAL = 0
"""Used in place of a server's id, for the global board."""


class Board(NamedTuple):
    period: str
    rules: str
    server_id: int

    @property
    def rows(self) -> sa.ColumnElement[bool]:
        return sa.and_(*(standings.c[name] == value for name, value in self._asdict().items()))


async def replace_scores(
    connection: Connection, player_id: int, periods: list[str] | None, scores: Mapping[Board, int]
) -> None:
    """Make these the player's only rows for these periods, or for all."""
    old = standings.delete().filter_by(player_id=player_id)
    await connection.execute(old if periods is None else old.where(standings.c.period.in_(periods)))
    rows = [
        {"player_id": player_id, "score": score, **board._asdict()}
        for board, score in scores.items()
    ]
    if rows:
        await connection.execute(standings.insert(), rows)


async def copy_scores(connection: Connection, player_id: int, server_id: int) -> None:
    """Put a player on the boards of a server that is new to them."""
    own = standings.c
    theirs = sa.select(
        own.player_id, own.period, own.rules, sa.literal(server_id, sa.BigInteger), own.score
    )
    theirs = theirs.where(own.player_id == player_id, own.server_id == GLOBAL)
    insert = upsert(connection, standings).from_select(list(own), theirs)
    await connection.execute(insert.on_conflict_do_nothing())


async def count_above(connection: Connection, board: Board, score: int = -1) -> int:
    query = sa.select(sa.func.count()).where(board.rows, standings.c.score > score)
    return await connection.scalar(query) or 0


async def score_of(connection: Connection, board: Board, player_id: int) -> int | None:
    query = sa.select(standings.c.score).where(board.rows, standings.c.player_id == player_id)
    score: int | None = await connection.scalar(query)
    return score


async def top_scores(
    connection: Connection, board: Board, skip: int, limit: int
) -> list[tuple[int, int]]:
    """Player and score, best first."""
    query = sa.select(standings.c.player_id, standings.c.score).where(board.rows)
    query = query.order_by(standings.c.score.desc(), standings.c.player_id.desc())
    return [
        (id_, score) for id_, score in await connection.execute(query.offset(skip).limit(limit))
    ]


async def names_on(connection: Connection, board: Board, ids: list[int]) -> dict[int, str | None]:
    if board.server_id == GLOBAL:
        query = sa.select(players.c.id, players.c.public_name).where(players.c.id.in_(ids))
    else:
        query = sa.select(members.c.player_id, members.c.name).where(
            members.c.player_id.in_(ids), members.c.server_id == board.server_id
        )
    return {id_: name for id_, name in await connection.execute(query)}  # noqa: C416


async def forget_periods(connection: Connection, first: str, before: str) -> None:
    period = standings.c.period
    await connection.execute(standings.delete().where(period >= first, period < before))
