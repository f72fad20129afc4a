"""Proves a loss in an easier game, which forgets the suit of a card once it has moved.

Such a card can go home as any moved card of its rank. That allows every real move and leaves far
fewer positions, so a loss here is a real loss, while a win proves nothing.

A pile is `16 * base + length`: its top unmoved card, and how many cards are built on that. A pile
with no unmoved card has an imaginary base: `_NO_SUIT` plus a card one rank above its bottom card.
"""

from functools import partial

from winery.solver.kernel import bits, nodes
from winery.solver.kernel.bits import EVERY_CARD, NO_CARD, TOPS, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import compiled, each, inlined, lowest_bit, unsigned
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.memory import MAX_POSITIONS, run_search
from winery.solver.kernel.nodes import NEXT, NO_NODE, STOP, Memory
from winery.solver.kernel.rules import safe_now, worth_taking_back

_NO_SUIT = 64
_EMPTY_PILE = 127 << 4
_PILE_BITS = 11
_PILES_PER_WORD = 5
_HOME = 15
"""Used in place of a pile's index when a move starts or ends at home."""


@inlined
def _top_rank(pile: int) -> int:
    return ((pile >> 4 & _NO_SUIT - 1) >> 2) - (pile & 15)


@inlined
def _without_top(game: EncodedGame, pile: int) -> int:
    if pile & 15:
        return _EMPTY_PILE if pile >> 4 >= _NO_SUIT and pile & 15 == 1 else pile - 1
    under = int(game.under[unsigned(pile >> 4), bits.AS_AT_START])
    return _EMPTY_PILE if under == NO_CARD else under << 4


@inlined
def _with_card(pile: int, card: int) -> int:
    return (_NO_SUIT + (card & ~3) + 4 << 4) + 1 if pile == _EMPTY_PILE else pile + 1


@inlined
def _pack(game: EncodedGame, piles: Int64s, home: int) -> State:
    """Pack the piles into two integers. It sorts them first, since their order does not matter."""
    for end in range(1, game.piles):
        pile, at = piles[unsigned(end)], end
        while at and piles[unsigned(at - 1)] > pile:
            piles[unsigned(at)] = piles[unsigned(at - 1)]
            at -= 1
        piles[unsigned(at)] = pile
    first = second = 0
    for at in range(game.piles):
        if at < _PILES_PER_WORD:
            first |= piles[unsigned(at)] << _PILE_BITS * at
        else:
            second |= piles[unsigned(at)] << _PILE_BITS * (at - _PILES_PER_WORD)
    return first, second, home, 0


@inlined
def _unpack(game: EncodedGame, state: State, piles: Int64s) -> None:
    for at in range(game.piles):
        word = state[0] if at < _PILES_PER_WORD else state[1]
        piles[unsigned(at)] = word >> _PILE_BITS * (at % _PILES_PER_WORD) & (1 << _PILE_BITS) - 1


@inlined
def _append_builds(
    game: EncodedGame, piles: Int64s, card: int, source: int, moves: Int64s, total: int
) -> int:
    for to in range(game.piles):
        pile = piles[unsigned(to)]
        if game.refills if pile == _EMPTY_PILE else _top_rank(pile) == (card >> 2) + 1:
            moves[unsigned(total)] = card << 8 | source << 4 | to
            total += 1
        if pile == _EMPTY_PILE:  # Empty piles sort last, and one is as good as another.
            break
    return total


@inlined
def _list_moves(game: EncodedGame, piles: Int64s, home: int, moves: Int64s) -> int:
    """Fill `moves` with `card << 8 | source << 4 | destination`, and return how many."""
    have_moved = EVERY_CARD & ~home
    for at in range(game.piles):
        base = piles[unsigned(at)] >> 4
        if base < _NO_SUIT:
            have_moved &= ~(game.below_at_start[unsigned(base)] | 1 << base)
    needed, safe, total = bits.needed_next(home), safe_now(game, home), 0
    for card in each(worth_taking_back(game, home)):
        total = _append_builds(game, piles, card, _HOME, moves, total)
    for source in range(game.piles):
        pile = piles[unsigned(source)]
        if pile == _EMPTY_PILE:
            break
        candidates = have_moved & 15 << 4 * _top_rank(pile) if pile & 15 else 1 << (pile >> 4)
        is_safe = candidates & safe == candidates
        if is_safe:
            total = 0
        else:
            total = _append_builds(game, piles, lowest_bit(candidates), source, moves, total)
        for card in each(candidates & needed):
            moves[unsigned(total)] = card << 8 | source << 4 | _HOME
            total += 1
        if is_safe:
            break
    return total


@compiled
def _search(game: EncodedGame, start: State, max_positions: int, memory: Memory) -> int:
    """Search depth first. Return `EXHAUSTED`, or `GAVE_UP` at a win or at the limit."""
    piles, changed, moves = memory.moves[:16], memory.moves[16:32], memory.moves[32:]
    tops = start[TOPS]
    for at in range(game.piles):
        piles[unsigned(at)] = lowest_bit(tops) << 4 if tops else _EMPTY_PILE
        tops &= tops - 1
    nodes.store(memory, 0, _pack(game, piles, bits.at_home(start)), NO_NODE, 0, 0)
    size, waiting, stored = 0, 0, 1
    while waiting != NO_NODE:
        node, waiting = waiting, int(memory.details[unsigned(waiting), NEXT])
        state = nodes.state_at(memory, node)
        home = state[2]
        _unpack(game, state, piles)
        total = _list_moves(game, piles, home, moves)
        if home == EVERY_CARD or stored + total > max_positions or memory.counters[STOP]:
            return nodes.GAVE_UP
        size = nodes.grow_table(memory, size, stored, total)
        for at in range(total):
            move = moves[unsigned(at)]
            card, source, to = move >> 8, move >> 4 & 15, move & 15
            for pile in range(game.piles):
                changed[unsigned(pile)] = piles[unsigned(pile)]
            if source != _HOME:
                changed[unsigned(source)] = _without_top(game, piles[unsigned(source)])
            if to != _HOME:
                changed[unsigned(to)] = _with_card(piles[unsigned(to)], card)
            child = _pack(game, changed, home ^ (source == _HOME or to == _HOME) << card)
            slot = nodes.find_slot(memory, size, child)
            if memory.table[slot] == NO_NODE:
                nodes.store(memory, stored, child, node, move, 0)
                memory.details[unsigned(stored), NEXT], memory.table[slot] = waiting, stored
                waiting, stored = stored, stored + 1
    return nodes.EXHAUSTED


def is_lost_without_suits(start: EncodedPosition, positions: int) -> bool:
    """Whether this many positions prove a loss, in a game that `has_easier_game`."""
    assert positions <= MAX_POSITIONS
    return run_search(partial(_search, start.game, start.start, positions)) == nodes.EXHAUSTED
