"""A player's record: how they have done at each game, their trend, and each mode's own part."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from statistics import fmean
from typing import Any

from winery.data.game.games import GameSummary, ModeName, Status
from winery.data.modes.daily import player_results
from winery.data.players.rivals import Rivalry, load_rivalry
from winery.data.server.settings import member_name
from winery.engine.deals import LAST_MADE_LEVEL
from winery.engine.errors import Refusal
from winery.engine.rules import GAMES, Rules
from winery.play.calendar.days import last_closed_everywhere
from winery.play.modes import mode_named
from winery.play.players.achievements import Streak, read_streak
from winery.play.players.levels import current_level, own_game_summaries
from winery.play.players.zones import today_for
from winery.play.runtime.services import Caller, Services
from winery.words import tr

_WINS_COMPARED = 10
"""The latest wins are compared with as many before them, and with no fewer than half of this."""
_CLEAR_CHANGE_OF_LEVEL = 0.5
_CLEAR_CHANGE_OF_MOVES = 2


class Trend(Enum):
    HARDER_DEALS = auto()
    EASIER_DEALS = auto()
    FEWER_MOVES = auto()
    MORE_MOVES = auto()
    STEADY = auto()


@dataclass(frozen=True)
class GameRecord:
    """A player's first attempts at one game's deals, apart from imported ones."""

    level: int
    """The level at which the player is dealt now."""
    played: Counter[int]
    """How many at each level. A deal that has no level is counted under 0."""
    won: Counter[int]
    trend: Trend | None
    """None until there are enough wins to tell."""


def _game_record(first_attempts: list[GameSummary], level: int) -> GameRecord:
    wins = [game for game in first_attempts if game.status is Status.WON]
    played, won = (Counter(game.level or 0 for game in games) for games in (first_attempts, wins))
    return GameRecord(level, played, won, trend([game for game in wins if not game.assisted]))


def trend(wins: list[GameSummary]) -> Trend | None:
    """Compare the latest wins with earlier ones: by their level, and then by the moves wasted.

    The share of wins would say nothing, because levels follow the player and keep it steady.
    """
    rated = [(w.level, w.moves - w.par) for w in wins if w.par and w.level]
    count = min(len(rated) // 2, _WINS_COMPARED)
    if count < _WINS_COMPARED // 2:
        return None
    pairs = list(zip(rated[-2 * count : -count], rated[-count:], strict=True))
    higher, longer = (fmean(new[n] - old[n] for old, new in pairs) for n in (0, 1))
    if abs(higher) >= _CLEAR_CHANGE_OF_LEVEL:
        return Trend.HARDER_DEALS if higher > 0 else Trend.EASIER_DEALS
    if abs(longer) >= _CLEAR_CHANGE_OF_MOVES:
        return Trend.MORE_MOVES if longer > 0 else Trend.FEWER_MOVES
    return Trend.STEADY


def wins_in_a_row(first_attempts: list[GameSummary]) -> int:
    """Count the latest wins in a row. A last game that is still being played does not break it."""
    outcomes = [game.status for game in reversed(first_attempts)]
    if outcomes[:1] == [Status.PLAYING]:
        del outcomes[0]
    return next((n for n, status in enumerate(outcomes) if status is not Status.WON), len(outcomes))


@dataclass(frozen=True)
class Stats:
    today: date
    over_par: list[int]
    """The moves over par of each unassisted win above the low levels."""
    streak: Streak
    days_won: list[date]
    """The days on which they won a daily."""
    by_mode: dict[ModeName, Any]
    """What each mode's `stats` gave, if anything."""
    by_game: dict[Rules, GameRecord]
    wins_in_a_row: int


async def read_stats(services: Services, caller: Caller, player_id: int) -> Stats:
    """Read a player's stats. Someone else's can be read only in a server where they have played."""
    async with services.database.read() as connection:
        name_here = await member_name(connection, player_id, caller.server_id or 0)
        if player_id != caller.id and name_here is None:
            raise Refusal(tr("They have not played here, so there are no stats to show."))
        today = await today_for(connection, player_id, services.now())
        games = [one for one in await own_game_summaries(connection, player_id) if not one.imported]
        streak = await read_streak(connection, player_id, today)
        results = await player_results(connection, player_id)
        by_game = {
            rules: _game_record(own, (await current_level(connection, player_id, rules)).level)
            for rules in GAMES.values()
            if (own := [one for one in games if one.rules == rules.id])
        }
        parts = {
            name: await mode_named(name).stats(connection, player_id, today) for name in ModeName
        }
    wins = [game for game in games if game.status is Status.WON]
    return Stats(
        today,
        [game.moves - game.par for game in wins if game.par and _shows_par(game)],
        streak,
        [result.day for result in results if result.won],
        {name: part for name, part in parts.items() if part},
        by_game,
        wins_in_a_row(games),
    )


async def read_rivalry(
    services: Services, player_id: int, rival_id: int, server_id: int | None
) -> Rivalry:
    """Read two players' record. A daily counts once it has closed, and so can give nothing away."""
    async with services.database.read() as connection:
        last_day = last_closed_everywhere(services.now())
        return await load_rivalry(connection, player_id, rival_id, server_id, last_day)


def _shows_par(game: GameSummary) -> bool:
    return not game.assisted and (game.level is None or game.level > LAST_MADE_LEVEL)
