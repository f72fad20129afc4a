"""Puzzles, sprints played alone and second chances."""
