"""Connections, drivers, migrating and backups. Nothing here knows a game."""
