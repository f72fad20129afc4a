from dataclasses import replace
from itertools import combinations, permutations
from random import Random

import pytest
from hypothesis import strategies as st

from tests.engine.sweeps import for_examples, sweep
from tests.known import WINS, endgame, moves
from winery.engine.analysis.deal_identity import deal_key, same_cards, search_keys
from winery.engine.cards import Card, Suit, card_at
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS, GAMES
from winery.solver.calibration import calibration


def disguised(position, suits, order, rules):
    piles = [tuple(Card(card.rank, suits[card.suit]) for card in pile) for pile in position.piles]
    return replace(position, rules=rules, piles=tuple(piles[slot] for slot in order))


@for_examples(
    st.sampled_from(WINS),
    st.integers(0, 35),
    st.sampled_from(list(permutations(Suit))),
    st.permutations(range(10)),
    st.sampled_from(list(GAMES.values())),
)
def test_a_deal_is_known_through_every_disguise_at_once(win, played, suits, order, rules):
    start = deal(GAMES[win["game"]], int(win["deal"]))
    other = disguised(start.after(moves(win["line"])[:played]), suits, order, rules)
    assert (same_cards(start, other), same_cards(other, start)) == (True, True)


@sweep("wins", sample=WINS[::4], full=WINS)
def test_unrelated_deals_are_never_taken_for_each_other_however_late_in_the_game(wins):
    boards = [
        (int(win["deal"]), start.after(moves(win["line"])[: 7 * (index % 9)]))
        for index, win in enumerate(wins)
        for start in [deal(GAMES[win["game"]], int(win["deal"]))]
    ]
    pairs = combinations(boards, 2)
    assert [(m, n) for (m, a), (n, b) in pairs if m != n and same_cards(a, b)] == []


def test_a_board_too_small_to_leave_evidence_is_known_only_as_itself():
    small = endgame(FORTRESS, "QH KH", "QS KS")
    assert same_cards(small, endgame(FORTRESS, "QD KD", "", "QC KC"))
    assert not same_cards(small, endgame(FORTRESS, "QH KS", "QS KH"))


def test_a_footprint_ignores_order_suits_and_the_first_move():
    start = deal(FORTRESS, 3)
    other = disguised(start.play(start.legal_moves()[0]), (3, 2, 1, 0), range(9, -1, -1), FORTRESS)
    assert deal_key(other) == deal_key(start) != deal_key(deal(FORTRESS, 4))


def bottoms_moved(piles, _random):
    half = len(piles) // 2
    for giver, taker in zip(piles[:half], piles[half:], strict=False):
        taker.insert(0, giver.pop(0))


def bottoms_put_on_top(piles, _random):
    for pile in piles:
        pile.append(pile.pop(0))


def bottoms_removed(piles, _random):
    for pile in piles:
        del pile[0]


def tops_removed(piles, _random):
    for pile in piles:
        del pile[-1]


def split_and_rejoined(piles, random):
    cuts = [(pile, random.randrange(len(pile))) for pile in piles]
    tops = random.sample([pile[at:] for pile, at in cuts], len(cuts))
    piles[:] = [top + pile[:at] for top, (pile, at) in zip(tops, cuts, strict=True)]


def swapped(piles, random, swaps=3):
    for _ in range(swaps):
        one, other = random.sample(piles, 2)
        here, there = random.randrange(len(one)), random.randrange(len(other))
        one[here], other[there] = other[there], one[here]


def moved_and_swapped(piles, random):
    swapped(piles, random, 2)
    bottoms_moved(piles, random)


def altered(start, change, random):
    """Change the piles, then reorder them, exchange the suits and, if it can, shift the ranks."""
    suits = random.sample(list(Suit), 4)
    base = random.randint(1, 13) if start.rules.chooses_base else 1
    piles = [[card_at(rank, suits[suit], base) for rank, suit in p] for p in start.piles if p]
    change(piles, random)
    return replace(start, piles=tuple(map(tuple, random.sample(piles, len(piles)))))


def keys_match(one, other):
    return any(
        len({*ours.pairs} & {*theirs.pairs}) >= min(ours.needed, theirs.needed)
        for ours in search_keys(one)
        for theirs in search_keys(other)
    )


CHANGES = [bottoms_moved, bottoms_put_on_top, bottoms_removed, tops_removed, split_and_rejoined]


@pytest.mark.parametrize("change", [*CHANGES, swapped, moved_and_swapped])
@pytest.mark.parametrize("game", GAMES)
def test_a_deal_is_known_and_found_with_its_piles_altered(game, change):
    random = Random(f"{game} {change.__name__}")
    for number in range(1, 6):
        start = deal(GAMES[game], number)
        other = altered(start, change, random)
        assert (same_cards(start, other), same_cards(other, start)) == (True, True)
        assert keys_match(start, other)


@sweep("count", sample=5, full=60)
def test_made_deals_are_not_taken_for_each_other_at_any_point_of_a_win(count):
    random = Random(count)
    for rules in GAMES.values():
        made = [spare for level in calibration(rules).made_deals.values() for spare in level]
        for (one, _), (other, par) in permutations(random.sample(made, min(count, len(made))), 2):
            later = other.after(par.line[: random.randrange(len(par.line))])
            assert (same_cards(one, other), same_cards(one, later)) == (False, False)


def test_face_down_cards_are_no_evidence():
    assert not same_cards(deal(GAMES["klondike"], 1).seen, deal(GAMES["klondike"], 2).seen)


def test_stored_keys_keep_their_values():
    cards = endgame(FORTRESS, "9H KH JH", "QH TH")
    keys = search_keys(cards)[0]
    assert (keys.shape, keys.needed) == (-1756545817, 3)
    assert sorted(keys.pairs) == [729132311, 2078231471, 3696879934]
    assert deal_key(cards) == "[[9, 13], [12, 10]]"
