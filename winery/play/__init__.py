"""What a player does. Knows nothing of Discord."""
