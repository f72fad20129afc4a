"""Finds the moves for the Finish button, which plays out a game that is easy to win.

Every card that is not home needs one move. A *blocker* is a card that lies above a lower card of
its own suit, and it needs a second move to get out of the way. So if each blocker moves aside once
and every other move goes home, no win is shorter, and the button cannot worsen a player's score.
Each card of the stock needs a draw as well, so the waste is never turned over.
"""

from collections.abc import Iterator
from itertools import islice

from winery.engine.cards import ACE, KING, ORDERS, Card
from winery.engine.moves import Move, Zone
from winery.engine.position import Position
from winery.engine.taps import choices, draws_to, moves_home

MAX_BLOCKERS = 9
"""With more blockers than this, the player is left to work out the rest of the game."""
_MAX_POSITIONS = 10
"""The search gives up after this many positions, because such a win is not an obvious one."""


def finishing_moves(position: Position) -> tuple[Move, ...]:
    """Return a shortest win from this position if one is easy to find, or else no moves.

    There is none while a card is unseen, since offering it would tell something about that card.
    """
    if position.unseen or not position.has_base:
        return ()
    total = 0
    for pile in position.piles:
        total += (count := len(blockers(pile, position.base)))
        if total > MAX_BLOCKERS or (position.rules.moves_runs and count > 1):
            return ()  # Two blockers of one pile might move aside as one run.
    return next(filter(None, islice(_search(position, ()), _MAX_POSITIONS)), ())


def _moves_home_with_draws(position: Position) -> list[Move]:
    moves = moves_home(position)
    while position.stock:
        now = position.after(moves)
        wanted = [card for card in now.stock if card == now.next_home(card.suit)]
        if not wanted:
            break
        draws = draws_to(now, wanted[0])
        moves += [*draws, *moves_home(now.after(draws))]
    return moves


def _search(position: Position, line: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    """Search depth first. For each position, yield the moves to it if it is won, or else `()`."""
    if home := _moves_home_with_draws(position):
        position, line = position.after(home), (*line, *home)
    yield line if position.is_won else ()
    for move in sorted(_unblocking_moves(position), key=lambda move: _search_order(position, move)):
        yield from _search(position.after([move]), (*line, move))


def _unblocking_moves(position: Position) -> Iterator[Move]:
    """Yield the moves that take a blocker to a place where it is no longer a blocker."""
    for pile in position.piles:
        if pile and (card := pile[-1]) in blockers(pile, position.base):
            for move in choices(position, card):
                destination = position.piles[move.to.slot] if move.to.zone is Zone.PILE else ()
                if card not in blockers((*destination, card), position.base):
                    yield move


def _search_order(position: Position, move: Move) -> tuple[int, bool]:
    """Prefer the pile where a card that can go home is least buried, then a move onto a card."""
    pile = position.piles[position.free_cards[move.card].slot]
    depths = (n for n, c in enumerate(pile[::-1]) if c == position.next_home(c.suit))
    return next(depths, len(pile) + KING), position.tops[move.to] is None


def blockers(pile: tuple[Card, ...], base: int = ACE) -> list[Card]:
    """Return the cards of a pile that lie above a lower card of their own suit."""
    lowest, order, found = [KING] * 4, ORDERS[base], []
    for card in pile:
        if order[card.rank] > lowest[card.suit]:
            found.append(card)
        else:
            lowest[card.suit] = order[card.rank]
    return found
