"""Daily deals, each player's one ranked result at them, and the leaderboards.

Each player has a row on every board they appear on, rewritten from their results whenever one
changes. That costs a few writes a move, and lets any page of any board be read from one index.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.records import Deal
from winery.data.storage.database import Connection, put, upsert
from winery.data.tables import dailies, members, players, results, standings
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.rules import FORTRESS, WINERY, Rules
from winery.words import tr


@dataclass(frozen=True)
class Daily:
    """One of the deals that every day has."""

    id: str
    name: str
    """The gentle daily's is a message, so it needs `say` unless it is a field or a label."""
    rules: Rules

    @property
    def title(self) -> str:
        if self == GENTLE_DAILY:
            return tr("Gentle daily")
        return tr("{game} daily", game=self.name)


WINERY_DAILY = Daily(WINERY.id, WINERY.name, WINERY)
FORTRESS_DAILY = Daily(FORTRESS.id, FORTRESS.name, FORTRESS)
MAIN_DAILIES = WINERY_DAILY, FORTRESS_DAILY
# Translators: the name of the easy daily, on buttons beside Winery and Fortress.
GENTLE_DAILY = Daily("gentle", tr("Gentle"), WINERY)
DAILIES = {daily.id: daily for daily in (*MAIN_DAILIES, GENTLE_DAILY)}


@dataclass(frozen=True)
class Result:
    player_id: int
    daily: str
    """The id of its `Daily`."""
    day: date
    game_id: int
    won: bool = False
    assisted: bool = False
    cards_home: int = 0
    """The most that have been home at any point."""
    moves: int = 0
    undos: int = 0
    seconds: int = 0
    points: int = 0
    first_moves: int = 0
    """The moves of the first win, if a shorter one has replaced it."""
    improvable: bool = False
    """Whether a shorter win would replace it, until the player's day closes."""

    @property
    def is_main(self) -> bool:
        return self.daily != GENTLE_DAILY.id


async def load_daily(connection: Connection, daily: Daily, day: date) -> Deal | None:
    query = sa.select(dailies).where(dailies.c.day == day, dailies.c.daily == daily.id)
    row = (await connection.execute(query)).first()
    return (
        Deal(read_printed_board(row.deal, daily.rules), None, row.rating, day, daily.id)
        if row
        else None
    )


async def save_daily_once(connection: Connection, daily: Daily, day: date, deal: Deal) -> None:
    """Store a day's deal, unless that daily already has one."""
    values = {"daily": daily.id, "deal": write_board(deal.cards), "rating": deal.rating}
    await connection.execute(
        upsert(connection, dailies).values(day=day, **values).on_conflict_do_nothing()
    )


async def load_result(
    connection: Connection, player_id: int, daily: str, day: date
) -> Result | None:
    query = sa.select(results).filter_by(player_id=player_id, daily=daily, day=day)
    row = (await connection.execute(query)).first()
    return Result(**row._asdict()) if row else None


async def results_of(
    connection: Connection, ids: list[int], daily: str, day: date
) -> dict[int, Result]:
    query = sa.select(results).filter_by(daily=daily, day=day).where(results.c.player_id.in_(ids))
    return {row.player_id: Result(**row._asdict()) for row in await connection.execute(query)}


async def player_results(connection: Connection, player_id: int) -> list[Result]:
    query = sa.select(*(results.c[field.name] for field in fields(Result)))
    rows = await connection.execute(query.filter_by(player_id=player_id).order_by(results.c.day))
    return [Result(*row) for row in rows.all()]


async def save_result(connection: Connection, result: Result) -> None:
    await put(connection, results, asdict(result))


async def players_with_results(connection: Connection) -> list[int]:
    return list(await connection.scalars(sa.select(results.c.player_id).distinct()))


GLOBAL = 0
"""Used in place of a server's id, for the global board."""


class Board(NamedTuple):
    period: str
    daily: str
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


async def joined_on(connection: Connection, player_id: int) -> dict[int, date]:
    """Return the day on which a player came to each of their servers, and to the global board."""
    query = sa.select(members.c.server_id, members.c.since).filter_by(player_id=player_id)
    rows = await connection.execute(query)
    return {GLOBAL: date.min} | {server_id: since or date.min for server_id, since in rows}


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
    """Return players and their scores, the best first."""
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
