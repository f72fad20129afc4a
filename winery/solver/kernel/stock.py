"""The kernel may take any card of a stock at any time. These are the draws that reach it."""

from winery.engine.autoplay import is_safe, safe_moves
from winery.engine.cards import Card
from winery.engine.moves import DRAW, Move
from winery.engine.position import Position


def draws_for(position: Position, card: Card) -> list[Move]:
    """Draws, and autoplay between them, until the card is home or not buried in the stock."""
    moves: list[Move] = []
    while card in position.stock or card in position.waste[:-1]:
        position = position.play(DRAW)
        position = position.after(automatic := safe_moves(position))
        moves += [DRAW, *automatic]
    return moves


def draws_for_a_safe_card(position: Position) -> list[Move]:
    """The moves that send home the stock's next safe card, if it has one."""
    safe = (card for card in (*position.stock, *position.waste) if is_safe(position, card))
    return draws_for(position, card) if (card := next(safe, None)) else []


def kernel_autoplay(position: Position) -> list[Move]:
    """What the kernel's autoplay does: that of the engine, and the stock's safe cards too."""
    moves = safe_moves(position)
    while position.rules.stock and (more := draws_for_a_safe_card(position.after(moves))):
        moves += more
    return moves
