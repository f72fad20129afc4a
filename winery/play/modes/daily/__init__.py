"""The daily deals, each player's attempt at them, and their leaderboards."""

from winery.play.modes.daily.mode import MODE

__all__ = ["MODE"]
