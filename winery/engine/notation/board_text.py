"""Writes a board in the format that Freecell Solver reads, and reads one in many formats."""

from functools import lru_cache

from winery.engine.cards import CARDS, RANK_LETTERS, Suit
from winery.engine.errors import BadBoard
from winery.engine.notation.board_readings import Reading, board_readings
from winery.engine.position import Position
from winery.engine.rules import Rules

_PRINTED_SUITS = (Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS, Suit.SPADES)


def write_board(position: Position) -> str:
    ranks = (f"{s.letter}-{RANK_LETTERS[position.foundations[s]]}" for s in _PRINTED_SUITS)
    lines = [["Foundations:", *ranks]]
    if position.cells:
        lines.append(["Freecells:", *(card.code if card else "-" for card in position.cells)])
    lines += [[":", *(card.code for card in pile)] for pile in position.piles]
    return "".join(" ".join(line) + "\n" for line in lines)


def write_portable_board(position: Position) -> str:
    """Write the board, under its game's name if the game could not be told from the board."""
    text, rules = write_board(position), position.rules
    is_recognisable = read_board(text).rules == rules and not rules.aces_home
    return text if is_recognisable else f"{rules.name}\n{text}"


@lru_cache(maxsize=512)
def read_printed_board(text: str, rules: Rules) -> Position:
    """Read the output of `write_board` quickly and without checks. Use it for stored boards."""
    (_, *ranks), *lines = (line.split() for line in text.splitlines())
    cells = tuple(CARDS.get(code) for code in lines.pop(0)[1:]) if rules.cells else ()
    piles = tuple(tuple([CARDS[code] for code in line[1:]]) for line in lines)
    return Position(rules, piles, cells, tuple(RANK_LETTERS.index(r[2]) for r in sorted(ranks)))


def read_board(text: str, rules: Rules | None = None) -> Position:
    """Read a board as a person might paste it, or raise `BadBoard` to say what is wrong.

    Without `rules`, the game is the one named in the nearest title, or else the most likely one for
    the board's shape. Use `board_readings` to learn whether the game was guessed.
    """
    readings = board_readings(text, rules)
    if len(readings) > 1:
        raise BadBoard(
            f"{describe_ambiguity(readings)}; write each pile on a line that starts with a colon."
        )
    return readings[0].position


def describe_ambiguity(readings: list[Reading]) -> str:
    """Return a sentence, without its full stop, that says why a board has several readings."""
    if any(reading.layout == "Columns" for reading in readings):
        return "The piles could be the lines or the columns"
    return "The blank lines could be empty piles"
