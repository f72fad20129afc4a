"""Winery and Fortress solitaire for Discord."""

from winery.compat import forwarding

forwarding.install()
