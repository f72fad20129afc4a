"""How a player's level moves: up after two unassisted wins in a row, and down after one loss.

Rises and falls balance where the player wins about seven games in ten.
"""

from collections.abc import Sequence
from dataclasses import dataclass

WINS_TO_RISE = 2


@dataclass(frozen=True)
class PlayerLevel:
    """In its methods, `levels` are those that the game has, in rising order."""

    level: int = 1
    wins: int = 0
    """Unassisted, and in a row, since the level last changed."""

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
