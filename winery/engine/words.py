"""Positions, moves and rules in words."""

from collections.abc import Iterable

from winery.engine.cards import SHOWN_SUITS, Card, Suit
from winery.engine.moves import CELLS, Move
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.engine.taps import Landing, landing


def describe_position(position: Position) -> str:
    """The whole position for a screen reader, each pile from its bottom card to its top."""

    def cards(some: Iterable[Card | None]) -> str:
        return " ".join(str(card) for card in some if card) or "empty"

    parts = [f"Cell {CELLS[i].code}: {cards([card])}." for i, card in enumerate(position.cells)]
    parts.append(f"Foundations: {cards(map(position.foundation_top, SHOWN_SUITS))}.")
    parts += [f"Pile {i}: {cards(pile)}." for i, pile in enumerate(position.piles, 1)]
    return " ".join(parts)


def describe_target(position: Position, move: Move) -> str:
    """`→ 9♠`, `→ cell`, `→ empty` or `→ home`, for a move about to be made."""
    kind = landing(position, move.to)
    return f"→ {position.tops[move.to] if kind is Landing.BUILD else kind.name.lower()}"


def describe_move(position: Position, move: Move) -> str:
    """`8♦ → 9♣`, for a move about to be made."""
    return f"{move.card} {describe_target(position, move)}"


def describe_rules(rules: Rules) -> list[str]:
    """How a game is played, a sentence or two for each point."""
    points = [
        "Send all 52 cards home: each foundation rises in suit from ace to king.",
        f"Move one uncovered card at a time, onto a card {rules.building.value}.",
        "An empty pile takes any card." if rules.refills else "An empty pile stays empty.",
    ]
    if rules.cells:
        points.append(f"Each of the {rules.cells} cells holds any one card.")
    points.append(
        "A card may be taken back from a foundation."
        if rules.takes_back
        else "A card that has gone home stays there."
    )
    if rules.aces_home:
        aces = "The aces start" if rules.aces_home == len(Suit) else f"{rules.aces_home} aces start"
        others = ", as does any card that fits as it is dealt" if rules.deals_home else ""
        points.append(f"{aces} at home{others}.")
    if rules.sinks_kings:
        points.append("Kings start at the bottom of their piles.")
    return points
