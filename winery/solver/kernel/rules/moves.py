"""Which moves a game allows, and autoplay."""

from collections.abc import Callable
from typing import Any, TypeVar

from winery.solver.kernel.bitboard import (
    AT_HOME,
    TOPS,
    EncodedGame,
    ExtendedGame,
    Int64s,
    State,
    after_move,
    at_home,
    build_code,
    in_cells,
    needed_next,
)
from winery.solver.kernel.compiling import (
    by_first_argument,
    inlined,
    lowest_bit,
    unsigned,
)
from winery.solver.kernel.rules import extended, plain

_Rule = TypeVar("_Rule", bound=Callable[..., Any])


def _by_game(if_plain: _Rule, if_extended: _Rule) -> _Rule:
    return by_first_argument(if_plain, ExtendedGame, if_extended)


safe_if_next = _by_game(plain.safe_if_next, extended.safe_if_next)
"""The cards that `engine.autoplay` calls safe, wherever they lie, once they are needed next."""
safe_where_it_lies = _by_game(plain.no_cards, extended.safe_where_it_lies)
"""The other free cards that it calls safe once they are needed next."""
buildable_on = _by_game(plain.buildable_on, extended.buildable_on)
"""The cards that may be built on at least one of a set of cards."""
returnable = _by_game(plain.returnable, extended.returnable)
"""The cards that may be taken back from home."""
refilling = _by_game(plain.refilling, extended.refilling)
"""Of some cards that move alone and some that carry a run, those that an empty pile takes."""
moves_runs = _by_game(plain.moves_runs, extended.moves_runs)
run_cards = _by_game(plain.no_cards, extended.run_cards)
"""The covered cards that can move, with the run that is on them."""
top_above = _by_game(plain.no_card_above, extended.top_above)
"""The top of a card's own run, as a set, if the card would fit on it."""
face_down = _by_game(plain.no_cards, extended.face_down)
"""The cards that have not been turned up."""


@inlined
def after_autoplay(game: EncodedGame, state: State) -> State:
    """The position once every safe card has gone home."""
    while True:
        home, free = at_home(state), state[TOPS] | in_cells(state)
        safe = free & safe_if_next(game, home) | safe_where_it_lies(game, state)
        safe &= needed_next(home)
        if not safe:
            return state
        state = after_move(game, state, lowest_bit(safe), AT_HOME)


@inlined
def append_moves(cards: int, code: int, moves: Int64s, total: int) -> int:
    """Write a move for each card after the first `total` moves, and return the new total."""
    while cards:
        moves[unsigned(total)] = 8 * lowest_bit(cards) + code
        total += 1
        cards &= cards - 1
    return total


@inlined
def append_builds(game: EncodedGame, state: State, free: int, moves: Int64s, total: int) -> int:
    """Like `append_moves`, for every way to build one of `free` on a pile."""
    tops = state[TOPS]
    free &= buildable_on(game, tops)
    while free:
        card = lowest_bit(free)
        free &= free - 1
        bases = game.bases[unsigned(card)] & tops & ~top_above(game, state, card)
        while bases:
            moves[unsigned(total)] = 8 * card + build_code(game, card, bases & -bases)
            total += 1
            bases &= bases - 1
    return total
