"""The rules of the games, as immutable values. Nothing here uses a database or the network."""
