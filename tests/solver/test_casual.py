from random import Random
from statistics import fmean

import pytest

from benchmarks.casual import MOST_PLAYED
from tests.solver.sweeps import ONE_OF_EACH_KIND, every_game_sampled, sample_and_sweep
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.cards import DECK
from winery.engine.deals import deal, lay_out
from winery.engine.history import History
from winery.engine.moves import HOME
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.solver.answers import Difficulty, Verdict
from winery.solver.calibration import calibration
from winery.solver.kernel.casual import HELD_OUT, SELECTORS, Simulator
from winery.solver.kernel.grading import OPENING_TAPS, effort, survives_openings
from winery.solver.kernel.jobs import appraise
from winery.solver.kernel.made_deals import looks_shuffled, make_deal
from winery.solver.kernel.preferences import Model
from winery.solver.kernel.solving import solve

every_game = pytest.mark.parametrize("rules", GAMES.values(), ids=list(GAMES))


def won(position, model):
    return Simulator(position, Random(1)).results(model, 1000 if model is Model.RANDOM else 200).won


def assert_gentle(position, par):
    assert History(position).play_turn(par.line, autoplay=False).position.is_won
    assert (par.verdict, par.difficulty) == (Verdict.WINNABLE, None)
    assert sum(move.to != HOME for move in par.line) >= 12
    assert looks_shuffled(position)
    assert min(won(position, model) for model in SELECTORS) >= 0.7
    assert won(position, Model.RANDOM) < 0.5 or not position.rules.is_open


@every_game_sampled(*ONE_OF_EACH_KIND)
def test_the_engine_accepts_every_models_game_and_agrees_where_it_ends(rules):
    for position in deal(rules, 1), deal(rules, 2), calibration(rules).made_deals[1][0][0]:
        for model in Model:
            table, twin = Simulator(position, Random(7)), Simulator(position, Random(7))
            end = table.replay(table.taps(model)).position
            assert twin.results(model, 1) == (end.is_won, end.cards_home / 52)


def test_the_models_play_unlike_games():
    position = calibration(WINERY).made_deals[1][0][0]
    assert len(
        {Simulator(position, Random(1)).taps(model, random_percent=0) for model in Model}
    ) == len(Model)


@every_game
@sample_and_sweep("step", 6, 1)
def test_gentle_spares_are_won_by_the_selectors_and_by_the_model_held_out(rules, step):
    spares = calibration(rules).made_deals[1]
    assert len(spares) == (24 if rules in MOST_PLAYED else 6)
    for position, par in spares[::step]:
        assert_gentle(position, par)
    assert HELD_OUT not in SELECTORS
    assert fmean(won(position, HELD_OUT) for position, _ in spares) >= 0.6


@sample_and_sweep("seeds", "ccb", "aab")
def test_a_seed_makes_one_gentle_deal_and_another_seed_an_unrelated_one(seeds):
    (first, par), (again, _), (other, _) = (make_deal(WINERY, 1, seed) for seed in seeds)
    assert_gentle(first, par)
    assert list(map(len, first.piles)) == [5] * 10
    assert {card for cards in (*first.piles, first.cells) for card in cards} == set(DECK)
    assert first == again
    assert not same_cards(first, other)


def test_a_sorted_deck_does_not_look_shuffled():
    assert looks_shuffled(deal(WINERY, 1))
    assert not looks_shuffled(lay_out(WINERY, list(reversed(DECK))))


@every_game_sampled(*ONE_OF_EACH_KIND)
def test_easy_spares_survive_their_natural_openings(rules):
    easy = [n for n, s in calibration(rules).spare_deals if s.difficulty is Difficulty.EASY]
    assert len(easy) == (8 if rules in MOST_PLAYED else 3)
    assert [n for n in easy if not survives_openings(deal(rules, n))] == []


def test_a_deal_of_little_effort_is_medium_if_a_natural_opening_loses_it():
    position = deal(FORTRESS, 184846144)
    assert calibration(FORTRESS).grade(effort(position)) is Difficulty.EASY
    table = Simulator(position, Random(1))
    openings = [table.taps(Model.TAPPER, random_percent=0)[:OPENING_TAPS] for _ in range(20)]
    assert Verdict.LOST in {solve(table.replay(taps).position).verdict for taps in openings}
    assert appraise(position).difficulty is Difficulty.MEDIUM
