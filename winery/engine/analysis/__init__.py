"""What can be worked out about a position or a game without the solver."""
