"""Queries on players: their settings, levels, days, achievements and personal data."""
