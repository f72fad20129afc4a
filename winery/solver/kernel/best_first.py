"""A best-first search. Its weights and limits make it greedy, A* or a beam search.

It skips three kinds of move, none of which can lose a win or make one longer. A safe card always
goes home at once. A card that would be safe is never taken back. And a card does not move twice in
a row with the foundations unchanged, since it could have gone straight to the second place, unless
cards are face down and the first move may have turned that place up.
A line's *cost* is how many moves it makes beyond the one that each card needs to go home.
"""

from typing import Any, NamedTuple

from winery.solver.kernel import bits, nodes, rank_counts, rules
from winery.solver.kernel.bits import EVERY_CARD, TOPS, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import bit_count, compiled, each, inlined, lowest_bit, unsigned
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.memory import MAX_POSITIONS, path_to, run_search, shared_memory
from winery.solver.kernel.nodes import COST, EXPANDED, MOVE, NEXT, NO_NODE, STOP, STORED, Memory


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
    if code == bits.AT_HOME:
        return 0
    rank = card >> 2
    if code == bits.IN_CELL:
        return weights.not_home + weights.in_cell + (weights.high_in_cell * rank >> 2)
    if code == bits.ON_TABLE:
        return weights.not_home + (weights.low_on_table * (12 - rank) >> 2)
    score = weights.not_home + weights.unbuilt * (code == bits.AS_AT_START)
    lower = below & (1 << 4 * rank) - 1
    if lower:
        score += weights.built_over_lower * (code != bits.AS_AT_START)
        score += weights.over_lower + weights.each_lower * bit_count(lower)
        score += weights.rank_gap * (rank - (lowest_bit(lower) >> 2)) >> 2
        score += weights.over_own_suit * (lower & bits.CLUBS << (card & 3) != 0)
    return score


@inlined
def cards_score(game: EncodedGame, weights: Weights, state: State, cards: int) -> int:
    score = 0
    for card in each(cards):
        below = bits.cards_below(game, state, card)
        score += card_score(weights, card, bits.code_of(state, card), below)
    return score


@inlined
def position_score(game: EncodedGame, weights: Weights, state: State) -> int:
    """Return the part of the score that does not belong to any one card."""
    home, cells, tops = bits.at_home(state), bits.in_cells(state), state[TOPS]
    spaces = max(game.cells - bit_count(cells), 0) + (game.piles - bit_count(tops)) * game.refills
    score = weights.pile_in_use * bit_count(tops)
    score += weights.no_space * (spaces == 0) + weights.one_space * (spaces == 1)
    score += weights.home_early * bit_count(home & ~rules.safe_if_next(game, home))
    stuck = (tops | cells) & ~rules.buildable_on(game, tops)
    score += weights.immobile * bit_count(stuck)
    return score + weights.immobile_in_cell * bit_count(stuck & cells)


@inlined
def count_over_needed(game: EncodedGame, state: State) -> int:
    """Return how many cards lie over the cards that the foundations need next."""
    needed, total = bits.needed_next(bits.at_home(state)), 0
    for top in each(state[TOPS]):
        pile = bits.cards_below(game, state, top)
        for buried in each(pile & needed):
            total += bit_count(pile) - bit_count(bits.cards_below(game, state, buried))
    return total


MAX_COST = 255
_NO_BOUND = 1 << 30
_PRIORITIES_PER_COST = nodes.PRIORITIES // (MAX_COST + 1)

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
    hasty: bool = False
    """Whether to skip moves that seldom help. Such a search wins sooner, and proves no loss."""


@inlined
def _count_visit(memory: Memory, size: int, state: State) -> int:
    """Count this position, and return how many before it had the same cards unmoved and home."""
    slot = unsigned(nodes.hash_of(bits.moved(state), bits.at_home(state), 0) & size - 1)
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
    cells, runs = bits.in_cells(state), rules.run_cards(game, state) & ~excluded
    free = (state[TOPS] | cells | rules.worth_taking_back(game, bits.at_home(state))) & ~excluded
    to_home, to_card, to_table, to_cell = rules.legal_moves(game, state, free, runs)
    total = rules.append_moves(to_cell & ~cells, bits.IN_CELL, moves, 0)
    total = rules.append_moves(to_table & ~bits.on_table(state), bits.ON_TABLE, moves, total)
    total = rules.append_moves(to_home, bits.AT_HOME, moves, total)
    return rules.append_builds(game, state, to_card, moves, total)


@inlined
def _skipped_in_haste(game: EncodedGame, state: State, before: State) -> int:
    """Return the cards at home and, after a move to a cell, those that gain nothing by it."""
    uncovered, home = state[TOPS] & ~before[TOPS], bits.at_home(state)
    if uncovered and bits.in_cells(state) & before[TOPS] and home == bits.at_home(before):
        return home | ~(uncovered | rules.buildable_on(game, uncovered))
    return home


@compiled
def search(
    game: EncodedGame, start: State, weights: Weights, limits: Limits, memory: Memory, cache: Any
) -> int:
    """Return a won node, `EXHAUSTED` or `GAVE_UP`. The lowest priority is expanded first.

    `cache` is for `is_lost`. With None, Numba does not compile that, which the bot never needs.
    """
    details, queue_heads, queue_bits = memory.details, memory.queue_heads, memory.queue_bits
    start = rules.after_autoplay(game, start)
    nodes.store(memory, 0, start, NO_NODE, 0, 0)
    details[0, _CARDS_SCORE] = cards_score(game, weights, start, EVERY_CARD & ~bits.at_home(start))
    details[0, _OVER_NEEDED], queue_heads[0], queue_bits[0] = _HOME_CHANGED, 0, 1
    visit_slots = 1024
    while visit_slots < min(limits.positions, len(memory.visit_counts)):
        visit_slots *= 2
    for slot in range(visit_slots if weights.similar_seen else 0):
        memory.visit_counts[unsigned(slot)] = 0
    best = last_word = beam_cost = beam_count = expanded = table_size = 0
    stored, outcome = 1, nodes.GAVE_UP if limits.hasty else nodes.EXHAUSTED
    is_open, is_bounded = not rules.face_down(game, start), limits.bound != _NO_BOUND
    counts_blockers = is_bounded and not rules.moves_runs(game)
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
        state, cost = nodes.state_at(memory, node), row[COST]
        if cost == nodes.SUPERSEDED:
            continue
        if bits.at_home(state) == EVERY_CARD:
            outcome = node
            break
        if cache is not None and rank_counts.is_lost(game, state, cache, memory):
            continue
        if limits.width:
            beam_count = beam_count + 1 if cost == beam_cost else 1
            beam_cost = cost
            if beam_count > limits.width:
                best = (beam_cost + 1) * _PRIORITIES_PER_COST
                continue
        home, over_needed = bits.at_home(state), int(row[_OVER_NEEDED])
        excluded = (is_open and over_needed != _HOME_CHANGED) << (row[MOVE] >> 3)
        if limits.hasty and node:
            excluded |= _skipped_in_haste(game, state, nodes.state_at(memory, row[nodes.PARENT]))
        total = _list_moves(game, state, excluded, memory.moves)
        expanded += 1
        if stored + total > limits.positions or memory.counters[STOP]:
            outcome = nodes.GAVE_UP
            break
        table_size = nodes.grow_table(memory, table_size, stored, total)
        needed, safe = bits.needed_next(home), rules.safe_now(game, home)
        if over_needed == _HOME_CHANGED:
            over_needed = count_over_needed(game, state)
        blockers = cards_score(game, _BLOCKERS, state, EVERY_CARD & ~home) if counts_blockers else 0
        own_priority, runs = best, rules.run_cards(game, state)
        for at in range(total):
            # Builds are listed last so that they win ties. With `follow_gain` they are tried first.
            move = memory.moves[unsigned(total - 1 - at if weights.follow_gain else at)]
            card, code = move >> 3, move & 7
            old_code = bits.code_of(state, card)
            child = moved = bits.after_move(game, state, card, code)
            now_safe = moved[TOPS] & safe | rules.safe_where_it_lies(game, moved) & needed
            if now_safe or bits.at_home(moved) != home:
                child = rules.after_autoplay(game, moved)
            child_cost = cost + (code != bits.AT_HOME) + (old_code == bits.AT_HOME)
            child_slot = nodes.find_slot(memory, table_size, child)
            known = memory.table[child_slot]
            is_known = known != NO_NODE
            if is_known and (not is_bounded or details[unsigned(known), COST] <= child_cost):
                continue
            base = game.under[unsigned(card), unsigned(code)]
            was_on = bits.cards_below(game, state, card)
            now_on = bits.cards_below(game, state, base) | 1 << base if code < bits.ON_TABLE else 0
            if is_bounded:
                to_come = blockers - card_score(_BLOCKERS, card, old_code, was_on)
                to_come += card_score(_BLOCKERS, card, code, now_on)
                if child_cost + to_come * counts_blockers >= limits.bound:
                    continue
                if is_known:
                    details[unsigned(known), COST] = nodes.SUPERSEDED
            score = row[_CARDS_SCORE] - card_score(weights, card, old_code, was_on)
            score += card_score(weights, card, code, now_on)
            score -= cards_score(game, weights, moved, bits.at_home(child) ^ bits.at_home(moved))
            # Counting afresh would walk every pile, so the parent's count is adjusted. A card that
            # has just become needed is noticed one move late.
            child_over = over_needed - bit_count(was_on & needed) + bit_count(now_on & needed)
            if runs >> card & 1:  # Several cards have moved, so nothing can be adjusted.
                score = cards_score(game, weights, child, EVERY_CARD & ~bits.at_home(child))
                child_over = count_over_needed(game, child)
            priority = score + position_score(game, weights, child) + weights.move * child_cost
            priority += weights.over_needed * child_over
            if weights.similar_seen:
                priority += weights.similar_seen * _count_visit(memory, visit_slots, child) >> 3
            if weights.noise:
                noise = nodes.hash_of(child[0] + limits.seed, child[1], child[2])
                priority += noise % weights.noise
            if limits.width:
                priority = min(priority, _PRIORITIES_PER_COST - 1)
                priority += child_cost * _PRIORITIES_PER_COST
            priority = min(priority, nodes.PRIORITIES - 1)
            while last_word < priority >> 6:  # Each word of bits is cleared when first needed.
                last_word += 1
                queue_bits[unsigned(last_word)] = 0
            nodes.store(memory, stored, child, node, move, child_cost)
            child_row = details[unsigned(stored)]
            child_row[_CARDS_SCORE] = score
            child_row[_OVER_NEEDED] = child_over if bits.at_home(child) == home else _HOME_CHANGED
            _enqueue(memory, priority, stored)
            memory.table[child_slot] = stored
            stored += 1
            best = min(best, priority)
            if weights.follow_gain and priority + weights.follow_gain <= own_priority:
                _enqueue(memory, own_priority, node)  # Its other moves are tried later.
                break
    memory.counters[STORED], memory.counters[EXPANDED] = stored, expanded
    return outcome


class Searcher(EncodedPosition):
    def run(self, weights: Weights, limits: Limits) -> int:
        """Return a won node to give to `line`, `EXHAUSTED` or `GAVE_UP`."""
        most = rank_counts.MAX_POSITIONS_IF_PRUNING if limits.prune_lost else MAX_POSITIONS
        assert limits.positions <= most
        assert rank_counts.HAS_MEMORY_TO_PRUNE or not limits.prune_lost

        def attempt(memory: Memory) -> int:
            cache = rank_counts.empty_cache(memory) if limits.prune_lost else None
            return search(self.game, self.start, weights, limits, memory, cache)

        return run_search(attempt)

    def wrong_turns(self, outcome: int) -> int:
        """Return how many of the positions that the search expanded are not on its winning line."""
        return int(shared_memory().counters[EXPANDED]) - len(path_to(max(outcome, 0)))
