"""Mopping up a game whose rest is routine.

Every card not home needs one move, and a card that lies over a lower one of its suit, a *blocker*,
needs one more to get out of the way. So a win in which each blocker moves aside once, and nothing
else moves but to go home, is as short as any can be: playing it for someone costs them nothing.
"""

from collections.abc import Iterator
from itertools import islice

from winery.engine.cards import KING, Card
from winery.engine.moves import HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import choices

MOST_BLOCKERS = 8
"""With more than this left, the game is still the player's to work out."""
_MOST_TRIES = 12
"""Positions to look at. What takes more trying than this is not routine."""


def finishing_moves(position: Position) -> tuple[Move, ...]:
    """A shortest win from here, if it is routine; otherwise nothing."""
    if sum(len(_blockers(pile)) for pile in position.piles) > MOST_BLOCKERS:
        return ()
    return next(filter(None, islice(_tries(position, ()), _MOST_TRIES)), ())


def moves_home(position: Position) -> list[Move]:
    """Every card that can go home in a row, the lowest first."""
    piles = [list(pile) for pile in position.piles] + [[card] for card in position.cells if card]
    foundations, moves = list(position.foundations), []
    while ready := [p for p in piles if p and p[-1].rank == foundations[p[-1].suit] + 1]:
        card = min(ready, key=lambda pile: pile[-1]).pop()
        foundations[card.suit] += 1
        moves.append(Move(card, HOME))
    return moves


def _tries(position: Position, line: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    """For each position tried, the line if it wins, and otherwise nothing."""
    home = moves_home(position)
    position, line = position.after(home), (*line, *home)
    yield line if position.is_won else ()
    for move in sorted(_ways_aside(position), key=lambda move: _promise(position, move)):
        yield from _tries(position.play(move), (*line, move))


def _ways_aside(position: Position) -> Iterator[Move]:
    for pile in position.piles:
        if pile and (card := pile[-1]) in _blockers(pile):
            for move in choices(position, card):
                there = position.piles[move.to.slot] if move.to.zone is Zone.PILE else ()
                if card not in _blockers((*there, card)):
                    yield move


def _promise(position: Position, move: Move) -> tuple[int, bool]:
    """Dig first for the needed card that is nearest the top, and build before using up a space."""
    pile = position.piles[position.free_cards[move.card].slot]
    depths = (n for n, c in enumerate(pile[::-1]) if c.rank == position.foundations[c.suit] + 1)
    return next(depths, len(pile) + KING), position.tops[move.to] is None


def _blockers(pile: tuple[Card, ...]) -> list[Card]:
    lowest, found = [KING] * 4, []
    for card in pile:
        if card.rank > lowest[card.suit]:
            found.append(card)
        else:
            lowest[card.suit] = card.rank
    return found
