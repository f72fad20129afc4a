"""Two players' record against each other, counted from results that are stored anyway."""

from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.modes.race import Stage
from winery.data.server.moderation import is_excluded
from winery.data.storage.database import Connection
from winery.data.tables import challenges, entrants, members, races, results, voided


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
        leads += await connection.scalars(
            _leads_in_dailies(player_id, rival_id, server_id, last_day)
        )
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
