from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from winery.engine.cards import DECK
from winery.engine.deals import deal
from winery.engine.position import Position
from winery.engine.rules import GAMES, Building, Rules
from winery.solver.answers import Verdict
from winery.solver.kernel.best_first import Limits, Searcher, Weights
from winery.solver.kernel.easier_game import is_lost_without_suits
from winery.solver.kernel.nodes import EXHAUSTED, GAVE_UP
from winery.solver.kernel.solving import solve, verdict_of
from winery.solver.rule_kinds import has_easier_game

GREEDY = Weights(not_home=10, unbuilt=10)


def endgame(rules, random):
    home = tuple(random.randint(5, 10) for _ in range(4))
    cards = [card for card in DECK if card.rank > home[card.suit]]
    random.shuffle(cards)
    piles = tuple(tuple(cards[start :: rules.piles]) for start in range(rules.piles))
    return Position(rules, piles, (), home)


@pytest.mark.slow
@pytest.mark.parametrize("takes_back", [True, False])
@pytest.mark.parametrize(("piles", "refills"), [(4, True), (5, True), (6, False)])
def test_the_easier_game_changes_no_verdict(piles, refills, takes_back):
    rules = Rules("", "", piles, Building.ANY_SUIT, 0, refills, takes_back)
    random, seen = Random(3), Counter()
    for _ in range(120):
        searcher = Searcher(endgame(rules, random))
        plain = verdict_of(searcher.run(GREEDY, Limits(20_000)))
        if plain is not Verdict.UNKNOWN:
            assert verdict_of(searcher.run(GREEDY, Limits(100_000, prune_lost=True))) is plain
            seen[plain, is_lost_without_suits(searcher, 20_000)] += 1
    assert seen[Verdict.WINNABLE, True] == 0
    assert seen[Verdict.WINNABLE, False] >= 5
    assert seen[Verdict.LOST, True] >= 5


def test_a_deal_too_large_to_search_is_lost_in_the_easier_game():
    searcher = Searcher(deal(GAMES["streets-and-alleys"], 77))
    assert searcher.run(GREEDY, Limits(100_000)) == GAVE_UP
    assert is_lost_without_suits(searcher, 100_000)
    assert solve(searcher.position).verdict is Verdict.LOST


@pytest.mark.slow
def test_a_deal_too_large_to_search_is_lost_at_once_when_pruned():
    searcher = Searcher(deal(GAMES["good-measure"], 1_000_007))
    assert searcher.run(GREEDY, Limits(100_000)) == GAVE_UP
    assert searcher.run(GREEDY, Limits(100_000, prune_lost=True)) == EXHAUSTED
    assert solve(searcher.position).verdict is Verdict.LOST


@pytest.mark.slow
def test_pruning_finds_a_win_that_the_plain_searches_miss():
    assert solve(deal(GAMES["streets-and-alleys"], 36)).verdict is Verdict.WINNABLE


def test_only_games_that_it_relaxes_have_the_easier_game():
    rules = GAMES["citadel"]
    others = [replace(rules, piles=11), replace(rules, moves_runs=True), replace(rules, cells=1)]
    assert list(map(has_easier_game, [rules, *others])) == [True, False, False, False]
