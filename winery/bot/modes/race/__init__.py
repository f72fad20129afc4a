"""Races: the lobby's buttons, the public post and a racer's board."""

from winery.bot.modes.race.board import VIEW
from winery.bot.modes.race.post_parts import race_night_button

__all__ = ["VIEW", "race_night_button"]
