"""A casual player of a game with unseen cards, who has only the board's own buttons and no undo.

It is written apart from the solver's models and chooses no deal, so it can check their levels.
"""

from itertools import pairwise
from random import Random

from winery.engine.analysis.finishing import finishing_moves
from winery.engine.cards import UNSEEN
from winery.engine.history import History
from winery.engine.moves import DRAW, HOME, Move
from winery.engine.position import Position
from winery.engine.taps import choices_at, draws_to_next_playable

MAX_TAPS = 200
RANDOM_SHARE = 0.1
"""The share of taps that are on any lit button."""


def appeal(seen: Position, move: Move) -> int:
    """Turning a card up comes first, then a green button, then a blue or grey one, then Draw."""
    if move == DRAW:
        return 0
    pile = next((pile for pile in seen.piles if move.card in pile), ())
    if (UNSEEN, move.card) in pairwise(pile):
        return 3
    return 2 if move.to == HOME else 1


def press_keys(start: Position, random: Random) -> int | None:
    """Return the taps that a win took, or None if the game was lost."""
    history = History(start)
    for taps in range(1, MAX_TAPS):
        seen = history.position.seen
        if finishing_moves(history.position) or seen.is_won:
            return taps - seen.is_won
        recent = history.last_move and history.last_move.to
        lit = [m for at in seen.places for m in choices_at(history.position, at, recent)[:1]]
        lit += draws_to_next_playable(seen)[:1]
        if not lit:
            break
        random.shuffle(lit)
        if random.random() >= RANDOM_SHARE:
            lit.sort(key=lambda move: -appeal(seen, move))
        history = history.tap(lit[0], autoplay=True)
    return None
