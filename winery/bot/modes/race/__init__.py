"""Races: the lobby's buttons, the public post and a racer's board."""
