"""Queries on what every mode shares: games, their cards, their entrants and advice."""
