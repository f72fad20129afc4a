"""Errors whose message is a sentence a player can act on."""


class Refusal(Exception):
    """A request cannot be carried out. `str(error)` says why, in plain text."""


class UnreadableMove(Refusal):
    """The text is not a move in any accepted form."""


class IllegalMove(Refusal):
    """The move is understood, but the rules do not allow it here."""


class BadBoard(Refusal):
    """The text is not a complete and valid board for the game."""
