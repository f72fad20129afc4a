"""Second chances: the position in which a player lost a game, as a puzzle of one move."""

from winery.play.modes.second_chance.mode import MODE

__all__ = ["MODE"]
