"""Errors whose message is a sentence a player can act on."""

from winery.words import in_english, say


class Refusal(Exception):
    """A request cannot be carried out. `str(error)` says why, in plain English."""

    sentence = ""
    """The reason, for a kind of refusal that always gives the same one."""

    @property
    def words(self) -> str:
        """The reason in the language now being spoken."""
        return say(self.args[0] if self.args else self.sentence)

    def __str__(self) -> str:
        return in_english(self.words)


class UnreadableMove(Refusal):
    """The text is not a move in any accepted form."""


class IllegalMove(Refusal):
    """The move is understood, but the rules do not allow it here."""


class BadBoard(Refusal):
    """The text is not a complete and valid board for the game."""
