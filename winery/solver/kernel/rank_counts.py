"""A second easier game, which forgets which moved card lies on which. The search prunes with it.

Counting still tells how many cards of each rank are uncovered, and any card of that rank may be one
of them. A position is four integers: the *bases*, which are each pile's top unmoved card; the cards
that have moved; how many of those lie on the table, in four bits a rank; and the cards at home.
"""

from winery.solver.kernel import bits, nodes
from winery.solver.kernel.bits import EVERY_CARD, TOPS, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import bit_count, each, inlined, lowest_bit, unsigned
from winery.solver.kernel.memory import MAX_POSITIONS
from winery.solver.kernel.nodes import EXPANDED, MOVE, NEXT, NO_NODE, PARENT, STOP, STORED, Memory
from winery.solver.kernel.rules import append_moves, safe_if_next

MAX_POSITIONS_IF_PRUNING = 1_000_000
"""The memory beyond this many nodes holds the cache."""
HAS_MEMORY_TO_PRUNE = MAX_POSITIONS > 2 * MAX_POSITIONS_IF_PRUNING
_ROOT = MOVE
"""A column of `details`: the node at which the last search to reach this one began. A search that
finds a win marks its root `_NOT_LOST`, so a node is lost if its root is still its own root."""
_NOT_LOST, _UNSEEN = -1, -2
_TO_TABLE, _TO_CARD, _TO_HOME = range(3)
_FROM_TABLE = 4
_MAX_EXPANDED = 8_000_000
_MAX_MOVES = 128


def empty_cache(memory: Memory) -> Memory:
    """Return room for the results so far. Once it is full, `is_lost` always returns False."""
    start, table = MAX_POSITIONS_IF_PRUNING, memory.table[len(memory.table) // 2 :]
    table[:] = NO_NODE
    states, details, counters = memory.states[start:], memory.details[start:], memory.counters * 0
    return memory._replace(states=states, details=details, table=table, counters=counters)


@inlined
def _count_by_rank(cards: int) -> int:
    """Count the cards that have each rank, in four bits a rank."""
    pairs = (cards & bits.CLUBS * 5) + (cards >> 1 & bits.CLUBS * 5)
    return (pairs & bits.CLUBS * 3) + (pairs >> 2 & bits.CLUBS * 3)


@inlined
def _easier_state(game: EncodedGame, state: State) -> State:
    bases = built = on_table = 0
    for card in each(state[TOPS]):
        while bits.AS_AT_START < bits.code_of(state, card) < bits.ON_TABLE:
            built |= 1 << card
            card = game.under[unsigned(card), unsigned(bits.code_of(state, card))]
        if bits.code_of(state, card) == bits.ON_TABLE and game.refills:
            built, on_table = built | 1 << card, on_table + (1 << (card & ~3))
        else:
            bases |= 1 << card
    return bases, built, on_table, bits.at_home(state)


@inlined
def _ranks_in(counts: int) -> int:
    """Return every card of each rank whose count is not 0."""
    return ((counts | counts >> 1 | counts >> 2) & bits.CLUBS) * 15


@inlined
def _node_of(cache: Memory, state: State) -> int:
    """Return the position's node, which is added if it is new."""
    slot = nodes.find_slot(cache, len(cache.table), state)
    if cache.table[slot] == NO_NODE:
        node = cache.counters[STORED]
        nodes.store(cache, node, state, NO_NODE, _UNSEEN, 0)
        cache.table[slot], cache.counters[STORED] = node, node + 1
    return int(cache.table[slot])


@inlined
def _is_ruled_out(cache: Memory, node: int) -> bool:
    """Whether the node is known to be lost, or the current search has already reached it."""
    root = cache.details[unsigned(node), _ROOT]
    return bool(root >= 0 and cache.details[unsigned(root), _ROOT] == root)


@inlined
def _list_moves(game: EncodedGame, state: State, moves: Int64s) -> int:
    """Fill `moves` with `8 * card + 4 * (it is on the table) + destination`; return how many."""
    bases, built, on_table, home = state
    on_cards = _count_by_rank(built) - on_table
    uncovered = _ranks_in(_count_by_rank(bases | built) - (on_cards << 4))
    free_on_card = built & uncovered & _ranks_in(on_cards)
    free_on_table = built & uncovered & _ranks_in(on_table)
    safe = safe_if_next(game, home)
    free = bases & uncovered | (bits.foundation_tops(home) & ~safe) * game.takes_back
    piles = bit_count(bases) + bit_count(on_table & bits.CLUBS)
    piles += 2 * bit_count(on_table & bits.CLUBS * 2) + 4 * bit_count(on_table & bits.CLUBS * 4)
    to_table = (free | free_on_card) * (game.refills and piles < game.piles)
    to_home, fits = (bases | built) & uncovered & bits.needed_next(home), uncovered >> 4
    if to_home & safe:
        to_home, to_table, fits = 1 << lowest_bit(to_home & safe), 0, 0
    total = 0
    for kind, cards in (
        (_TO_TABLE, to_table),
        (_TO_CARD, free & fits),
        (_FROM_TABLE + _TO_CARD, free_on_table & fits),
        (_TO_HOME, to_home & (bases | free_on_card)),
        (_FROM_TABLE + _TO_HOME, to_home & free_on_table),
    ):
        total = append_moves(cards, kind, moves, total)
    return total


@inlined
def _after_move(game: EncodedGame, state: State, move: int) -> State:
    bases, built, on_table, home = state
    card, to = move >> 3, move & 3
    bit = 1 << card
    if bases & bit:
        bases = (bases ^ bit | 1 << game.under[unsigned(card), bits.AS_AT_START]) & EVERY_CARD
    on_table += (to == _TO_TABLE) - (move & _FROM_TABLE != 0) << (card & ~3)
    if to == _TO_HOME:
        return bases, built & ~bit, on_table, home | bit
    return bases, built | bit, on_table, home & ~bit


@inlined
def is_lost(game: EncodedGame, state: State, cache: Memory, memory: Memory) -> bool:
    """Whether the easier game proves the position lost. It searches depth first, and caches."""
    details, room = cache.details, min(len(cache.states), len(cache.table) * 2 // 3) - _MAX_MOVES
    if cache.counters[STORED] >= room:
        return False
    root = waiting = _node_of(cache, _easier_state(game, state))
    if details[unsigned(root), _ROOT] == _NOT_LOST or _is_ruled_out(cache, root):
        return bool(details[unsigned(root), _ROOT] != _NOT_LOST)
    details[unsigned(root), PARENT] = details[unsigned(root), NEXT] = NO_NODE
    details[unsigned(root), _ROOT] = root
    while waiting != NO_NODE:
        node, waiting = waiting, int(details[unsigned(waiting), NEXT])
        here = nodes.state_at(cache, node)
        cache.counters[EXPANDED] += 1
        is_full = cache.counters[STORED] >= room or cache.counters[EXPANDED] > _MAX_EXPANDED
        not_lost = here[0] == 0 or is_full or memory.counters[STOP] != 0
        for at in range(0 if not_lost else _list_moves(game, here, cache.moves)):
            child = _node_of(cache, _after_move(game, here, cache.moves[unsigned(at)]))
            if details[unsigned(child), _ROOT] == _NOT_LOST:
                not_lost = True
            elif not _is_ruled_out(cache, child):
                row = details[unsigned(child)]
                row[PARENT], row[NEXT], row[_ROOT] = node, waiting, root
                waiting = child
        if not_lost:
            while node != NO_NODE:
                details[unsigned(node), _ROOT] = _NOT_LOST
                node = int(details[unsigned(node), PARENT])
            return False
    return True
