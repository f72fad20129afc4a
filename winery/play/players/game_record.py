"""How a player has done at one game, level by level, and whether they are improving."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from statistics import fmean

from winery.data.game.games import GameSummary, Status, game_summaries
from winery.data.records import level_of
from winery.data.storage.database import Connection
from winery.play.modes import modes_with

WINS_COMPARED = 10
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
    level: int
    """The one at which the player is dealt now."""
    played: Counter[int]
    """By level. A deal that has no level is under 0."""
    won: Counter[int]
    trend: Trend | None
    """None until there are enough wins to tell."""


def game_record(first_attempts: list[GameSummary], level: int) -> GameRecord:
    wins = [game for game in first_attempts if game.status is Status.WON]
    played, won = (
        Counter(level_of(game.difficulty) or 0 for game in games)
        for games in (first_attempts, wins)
    )
    return GameRecord(level, played, won, trend([game for game in wins if not game.assisted]))


def trend(wins: list[GameSummary]) -> Trend | None:
    """Levels follow the player, so their share of wins stays the same however much they improve.

    What changes is the level of those wins, and then the moves that they waste.
    """
    rated = [(level, w.moves - w.par) for w in wins if w.par and (level := level_of(w.difficulty))]
    count = min(len(rated) // 2, WINS_COMPARED)
    if count < WINS_COMPARED // 2:
        return None
    pairs = list(zip(rated[-2 * count : -count], rated[-count:], strict=True))
    higher, longer = (fmean(new[n] - old[n] for old, new in pairs) for n in (0, 1))
    if abs(higher) >= _CLEAR_CHANGE_OF_LEVEL:
        return Trend.HARDER_DEALS if higher > 0 else Trend.EASIER_DEALS
    if abs(longer) >= _CLEAR_CHANGE_OF_MOVES:
        return Trend.MORE_MOVES if longer > 0 else Trend.FEWER_MOVES
    return Trend.STEADY


def wins_in_a_row(first_attempts: list[GameSummary]) -> int:
    """The latest game does not break the row while it is still being played."""
    outcomes = [game.status for game in reversed(first_attempts)]
    if outcomes[:1] == [Status.PLAYING]:
        del outcomes[0]
    return next((n for n, status in enumerate(outcomes) if status is not Status.WON), len(outcomes))


async def own_game_summaries(
    connection: Connection, player_id: int, limit: int | None = None
) -> list[GameSummary]:
    """Of the whole games that they played alone."""
    alone = modes_with(shared=False, whole_game=True)
    return await game_summaries(connection, player_id, alone, limit)
