"""One board that a whole channel plays, and the rules that keep one person from wrecking it."""
