"""Daily deals, each player's one ranked result at them, and the leaderboards.

Each player has a row on every board they appear on, rewritten from their results whenever one
changes. That costs a few writes a move, and lets any page of any board be read from one index.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, NamedTuple

import sqlalchemy as sa

from winery.data.records import Deal
from winery.data.storage.database import Connection, put, put_once
from winery.data.tables import dailies, members, players, results, standings, voided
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


async def load_daily(connection: Connection, daily: Daily, day: date) -> Deal | None:
    query = sa.select(dailies).filter_by(day=day, daily=daily.id)
    if not (row := (await connection.execute(query)).first()):
        return None
    return Deal(read_printed_board(row.deal, daily.rules), None, row.rating, day, daily.id)


async def save_daily_once(connection: Connection, daily: Daily, day: date, deal: Deal) -> None:
    cards = write_board(deal.cards)
    await put_once(connection, dailies, day=day, daily=daily.id, deal=cards, rating=deal.rating)


async def load_result(
    connection: Connection, player_id: int, daily: str, day: date
) -> Result | None:
    query = sa.select(results).filter_by(player_id=player_id, daily=daily, day=day)
    row = (await connection.execute(query)).first()
    return Result(**row._asdict()) if row else None


async def player_results(
    connection: Connection, player_id: int, since: date = date.min
) -> list[Result]:
    query = sa.select(results).filter_by(player_id=player_id).where(results.c.day >= since)
    return [Result(*row) for row in await connection.execute(query.order_by(results.c.day))]


async def save_result(connection: Connection, result: Result) -> None:
    await put(connection, results, asdict(result))


async def players_with_results(connection: Connection) -> list[int]:
    return list(await connection.scalars(sa.select(results.c.player_id).distinct()))


GLOBAL = 0
"""Used in place of a server's id, for the global board."""
OVERALL = "both"
"""Used in place of a daily's id, for the board of the one score."""


class Board(NamedTuple):
    period: str
    daily: str
    server_id: int
    span: tuple[date, date]
    """The first and last days of its period."""

    @property
    def key(self) -> dict[str, object]:
        return {"period": self.period, "daily": self.daily, "server_id": self.server_id}


class Entry(NamedTuple):
    """A player's row in a leaderboard or a division's table."""

    rank: int
    player_id: int
    name: str | None
    """None for someone who has not chosen to be named on the global board."""
    score: int
    result: Result | None = None
    """Set only on one daily's board for one day."""
    has_won: bool = True
    """Whether they won in the period, which a medal needs, and a place on a public board."""


class Place(NamedTuple):
    rank: int
    players: int


async def replace_scores(
    connection: Connection, player_id: int, periods: list[str] | None, scores: Mapping[Board, int]
) -> None:
    """Make these the player's only rows for these periods, or for all."""
    old = standings.delete().filter_by(player_id=player_id)
    await connection.execute(old if periods is None else old.where(standings.c.period.in_(periods)))
    if rows := [board.key | {"player_id": player_id, "score": n} for board, n in scores.items()]:
        await connection.execute(standings.insert(), rows)


def _count(board: Board, *conditions: sa.ColumnElement[bool]) -> sa.ScalarSelect[int]:
    query = sa.select(sa.func.count()).select_from(standings).filter_by(**board.key)
    return query.where(*conditions).scalar_subquery()


async def count_on(connection: Connection, board: Board) -> int:
    return await connection.scalar(sa.select(_count(board))) or 0


async def place_on(connection: Connection, board: Board, player_id: int) -> Place | None:
    own = sa.select(standings).filter_by(**board.key, player_id=player_id).subquery()
    query = sa.select(1 + _count(board, standings.c.score > own.c.score), _count(board))
    row = (await connection.execute(query.select_from(own))).first()
    return Place(*row) if row else None


async def entries_on(
    connection: Connection, board: Board, limit: int | None = None, skip: int = 0, **only: int
) -> list[Entry]:
    """Return some of a board's rows, the best first, or with `player_id` only that player's."""
    rows = sa.select(*standings.c["player_id", "score"]).filter_by(**board.key, **only)
    rows = rows.order_by(standings.c.score.desc(), standings.c.player_id.desc())
    row = rows.offset(skip).limit(limit).cte().c
    # The best of these rows may tie with one that was skipped, so its rank is counted.
    best = sa.select(sa.func.max(row.score)).correlate(None).scalar_subquery()
    among = sa.func.rank().over(order_by=row.score.desc())
    rank = sa.case((among == 1, 1 + _count(board, standings.c.score > best)), else_=skip + among)
    name = sa.select(members.c.name).filter_by(player_id=row.player_id, server_id=board.server_id)
    if board.server_id == GLOBAL:
        name = sa.select(players.c.public_name).filter_by(id=row.player_id)

    counted = sa.and_(
        results.c.player_id == row.player_id,
        results.c.daily.in_(list(DAILIES) if board.daily == OVERALL else [board.daily]),
        results.c.day.between(*board.span),
    )
    same = (voided.c[key.name] == key for key in results.primary_key)
    is_void = sa.exists().where(voided.c.server_id == board.server_id, *same)
    has_won = sa.exists().where(counted, results.c.won, ~is_void).correlate_except(results)
    query: sa.Select[*tuple[Any, ...]]
    query = sa.select(rank, row.player_id, name.scalar_subquery(), row.score, has_won)
    if board.daily != OVERALL and board.span[0] == board.span[1]:
        query = query.add_columns(results).where(counted)
    found = await connection.execute(query.order_by(row.score.desc(), row.player_id.desc()))
    return [
        Entry(rank, id_, name, score, Result(*result) if result else None, won)
        for rank, id_, name, score, won, *result in found
    ]


async def forget_periods(connection: Connection, first: str, before: str) -> None:
    period = standings.c.period
    await connection.execute(standings.delete().where(period >= first, period < before))
