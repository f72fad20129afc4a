"""Turning pixels into PNG and GIF files, in one shared palette."""
