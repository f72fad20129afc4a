"""A player's record: how they have done at each game, their trend, and each mode's own part."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from enum import Enum
from statistics import fmean
from typing import Any

from winery.data.game.games import ModeName, Status
from winery.data.players import record
from winery.data.players.record import Rivalry, Tally, Win, load_rivalry
from winery.data.server.settings import member_name
from winery.engine.errors import Refusal
from winery.engine.rules import GAMES, Rules
from winery.play.calendar.days import last_closed_everywhere
from winery.play.modes import mode_named, modes_with
from winery.play.players.achievements import Streak, read_streak
from winery.play.players.levels import current_level
from winery.play.players.zones import today_for
from winery.play.runtime.services import Caller, Services
from winery.words import tr

_WINS_COMPARED = 10
"""The latest wins are compared with as many before them, and with no fewer than half of this."""
_CLEAR_CHANGE_OF_LEVEL = 0.5
_CLEAR_CHANGE_OF_MOVES = 2


class Trend(Enum):
    HARDER_DEALS = tr("Improving: winning at higher levels.")
    EASIER_DEALS = tr("Recent wins are at lower levels than before.")
    FEWER_MOVES = tr("Improving: wasting fewer moves.")
    MORE_MOVES = tr("Recent wins take more moves than before.")
    STEADY = tr("Steady: recent wins are like earlier ones.")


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


def _game_record(first_attempts: list[Tally], level: int, wins: list[Win]) -> GameRecord:
    played, won = Counter[int](), Counter[int]()
    for one in first_attempts:
        played[one.level or 0] += one.games
        won[one.level or 0] += one.games * (one.status == Status.WON)
    return GameRecord(level, played, won, trend(wins))


def trend(wins: list[Win]) -> Trend | None:
    """Compare the latest wins with earlier ones: by their level, and then by the moves wasted.

    The share of wins would say nothing, because levels follow the player and keep it steady.
    """
    count = min(len(wins) // 2, _WINS_COMPARED)
    if count < _WINS_COMPARED // 2:
        return None
    pairs = list(zip(wins[-2 * count : -count], wins[-count:], strict=True))
    higher, longer = (fmean(new[n] - old[n] for old, new in pairs) for n in (0, 1))
    if abs(higher) >= _CLEAR_CHANGE_OF_LEVEL:
        return Trend.HARDER_DEALS if higher > 0 else Trend.EASIER_DEALS
    if abs(longer) >= _CLEAR_CHANGE_OF_MOVES:
        return Trend.MORE_MOVES if longer > 0 else Trend.FEWER_MOVES
    return Trend.STEADY


@dataclass(frozen=True)
class Stats:
    today: date
    streak: Streak
    days_won: list[date]
    """The days on which they won a daily."""
    over_par: Counter[int]
    """The unassisted wins above the low levels, by their moves over par."""
    by_mode: dict[ModeName, Any]
    """What each mode's `stats` gave, if anything."""
    by_game: dict[Rules, GameRecord]
    wins_in_a_row: int
    imported: Counter[str]
    """By status. They are counted apart, since an imported board may be nearly won."""
    retries: Counter[str]


async def read_stats(services: Services, caller: Caller, player_id: int) -> Stats:
    """Read a player's stats. Someone else's can be read only in a server where they have played."""
    async with services.database.read() as connection:
        name_here = await member_name(connection, player_id, caller.server_id or 0)
        if player_id != caller.id and name_here is None:
            raise Refusal(tr("They have not played here, so there are no stats to show."))
        today = await today_for(connection, player_id, services.now())
        whose = connection, player_id, modes_with(shared=False, whole_game=True)
        firsts, imported, retries = dict[str, list[Tally]](), Counter[str](), Counter[str]()
        for one in await record.tally(*whose):
            if one.is_retry or one.imported:
                (retries if one.is_retry else imported)[one.status] += one.games
            else:
                firsts.setdefault(one.rules, []).append(one)
        wins, by_game = await record.latest_wins(*whose), {}
        for rules in GAMES.values():
            if rules.id in firsts:
                own = await current_level(connection, player_id, rules)
                by_game[rules] = _game_record(firsts[rules.id], own.level, wins.get(rules.id, []))
        parts = {one: await mode_named(one).stats(connection, player_id, today) for one in ModeName}
        return Stats(
            today,
            await read_streak(connection, player_id, today),
            await record.days_won(connection, player_id),
            await record.wins_over_par(*whose),
            {name: part for name, part in parts.items() if part},
            by_game,
            await record.wins_in_a_row(*whose),
            imported,
            retries,
        )


async def read_rivalry(
    services: Services, player_id: int, rival_id: int, server_id: int | None
) -> Rivalry:
    """Read two players' record. A daily counts once it has closed, and so can give nothing away."""
    async with services.database.read() as connection:
        last_day = last_closed_everywhere(services.now())
        return await load_rivalry(connection, player_id, rival_id, server_id, last_day)
