"""Puzzles: get one card home in the fewest taps."""
