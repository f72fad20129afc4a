"""Queries on servers: members, leaderboards, champions and moderation."""
