"""The positions that are offered for going back to."""

from itertools import pairwise
from random import Random

import pytest

from tests.known import moves, winning_line, with_unseen_shuffled
from winery.engine.analysis.landmarks import landmarks
from winery.engine.deals import deal
from winery.engine.history import MAX_MOVES, History
from winery.engine.rules import GAMES

each_game = pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)


def played(start, line):
    history = History(start)
    for move in moves(line):
        history = history.play(move, autoplay=False)
    return history


def at_random(rules, seed, most):
    random, history = Random(seed), History(deal(rules, seed))
    while len(history.turns) < most and (legal := history.position.legal_moves()):
        history = history.play(random.choice(legal), autoplay=False)
    return history


def told(history, earliest=0):
    return [(one.turns, one.words) for one in landmarks(history, earliest)]


def test_a_gain_is_offered_just_after_it_and_a_commitment_just_before():
    line = " ".join(winning_line("winery", 1).split()[:25])
    assert told(played(deal(GAMES["winery"], 1), line)) == [
        (23, "After pile 7 was emptied"),
        (22, "After 3♠ went home"),
        (21, "After 2♠ went home"),
        (18, "Before pile 2 was filled"),
        (17, "After 2♥ went home"),
        (16, "After pile 2 was emptied"),
        (15, "After A♦ went home"),
        (14, "After A♥ went home"),
        (11, "Before 2♥ took the last cell"),
        (7, "Before 6♠ took the last cell"),
        (5, "After A♠ went home"),
        (2, "Before 8♠ took the last cell"),
    ]


def test_cards_turned_up_and_a_long_gap_are_landmarks_but_none_before_the_earliest():
    line = "AH>f AS>f JS>6 JS>1 9D>2 3H>4 draw draw JS>6 JS>1 AC>f" + " draw" * 11
    history = played(deal(GAMES["klondike"], 1), line)
    assert told(history) == [
        (19, "Before a draw from the stock"),
        (11, "After A♣ went home"),
        (6, "After 5♠ turned up"),
        (5, "After 3♥ turned up"),
        (3, "After 9♦ turned up"),
        (2, "After J♠ turned up"),
    ]
    assert told(history, earliest=9)[1:] == [(11, "After A♣ went home"), (9, "Before J♠ moved")]


def test_the_choice_of_a_base_can_be_made_again():
    history = played(deal(GAMES["lasker"], 1), "9C>8 8D>f 8C>f")
    assert told(history) == [(1, "Before the base was chosen")]


@each_game
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_they_are_earlier_positions_with_no_unseen_card_named(rules, seed):
    history = at_random(rules, seed, 120)
    earliest = history.last_turning_up if seed == 3 else 0
    found, positions = landmarks(history, earliest), history.positions()
    turns = [one.turns for one in found]
    assert turns == sorted(set(turns), reverse=True)
    assert set(turns) <= set(range(max(earliest, 1), len(history.turns) - 1))
    for one in found:
        assert one.position == positions[one.turns]
        assert one.moves == len(history.rewind(one.turns).moves)
    assert told(with_unseen_shuffled(history, Random(seed)), earliest) == told(history, earliest)


def test_the_longest_game_is_covered_from_end_to_end_by_one_menu():
    history = at_random(GAMES["winery"], 3, MAX_MOVES)
    turns = [MAX_MOVES, *(one.turns for one in landmarks(history)), 0]
    gaps = [later - earlier for later, earlier in pairwise(turns)]
    assert (len(history.turns), len(turns) - 2) == (MAX_MOVES, 24)
    assert max(gaps[:3]) <= 20
    assert max(gaps) <= MAX_MOVES // 6
