"""Queries on races, co-op games and challenges."""
