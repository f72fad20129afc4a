"""The search for games, such as Klondike, in which runs of alternate colours move as one."""
