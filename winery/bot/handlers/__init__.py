"""What commands and controls do: each asks `play` and returns a screen."""
