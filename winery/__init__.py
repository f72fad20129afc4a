"""Winery and Fortress solitaire for Discord."""
