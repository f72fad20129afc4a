"""A player's record: what all whole games add up to, and each mode's own part."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Any

from winery.data.game.games import GameSummary, ModeName, Status
from winery.data.modes.daily import Result, player_results
from winery.data.records import MADE_GRADES
from winery.data.server.settings import member_name
from winery.engine.errors import Refusal
from winery.engine.rules import GAMES, Rules
from winery.play.modes import mode_named
from winery.play.players.achievements import Streak, read_streak
from winery.play.players.game_record import (
    GameRecord,
    game_record,
    own_game_summaries,
    wins_in_a_row,
)
from winery.play.players.levels import current_level
from winery.play.players.zones import today_for
from winery.play.runtime.services import Caller, Services
from winery.words import tr


@dataclass(frozen=True)
class Stats:
    today: date
    played: Counter[str]
    """By the id of the rules. A deal's first attempt counts, unless it was imported."""
    won: Counter[str]
    over_par: list[int]
    """For each unassisted win that has a par, above the low levels."""
    streak: Streak
    results: list[Result]
    """For the calendar."""
    by_mode: dict[ModeName, Any]
    """What each mode's `stats` gave, if anything."""
    by_game: dict[Rules, GameRecord]
    wins_in_a_row: int


async def read_stats(services: Services, caller: Caller, player_id: int) -> Stats:
    """Someone else's can be read only in a server where they have played."""
    async with services.database.read() as connection:
        name_here = await member_name(connection, player_id, caller.server_id or 0)
        if player_id != caller.id and name_here is None:
            raise Refusal(tr("They have not played here, so there are no stats to show."))
        today = await today_for(connection, player_id, services.now())
        games = [one for one in await own_game_summaries(connection, player_id) if not one.imported]
        streak = await read_streak(connection, player_id, today)
        results = await player_results(connection, player_id)
        by_game = {
            rules: game_record(own, (await current_level(connection, player_id, rules)).level)
            for rules in GAMES.values()
            if (own := [one for one in games if one.rules == rules.id])
        }
        parts = {
            name: await mode_named(name).stats(connection, player_id, today) for name in ModeName
        }
    wins = [game for game in games if game.status is Status.WON]
    return Stats(
        today,
        Counter(game.rules for game in games),
        Counter(game.rules for game in wins),
        [game.moves - game.par for game in wins if game.par and _shows_par(game)],
        streak,
        results,
        {name: part for name, part in parts.items() if part},
        by_game,
        wins_in_a_row(games),
    )


def _shows_par(game: GameSummary) -> bool:
    return not game.assisted and game.difficulty not in MADE_GRADES
