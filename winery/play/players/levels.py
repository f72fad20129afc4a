"""A player's level in each game: where it starts, how it moves, and storing it.

Rises and falls balance where the player wins about seven games in ten.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from winery.data.game.games import Game, GameSummary, Status, game_summaries, load_game
from winery.data.players.settings import (
    StoredLevel,
    load_level,
    load_player,
    lock_player,
    save_level,
    update_player,
)
from winery.data.storage.database import Connection
from winery.engine.analysis.dead_ends import is_dead_end
from winery.engine.deals import LAST_MADE_LEVEL
from winery.engine.rules import Rules
from winery.play.game.dealing import levels_of
from winery.play.modes import modes_with
from winery.play.runtime.services import Caller, Services

WINS_TO_RISE = 2


@dataclass(frozen=True)
class PlayerLevel:
    """A level and the progress towards the next. `levels` are those that the game has."""

    level: int = 1
    wins: int = 0
    """Unassisted wins in a row since the level last changed."""

    def after_win(self, levels: Sequence[int]) -> "PlayerLevel":
        if self.wins + 1 < WINS_TO_RISE:
            return PlayerLevel(self.level, self.wins + 1)
        return PlayerLevel(level_above(self.level, levels) or self.level)

    def after_loss(self, levels: Sequence[int]) -> "PlayerLevel":
        return PlayerLevel(level_below(self.level, levels) or self.level)


def level_above(level: int, levels: Sequence[int]) -> int | None:
    return min((one for one in levels if one > level), default=None)


def level_below(level: int, levels: Sequence[int]) -> int | None:
    return max((one for one in levels if one < level), default=None)


_RECENT_GAMES = 100
"""How many of a player's latest games decide where their level starts."""
_SHARE_TO_START_AT = 0.6
_PRESSES_IN_A_REAL_TRY = 10
"""A game that is left after fewer, with moves still to make, was only looked at."""


class LevelAfter(NamedTuple):
    """A player's level, as the finish of one of their games sees it."""

    level: int
    is_latest_game: bool
    """Whether that game is their latest, and so the cause of any change from its level."""


async def own_game_summaries(
    connection: Connection, player_id: int, limit: int | None = None
) -> list[GameSummary]:
    """Return the summaries of the whole games that the player played alone."""
    alone = modes_with(shared=False, whole_game=True)
    return await game_summaries(connection, player_id, alone, limit)


async def current_level(connection: Connection, player_id: int, rules: Rules) -> PlayerLevel:
    if stored := await load_level(connection, player_id, rules.id):
        return PlayerLevel(stored.level, stored.wins)
    return PlayerLevel(await _first_level(connection, player_id, rules))


async def _first_level(connection: Connection, player_id: int, rules: Rules) -> int:
    return level_from_record(await own_game_summaries(connection, player_id, _RECENT_GAMES), rules)


async def own_level(services: Services, caller: Caller, rules: Rules) -> int:
    async with services.database.read() as connection:
        return (await current_level(connection, caller.id, rules)).level


async def level_after(connection: Connection, game: Game) -> LevelAfter | None:
    stored = await load_level(connection, game.owner_id, game.rules.id)
    return LevelAfter(stored.level, stored.game_id == game.id) if stored else None


async def next_level(connection: Connection, player_id: int, rules: Rules) -> tuple[int, bool]:
    """Return the level of the player's next deal, and whether leaving their last one lowers it."""
    if not (stored := await load_level(connection, player_id, rules.id)):
        return await _first_level(connection, player_id, rules), False
    due = await _after_leaving(connection, stored, rules)
    return due.level, due.level < stored.level


async def _after_leaving(connection: Connection, stored: StoredLevel, rules: Rules) -> PlayerLevel:
    """Count the last game as lost, if it is being left stuck or after a real try."""
    own, last = PlayerLevel(stored.level, stored.wins), await load_game(connection, stored.game_id)
    if last is None or last.is_over:
        return own
    presses = max(last.revision, len(last.history.turns))
    is_lost = presses >= _PRESSES_IN_A_REAL_TRY or is_dead_end(last.position)
    return own.after_loss(levels_of(rules)) if is_lost else own


async def record_deal(connection: Connection, game: Game) -> None:
    """Move the player to a new game's level, which they may have chosen."""
    assert game.level
    wins, stored = 0, await load_level(connection, game.owner_id, game.rules.id)
    if stored and stored.wins and stored.level == game.level:
        wins = (await _after_leaving(connection, stored, game.rules)).wins
    level = StoredLevel(game.owner_id, game.rules.id, game.level, wins, game.id)
    await save_level(connection, level)


async def record_finish(connection: Connection, game: Game) -> None:
    """Move the level after a game. An assisted win, or one below it, changes nothing."""
    await lock_player(connection, game.owner_id)
    if not (game.level and (stored := await load_level(connection, game.owner_id, game.rules.id))):
        return
    own = PlayerLevel(stored.level, stored.wins)
    if game.status is Status.WON and not game.assisted and game.level >= own.level:
        own = own.after_win(levels_of(game.rules))
    elif game.status is Status.GIVEN_UP and game.id == stored.game_id:
        own = own.after_loss(levels_of(game.rules))
    await save_level(connection, stored._replace(level=own.level, wins=own.wins))


def level_from_record(played: list[GameSummary], rules: Rules) -> int:
    """Return the highest level from which they win six games in ten without help.

    Someone who wins fewer than that at level 7 and above starts one level up for each tenth that
    they do win, as their record may have nothing between levels 1 and 7.
    """
    record = [
        (one.level, _is_unassisted_win(one))
        for one in played
        if one.rules == rules.id and one.level
    ]

    def share_won(lowest: int) -> float:
        outcomes = [won for level, won in record if level >= lowest]
        return sum(outcomes) / (len(outcomes) + 1)  # So that one win alone proves little.

    start = max(
        *(level if share_won(level) >= _SHARE_TO_START_AT else 1 for level in levels_of(rules)),
        min(1 + round(10 * share_won(LAST_MADE_LEVEL + 1)), LAST_MADE_LEVEL),
        2 if sum(won for _, won in record) >= WINS_TO_RISE else 1,
    )
    return min(levels_of(rules), key=lambda level: abs(level - start))


async def settle_privacy(services: Services, player_id: int, asked: bool | None) -> bool:
    """Turn a newcomer's private boards on, once, unless they have asked for a public one.

    Returns whether that changes things for someone who has played before, and so must be said.
    """
    async with services.database.read() as connection:
        player = await load_player(connection, player_id)
        if player.privacy_settled or asked:
            return False
        played = await own_game_summaries(connection, player_id, _RECENT_GAMES)
    turns_on = asked is None and not (player.private or any(map(_is_a_shuffle_won, played)))
    async with services.database.write() as connection:
        private = player.private or turns_on
        await update_player(connection, player_id, private=private, privacy_settled=True)
    return turns_on and bool(played)


def _is_a_shuffle_won(game: GameSummary) -> bool:
    return _is_unassisted_win(game) and (game.level or 0) > LAST_MADE_LEVEL


def _is_unassisted_win(game: GameSummary) -> bool:
    return game.status is Status.WON and not (game.assisted or game.imported)
