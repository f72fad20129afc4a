"""The rules of the games: frozen values, the standard library only, and no I/O."""
