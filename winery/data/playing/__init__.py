"""Queries on players, their games, and the deals and puzzles that they play."""
