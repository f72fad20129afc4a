"""Races, co-op games and challenges."""
