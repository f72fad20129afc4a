"""The dailies: their boards and leaderboards."""

from winery.bot.modes.daily.board import VIEW

__all__ = ["VIEW"]
