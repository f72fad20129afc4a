"""Positions, moves and rules in words."""

from collections.abc import Iterable

from winery.engine.cards import SHOWN_SUITS, Card, Suit
from winery.engine.moves import CELLS, Move
from winery.engine.position import Position
from winery.engine.rules import Building, Rules
from winery.engine.taps import Landing, landing


def describe_position(position: Position) -> str:
    """Describe the position for a screen reader, listing each pile from bottom to top."""

    def cards(some: Iterable[Card | None]) -> str:
        return " ".join(str(card) for card in some if card) or "empty"

    parts = [f"Cell {CELLS[i].code}: {cards([card])}." for i, card in enumerate(position.cells)]
    parts.append(f"Foundations: {cards(map(position.foundation_top, SHOWN_SUITS))}.")
    parts += [f"Pile {i}: {cards(pile)}." for i, pile in enumerate(position.piles, 1)]
    return " ".join(parts)


def describe_target(position: Position, move: Move) -> str:
    """Describe where a move that is not yet made goes: `→ 9♠`, `→ cell`, `→ empty` or `→ home`."""
    kind = landing(position, move.to)
    return f"→ {position.tops[move.to] if kind is Landing.BUILD else kind.name.lower()}"


def describe_move(position: Position, move: Move) -> str:
    """Describe a move that is not yet made, as in `8♦ → 9♣`."""
    return f"{move.card} {describe_target(position, move)}"


def describe_rules(rules: Rules) -> list[str]:
    """Return the rules of a game as a list of sentences."""
    points = [
        "Send all 52 cards home, in suit from ace to king.",
        f"An uncovered card goes on one that is {rules.building.value}.",
        "An empty pile takes any card." if rules.refills else "An empty pile stays empty.",
    ]
    if rules.cells:
        points.append("A cell holds any one card.")
    points.append(
        "A card may come back from home."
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


def describe_strategy(rules: Rules) -> list[str]:
    """Return three tips for playing a game."""
    if not rules.refills:
        space_tip = "Keep a card in a pile for as long as you can build on it."
    elif rules.cells:
        space_tip = "Keep a cell free if you can."
    else:
        space_tip = "Empty a pile early, and keep it free."
    if rules.building is Building.IN_SUIT:
        building_tip = "Build low cards on high ones, so that they come off in order."
    else:
        building_tip = "Avoid building on a buried low card."
    return ["Dig for the aces and twos first.", space_tip, building_tip]
