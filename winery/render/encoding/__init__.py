"""Turns pixels into PNG and GIF files that all use the same palette."""
