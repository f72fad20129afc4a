"""The best-first search, which finds whether a position can be won, and short wins."""
