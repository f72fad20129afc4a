"""Players, with their settings, levels and progress."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from winery.data.storage.database import Connection, put
from winery.data.tables import levels, mode_progress, open_days, players, servers


@dataclass(frozen=True)
class Player:
    id: int
    game_id: int | None = None
    """The game last touched, which typed commands act on."""
    autoplay: bool = True
    private: bool = False
    four_colour: bool = False
    text_only: bool = False
    public_name: str | None = None
    """Stored only for someone who chose to be named on the global board."""
    marks: bool = True
    """Whether the picture marks the cards that the foundations need next."""
    coach: bool = False
    zone: str | None = None
    """An IANA name. None follows `home_server`."""
    home_server: int | None = None
    """Where they first played."""
    zone_offered_in: int | None = None
    """The id of the one game whose finish asks for their time zone."""
    reminders: bool = False
    reminded: date | None = None
    """The last day on which they were checked for a reminder, whether or not one was sent."""
    dm_channel_id: int | None = None
    """Kept because Discord limits how fast a bot may open DMs."""
    privacy_settled: bool = False
    """Whether `private` has been chosen, by them or for them as a newcomer."""
    seen_language: str | None = None
    """The language for their Discord app when they last used the bot. None is English."""
    language: str | None = None
    """The language that they chose, which overrides `seen_language`."""
    duels: bool = True
    """Whether others may ask them to a duel."""
    explained: str = ""
    """The names of the things that have been explained to them, with spaces between."""
    explained_on: str | None = None
    """The name of the board that explained the last of those, if a board did."""

    def knows(self, thing: str) -> bool:
        return thing in self.explained.split()


_BY_ID = sa.select(players).where(players.c.id == sa.bindparam("id"))


async def load_player(connection: Connection, player_id: int) -> Player:
    """Return the player's settings, which are the defaults for someone who is not stored."""
    row = (await connection.execute(_BY_ID, {"id": player_id})).first()
    return Player(**row._asdict()) if row else Player(player_id)


async def update_player(connection: Connection, player_id: int, **changes: object) -> None:
    await put(connection, players, {"id": player_id, **changes}, **asdict(Player(player_id)))


async def lock_player(connection: Connection, player_id: int) -> None:
    """Make other transactions that lock this player wait until this one ends."""
    await update_player(connection, player_id)


_ZONE = sa.func.coalesce(players.c.zone, servers.c.zone)
_WITH_HOME = players.outerjoin(servers, servers.c.id == players.c.home_server)


async def zone_and_open_day(
    connection: Connection, player_id: int
) -> tuple[str | None, date | None]:
    """Return the zone that they chose, or else their home server's, and their `OpenDay`'s date."""
    day = sa.select(open_days.c.day).filter_by(player_id=player_id).scalar_subquery()
    query = sa.select(_ZONE, day).select_from(_WITH_HOME).where(players.c.id == player_id)
    zone, open_day = (await connection.execute(query)).first() or (None, None)
    return zone, open_day


async def wanting_reminders(connection: Connection) -> list[tuple[int, str | None, date | None]]:
    """Return the id, time zone and `reminded` day of each player who has reminders on."""
    query = sa.select(players.c.id, _ZONE, players.c.reminded).select_from(_WITH_HOME)
    return list(await connection.execute(query.where(players.c.reminders)))


async def claim_reminder(connection: Connection, player_id: int, day: date) -> bool:
    """Record the day's reminder. It returns True to one caller a day, across all processes."""
    claim = players.update().filter_by(id=player_id).where(players.c.reminded.is_distinct_from(day))
    return (await connection.execute(claim.values(reminded=day))).rowcount == 1


async def update_if_stored(connection: Connection, player_id: int, **changes: object) -> None:
    """Change a player's row, unless they have none, as when they have just erased their data."""
    await connection.execute(players.update().filter_by(id=player_id).values(changes))


async def save_explained(
    connection: Connection, player_id: int, thing: str, board: str | None
) -> None:
    explained = sa.func.ltrim(players.c.explained + f" {thing}")
    update = players.update().filter_by(id=player_id).where(~players.c.explained.contains(thing))
    await connection.execute(update.values(explained=explained, explained_on=board))


async def load_progress(connection: Connection, player_id: int, mode: str) -> str:
    """Return what a mode keeps for a player from one game to the next, as JSON."""
    query = sa.select(mode_progress.c.state).filter_by(player_id=player_id, mode=mode)
    return await connection.scalar(query) or "{}"


async def save_progress(connection: Connection, player_id: int, mode: str, state: str) -> None:
    await put(connection, mode_progress, {"player_id": player_id, "mode": mode, "state": state})


class StoredLevel(NamedTuple):
    player_id: int
    rules: str
    level: int
    wins: int
    game_id: int
    """The last game that was dealt at a level, or whose end changed `level` or `wins`."""
    moved_from: int | None = None
    """The level before, if the end of that game moved it."""


async def load_level(
    connection: Connection, player_id: int, rules: str, *, lock: bool = False
) -> StoredLevel | None:
    query = sa.select(levels).filter_by(player_id=player_id, rules=rules)
    row = (await connection.execute(query.with_for_update() if lock else query)).first()
    return StoredLevel(*row) if row else None


async def save_level(connection: Connection, level: StoredLevel) -> None:
    await put(connection, levels, level._asdict())
