"""Making puzzles: a position, and a card to send home in the fewest taps."""
