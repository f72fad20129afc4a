"""Stored games. The truth is the literal deal and the move log; the position is replayed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa

from winery.data.playing.players import Player
from winery.data.records import GENTLE, Coop, Deal, Exercise, Hint, Plan, Rating
from winery.data.storage.database import Connection
from winery.data.storage.sqlite_driver import QUICK
from winery.data.tables import entrants, games, players
from winery.engine.history import History, read_turns, write_turns
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.position import Position
from winery.engine.rules import GAMES, Rules


class Status(StrEnum):
    PLAYING = "playing"
    WON = "won"
    GIVEN_UP = "given-up"
    SOLVED = "solved"
    """A lesson or a puzzle has reached its goal."""


class ModeName(StrEnum):
    """Each is also the name of a module in `play.modes` and of one in `bot.modes`."""

    SOLO = "solo"
    DAILY = "daily"
    """The ranked attempt. Practice at a daily is a solo game with a `day`."""
    RACE = "race"
    COOP = "coop"
    CHALLENGE = "challenge"
    LESSON = "lesson"
    PUZZLE = "puzzle"
    SPRINT = "sprint"
    """One puzzle in a race's sequence."""


@dataclass(frozen=True)
class Game:
    id: int
    owner_id: int
    history: History
    number: int | None
    """None for cards that came from elsewhere."""
    private: bool | None
    """None follows the player's setting."""
    started_at: datetime
    touched_at: datetime
    revision: int = 0
    """Rises with every change, so that a button can tell whether its board is still current."""
    undos: int = 0
    status: Status = Status.PLAYING
    seconds: float = 0
    """Time spent playing."""
    rating: Rating | None = None
    """None until the solver has looked at the deal."""
    assisted: bool = False
    plan: Plan | None = None
    hint: Hint | None = None
    mode: ModeName = ModeName.SOLO
    day: date | None = None
    """Whose daily the cards are."""
    event_id: int | None = None
    """Its race or challenge."""
    coop: Coop | None = None
    recent: str = ""
    """The cards that each of the last two changes moved, the latest first: `8D AS,2H,`."""
    exercise: Exercise | None = None
    closes_at: datetime | None = None
    """When a try at a day's deal or puzzle stops counting. None follows the day in UTC."""
    typed: int = 0
    """The most moves that were typed as one line."""

    @property
    def deal(self) -> Deal:
        return Deal(self.history.start, self.number, self.rating)

    @property
    def rules(self) -> Rules:
        return self.history.start.rules

    @property
    def position(self) -> Position:
        return self.history.position

    @property
    def is_imported(self) -> bool:
        return _is_imported(self.mode, self.number, self.day, self.rating)

    @property
    def is_over(self) -> bool:
        return self.status is not Status.PLAYING


def _is_imported(mode: str, number: int | None, day: date | None, rating: Rating | None) -> bool:
    made = rating is not None and rating.difficulty == GENTLE
    return mode == ModeName.SOLO and number is None and day is None and not made


_PLAYED_ALONE = sa.and_(games.c.mode != ModeName.COOP, games.c.exercise.is_(None))
"""Whole games of one player's."""
_BY_ID = sa.select(games).where(games.c.id == sa.bindparam("id"))
_PLAYER, _GAME = players.c.keys(), games.c.keys()
_WITH_PLAYER = (
    sa.select(players, games)
    .prefix_with(QUICK)
    .select_from(
        sa.select(sa.literal_column("1"))
        .subquery()
        .outerjoin(players, players.c.id == sa.bindparam("player"))
        .outerjoin(
            games,
            games.c.id
            == sa.func.coalesce(sa.bindparam("game", type_=sa.BigInteger), players.c.game_id),
        )
    )
)
_COMPARE_AND_SET = (
    games.update()
    .prefix_with(QUICK)
    .where(games.c.id == sa.bindparam("game"), games.c.revision == sa.bindparam("expected"))
)


async def load_game(connection: Connection, game_id: int) -> Game | None:
    row = (await connection.execute(_BY_ID, {"id": game_id})).first()
    return _game(row) if row else None


async def load_player_and_game(
    connection: Connection, player_id: int, game_id: int | None
) -> tuple[Player, Game | None]:
    """In one query, since every tap needs both. With no id, the game is the one last touched."""
    row = (await connection.execute(_WITH_PLAYER, {"player": player_id, "game": game_id})).one()
    player, game = row[: len(players.c)], row[len(players.c) :]
    return (
        Player(player_id)
        if player[0] is None
        else Player(**dict(zip(_PLAYER, player, strict=True))),
        None if game[0] is None else _game(game),
    )


async def unfinished_games(
    connection: Connection, owner_id: int, limit: int, skip: int = 0
) -> list[Game]:
    """Those played alone, the most recent first."""
    query = (
        sa.select(games)
        .where(games.c.owner_id == owner_id, games.c.status == Status.PLAYING)
        .where(_PLAYED_ALONE)
        .order_by(games.c.touched_at.desc(), games.c.id.desc())
        .offset(skip)
        .limit(limit)
    )
    return [_game(row) for row in await connection.execute(query)]


async def unfinished_with_shared(
    connection: Connection, player_id: int, limit: int, skip: int = 0
) -> list[Game]:
    """As `unfinished_games`, with the co-op games that they started or have played in."""
    joined = sa.select(entrants.c.event_id).filter_by(player_id=player_id)
    own = sa.select(games.c.id).filter_by(owner_id=player_id, status=Status.PLAYING)
    query = (
        sa.select(games)
        .filter_by(status=Status.PLAYING, exercise=None)
        .where(games.c.id.in_(sa.union(own, joined)))
    )
    query = query.order_by(games.c.touched_at.desc(), games.c.id.desc()).offset(skip).limit(limit)
    return [_game(row) for row in await connection.execute(query)]


async def find_game(connection: Connection, owner_id: int, rules: Rules, day: date) -> int:
    """The id of an unfinished game at a day's deal, or 0."""
    query = sa.select(games.c.id).filter_by(owner_id=owner_id, status=Status.PLAYING)
    return (
        await connection.scalar(query.filter_by(rules=rules.id, day=day, exercise=None).limit(1))
        or 0
    )


async def days_dealt(connection: Connection, owner_id: int, since: date) -> set[tuple[str, date]]:
    """The rules and day of each daily that the player has had before them, ranked or not."""
    query = sa.select(games.c.rules, games.c.day).filter_by(owner_id=owner_id, exercise=None)
    return {
        (rules, day) for rules, day in await connection.execute(query.where(games.c.day >= since))
    }


async def count_open(connection: Connection, owner_id: int, since: datetime) -> int:
    query = sa.select(sa.func.count()).select_from(games).where(games.c.started_at > since)
    query = query.filter_by(owner_id=owner_id, status=Status.PLAYING, exercise=None)
    return await connection.scalar(query) or 0


async def count_finished(connection: Connection, owner_id: int, mode: ModeName) -> int:
    query = sa.select(sa.func.count()).select_from(games).filter_by(owner_id=owner_id, mode=mode)
    return await connection.scalar(query.where(games.c.status != Status.PLAYING)) or 0


class Outline(NamedTuple):
    rules: str
    status: Status
    moves: int
    par: int | None
    assisted: bool
    imported: bool = False
    difficulty: str | None = None


async def game_outlines(
    connection: Connection, owner_id: int, limit: int | None = None
) -> list[Outline]:
    """Of every whole game of their own in which the player made a move, or the latest so many."""
    columns = games.c["rules", "status", "turns", "rating", "assisted", "mode", "number", "day"]
    played = sa.or_(games.c.turns != "", games.c.undone != "")
    query = sa.select(*columns).where(games.c.owner_id == owner_id, played, _PLAYED_ALONE)
    return [
        Outline(
            row.rules,
            Status(row.status),
            row.turns.count(">"),
            row.rating and row.rating.par,
            row.assisted,
            _is_imported(row.mode, row.number, row.day, row.rating),
            row.rating and row.rating.difficulty,
        )
        for row in await connection.execute(query.order_by(games.c.id.desc()).limit(limit))
    ][::-1]


async def insert_game(connection: Connection, game: Game) -> None:
    fixed = {
        "id": game.id,
        "owner_id": game.owner_id,
        "rules": game.rules.id,
        "deal": write_board(game.history.start),
        "number": game.number,
        "private": game.private,
        "started_at": game.started_at,
        "rating": game.rating,
        "mode": game.mode,
        "day": game.day,
        "event_id": game.event_id,
        "closes_at": game.closes_at,
    }
    await connection.execute(games.insert(), fixed | _progress(game))


async def save_game(connection: Connection, game: Game, *, expected: int) -> bool:
    """Store the game unless its stored revision has moved on from `expected`."""
    values = {"game": game.id, "expected": expected, **_progress(game)}
    return (await connection.execute(_COMPARE_AND_SET, values)).rowcount == 1


async def rate_game(connection: Connection, game_id: int, rating: Rating) -> None:
    await connection.execute(games.update().where(games.c.id == game_id).values(rating=rating))


async def mark_assisted(connection: Connection, game_id: int) -> None:
    """Unless it has ended meanwhile, and so was played without that help."""
    update = games.update().filter_by(id=game_id, status=Status.PLAYING)
    await connection.execute(update.values(assisted=True))


def _progress(game: Game) -> dict[str, object]:
    # `mark_assisted` leaves the revision alone. A move under way at that moment keeps the mark,
    # unless it ends the game: it was chosen before the help was shown.
    return {
        **({"assisted": game.assisted} if game.assisted or game.is_over else {}),
        "plan": game.plan,
        "hint": game.hint,
        "coop": game.coop,
        "recent": game.recent,
        "typed": game.typed,
        "exercise": game.exercise,
        "turns": write_turns(game.history.turns),
        "undone": write_turns(game.history.undone),
        "undos": game.undos,
        "revision": game.revision,
        "status": game.status,
        "seconds": game.seconds,
        "touched_at": game.touched_at,
    }


def _game(row: Sequence[Any]) -> Game:
    values = dict(zip(_GAME, row, strict=True))
    start = read_printed_board(values.pop("deal"), GAMES[values.pop("rules")])
    history = History(start, read_turns(values.pop("turns")), read_turns(values.pop("undone")))
    status, mode = Status(values.pop("status")), ModeName(values.pop("mode"))
    return Game(history=history, status=status, mode=mode, **values)
