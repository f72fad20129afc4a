"""A player's own screens: settings, stats, reminders and personal data."""
