"""Screens that belong to no game: help, rules, and importing and exporting boards."""
