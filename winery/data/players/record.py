"""A player's record, alone and against a rival. The database adds it up, to hold nobody else up."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.game.games import HAS_A_MOVE, ModeName, Status
from winery.data.modes.race import Stage
from winery.data.server.moderation import is_excluded
from winery.data.storage.database import Connection
from winery.data.tables import challenges, entrants, games, members, races, results, voided
from winery.engine.deals import LAST_MADE_LEVEL
from winery.engine.rules import GAMES

_RECENT_WINS = 300
_NEWEST_FIRST = games.c.started_at.desc(), games.c.id.desc()
_IS_WON = games.c.status == Status.WON
_IS_FIRST_ATTEMPT = ~games.c.is_retry & ~games.c.imported
_HAS_PAR = games.c.par.is_not(None) & games.c.rules.in_([n for n in GAMES if GAMES[n].is_open])
_IS_MEASURED = _IS_FIRST_ATTEMPT & _IS_WON & ~games.c.assisted & _HAS_PAR
_IMPROVED = (
    sa.select(results.c.moves)
    .where(results.c.first_moves > 0)
    .filter_by(player_id=games.c.owner_id, daily=games.c.daily, day=games.c.day)
)
_OVER_PAR = sa.func.coalesce(_IMPROVED.scalar_subquery(), games.c.moves) - games.c.par
"""A daily that was improved on has the moves of the shortest win."""


class Tally(NamedTuple):
    """How many of a player's games are alike in all these ways."""

    rules: str
    level: int | None
    status: str
    assisted: bool
    imported: bool
    is_retry: bool
    games: int


class Win(NamedTuple):
    level: int
    over_par: int


def _played(player_id: int, modes: Collection[str]) -> sa.ColumnElement[bool]:
    """Match the games in which they made a move. A try to improve on a daily is not another."""
    is_a_try = games.c.is_retry & (games.c.mode == ModeName.DAILY)
    return sa.and_(games.c.owner_id == player_id, games.c.mode.in_(modes), HAS_A_MOVE, ~is_a_try)


async def tally(connection: Connection, player_id: int, modes: Collection[str]) -> list[Tally]:
    alike = games.c[Tally._fields[:-1]]
    query = sa.select(*alike, sa.func.count()).where(_played(player_id, modes)).group_by(*alike)
    return list(map(Tally._make, await connection.execute(query)))


async def days_won(connection: Connection, player_id: int) -> list[date]:
    query = sa.select(results.c.day).filter_by(player_id=player_id, won=True)
    return list(await connection.scalars(query.distinct().order_by(results.c.day)))


async def wins_over_par(
    connection: Connection, player_id: int, modes: Collection[str]
) -> Counter[int]:
    """Count the unassisted first attempts won above the low levels, by their moves over par."""
    wins = sa.select(_OVER_PAR.label("extra")).where(_played(player_id, modes), _IS_MEASURED)
    extra = wins.where(games.c.level > LAST_MADE_LEVEL).subquery().c.extra
    rows = await connection.execute(sa.select(extra, sa.func.count()).group_by(extra))
    return Counter(dict(rows.all()))


async def latest_wins(
    connection: Connection, player_id: int, modes: Collection[str]
) -> dict[str, list[Win]]:
    """Return the latest unassisted first attempts that were won, by game and oldest first."""
    query = sa.select(games.c.rules, games.c.level, _OVER_PAR).order_by(*_NEWEST_FIRST)
    query = query.where(_played(player_id, modes), _IS_MEASURED, games.c.level.is_not(None))
    found: dict[str, list[Win]] = {}
    for rules, *win in await connection.execute(query.limit(_RECENT_WINS)):
        found.setdefault(rules, []).insert(0, Win(*win))
    return found


async def wins_in_a_row(connection: Connection, player_id: int, modes: Collection[str]) -> int:
    """Count the latest first attempts that were all won, but for a last one still being played."""
    attempts = _played(player_id, modes) & _IS_FIRST_ATTEMPT
    latest = sa.select(games.c.id).where(attempts).order_by(*_NEWEST_FIRST).correlate(None).limit(1)
    is_settled = (games.c.status != Status.PLAYING) | (games.c.id != latest.scalar_subquery())
    lost = latest.add_columns(games.c.started_at).where(~_IS_WON, is_settled)
    query = sa.select(sa.func.count()).where(attempts, _IS_WON)
    if last := (await connection.execute(lost)).first():
        query = query.where(games.c.started_at >= last.started_at, games.c.id > last.id)
    return await connection.scalar(query) or 0


class Rivalry(NamedTuple):
    won: int = 0
    lost: int = 0
    drawn: int = 0


async def load_rivalry(
    connection: Connection, player_id: int, rival_id: int, server_id: int | None, last_day: date
) -> Rivalry:
    """Count their duels, their races and, in a server of both, the dailies up to `last_day`.

    There is no record in a server that has excluded either.
    """
    pair = members.c.player_id.in_([player_id, rival_id])
    here = sa.select(is_excluded(members)).where(pair, members.c.server_id == (server_id or 0))
    excluded = list(await connection.scalars(here))
    if any(excluded):
        return Rivalry()
    leads = list(await connection.scalars(_leads_in_events(player_id, rival_id)))
    if server_id and len(excluded) == 2:
        in_dailies = _leads_in_dailies(player_id, rival_id, server_id, last_day)
        leads += await connection.scalars(in_dailies)
    return Rivalry(sum(n > 0 for n in leads), sum(n < 0 for n in leads), leads.count(0))


def _leads_in_events(player_id: int, rival_id: int) -> sa.Select[int]:
    """Select the lead in places, in each decided duel and each finished race where both moved."""
    own, theirs = entrants.alias(), entrants.alias()
    is_duel = sa.exists().where(challenges.c.id == own.c.event_id, challenges.c.is_duel)
    is_race = sa.exists().where(races.c.id == own.c.event_id, races.c.stage == Stage.FINISHED)
    return sa.select(theirs.c.rank - own.c.rank).where(
        own.c.player_id == player_id,
        theirs.c.player_id == rival_id,
        own.c.event_id == theirs.c.event_id,
        own.c.rank.is_not(None),
        theirs.c.rank.is_not(None),
        is_duel | (is_race & (own.c.moves > 0) & (theirs.c.moves > 0)),
    )


def _leads_in_dailies(
    player_id: int, rival_id: int, server_id: int, last_day: date
) -> sa.Select[int]:
    """Select the lead in points, in each daily where both moved and neither is voided here."""
    own, theirs = results.alias(), results.alias()
    is_voided = sa.exists().where(
        voided.c.player_id.in_([player_id, rival_id]),
        voided.c.server_id == server_id,
        voided.c.daily == own.c.daily,
        voided.c.day == own.c.day,
    )
    return sa.select(own.c.points - theirs.c.points).where(
        own.c.player_id == player_id,
        theirs.c.player_id == rival_id,
        own.c.daily == theirs.c.daily,
        own.c.day == theirs.c.day,
        own.c.day <= last_day,
        own.c.moves > 0,
        theirs.c.moves > 0,
        ~is_voided,
    )
