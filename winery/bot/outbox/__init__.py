"""Sending what no interaction has asked for: posts, edits, pings, DMs and roles."""
