"""Reads cards that are written in words, in English, German, Spanish, French or Portuguese."""

import re

from winery.engine.cards import RANK_LETTERS

_RANK_WORDS = (
    "ace as ás ass",
    "two deuce zwei dos deux dois",
    "three drei tres três trois",
    "four vier cuatro quatre quatro",
    "five fünf funf fuenf cinco cinq",
    "six sechs seis",
    "seven sieben siete sept sete",
    "eight acht ocho huit oito",
    "nine neun nueve neuf nove",
    "10 ten zehn diez dix dez",
    "jack knave bube jota sota valet valete",
    "queen dame reina dama reine rainha",
    "king könig konig koenig rey roi rei",
)
_SUIT_WORDS = {
    "c": "club clubs kreuz trébol trebol tréboles treboles trèfle trefle trèfles trefles paus",
    "d": "diamond diamonds karo diamante diamantes carreau carreaux ouros",
    "h": "heart hearts herz corazón corazon corazones cœur coeur cœurs coeurs copas",
    "s": "spade spades pik pica picas pique piques espadas",
}
_RANKS = {
    word: letter
    for letter, words in zip(RANK_LETTERS[1:].lower(), _RANK_WORDS, strict=True)
    for word in (letter, *words.split())
}
_SUITS = {word: letter for letter, words in _SUIT_WORDS.items() for word in words.split()}
_RANK, _SUIT = "|".join(_RANKS), "|".join(_SUITS)
_CARD = re.compile(
    rf"\b(?:(?:the|der|die|das|den|el|le|la|o) |l['’ ])?(?:"
    rf"(?P<rank>{_RANK})(?:[ _-]of[ _-]| (?P<de>de) | ?)(?P<suit>{_SUIT})"
    rf"|(?P<first_suit>{_SUIT})[ -]?(?P<last_rank>{_RANK})"
    r")\b(?(de)(?P<to> a(?= +\w))?)"
)


def with_card_codes(text: str) -> str:
    """Write each card of a normalised text as its code, so that `ace of spades` becomes `as`.

    In `as de picas a 3`, the `a` means "to" and not cell a, so it becomes an arrow.
    """

    def code(found: re.Match[str]) -> str:
        rank, suit = found["rank"] or found["last_rank"], found["suit"] or found["first_suit"]
        return _RANKS[rank].replace("t", "10") + _SUITS[suit] + (" >" if found["to"] else "")

    return _CARD.sub(code, text)
