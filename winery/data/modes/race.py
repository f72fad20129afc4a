"""Races, their cards, and each server's weekly race night.

Each racer's game is an ordinary stored game that names its race. A race night takes its game and
format from its latest race.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

import sqlalchemy as sa

from winery.data.columns import Instant
from winery.data.modes.puzzle import read_puzzle, write_puzzle
from winery.data.records import Deal
from winery.data.storage.database import Connection, put, put_once, upsert
from winery.data.storage.sqlite_driver import RUN_INLINE
from winery.data.tables import entrants, race_cards, race_keys, race_nights, race_puzzles, races
from winery.engine.analysis.deal_identity import search_keys
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.position import Position
from winery.engine.puzzles import Puzzle
from winery.engine.rules import GAMES


class Stage(StrEnum):
    LOBBY = "lobby"
    RUNNING = "running"
    """It is running from the start of the countdown."""
    FINISHED = "finished"
    ABANDONED = "abandoned"
    LAPSED = "lapsed"
    """It was scheduled, and could not start in time."""


@dataclass(frozen=True)
class Race:
    id: int
    code: str
    rules: str
    level: int | None
    minutes: int | None = None
    """The time limit of a fewest-moves race. None for first to finish, or a sprint."""
    wakes_at: datetime | None = None
    """When a timer must next change it, such as to start or end it. None once it is over."""
    stage: str = Stage.LOBBY
    starts_at: datetime | None = None
    rematch_id: int | None = None
    revision: int = 0
    server_id: int | None = None
    channel_id: int | None = None
    post_id: int | None = None
    """The rounds of a series share one post. None means that the race has its own."""
    score_id: int | None = None
    """The first of the races whose points add up with this one's. None means itself."""
    scheduled_at: datetime | None = None
    closes_at: datetime | None = None
    """Once someone has finished first, when the others' time is up."""
    round: int = 1
    rounds: int = 1
    sprint: bool = False
    weekly: bool = False
    """Whether it is a server's race night, which has no host."""
    follows_racers: bool = False
    """Whether nobody named a level, so that it changes to suit those in the lobby."""

    @property
    def post(self) -> int:
        return self.post_id or self.id

    @property
    def score(self) -> int:
        return self.score_id or self.id


_BY_ID = sa.select(races).prefix_with(RUN_INLINE).where(races.c.id == sa.bindparam("race"))
_KEEP_RUNNING = (
    races.update()
    .prefix_with(RUN_INLINE)
    .where(races.c.id == sa.bindparam("race"), races.c.wakes_at > sa.bindparam("now"))
    .where(races.c.closes_at.is_not_distinct_from(sa.bindparam("closing", type_=Instant)))
    .values(revision=races.c.revision + 1)
    .returning(races.c.revision)
)


async def load_race(connection: Connection, race_id: int, *, lock: bool = False) -> Race | None:
    query = _BY_ID.with_for_update() if lock else _BY_ID
    row = (await connection.execute(query, {"race": race_id})).first()
    return Race(**row._asdict()) if row else None


async def raise_revision_if_running(
    connection: Connection, race: Race, now: datetime, wakes_at: datetime | None
) -> int | None:
    """Lock the race and return its new revision, or None if its ending has changed or is due."""
    values = {"race": race.id, "closing": race.closes_at, "now": now, "wakes_at": wakes_at}
    revision: int | None = await connection.scalar(_KEEP_RUNNING, values)
    return revision


async def index_cards(connection: Connection, race_id: int, boards: list[Position]) -> None:
    """Index a race's cards while it runs, since other people's races are too many to list."""
    rows = [
        {"key": key, "race_id": race_id, "board": board, "needed": keys.needed}
        for board, keys in enumerate(keys for cards in boards for keys in search_keys(cards))
        for key in {keys.shape, *keys.pairs}
    ]
    await connection.execute(race_keys.insert(), rows)


async def drop_from_index(connection: Connection, race_id: int) -> None:
    await connection.execute(race_keys.delete().filter_by(race_id=race_id))


_ANY_CARDS = 0
"""The key of a race that was running before there was an index."""
_LIKE = (
    sa.select(race_keys.c.race_id)
    .where(race_keys.c.key.in_(sa.bindparam("keys", expanding=True)))
    .group_by(race_keys.c.race_id, race_keys.c.board)
    .having(
        (sa.func.min(race_keys.c.key) <= _ANY_CARDS)
        | (sa.func.count() >= sa.func.min(race_keys.c.needed))
        | (sa.func.count() >= sa.bindparam("needed"))
    )
)


async def running_races_like(connection: Connection, cards: Position) -> list[int]:
    """Return the id of every race that has these cards in some disguise, and seldom another."""
    found: set[int] = set()
    for shape, pairs, needed in search_keys(cards):
        values = {"keys": [_ANY_CARDS, shape, *pairs], "needed": needed}
        found.update(await connection.scalars(_LIKE, values))
    return sorted(found)


async def latest_on_post(connection: Connection, post_id: int) -> int:
    """Return the id of the race that a post now shows."""
    query = sa.select(races.c.id).filter_by(post_id=post_id).order_by(races.c.revision.desc())
    return await connection.scalar(query.limit(1)) or post_id


async def finished_rounds(connection: Connection, score_id: int) -> list[int]:
    """Return the ids of the races whose points add up, in the order that they were run."""
    query = sa.select(races.c.id).where((races.c.id == score_id) | (races.c.score_id == score_id))
    query = query.filter_by(stage=Stage.FINISHED).order_by(races.c.starts_at)
    return list(await connection.scalars(query))


async def unfinished_races_of(connection: Connection, player_id: int) -> list[Race]:
    query = sa.select(races).join(entrants, entrants.c.event_id == races.c.id)
    query = query.where(entrants.c.player_id == player_id, races.c.wakes_at.is_not(None))
    rows = await connection.execute(query.order_by(races.c.wakes_at))
    return [Race(**row._asdict()) for row in rows]


async def load_race_deal(connection: Connection, race: Race) -> Deal | None:
    row = (await connection.execute(sa.select(race_cards).filter_by(race_id=race.id))).first()
    return Deal(read_printed_board(row.deal, GAMES[race.rules]), None, row.rating) if row else None


async def load_race_puzzles(connection: Connection, race_id: int) -> list[Puzzle]:
    query = sa.select(race_puzzles.c.puzzle).filter_by(race_id=race_id).order_by("number")
    return list(map(read_puzzle, await connection.scalars(query)))


async def save_race_cards_once(
    connection: Connection, race_id: int, cards: Deal | list[Puzzle]
) -> None:
    """Store a race's deal or its sprint's puzzles, unless it already has them."""
    if isinstance(cards, Deal):
        row = {"race_id": race_id, "deal": write_board(cards.cards), "rating": cards.rating}
        insert = upsert(connection, race_cards).values(row)
    else:
        rows = [(race_id, number, write_puzzle(one)) for number, one in enumerate(cards)]
        insert = upsert(connection, race_puzzles).values(rows)
    await connection.execute(insert.on_conflict_do_nothing())


async def delete_race_deal(connection: Connection, race_id: int) -> None:
    await connection.execute(race_cards.delete().filter_by(race_id=race_id))


async def save_race(connection: Connection, race: Race) -> None:
    await put(connection, races, vars(race))


async def race_with_code(connection: Connection, code: str) -> int | None:
    query = sa.select(sa.func.max(races.c.id)).where(races.c.code == code)
    race_id: int | None = await connection.scalar(query)
    return race_id


# Timers run these two every second, so they are built once.
_DUE = sa.select(races.c.id).where(races.c.wakes_at <= sa.bindparam("now"))
_WITHOUT_CARDS = sa.select(races).where(
    races.c.wakes_at.is_not(None),
    races.c.stage == Stage.LOBBY,
    races.c.scheduled_at.is_not(None),
    ~sa.case(
        (races.c.sprint, sa.exists().where(race_puzzles.c.race_id == races.c.id)),
        else_=sa.exists().where(race_cards.c.race_id == races.c.id),
    ),
)


async def races_due(connection: Connection, now: datetime) -> list[int]:
    return list(await connection.scalars(_DUE, {"now": now}))


async def scheduled_without_cards(connection: Connection) -> list[Race]:
    return [Race(**row._asdict()) for row in await connection.execute(_WITHOUT_CARDS)]


@dataclass(frozen=True)
class RaceNight:
    server_id: int
    race_id: int
    """This week's race, or the first round of its series."""
    zone: str
    minute_of_week: int
    """When it starts, by the clocks in that zone, counted from Monday at 00:00."""
    planned_at: datetime
    """This week's usual start, even if a moderator has moved it."""
    opened_at: datetime
    posted: bool = False
    """Whether this week's lobby has been queued for posting."""


_IS_STILL_TO_END = sa.and_(
    sa.or_(races.c.id == race_nights.c.race_id, races.c.post_id == race_nights.c.race_id),
    races.c.weekly,
    races.c.wakes_at.is_not(None),
)


async def next_race_night(connection: Connection, server_id: int) -> Race | None:
    """Return the lobby or running round of the server's race night, if it has one."""
    query = sa.select(races).join(race_nights, _IS_STILL_TO_END)
    row = (await connection.execute(query.where(race_nights.c.server_id == server_id))).first()
    return Race(**row._asdict()) if row else None


async def has_race_night(connection: Connection, server_id: int) -> bool:
    query = sa.select(race_nights.c.race_id).filter_by(server_id=server_id)
    return await connection.scalar(query) is not None


async def race_nights_due(
    connection: Connection, post_by: datetime, opened_by: datetime
) -> list[int]:
    """Return the servers whose night is over, unposted and near, or opened after `opened_by`."""
    is_near = sa.or_(races.c.stage != Stage.LOBBY, races.c.scheduled_at <= post_by)
    is_over, is_to_post = races.c.id.is_(None), sa.and_(~race_nights.c.posted, is_near)
    query = sa.select(race_nights.c.server_id).outerjoin(races, _IS_STILL_TO_END)
    query = query.where(sa.or_(is_over, is_to_post, race_nights.c.opened_at > opened_by))
    return list(await connection.scalars(query))


async def lock_race_night(connection: Connection, server_id: int) -> RaceNight | None:
    query = sa.select(race_nights).filter_by(server_id=server_id).with_for_update()
    row = (await connection.execute(query)).first()
    return RaceNight(**row._asdict()) if row else None


async def add_race_night(connection: Connection, night: RaceNight) -> bool:
    """Store a race night and return True, unless the server already has one."""
    return await put_once(connection, race_nights, **vars(night))


async def save_race_night(connection: Connection, night: RaceNight) -> None:
    await put(connection, race_nights, vars(night))


async def delete_race_night(connection: Connection, server_id: int) -> None:
    await connection.execute(race_nights.delete().filter_by(server_id=server_id))
