"""Analysis of positions and games that does not need the solver."""
