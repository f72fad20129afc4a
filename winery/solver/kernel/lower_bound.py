"""A lower bound on how many cards must *move aside*: go somewhere else before they go home.

In any win, each suit first reaches home in order, whatever is taken back later. A card that lies
over one that gets home earlier must move aside. So the fewest such cards, over every order of going
home, is a lower bound. It holds whatever the building rule, and however many cells are empty.

A *blocker* lies over a lower card of its suit, so it moves aside in every order. Any other card
that lies on a card is a *covering* card. In a *deadlock*, each suit's next card is under a covering
card. The only way on is to choose a suit, at a cost of one for each covering card over its next
card. Ignoring some covering cards can only lower the total, so the result is still a lower bound.
"""

from typing import NamedTuple

from winery.solver.kernel.bits import CLUBS, EVERY_CARD, Int64s, State, at_home, needed_next
from winery.solver.kernel.compiling import bit_count, each, inlined, lowest_bit, unsigned
from winery.solver.kernel.compounds import PileIndex
from winery.solver.kernel.nodes import hash_of

COLUMNS = 8
_KEY_COLUMNS = 5
"""Rows of `check_stack` and `check_cache` start with the covering cards, cards home and codes."""
_ALLOWED, _UNTRIED = 5, 6  # The rest of a row of `check_stack`.
_TOO_FEW, _ENOUGH = 5, 6  # The rest of a row of `check_cache`: earlier values of `allowed`.


class BoundBuffers(NamedTuple):
    """A cache and a stack for `deadlock_cost`, and the same for `is_cost_within`."""

    above_at_start: Int64s
    """For each card, the set of cards over it when the search began."""
    cost_cache: Int64s
    """Rows of `covering, home | cost << 52`. A new row overwrites any in its place."""
    cost_stack: Int64s
    check_cache: Int64s
    check_stack: Int64s


@inlined
def _send_home(above: Int64s, covering: int, home: int) -> int:
    """Send home each card that is under no covering card. That never raises the cost."""
    while True:
        before = home
        for card in each(needed_next(home)):
            home |= (above[unsigned(card)] & covering & ~home == 0) << card
        if home == before:
            return home


@inlined
def _cards_to_uncover(above: Int64s, covering: int, home: int) -> int:
    """Return, in a deadlock, the needed cards that are worth uncovering.

    Of two in one pile, only the upper is. And if a group of suits is covered only by cards of
    those suits, one of them must be uncovered sooner or later, so it may as well be now.
    """
    needed, buried = needed_next(home), 0
    for card in each(needed):
        buried |= (above[unsigned(card)] & needed != 0) << card
    fewest = needed & ~buried
    for card in each(fewest):
        group = unseen = 1 << card
        while unseen:
            suits = above[unsigned(lowest_bit(unseen))] & covering
            suits |= suits >> 32  # Fold all ranks into the lowest four bits.
            suits |= suits >> 16
            suits |= suits >> 8
            more = ((suits | suits >> 4) & 15) * CLUBS & needed & ~group
            group, unseen = group | more, unseen & unseen - 1 | more
        if bit_count(group) < bit_count(fewest):
            fewest = group
    return fewest


@inlined
def _hashed_row(cache: Int64s, covering: int, home: int) -> int:
    return unsigned(hash_of(covering, home, 0) & len(cache) - 1)


@inlined
def deadlock_cost(buffers: BoundBuffers, covering: int, home: int) -> int:
    """Return how many of these covering cards must move aside. None may have moved since the start.

    A frame of the stack is: covering cards, cards home, needed cards still to try, the least cost
    so far, and the cost of uncovering the card being tried.
    """
    above, cache, stack = buffers.above_at_start, buffers.cost_cache, buffers.cost_stack
    depth = 0
    while True:
        home = _send_home(above, covering, home)
        covering &= ~home
        row = cache[_hashed_row(cache, covering, home)]
        least = 0
        if row[0] == covering and row[1] & EVERY_CARD == home:
            least = row[1] >> 52
        elif covering:
            depth += 1
            frame = stack[unsigned(depth)]
            frame[0], frame[1], frame[2] = covering, home, _cards_to_uncover(above, covering, home)
            frame[3] = frame[4] = least = 52  # No suit has been tried yet.
        while depth:
            frame = stack[unsigned(depth)]
            covering, home, untried = frame[0], frame[1], frame[2]
            frame[3] = least = min(frame[3], frame[4] + least)
            if untried:
                in_the_way = above[unsigned(lowest_bit(untried))] & covering
                frame[2], frame[4] = untried & untried - 1, bit_count(in_the_way)
                covering &= ~in_the_way
                break
            row = cache[_hashed_row(cache, covering, home)]
            row[0], row[1] = covering, home | least << 52
            depth -= 1
        if not depth:
            return least


@inlined
def is_cost_within(
    buffers: BoundBuffers, piles: PileIndex, state: State, covering: int, unmoved: int, allowed: int
) -> bool:
    """Whether at most `allowed` covering cards must move aside, counting those that have moved.

    The cost for the unmoved cards alone is too low by at most one for each moved card, which
    usually decides it. Other results are cached, since many positions share them.
    """
    stack, cache, home, depth = buffers.check_stack, buffers.check_cache, at_home(state), 0
    while True:
        home = _send_home(piles.above, covering, home)
        covering &= ~home
        slack = allowed - deadlock_cost(buffers, covering & unmoved, home)
        enough = slack >= bit_count(covering & ~unmoved)
        if slack >= 0 and not enough:
            # The codes of the moved cards at or below a covering card tell which is over which.
            built = 0
            for card in each(covering & ~unmoved):
                built |= piles.below[unsigned(card)] & ~unmoved | 1 << card
            frame = stack[unsigned(depth)]
            frame[0], frame[1] = covering, home
            frame[2], frame[3], frame[4] = state[0] & built, state[1] & built, state[2] & built
            row = _cache_row(cache, frame)
            enough = allowed >= cache[row, _ENOUGH]
            if allowed > cache[row, _TOO_FEW] and not enough:
                frame[_ALLOWED] = allowed
                frame[_UNTRIED] = _cards_to_uncover(piles.above, covering, home)
                depth += 1
        while depth:
            frame = stack[unsigned(depth - 1)]
            if frame[_UNTRIED] and not enough:
                in_the_way = piles.above[unsigned(lowest_bit(frame[_UNTRIED]))] & frame[0]
                frame[_UNTRIED] &= frame[_UNTRIED] - 1
                covering, home = frame[0] & ~in_the_way, frame[1]
                allowed = frame[_ALLOWED] - bit_count(in_the_way)
                if allowed >= 0:
                    break
            else:
                cache[_cache_row(cache, frame), _ENOUGH if enough else _TOO_FEW] = frame[_ALLOWED]
                depth -= 1
        if not depth:
            return enough


@inlined
def _cache_row(cache: Int64s, frame: Int64s) -> int:
    """Return the cache row for a frame's key. It is reset if it held another key."""
    at = _hashed_row(cache, frame[0] + 3 * frame[2], frame[1] + 5 * frame[3] + 7 * frame[4])
    row, differences = cache[at], 0
    for column in range(_KEY_COLUMNS):
        differences |= row[column] ^ frame[column]
        row[column] = frame[column]
    if differences:
        row[_TOO_FEW], row[_ENOUGH] = -1, 52
    return at
