"""Races: many players, the same cards, one clock."""
