"""Finds the moves for the Finish button, which plays out a game that is easy to win.

Every card that is not home needs one move. A *blocker* is a card that lies above a lower card of
its own suit, and it needs a second move to get out of the way. So if each blocker moves aside once
and every other move goes home, no win is shorter, and the button cannot worsen a player's score.
"""

from collections.abc import Iterator
from itertools import islice

from winery.engine.cards import KING, Card
from winery.engine.moves import HOME, Move, Zone
from winery.engine.position import Position
from winery.engine.taps import choices

MAX_BLOCKERS = 8
"""With more blockers than this, the player is left to work out the rest of the game."""
_MAX_POSITIONS = 12
"""The search gives up after this many positions, because such a win is not an obvious one."""


def finishing_moves(position: Position) -> tuple[Move, ...]:
    """Return a shortest win from this position if one is easy to find, or else no moves."""
    if sum(len(blockers(pile)) for pile in position.piles) > MAX_BLOCKERS:
        return ()
    return next(filter(None, islice(_search(position, ()), _MAX_POSITIONS)), ())


def moves_home(position: Position) -> list[Move]:
    """Return the moves that send cards home until no more can go, lowest card first."""
    piles = [list(pile) for pile in position.piles] + [[card] for card in position.cells if card]
    foundations, moves = list(position.foundations), []
    while ready := [p for p in piles if p and p[-1].rank == foundations[p[-1].suit] + 1]:
        card = min(ready, key=lambda pile: pile[-1]).pop()
        foundations[card.suit] += 1
        moves.append(Move(card, HOME))
    return moves


def _search(position: Position, line: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    """Search depth first. For each position, yield the moves to it if it is won, or else `()`."""
    home = moves_home(position)
    position, line = position.after(home), (*line, *home)
    yield line if position.is_won else ()
    for move in sorted(_unblocking_moves(position), key=lambda move: _search_order(position, move)):
        yield from _search(position.play(move), (*line, move))


def _unblocking_moves(position: Position) -> Iterator[Move]:
    """Yield the moves that take a blocker to a place where it is no longer a blocker."""
    for pile in position.piles:
        if pile and (card := pile[-1]) in blockers(pile):
            for move in choices(position, card):
                destination = position.piles[move.to.slot] if move.to.zone is Zone.PILE else ()
                if card not in blockers((*destination, card)):
                    yield move


def _search_order(position: Position, move: Move) -> tuple[int, bool]:
    """Prefer the pile where a card that can go home is least buried, then a move onto a card."""
    pile = position.piles[position.free_cards[move.card].slot]
    depths = (n for n, c in enumerate(pile[::-1]) if c.rank == position.foundations[c.suit] + 1)
    return next(depths, len(pile) + KING), position.tops[move.to] is None


def blockers(pile: tuple[Card, ...]) -> list[Card]:
    lowest, found = [KING] * 4, []
    for card in pile:
        if card.rank > lowest[card.suit]:
            found.append(card)
        else:
            lowest[card.suit] = card.rank
    return found
