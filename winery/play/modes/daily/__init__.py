"""The daily deals, each player's attempt at them, and their leaderboards."""
