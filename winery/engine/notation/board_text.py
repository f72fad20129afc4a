"""Writes a board as Freecell Solver reads it, or PySol if it has a stock, and reads many forms."""

from functools import lru_cache

from winery.engine.cards import CARDS, ORDERS, RANK_LETTERS, UNSEEN, Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.notation.board_readings import Reading, board_readings
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.words import tr

_PRINTED_SUITS = (Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS, Suit.SPADES)


def write_board(position: Position) -> str:
    """Write every card. Give it `position.seen` to write `<??>` for those that are unseen."""
    rules, lines = position.rules, []
    if position.cards_home or not rules.stock:
        ranks = {suit: (position.foundation_top(suit) or UNSEEN).rank for suit in _PRINTED_SUITS}
        lines.append(["Foundations:", *(f"{s.letter}-{RANK_LETTERS[r]}" for s, r in ranks.items())])
    if rules.chooses_base and position.has_base:
        lines.append(["Base:", RANK_LETTERS[position.base]])
    if position.cells:
        lines.append(["Freecells:", *(card.code if card else "-" for card in position.cells)])
    if rules.stock:
        lines.append(["Talon:", *map(_code, position.stock)])
    if position.waste:
        lines.append(["Waste:", *map(_code, position.waste)])
    for pile in position.piles:
        cards = [f"<{_code(card)}>" if card in position.face_down else card.code for card in pile]
        lines.append(cards if cards and rules.stock else [":", *cards])
    return "".join(" ".join(line) + "\n" for line in lines)


def _code(card: Card) -> str:
    return "??" if card == UNSEEN else card.code


def write_portable_board(position: Position) -> str:
    """Write the board, under its game's name if the game could not be told from the board."""
    text, rules = write_board(position), position.rules
    is_recognisable = rules.is_open and not rules.aces_home and read_board(text).rules == rules
    return text if is_recognisable else f"{rules.name}\n{text}"


@lru_cache(maxsize=512)
def read_printed_board(text: str, rules: Rules) -> Position:
    """Read the output of `write_board` quickly and without checks. Use it for stored boards."""
    lines = [line.split() for line in text.splitlines()]
    named = {label: words for label, *words in lines[: -rules.piles]}
    piles = [[word for word in line if word != ":"] for line in lines[-rules.piles :]]
    base = RANK_LETTERS.index(named.get("Base:", "A")[0])
    ranks = [RANK_LETTERS.index(word[2]) for word in sorted(named.get("Foundations:", ()))]
    return Position(
        rules,
        tuple(tuple([CARDS[word.strip("<>")] for word in pile]) for pile in piles),
        tuple(map(CARDS.get, named.get("Freecells:", ()))),
        tuple(rank and ORDERS[base][rank] for rank in ranks) or (0, 0, 0, 0),
        base,
        frozenset(CARDS[word[1:3]] for pile in piles for word in pile if word[0] == "<"),
        tuple(CARDS[code] for code in named.get("Talon:", ())),
        tuple(CARDS[code] for code in named.get("Waste:", ())),
    )


def read_board(text: str, rules: Rules | None = None) -> Position:
    """Read a board as a person might paste it, or raise `BadBoard` to say what is wrong.

    Without `rules`, the game is the one named in the nearest title, or else the most likely one for
    the board's shape. Use `board_readings` to learn whether the game was guessed.
    """
    readings = board_readings(text, rules)
    if len(readings) > 1:
        raise BadBoard(
            tr(
                "{doubt}; write each pile on a line that starts with a colon.",
                doubt=describe_ambiguity(readings),
            )
        )
    return readings[0].position


def describe_ambiguity(readings: list[Reading]) -> str:
    """Return a sentence, without its full stop, that says why a board has several readings."""
    if any(reading.layout == "Columns" for reading in readings):
        return tr("The piles could be the lines or the columns")
    return tr("The blank lines could be empty piles")
