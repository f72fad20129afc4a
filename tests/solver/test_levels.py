from itertools import pairwise

import pytest

from benchmarks.casual import MAIN_GAMES, MOST_PLAYED, made_spares, mean_win_rate, numbered_deals
from tests.solver.sweeps import every_game_sampled, sample_and_sweep, slow
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.history import History
from winery.engine.moves import HOME
from winery.engine.rules import GAMES, WINERY
from winery.solver.answers import Verdict
from winery.solver.calibration import calibration
from winery.solver.client import Solver
from winery.solver.kernel import casual
from winery.solver.kernel.casual import HELD_OUT, SELECTORS
from winery.solver.kernel.grading import survives_openings
from winery.solver.kernel.made_deals import TARGETS, looks_shuffled, make_deal
from winery.solver.kernel.preferences import Model
from winery.solver.kernel.shortening import shortest
from winery.solver.rule_kinds import is_plain

PROMISED = {2: 0.75, 3: 0.60, 4: 0.45, 5: 0.30, 6: 0.15}
main_games = pytest.mark.parametrize("rules", MAIN_GAMES, ids=lambda rules: rules.id)


def assert_of_level(level, position, par):
    assert History(position).play_turn(par.line, autoplay=False).position.is_won
    assert (par.verdict, par.proved_shortest, par.difficulty) == (
        Verdict.WINNABLE,
        is_plain(position.rules),
        None,
    )
    assert len(par.line) == len(shortest(position).line)
    assert sum(move.to != HOME for move in par.line) >= 12
    assert looks_shuffled(position)
    assert survives_openings(position)
    target = pytest.approx(TARGETS[level].win_rate, abs=0.1)
    # The usual number of games can be out by 0.03, so a miss is measured again with more.
    if mean_win_rate([position], SELECTORS) != target:
        assert mean_win_rate([position], SELECTORS, games=2000) == target


@pytest.mark.parametrize("rules", GAMES.values(), ids=list(GAMES))
def test_a_game_ships_different_spares_for_each_of_its_levels(rules):
    spares, each = made_spares(rules), 24 if rules in MOST_PLAYED else 6
    assert list(spares) == list(range(1, len(spares) + 1))
    assert len(spares) == 6 or rules not in MAIN_GAMES
    assert {len(deals) for deals in spares.values()} == {each}
    assert len({cards for deals in spares.values() for cards in deals}) == each * len(spares)


@every_game_sampled("winery", "fortress")
@sample_and_sweep("step", 24, 1)
def test_spares_are_of_their_level(rules, step):
    for level, spares in calibration(rules).made_deals.items():
        for position, par in spares[::step] if level in TARGETS else ():
            assert_of_level(level, position, par)


@pytest.mark.slow
@main_games
def test_casual_models_win_each_level_about_as_often_as_promised(rules):
    spares = made_spares(rules)
    rates = {level: mean_win_rate(spares[level], [*SELECTORS, HELD_OUT]) for level in PROMISED}
    assert rates == pytest.approx(PROMISED, abs=0.05)


@main_games
def test_the_levels_step_evenly_for_the_model_held_out(rules):
    rates = [mean_win_rate(deals, [HELD_OUT]) for deals in made_spares(rules).values()]
    for easier, harder in pairwise(rates):
        assert 0.05 < easier - harder < 0.22


@pytest.mark.slow
@pytest.mark.parametrize("rules", GAMES.values(), ids=list(GAMES))
def test_each_level_up_to_seven_is_harder_than_the_one_before(rules):
    levels = [*made_spares(rules).values(), numbered_deals(rules, 7, 10)]
    rates = [mean_win_rate(deals, SELECTORS) for deals in levels]
    assert rates == sorted(rates, reverse=True)


@pytest.mark.parametrize("level", [*map(slow, range(2, 6)), 6])
def test_a_seed_makes_the_shipped_deal_without_the_model_held_out(level, monkeypatch):
    models, play_out = set(), casual.play_out

    def recorded(game, start, model, *rest):
        models.add(Model(model))
        return play_out(game, start, model, *rest)

    monkeypatch.setattr(casual, "play_out", recorded)
    position, par = make_deal(WINERY, level, f"winery level {level} 0")
    assert models == set(Model) - {HELD_OUT}
    assert_of_level(level, position, par)
    first, second, *_ = made_spares(WINERY)[level]
    assert position == first
    assert not same_cards(position, second)


@pytest.mark.slow
@pytest.mark.parametrize("level", [1, 2])
async def test_a_small_host_makes_the_same_deal_and_par(solver, level):
    with Solver(small_host=True) as small:
        ours, usual = [await one.make_deal(WINERY, level, "any host") for one in (small, solver)]
    assert (ours[0], ours[1].line) == (usual[0], usual[1].line)


async def test_the_worker_makes_a_deal_of_the_level_asked_for(solver):
    position, _ = await solver.make_deal(WINERY, 6, "winery level 6 1")
    assert position == made_spares(WINERY)[6][1]


@pytest.mark.parametrize("level", [0, 7])
async def test_only_levels_one_to_six_are_made(solver, level):
    with pytest.raises(ValueError, match="levels 1 to 6"):
        await solver.make_deal(WINERY, level, "seed")
