"""The dailies: their boards and leaderboards."""
