"""Stored games. Only the deal and the moves are stored; the position is replayed from them.

In the stored moves, `+` joins those of one turn: `8D>10 7S>10+AS>f`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from winery.data.modes.daily import Daily
from winery.data.players.settings import Player
from winery.data.records import Deal, Hint, Plan, Rating
from winery.data.storage.database import Connection
from winery.data.storage.sqlite_driver import RUN_INLINE
from winery.data.tables import entrants, games, help_given, players, results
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
    """The names that modes are stored under, in the order that stats show them."""

    DAILY = "daily"
    """The ranked attempt, or a try to improve on it. Practice is a solo game with a `day`."""
    RACE = "race"
    SPRINT = "sprint"
    """One puzzle in a race's sequence."""
    COOP = "coop"
    VOTE = "vote"
    """A co-op game in which a tap is a ballot."""
    CHALLENGE = "challenge"
    LESSON = "lesson"
    PUZZLE = "puzzle"
    SOLO_SPRINT = "solo_sprint"
    """One puzzle of a sprint that is practised alone."""
    SECOND_CHANCE = "second_chance"
    """A puzzle made from the move that lost one of the player's games."""
    SOLO = "solo"


@dataclass(frozen=True)
class Game:
    id: int
    owner_id: int
    history: History
    number: int | None
    """See `Deal` for this, `day`, `daily` and `imported`."""
    private: bool | None
    """Whether only its player sees it. None follows the player's setting."""
    started_at: datetime
    touched_at: datetime
    revision: int = 0
    """Rises with every change, so that a button can tell whether its board is still current."""
    undos: int = 0
    status: Status = Status.PLAYING
    seconds: float = 0
    """Time spent playing."""
    rating: Rating | None = None
    """The solver's findings, once it has looked at the deal."""
    assisted: bool = False
    plan: Plan | None = None
    hint: Hint | None = None
    mode: ModeName = ModeName.SOLO
    day: date | None = None
    recent: str = ""
    """The cards that each of the last two changes moved, the latest first: `8D AS,2H,`."""
    typed: int = 0
    """The most moves that were typed as one line."""
    state: str = "{}"
    """The mode's own `GameState`, as JSON. Only that mode reads it."""
    imported: bool = False
    daily: str | None = None
    is_retry: bool = False
    """Whether its owner had already played these cards, or been shown how."""
    was_left: bool = False
    """Whether their level has counted it as lost, since they left it for a new deal."""

    @property
    def deal(self) -> Deal:
        cards = self.history.start
        return Deal(cards, self.number, self.rating, self.day, self.daily, self.imported)

    @property
    def rules(self) -> Rules:
        return self.history.start.rules

    @property
    def position(self) -> Position:
        return self.history.position

    @property
    def level(self) -> int | None:
        return self.rating.level if self.rating else None

    @property
    def par(self) -> int | None:
        """The par to show. A gentle daily shows its own once it is won."""
        if self.daily and self.rating and self.status is Status.WON:
            return self.rating.par
        return self.deal.par

    @property
    def is_low_level(self) -> bool:
        """Whether its screens leave out what only a keen player wants, such as par and Export."""
        return self.rating is not None and self.rating.is_made

    @property
    def hides_cards(self) -> bool:
        """Whether it is still on, with cards that its players must not be shown."""
        return not self.is_over and bool(self.position.unseen)

    @property
    def is_over(self) -> bool:
        return self.status is not Status.PLAYING


_BY_ID = sa.select(games).where(games.c.id == sa.bindparam("id"))
HAS_A_MOVE = sa.or_(games.c.turns != "", games.c.undone != "")
"""Whether a game counts as played, even if it is given up."""
_LATEST_FIRST = games.c.touched_at.desc(), games.c.id.desc()
_PLAYER, _GAME = players.c.keys(), games.c.keys()
_ASKED_OR_LAST = sa.func.coalesce(sa.bindparam("game", type_=sa.BigInteger), players.c.game_id)
_WITH_PLAYER = (
    sa.select(players, games)
    .prefix_with(RUN_INLINE)
    .select_from(sa.select(sa.literal_column("1")).subquery())
    .outerjoin(players, players.c.id == sa.bindparam("player"))
    .outerjoin(games, games.c.id == _ASKED_OR_LAST)
)
_OWNER = sa.bindparam("known_to", type_=sa.BigInteger)
_SAME_CARDS = sa.exists().where(
    games.c.deal == sa.bindparam("known_deal"), games.c.rules == sa.bindparam("known_rules")
)
_INSERT = games.insert().values(
    is_retry=sa.or_(
        _SAME_CARDS.where(games.c.owner_id == _OWNER, games.c.revision > 0),
        # Nested, so that the search starts from the player and not from all who had these cards.
        *(
            sa.exists().where(
                id_.table.c.player_id == _OWNER,
                _SAME_CARDS.where(games.c.id == id_).correlate(id_.table),
            )
            for id_ in (help_given.c.game_id, entrants.c.event_id)
        ),
    )
)
_COMPARE_AND_SET = (
    games.update()
    .prefix_with(RUN_INLINE)
    .where(games.c.id == sa.bindparam("game"), games.c.revision == sa.bindparam("expected"))
)


async def load_game(connection: Connection, game_id: int) -> Game | None:
    row = (await connection.execute(_BY_ID, {"id": game_id})).first()
    return _game_from(row) if row else None


async def load_player_and_game(
    connection: Connection, player_id: int, game_id: int | None
) -> tuple[Player, Game | None]:
    """Load both in one query, as every tap needs them. With no id, the game last touched."""
    row = (await connection.execute(_WITH_PLAYER, {"player": player_id, "game": game_id})).one()
    own, game = row[: len(_PLAYER)], row[len(_PLAYER) :]
    settings = {"id": player_id} if own[0] is None else dict(zip(_PLAYER, own, strict=True))
    return Player(**settings), None if game[0] is None else _game_from(game)


async def unfinished_games(
    connection: Connection, player_id: int, modes: Collection[str], limit: int, skip: int = 0
) -> list[Game]:
    """Return the open games that the player owns or has joined, the last played first."""
    query = _own_or_joined(player_id, modes, status=Status.PLAYING).order_by(*_LATEST_FIRST)
    return [_game_from(row) for row in await connection.execute(query.offset(skip).limit(limit))]


async def games_of(
    connection: Connection, player_id: int, modes: Collection[str], limit: int, skip: int
) -> list[Game]:
    """Return unfinished games, then finished ones that have a move, each the latest first.

    Of all the tries at a daily, only the one that its result comes from is listed.
    """
    ranked = sa.select(results.c.game_id).filter_by(player_id=player_id)
    is_over = games.c.status != Status.PLAYING
    query = _own_or_joined(player_id, modes).where(sa.or_(~is_over, HAS_A_MOVE))
    query = query.where(sa.or_(games.c.mode != ModeName.DAILY, games.c.id.in_(ranked)))
    query = query.order_by(is_over, *_LATEST_FIRST)
    return [_game_from(row) for row in await connection.execute(query.offset(skip).limit(limit))]


def _own_or_joined(player_id: int, modes: Collection[str], **columns: str) -> sa.Select[Any]:
    joined = sa.select(entrants.c.event_id).filter_by(player_id=player_id)
    own = sa.select(games.c.id).filter_by(owner_id=player_id, **columns)
    query = sa.select(games).filter_by(**columns)
    return query.where(games.c.mode.in_(modes), games.c.id.in_(sa.union(own, joined)))


async def unfinished_daily_id(
    connection: Connection, owner_id: int, daily: Daily, day: date
) -> int:
    """Return the id of an unfinished game at a day's deal, or 0."""
    query = sa.select(games.c.id).filter_by(owner_id=owner_id, status=Status.PLAYING)
    return await connection.scalar(query.filter_by(daily=daily.id, day=day).limit(1)) or 0


async def daily_games(connection: Connection, owner_id: int, daily: Daily, day: date) -> list[Game]:
    """Return the player's ranked attempt, and each try to improve on it."""
    query = sa.select(games).filter_by(owner_id=owner_id, mode=ModeName.DAILY)
    rows = await connection.execute(query.filter_by(daily=daily.id, day=day))
    return [_game_from(row) for row in rows]


async def days_dealt(connection: Connection, owner_id: int, since: date) -> set[tuple[str, date]]:
    """Return the id and day of each daily that the player has been shown, ranked or not."""
    query = sa.select(games.c.daily, games.c.day).filter_by(owner_id=owner_id)
    rows = await connection.execute(query.where(games.c.day >= since))
    return {(daily, day) for daily, day in rows}


async def count_open(
    connection: Connection, owner_id: int, modes: Collection[str], since: datetime
) -> int:
    query = sa.select(sa.func.count()).select_from(games)
    query = query.filter_by(owner_id=owner_id, status=Status.PLAYING)
    query = query.where(games.c.started_at > since, games.c.mode.in_(modes))
    return await connection.scalar(query) or 0


async def count_dailies(connection: Connection, owner_id: int) -> int:
    """Count the ranked dailies played. All the tries at one count as one."""
    query = sa.select(games.c.daily, games.c.day).filter_by(owner_id=owner_id, mode=ModeName.DAILY)
    query = query.where(HAS_A_MOVE).distinct()
    return await connection.scalar(sa.select(sa.func.count()).select_from(query.subquery())) or 0


async def has_played(connection: Connection, owner_id: int, rules: str) -> bool:
    query = sa.select(games.c.id).filter_by(owner_id=owner_id, rules=rules).where(HAS_A_MOVE)
    return await connection.scalar(query.limit(1)) is not None


async def insert_game(connection: Connection, game: Game) -> None:
    """Store a new game, and work out whether it `is_retry`."""
    deal = {"rules": game.rules.id, "deal": write_board(game.history.start)}
    values = {name: value for name, value in vars(game).items() if name != "history"}
    values |= deal | _rating_columns(game.rating) | _changing_columns(game)
    del values["is_retry"]
    known = {"known_to": game.owner_id, "known_deal": deal["deal"], "known_rules": game.rules.id}
    await connection.execute(_INSERT, values | known)


async def save_game(connection: Connection, game: Game, *, expected: int) -> bool:
    """Store the game unless its stored revision has moved on from `expected`."""
    values = {"game": game.id, "expected": expected, **_changing_columns(game)}
    return (await connection.execute(_COMPARE_AND_SET, values)).rowcount == 1


async def rate_game(connection: Connection, game_id: int, rating: Rating) -> None:
    await connection.execute(games.update().filter_by(id=game_id).values(_rating_columns(rating)))


def _rating_columns(rating: Rating | None) -> dict[str, object]:
    return {"rating": rating, "level": rating and rating.level, "par": rating and rating.par}


async def mark_left(connection: Connection, game_id: int) -> None:
    """Set `was_left`, without waiting for a game that is being played at this very moment."""
    free = sa.select(games.c.id).filter_by(id=game_id).with_for_update(skip_locked=True)
    await connection.execute(games.update().where(games.c.id.in_(free)).values(was_left=True))


async def disown_games(connection: Connection, owner_id: int, modes: Collection[str]) -> None:
    theirs = games.update().filter_by(owner_id=owner_id).where(games.c.mode.in_(modes))
    await connection.execute(theirs.values(owner_id=0))


async def mark_assisted(connection: Connection, game_id: int) -> None:
    """Mark a game as assisted, unless it has ended meanwhile and so was played without help."""
    update = games.update().filter_by(id=game_id, status=Status.PLAYING)
    await connection.execute(update.values(assisted=True))


def _changing_columns(game: Game) -> dict[str, object]:
    # `mark_assisted` does not raise the revision, so a move saved just after it must not clear
    # the flag. The exception is a move that ends the game, which was chosen before the help came.
    return {
        **({"assisted": game.assisted} if game.assisted or game.is_over else {}),
        "plan": None if game.is_over else game.plan,
        "hint": game.hint,
        "recent": "" if game.is_over else game.recent,
        "typed": game.typed,
        "state": game.state,
        "turns": write_turns(game.history.turns),
        "moves": len(game.history.moves),
        "undone": write_turns(game.history.undone),
        "undos": game.undos,
        "revision": game.revision,
        "status": game.status,
        "seconds": game.seconds,
        "touched_at": game.touched_at,
    }


def _game_from(row: Sequence[Any]) -> Game:
    values = dict(zip(_GAME, row, strict=True))
    del values["moves"], values["level"], values["par"]
    start = read_printed_board(values.pop("deal"), GAMES[values.pop("rules")])
    history = History(start, read_turns(values.pop("turns")), read_turns(values.pop("undone")))
    status, mode = Status(values.pop("status")), ModeName(values.pop("mode"))
    return Game(history=history, status=status, mode=mode, **values)


async def dealt_to_player(
    connection: Connection, player_id: int, deals: Collection[Position]
) -> set[Position]:
    """Return those of the deals with which one of the player's games began."""
    written = {write_board(cards): cards for cards in deals}
    query = sa.select(games.c.deal).where(games.c.owner_id == player_id, games.c.deal.in_(written))
    return {written[text] for text in await connection.scalars(query)}
