"""Keeps released import paths and arguments working. Only `winery/__init__.py` imports it."""
