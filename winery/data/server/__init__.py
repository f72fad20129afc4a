"""Queries on servers: their set-up, members' play, champions, divisions and moderation."""
