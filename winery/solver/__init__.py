"""Whether a position can be won, and how. `kernel` runs only in the worker process."""
