from dataclasses import replace
from itertools import combinations, permutations

from hypothesis import strategies as st

from tests.engine.sweeps import for_examples, sweep
from tests.known import WINS, endgame, moves
from winery.engine.analysis.deal_identity import deal_key, same_cards
from winery.engine.cards import Card, Suit
from winery.engine.deals import deal
from winery.engine.rules import FORTRESS, GAMES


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
