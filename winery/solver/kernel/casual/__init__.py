"""Simulated casual players, which are used to make and grade deals."""
