"""What a server's members have played, leaving out voided results and excluded players."""

import asyncio
from collections.abc import AsyncIterator, Collection
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

import sqlalchemy as sa

from winery.data.game.games import HAS_A_MOVE
from winery.data.modes.daily import DAILIES, GENTLE_DAILY, Result
from winery.data.players.achievements import Milestone
from winery.data.storage.database import Connection
from winery.data.tables import (
    dailies,
    daily_puzzles,
    entrants,
    exclusions,
    games,
    members,
    milestones,
    puzzle_results,
    results,
    voided,
)

_JOINED_ON = sa.func.coalesce(members.c.since, date(2000, 1, 1))
_ANY_DAILY = results.c.daily.in_(list(DAILIES))
"""Always true. It lets the database use the primary key, instead of scanning a player's results."""


_SERVER = sa.bindparam("server", type_=sa.BigInteger)
_DAY, _LAST_DAY = sa.bindparam("on", type_=sa.Date), sa.bindparam("last", type_=sa.Date)


def _of_members(table: sa.Table) -> sa.Select[*tuple[Any, ...]]:
    """Select the table's rows for a server's members, without the voided and the excluded."""
    query = sa.select(table).select_from(
        members.join(table, table.c.player_id == members.c.player_id)
    )
    for ruled in (exclusions, voided) if "daily" in table.c else (exclusions,):
        same = (key == table.c[key.name] for key in ruled.c if key.name != "server_id")
        query = query.where(~sa.exists().where(ruled.c.server_id == _SERVER, *same))
    return query.where(members.c.server_id == _SERVER)


def _days_won(dealt: sa.Table, table: sa.Table, won: sa.Column[bool]) -> sa.Select[date]:
    """Select the days won. An EXISTS stops at each deal's first winner, so few results are read."""
    first_joined = sa.select(sa.func.min(_JOINED_ON)).where(members.c.server_id == _SERVER)
    same = (table.c[column.name] == column for column in dealt.primary_key)
    wins = _of_members(table).where(won, table.c.day >= _JOINED_ON, *same)
    return sa.select(dealt.c.day).where(
        dealt.c.day >= first_joined.scalar_subquery(), wins.exists()
    )


def _was_played(table: sa.Table, got_far: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    """Match a result with a move behind it. Merely opening a deal stores one too."""
    moved = sa.exists().where(games.c.id == table.c.game_id, HAS_A_MOVE).correlate(table)
    return sa.or_(got_far, moved)


def _last_day(table: sa.Table, *played: sa.ColumnElement[bool]) -> sa.Select[date]:
    query = _of_members(table).with_only_columns(sa.func.max(table.c.day))
    return query.where(*played, table.c.day >= _DAY)


# These are built once, as building one takes longer than running it, and every server needs them
# at the same hour.
_DAYS_WON = sa.union(
    _days_won(dailies, results, results.c.won),
    _days_won(daily_puzzles, puzzle_results, puzzle_results.c.solved),
)
_PLAYED = _was_played(results, sa.or_(results.c.won, results.c.cards_home > 0))
_LAST_DAYS = sa.union(
    _last_day(results, _ANY_DAILY, _PLAYED),
    _last_day(puzzle_results, _was_played(puzzle_results, puzzle_results.c.solved)),
)
_WAS_THERE = sa.bindparam("joined_by", type_=sa.Date) >= _JOINED_ON
_RESULTS = (
    _of_members(results)
    .add_columns(members.c.name)
    .where(results.c.day == _DAY, _ANY_DAILY, _WAS_THERE, _PLAYED)
    .order_by(results.c.game_id, results.c.player_id)
)
_SOLVERS = (
    _of_members(puzzle_results)
    .with_only_columns(members.c.name, sa.func.coalesce(games.c.assisted, False))
    .where(puzzle_results.c.day == _DAY, puzzle_results.c.solved, _WAS_THERE)
    .outerjoin(games, games.c.id == puzzle_results.c.game_id)
    .order_by(puzzle_results.c.game_id)
)
_MILESTONES = (
    _of_members(milestones).add_columns(members.c.name).where(milestones.c.day == _DAY, _WAS_THERE)
)
_IN_SPAN = _of_members(results).where(_ANY_DAILY, results.c.day.between(_DAY, _LAST_DAY))
_RESULTS_OF_SOME = _IN_SPAN.where(members.c.player_id.in_(sa.bindparam("players", expanding=True)))
_PLAYERS = _IN_SPAN.with_only_columns(members.c.player_id).where(_WAS_THERE).distinct()
_PLAYERS_AT_A_TIME = 20


async def days_won_in_server(connection: Connection, server_id: int) -> set[date]:
    """Return the days on which a member won a daily or solved the puzzle, since they came."""
    return set(await connection.scalars(_DAYS_WON, {"server": server_id}))


async def members_results(
    connection: Connection, server_id: int, day: date, joined_by: date
) -> list[tuple[str, Result]]:
    """Return the results of those who made a move on a day, with names, the oldest game first."""
    values = {"server": server_id, "on": day, "joined_by": joined_by}
    rows = await connection.execute(_RESULTS, values)
    return await asyncio.to_thread(lambda: [(name, Result(*row)) for *row, name in rows])


async def players_between(
    connection: Connection,
    server_id: int,
    span: tuple[date, date],
    joined_by: date = date.max,
    most: int | None = None,
) -> list[int]:
    values = {"server": server_id, "on": span[0], "last": span[1], "joined_by": joined_by}
    return sorted(await connection.scalars(_PLAYERS.limit(most), values))


async def results_by_player(
    connection: Connection, server_id: int, span: tuple[date, date], ids: list[int]
) -> AsyncIterator[tuple[int, list[Result]]]:
    """Yield each of these members with their results, reading a few at a time to hold nobody up."""
    values = {"server": server_id, "on": span[0], "last": span[1]}
    for start in range(0, len(ids), _PLAYERS_AT_A_TIME):
        some: dict[int, list[Result]] = {id_: [] for id_ in ids[start : start + _PLAYERS_AT_A_TIME]}
        for row in await connection.execute(_RESULTS_OF_SOME, values | {"players": list(some)}):
            some[row.player_id].append(Result(*row))
        for player in some.items():
            yield player


async def count_main_winners(
    connection: Connection, span: tuple[date, date], server_id: int | None, player_id: int = 0
) -> tuple[int, int]:
    """Count who won a main daily unassisted on at least half of their days, and all who played.

    They are a server's members, or without a server the one player.
    """
    day, own = results.c.day, sa.select(results).filter_by(player_id=player_id)
    is_main_win = results.c.won & ~results.c.assisted & (results.c.daily != GENTLE_DAILY.id)
    days = sa.func.count(day.distinct())
    query = _IN_SPAN if server_id else own.where(day.between(_DAY, _LAST_DAY))
    query = query.with_only_columns(2 * days.filter(is_main_win) >= days)
    values = {"server": server_id, "on": span[0], "last": span[1]}
    found = list(await connection.scalars(query.group_by(results.c.player_id), values))
    return sum(found), len(found)


async def puzzle_solvers(
    connection: Connection, server_id: int, day: date, joined_by: date
) -> list[tuple[str, bool]]:
    """Return who solved a day's puzzle, by name, and whether each saw the answer first."""
    values = {"server": server_id, "on": day, "joined_by": joined_by}
    return [(name, assisted) for name, assisted in await connection.execute(_SOLVERS, values)]


async def members_milestones(
    connection: Connection, server_id: int, day: date, joined_by: date
) -> list[tuple[str, Milestone]]:
    values = {"server": server_id, "on": day, "joined_by": joined_by}
    rows = await connection.execute(_MILESTONES, values)
    return [(name, Milestone(*row)) for *row, name in rows]


async def last_played_in_server(connection: Connection, server_id: int, since: date) -> date | None:
    """Return the last day, from `since` on, on which a member played a daily or the puzzle."""
    days = await connection.scalars(_LAST_DAYS, {"server": server_id, "on": since})
    return max(filter(None, days), default=None)


_OLDEST_RESUMED = timedelta(weeks=8)
"""Games are indexed by their start, so one that was begun longer ago is not looked at."""


class Turnout(NamedTuple):
    new: int
    """They had not played before that week, or first came to this server in it."""
    came_back: int

    @property
    def played(self) -> int:
        return self.new + self.came_back


async def count_turnout(
    connection: Connection,
    server_id: int,
    monday: date,
    zone: tzinfo,
    joined_before: date,
    shared_modes: Collection[str],
) -> Turnout:
    """Count the members who made a move in a week, and have used the bot here since it began.

    The others' play is not this server's business. Moves have no times, so a game counts when it
    was begun and when it was last played.
    """
    start = datetime.combine(monday, time(), zone)
    end = start + timedelta(weeks=1)

    def has_game(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
        own = sa.exists().where(
            games.c.owner_id == members.c.player_id,
            games.c.mode.not_in(shared_modes),
            HAS_A_MOVE,
            *conditions,
        )
        joined = sa.exists().where(
            entrants.c.player_id == members.c.player_id,
            games.c.id == entrants.c.event_id,
            *conditions,
        )
        return sa.or_(own, joined)

    begun, touched = games.c.started_at, games.c.touched_at
    played = sa.or_(
        has_game(begun >= start, begun < end),
        has_game(begun >= start - _OLDEST_RESUMED, begun < start, touched >= start, touched < end),
    )
    came_back = sa.func.count().filter(has_game(begun < start), monday > _JOINED_ON)
    was_here = members.c.seen_on >= start.astimezone(UTC).date(), joined_before > _JOINED_ON
    query = sa.select(sa.func.count() - came_back, came_back).select_from(members)
    query = query.where(members.c.server_id == server_id, *was_here, played)
    return Turnout(*(await connection.execute(query)).one())
