"""The searches, compiled by Numba. No other package imports Numba or NumPy."""
