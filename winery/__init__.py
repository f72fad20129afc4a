"""Winery and Fortress solitaire for Discord."""

__version__ = "0.2.0"
