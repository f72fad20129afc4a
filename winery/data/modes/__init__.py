"""Queries on what single modes store."""
