"""A player's level in each game: the rule that moves it, which games count, and storing it.

Rises and falls balance where the player wins about seven games in ten.
"""

from collections.abc import Sequence
from typing import NamedTuple

from winery.data.game.games import Game, Status, load_game, mark_left
from winery.data.players import settings
from winery.data.players.record import tally
from winery.data.players.settings import StoredLevel, load_level, save_level
from winery.data.storage.database import Connection
from winery.engine.analysis.dead_ends import is_dead_end
from winery.engine.deals import LAST_MADE_LEVEL
from winery.engine.rules import Rules
from winery.play.game.dealing import levels_of
from winery.play.modes import modes_with, traits_of
from winery.play.runtime.services import Caller, Services

WINS_TO_RISE = 2
_PRESSES_IN_A_REAL_TRY = 10
"""A game that is left after fewer, with moves still to make, was only looked at."""


class PlayerLevel(NamedTuple):
    """A level and the progress towards the next."""

    level: int = 1
    wins: int = 0
    """Wins in a row at this level."""

    def after(self, played: int, levels: Sequence[int], *, won: bool) -> "PlayerLevel":
        """Apply the rule to a deal of the level `played`. `levels` are those that the game has.

        Winning an easier deal proves nothing, and neither does losing a harder one.
        """
        if won and (climb := [one for one in levels if self.level < one <= played]):
            return PlayerLevel(climb[(len(climb) - 1) // 2])
        if won and played == self.level:
            if self.wins + 1 < WINS_TO_RISE:
                return PlayerLevel(self.level, self.wins + 1)
            return PlayerLevel(level_above(self.level, levels) or self.level)
        if not won and played <= self.level:
            return PlayerLevel(level_below(self.level, levels) or self.level)
        return self


def level_above(level: int, levels: Sequence[int]) -> int | None:
    return min((one for one in levels if one > level), default=None)


def level_below(level: int, levels: Sequence[int]) -> int | None:
    return max((one for one in levels if one < level), default=None)


def counts(game: Game) -> bool:
    """Whether it is a first attempt, played alone, at a whole deal that the bot gave and rated."""
    traits = traits_of(game)
    is_own = traits.whole_game and not traits.shared
    return is_own and bool(game.level) and not (game.is_retry or game.imported)


def _after_game(own: PlayerLevel, game: Game) -> PlayerLevel:
    """Count a game that has ended or is being left. Help spoils a win, and a loss counts once."""
    won = game.status is Status.WON
    is_excused = game.was_left or not traits_of(game).loss_lowers_level
    if not (game.level and counts(game)) or (game.assisted if won else is_excused):
        return own
    return own.after(game.level, levels_of(game.rules), won=won)


def _player_level(stored: StoredLevel | None, rules: Rules) -> PlayerLevel:
    """Return a stored level as one that the game has. Everyone starts at level 1."""
    if stored is None:
        return PlayerLevel()
    return PlayerLevel(level_below(stored.level + 1, levels_of(rules)) or 1, stored.wins)


async def current_level(connection: Connection, player_id: int, rules: Rules) -> PlayerLevel:
    return _player_level(await load_level(connection, player_id, rules.id), rules)


async def proven_level(connection: Connection, player_id: int, rules: Rules) -> int:
    """Return their level, but at most one above their hardest win, as they may have chosen it."""
    own = (await current_level(connection, player_id, rules)).level
    hardest = (await _hardest_wins(connection, player_id)).get(rules.id, 0)
    return min(own, level_above(hardest, levels_of(rules)) or own)


async def _hardest_wins(connection: Connection, player_id: int) -> dict[str, int]:
    """Return each game that they have played, with the highest level won unaided at a first try."""
    found: dict[str, int] = {}
    for one in await tally(connection, player_id, modes_with(shared=False, whole_game=True)):
        proves = one.status == Status.WON and not (one.assisted or one.imported or one.is_retry)
        found[one.rules] = max(found.get(one.rules, 0), (one.level or 0) if proves else 0)
    return found


async def own_level(services: Services, caller: Caller, rules: Rules) -> int:
    async with services.database.read() as connection:
        return (await current_level(connection, caller.id, rules)).level


async def level_after(connection: Connection, game: Game) -> StoredLevel | None:
    """Return the owner's level for the finish of a game, if that game counts."""
    return await load_level(connection, game.owner_id, game.rules.id) if counts(game) else None


async def record_finish(connection: Connection, game: Game) -> None:
    """Move the level after a game of any mode has ended."""
    if not counts(game):
        return
    key = game.owner_id, game.rules.id
    own = _player_level(await load_level(connection, *key, lock=True), game.rules)
    if (new := _after_game(own, game)) != own:
        moved_from = own.level if new.level != own.level else None
        await save_level(connection, StoredLevel(*key, *new, game.id, moved_from))


async def next_level(connection: Connection, player_id: int, rules: Rules) -> tuple[int, bool]:
    """Return the level of the player's next deal, and whether leaving their last one lowers it."""
    stored = await load_level(connection, player_id, rules.id)
    own, left = _player_level(stored, rules), await _lost_by_leaving(connection, stored)
    due = _after_game(own, left) if left else own
    return due.level, due.level < own.level


async def record_deal(connection: Connection, game: Game) -> None:
    """Move the player to a new game's level, which they may have chosen."""
    assert game.level
    key = game.owner_id, game.rules.id
    stored = await load_level(connection, *key, lock=True)
    if left := await _lost_by_leaving(connection, stored):
        await mark_left(connection, left.id)
    wins = stored.wins if stored and stored.level == game.level and not left else 0
    await save_level(connection, StoredLevel(*key, game.level, wins, game.id))


async def _lost_by_leaving(connection: Connection, stored: StoredLevel | None) -> Game | None:
    """Return the game last dealt at a level, if it is still on, and stuck or really tried."""
    last = await load_game(connection, stored.game_id) if stored else None
    if last is None or last.is_over:
        return None
    presses = max(last.revision, len(last.history.turns))
    return last if presses >= _PRESSES_IN_A_REAL_TRY or is_dead_end(last.position) else None


async def settle_privacy(services: Services, player_id: int, asked: bool | None) -> bool:
    """Turn a newcomer's private boards on, once, unless they have asked for a public one.

    Returns whether that changes things for someone who has played before, and so must be said.
    """
    async with services.database.read() as connection:
        player = await settings.load_player(connection, player_id)
        if player.privacy_settled or asked:
            return False
        played = await _hardest_wins(connection, player_id)
    is_new = max(played.values(), default=0) <= LAST_MADE_LEVEL
    turns_on = asked is None and is_new and not player.private
    async with services.database.write() as connection:
        private = player.private or turns_on
        await settings.update_player(connection, player_id, private=private, privacy_settled=True)
    return turns_on and bool(played)
