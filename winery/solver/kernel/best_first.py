"""A best-first search. Its weights and limits make it greedy, A* or a beam search.

It skips three kinds of move, none of which can lose a win or make one longer. A safe card always
goes home at once. A card that would be safe is never taken back. And a card does not move twice in
a row with the foundations unchanged, since it could have gone straight to the second place, unless
cards are face down and the first move may have turned that place up.
A line's *cost* is how many moves it makes beyond the one that each card needs to go home.
"""

from typing import NamedTuple

from winery.solver.kernel.bitboard import (
    AS_AT_START,
    AT_HOME,
    CLUBS,
    EVERY_CARD,
    IN_CELL,
    ON_TABLE,
    TOPS,
    EncodedGame,
    Int64s,
    State,
    after_move,
    at_home,
    cards_below,
    code_of,
    in_cells,
    needed_next,
    on_table,
)
from winery.solver.kernel.compiling import bit_count, compiled, inlined, lowest_bit, unsigned
from winery.solver.kernel.memory import (
    COST,
    EXHAUSTED,
    EXPANDED,
    GAVE_UP,
    MOVE,
    NEXT,
    NO_NODE,
    PRIORITIES,
    STOP,
    STORED,
    SUPERSEDED,
    Memory,
    find_slot,
    grow_table,
    hash_of,
    state_at,
    store,
)
from winery.solver.kernel.rank_counts import EasierGameCache, clear_cache, is_lost
from winery.solver.kernel.rules import (
    after_autoplay,
    append_builds,
    append_moves,
    buildable_on,
    face_down,
    legal_moves,
    moves_runs,
    run_cards,
    safe_if_next,
    safe_now,
    safe_where_it_lies,
    worth_taking_back,
)


class Weights(NamedTuple):
    """The terms of a position's score, which is lower the nearer it looks to a win."""

    # Added for each card that it describes:
    not_home: int = 0
    over_own_suit: int = 0
    """It lies over a lower card of its suit, so it must move at least once before going home."""
    over_lower: int = 0
    """It lies over a card of lower rank, in any suit."""
    built_over_lower: int = 0
    each_lower: int = 0
    """For each card of lower rank below it."""
    rank_gap: int = 0
    """For each four ranks by which it outranks the lowest-ranked card below it."""
    unbuilt: int = 0
    low_on_table: int = 0
    """For each four ranks between a pile's bottom card and a king."""
    in_cell: int = 0
    high_in_cell: int = 0
    # Added for the position as a whole. A space is an empty cell or a pile that may be refilled.
    pile_in_use: int = 0
    no_space: int = 0
    one_space: int = 0
    over_needed: int = 0
    """For each card over one that a foundation needs next."""
    home_early: int = 0
    """For each card that went home before it was safe."""
    immobile: int = 0
    """For each free card with nothing to be built on."""
    immobile_in_cell: int = 0
    # These depend on the search so far:
    move: int = 0
    similar_seen: int = 0
    """For each eight positions already found with the same cards unmoved and the same at home."""
    follow_gain: int = 0
    """If not 0, a move that lowers the score by this much is followed before others are tried."""
    noise: int = 0
    """A pseudo-random number below this is added. `Limits.seed` varies it."""


@inlined
def card_score(weights: Weights, card: int, code: int, below: int) -> int:
    """Return one card's part of the score. It changes only when that card moves."""
    if code == AT_HOME:
        return 0
    rank = card >> 2
    if code == IN_CELL:
        return weights.not_home + weights.in_cell + (weights.high_in_cell * rank >> 2)
    if code == ON_TABLE:
        return weights.not_home + (weights.low_on_table * (12 - rank) >> 2)
    score = weights.not_home + weights.unbuilt * (code == AS_AT_START)
    lower = below & (1 << 4 * rank) - 1
    if lower:
        score += weights.built_over_lower * (code != AS_AT_START)
        score += weights.over_lower + weights.each_lower * bit_count(lower)
        score += weights.rank_gap * (rank - (lowest_bit(lower) >> 2)) >> 2
        score += weights.over_own_suit * (lower & CLUBS << (card & 3) != 0)
    return score


@inlined
def cards_score(game: EncodedGame, weights: Weights, state: State, cards: int) -> int:
    score = 0
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        score += card_score(weights, card, code_of(state, card), cards_below(game, state, card))
    return score


@inlined
def position_score(game: EncodedGame, weights: Weights, state: State) -> int:
    """Return the part of the score that does not belong to any one card."""
    home, cells, tops = at_home(state), in_cells(state), state[TOPS]
    spaces = max(game.cells - bit_count(cells), 0) + (game.piles - bit_count(tops)) * game.refills
    score = weights.pile_in_use * bit_count(tops)
    score += weights.no_space * (spaces == 0) + weights.one_space * (spaces == 1)
    score += weights.home_early * bit_count(home & ~safe_if_next(game, home))
    stuck = (tops | cells) & ~buildable_on(game, tops)
    score += weights.immobile * bit_count(stuck)
    return score + weights.immobile_in_cell * bit_count(stuck & cells)


@inlined
def count_over_needed(game: EncodedGame, state: State) -> int:
    """Return how many cards lie over the cards that the foundations need next."""
    needed, tops, total = needed_next(at_home(state)), state[TOPS], 0
    while tops:
        pile = cards_below(game, state, lowest_bit(tops))
        tops &= tops - 1
        buried = pile & needed
        while buried:
            total += bit_count(pile) - bit_count(cards_below(game, state, lowest_bit(buried)))
            buried &= buried - 1
    return total


MAX_COST = 255
MAX_POSITIONS_IF_PRUNING = 1_000_000
"""With `Limits.prune_lost`, the memory beyond this many nodes holds the easier game's cache."""
_NO_BOUND = 1 << 30
_PRIORITIES_PER_COST = PRIORITIES // (MAX_COST + 1)

# This search's own columns of `Memory.details`: a node's `cards_score` and `count_over_needed`.
_CARDS_SCORE, _OVER_NEEDED = 4, 5
_HOME_CHANGED = -1
"""The `_OVER_NEEDED` of a node whose move changed the foundations. It must be counted again."""
_BLOCKERS = Weights(over_own_suit=1)
"""Scores the cards that must move aside, a lower bound on the cost to come if cards move singly."""


class Limits(NamedTuple):
    positions: int
    bound: int = _NO_BOUND
    """Only lines that cost less than this are wanted."""
    width: int = 0
    """If not 0, this is a beam search, which expands this many positions of each cost."""
    seed: int = 0
    prune_lost: bool = False
    """Whether to drop positions that are lost in the easier game of `rank_counts`."""


@inlined
def _count_visit(memory: Memory, size: int, state: State) -> int:
    """Count this position, and return how many before it had the same cards unmoved and home."""
    slot = unsigned(hash_of(state[0] | state[1] | state[2], at_home(state), 0) & size - 1)
    earlier = int(memory.visit_counts[slot])
    memory.visit_counts[slot] = min(earlier + 1, 255)
    return earlier


@inlined
def _enqueue(memory: Memory, priority: int, node: int) -> None:
    """Put a node first among those of its priority."""
    word, bit = unsigned(priority >> 6), 1 << (priority & 63)
    first = memory.queue_heads[unsigned(priority)] if memory.queue_bits[word] & bit else NO_NODE
    memory.details[unsigned(node), NEXT], memory.queue_heads[unsigned(priority)] = first, node
    memory.queue_bits[word] |= bit


@inlined
def _list_moves(game: EncodedGame, state: State, excluded: int, moves: Int64s) -> int:
    """Fill `moves` with the moves worth trying for cards not `excluded`, and return how many."""
    cells, runs = in_cells(state), run_cards(game, state) & ~excluded
    free = (state[TOPS] | cells | worth_taking_back(game, at_home(state))) & ~excluded
    to_home, to_card, to_table, to_cell = legal_moves(game, state, free, runs)
    total = append_moves(to_cell & ~cells, IN_CELL, moves, 0)
    total = append_moves(to_table & ~on_table(state), ON_TABLE, moves, total)
    total = append_moves(to_home, AT_HOME, moves, total)
    return append_builds(game, state, to_card, moves, total)


@inlined
def _cache_in(memory: Memory) -> EasierGameCache:
    start, table = MAX_POSITIONS_IF_PRUNING, memory.table[len(memory.table) // 2 :]
    states, details = memory.states[start:], memory.details[start:]
    return EasierGameCache(states, details, table, memory.moves[-2:], memory.counters[STOP:])


@compiled
def search(
    game: EncodedGame, start: State, weights: Weights, limits: Limits, memory: Memory
) -> int:
    """Return a won node, `EXHAUSTED` or `GAVE_UP`. The lowest priority is expanded first."""
    details, queue_heads, queue_bits = memory.details, memory.queue_heads, memory.queue_bits
    start = after_autoplay(game, start)
    store(memory, 0, start, NO_NODE, 0, 0)
    details[0, _CARDS_SCORE] = cards_score(game, weights, start, EVERY_CARD & ~at_home(start))
    details[0, NEXT], details[0, _OVER_NEEDED] = NO_NODE, _HOME_CHANGED
    queue_heads[0], queue_bits[0] = 0, 1
    visit_slots = 1024
    while visit_slots < min(limits.positions, len(memory.visit_counts)):
        visit_slots *= 2
    for slot in range(visit_slots if weights.similar_seen else 0):
        memory.visit_counts[unsigned(slot)] = 0
    if limits.prune_lost:
        clear_cache(_cache_in(memory))
    best = last_word = beam_cost = beam_count = expanded = table_size = 0
    stored, outcome, is_bounded = 1, EXHAUSTED, limits.bound != _NO_BOUND
    is_open, counts_blockers = not face_down(game, start), is_bounded and not moves_runs(game)
    while best >> 6 <= last_word:
        waiting = queue_bits[unsigned(best >> 6)] >> (best & 63)
        if not waiting:
            best = (best | 63) + 1
            continue
        best += lowest_bit(waiting)
        node = int(queue_heads[unsigned(best)])
        row = details[unsigned(node)]
        queue_heads[unsigned(best)] = next_node = row[NEXT]
        queue_bits[unsigned(best >> 6)] ^= (next_node == NO_NODE) << (best & 63)
        state, cost = state_at(memory.states, node), row[COST]
        if cost == SUPERSEDED:
            continue
        if at_home(state) == EVERY_CARD:
            outcome = node
            break
        if limits.prune_lost and is_lost(game, state, _cache_in(memory), memory.moves):
            continue
        if limits.width:
            beam_count = beam_count + 1 if cost == beam_cost else 1
            beam_cost = cost
            if beam_count > limits.width:
                best = (beam_cost + 1) * _PRIORITIES_PER_COST
                continue
        home, over_needed = at_home(state), int(row[_OVER_NEEDED])
        just_moved = (is_open and over_needed != _HOME_CHANGED) << (row[MOVE] >> 3)
        total = _list_moves(game, state, just_moved, memory.moves)
        expanded += 1
        if stored + total > limits.positions or memory.counters[STOP]:
            outcome = GAVE_UP
            break
        table_size = grow_table(memory, table_size, stored, total)
        needed, safe = needed_next(home), safe_now(game, home)
        if over_needed == _HOME_CHANGED:
            over_needed = count_over_needed(game, state)
        blockers = cards_score(game, _BLOCKERS, state, EVERY_CARD & ~home) if counts_blockers else 0
        own_priority, runs = best, run_cards(game, state)
        for at in range(total):
            # Builds are listed last so that they win ties. With `follow_gain` they are tried first.
            move = memory.moves[unsigned(total - 1 - at if weights.follow_gain else at)]
            card, code = move >> 3, move & 7
            old_code = code_of(state, card)
            child = moved = after_move(game, state, card, code)
            if (
                moved[TOPS] & safe | safe_where_it_lies(game, moved) & needed
                or at_home(moved) != home
            ):
                child = after_autoplay(game, moved)
            child_cost = cost + (code != AT_HOME) + (old_code == AT_HOME)
            child_slot = find_slot(memory.table, table_size, memory.states, child)
            known = memory.table[child_slot]
            if known != NO_NODE and (
                not is_bounded or details[unsigned(known), COST] <= child_cost
            ):
                continue
            base = game.under[unsigned(card), unsigned(code)]
            was_on = cards_below(game, state, card)
            now_on = cards_below(game, state, base) | 1 << base if code < ON_TABLE else 0
            if is_bounded:
                to_come = blockers - card_score(_BLOCKERS, card, old_code, was_on)
                to_come += card_score(_BLOCKERS, card, code, now_on)
                if child_cost + to_come * counts_blockers >= limits.bound:
                    continue
                if known != NO_NODE:
                    details[unsigned(known), COST] = SUPERSEDED
            score = row[_CARDS_SCORE] - card_score(weights, card, old_code, was_on)
            score += card_score(weights, card, code, now_on)
            score -= cards_score(game, weights, moved, at_home(child) ^ at_home(moved))
            # Counting afresh would walk every pile, so the parent's count is adjusted. A card that
            # has just become needed is noticed one move late.
            child_over = over_needed - bit_count(was_on & needed) + bit_count(now_on & needed)
            if runs >> card & 1:  # Several cards have moved, so nothing can be adjusted.
                score = cards_score(game, weights, child, EVERY_CARD & ~at_home(child))
                child_over = count_over_needed(game, child)
            priority = score + position_score(game, weights, child) + weights.move * child_cost
            priority += weights.over_needed * child_over
            if weights.similar_seen:
                priority += weights.similar_seen * _count_visit(memory, visit_slots, child) >> 3
            if weights.noise:
                priority += hash_of(child[0] + limits.seed, child[1], child[2]) % weights.noise
            if limits.width:
                priority = min(priority, _PRIORITIES_PER_COST - 1)
                priority += child_cost * _PRIORITIES_PER_COST
            priority = min(priority, PRIORITIES - 1)
            while last_word < priority >> 6:  # Each word of bits is cleared when first needed.
                last_word += 1
                queue_bits[unsigned(last_word)] = 0
            store(memory, stored, child, node, move, child_cost)
            child_row = details[unsigned(stored)]
            child_row[_CARDS_SCORE] = score
            child_row[_OVER_NEEDED] = child_over if at_home(child) == home else _HOME_CHANGED
            _enqueue(memory, priority, stored)
            memory.table[child_slot] = stored
            stored += 1
            best = min(best, priority)
            if weights.follow_gain and priority + weights.follow_gain <= own_priority:
                _enqueue(memory, own_priority, node)  # Its other moves are tried later.
                break
    memory.counters[STORED], memory.counters[EXPANDED] = stored, expanded
    return outcome
