"""A review: one private message that steps through a game and its better lines."""
