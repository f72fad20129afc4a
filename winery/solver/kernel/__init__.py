"""The search itself. The only package that imports Numba."""
