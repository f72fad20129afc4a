"""Positions, moves and rules in words."""

from collections.abc import Iterable
from itertools import groupby

from winery.engine.cards import SHOWN_SUITS, UNSEEN, Card, Suit, rank_label
from winery.engine.moves import CELLS, DRAW, Move
from winery.engine.position import Position
from winery.engine.rules import FaceDown, Rules
from winery.engine.taps import Landing, landing
from winery.engine.text import counted


def describe_position(position: Position) -> str:
    """Describe what a player sees, for a screen reader, listing each pile from bottom to top."""
    position = position.seen

    def cards(some: Iterable[Card | None]) -> str:
        groups = groupby(filter(None, some))
        words = (f"{len(list(same))} face down" if c == UNSEEN else str(c) for c, same in groups)
        return " ".join(words) or "empty"

    parts = [f"Cell {CELLS[i].code}: {cards([card])}." for i, card in enumerate(position.cells)]
    if position.rules.stock:
        parts.append(f"Stock: {counted(len(position.stock), 'card')}.")
        parts.append(f"Waste: {cards(position.waste[-1:])}.")
    parts.append(f"Foundations: {cards(map(position.foundation_top, SHOWN_SUITS))}.")
    if position.rules.chooses_base:
        parts.append(f"Base: {rank_label(position.base) if position.has_base else 'not chosen'}.")
    parts += [f"Pile {i}: {cards(pile)}." for i, pile in enumerate(position.piles, 1)]
    return " ".join(parts)


def describe_target(position: Position, move: Move) -> str:
    """Describe where a move that is not yet made goes: `→ 9♠`, `→ cell`, `→ empty` or `→ home`."""
    kind = landing(position, move.to)
    return f"→ {position.tops[move.to] if kind is Landing.BUILD else kind.name.lower()}"


def describe_move(position: Position, move: Move) -> str:
    """Describe a move that is not yet made, as in `8♦ → 9♣`."""
    return "Draw" if move == DRAW else f"{move.card} {describe_target(position, move)}"


def describe_rules(rules: Rules) -> list[str]:
    """Return the rules of a game as a list of sentences."""
    points = [
        "Send all 52 cards home, in suit from the base rank, on through king and ace."
        if rules.chooses_base
        else "Send all 52 cards home, in suit from ace to king.",
    ]
    if rules.chooses_base:
        points.append(
            "Your first move sends a card home, and its rank is the base for every suit."
            if rules.base_comes_first
            else "The first card that you send home sets the base for every suit."
        )
    points.append(f"An uncovered card goes on one that is {rules.building.value}.")
    if rules.wraps:
        points.append("King and ace are neighbours.")
    if rules.moves_runs:
        points.append("Cards that are built on each other move together, as a run.")
    points.append(_what_an_empty_pile_takes(rules))
    if rules.cells:
        points.append(
            "A cell holds any one card."
            if rules.refills_cells
            else "A cell's card can be played at any time, but no card goes to a cell."
        )
    if rules.face_down is not FaceDown.NONE:
        points.append("A face-down card turns up when it is uncovered.")
    if rules.stock:
        points.append("Draw goes through the stock to the next card that you can play, and round.")
    if not rules.takes_back:
        points.append("A card that has gone home stays there.")
    elif rules.chooses_base:
        points.append("A card may come back from home, unless it is of the base rank.")
    else:
        points.append("A card may come back from home.")
    if rules.aces_home:
        aces = "The aces start" if rules.aces_home == len(Suit) else f"{rules.aces_home} aces start"
        others = ", as does any card that fits as it is dealt" if rules.deals_home else ""
        points.append(f"{aces} at home{others}.")
    if rules.sinks_kings:
        points.append("Kings start at the bottom of their piles.")
    return points


def _what_an_empty_pile_takes(rules: Rules) -> str:
    if not rules.refills:
        return "An empty pile stays empty."
    if rules.refills_with_kings:
        return "An empty pile takes only a king."
    if rules.moves_runs and not rules.refills_with_runs:
        return "An empty pile takes any one card, but not a run."
    return "An empty pile takes any card."


def describe_strategy(rules: Rules) -> list[str]:
    """Return three tips for playing a game."""
    if rules.refills_with_kings:
        space_tip = "Empty a pile only when you have a king for it."
    elif not rules.refills:
        space_tip = "Keep a card in a pile for as long as you can build on it."
    elif rules.cells and rules.refills_cells:
        space_tip = "Keep a cell free if you can."
    else:
        space_tip = "Empty a pile early, and keep it free."
    if rules.stock:
        building_tip = "Play a card from the stock when it lets you move another."
    elif rules.building.is_two_way:
        building_tip = "Build low cards on high ones, so that they come off in order."
    else:
        building_tip = "Avoid building on a buried low card."
    if rules.chooses_base:
        first_tip = "Choose a base whose cards, and those just above it, are near the top."
    elif rules.is_open:
        first_tip = "Dig for the aces and twos first."
    else:
        first_tip = "Turn up cards whenever you can, in the pile that has most face down."
    return [first_tip, space_tip, building_tip]
