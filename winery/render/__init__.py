"""Draws pictures from values and returns their bytes. No other layer imports Pillow."""
