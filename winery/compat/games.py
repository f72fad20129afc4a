"""`Game` and its queries as they were released, when every mode's fields were on every game."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from inspect import signature
from typing import Any

from winery.data.groups.entrants import shared_games_joined
from winery.data.playing import games, personal
from winery.data.playing.games import GameSummary, ModeName, Status
from winery.data.records import Deal, Hint, Plan, Rating
from winery.data.storage.database import Connection
from winery.engine.history import History
from winery.play.calendar.days import closing_time
from winery.play.game import creating
from winery.play.game.seats import find_seat
from winery.play.modes import modes_with, traits_of
from winery.play.modes.base import Seat
from winery.play.modes.challenge import ChallengeEntry
from winery.play.modes.coop.team import CoopState
from winery.play.modes.daily.attempts import DailyAttempt
from winery.play.modes.race.starting import RaceEntry
from winery.play.modes.state import GameState
from winery.play.players.game_record import own_game_summaries
from winery.play.runtime.club import Caller, Club


def _state_from(mode: ModeName, event_id: int | None, coop: CoopState | None) -> GameState | None:
    if event_id is not None:
        return RaceEntry(event_id) if mode is ModeName.RACE else ChallengeEntry(event_id)
    return coop


def _coop(game: games.Game) -> CoopState | None:
    return CoopState.of(game) if traits_of(game).shared else None


def _event_id(game: games.Game) -> int | None:
    state = json.loads(game.state)
    event_id: int | None = state.get("race_id") or state.get("challenge_id")
    return event_id


# Games that the live functions return must have these too.
games.Game.coop = property(_coop)  # type: ignore[attr-defined]
games.Game.event_id = property(_event_id)  # type: ignore[attr-defined]


@dataclass(frozen=True)
class _Released:
    id: int
    owner_id: int
    history: History
    number: int | None
    private: bool | None
    started_at: datetime
    touched_at: datetime
    revision: int = 0
    undos: int = 0
    status: Status = Status.PLAYING
    seconds: float = 0
    rating: Rating | None = None
    assisted: bool = False
    plan: Plan | None = None
    hint: Hint | None = None
    mode: ModeName = ModeName.SOLO
    day: date | None = None
    event_id: int | None = None
    coop: CoopState | None = None


class _GameType(type):
    """Calling `Game` takes the released arguments and gives a live game, which is an instance."""

    __signature__ = signature(_Released)

    def __call__(cls, *arguments: Any, **named: Any) -> games.Game:
        values = dict(vars(_Released(*arguments, **named)))
        state = _state_from(values["mode"], values.pop("event_id"), values.pop("coop"))
        if values["mode"] is ModeName.DAILY:
            state = DailyAttempt(closing_time(values["day"], UTC))
        game = games.Game(**values)
        return state.stored_in(game) if state else game

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, games.Game)


class Game(games.Game, metaclass=_GameType):
    pass


def blank_game(club: Club, owner_id: int, deal: Deal, **details: Any) -> games.Game:
    now, cards = club.now(), History(deal.cards)
    start: dict[str, Any] = {"history": cards, "number": deal.number, "private": None}
    start["rating"] = deal.rating
    return Game(club.new_id(), owner_id, started_at=now, touched_at=now, **(start | details))


async def start_game(club: Club, caller: Caller, deal: Deal, **details: Any) -> Seat:
    """As released, it does not check for a contest's cards."""
    game = blank_game(club, caller.id, deal, **details)
    async with club.database.write() as connection:
        await creating._check_not_too_many(connection, caller.id, club.now())
        await creating._store(club, connection, game)
    return await find_seat(club, caller, game.id)


async def unfinished_games(connection: Connection, owner_id: int, limit: int) -> list[games.Game]:
    alone = modes_with(shared=False, whole_game=True)
    return await games.unfinished_games(connection, owner_id, alone, limit)


async def count_open(connection: Connection, owner_id: int, since: datetime) -> int:
    return await games.count_open(connection, owner_id, modes_with(whole_game=True), since)


async def game_outlines(connection: Connection, owner_id: int) -> list[GameSummary]:
    return await own_game_summaries(connection, owner_id)


async def coop_outcomes(connection: Connection, player_id: int) -> list[Status]:
    return list((await shared_games_joined(connection, player_id)).values())


async def erase_everything_about(connection: Connection, player_id: int) -> None:
    await games.disown_games(connection, player_id, modes_with(shared=True))
    await personal.erase_everything_about(connection, player_id)
