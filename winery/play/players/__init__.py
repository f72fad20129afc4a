"""A player's own affairs: settings, streaks, stats and personal data."""
