from random import Random
from statistics import fmean

import pytest

from benchmarks.levels import STRENGTHS, Strength, play_deal, settle, spare_deals
from winery.engine.history import History
from winery.engine.rules import FORTRESS, WINERY
from winery.play.players.levels import PlayerLevel, level_above, level_below

EVERY_LEVEL = range(1, 11)
WITH_A_GAP = (1, 2, 3, 4, 7, 8, 9, 10)


def after(results, level=1, levels=EVERY_LEVEL):
    player = PlayerLevel(level)
    for result in results:
        player = player.after(player.level, levels, won=result == "W")
    return player


@pytest.mark.parametrize(
    ("level", "results", "expected"),
    [
        (3, "W", PlayerLevel(3, wins=1)),
        (3, "WW", PlayerLevel(4)),
        (3, "WWW", PlayerLevel(4, wins=1)),
        (3, "L", PlayerLevel(2)),
        (3, "WLW", PlayerLevel(2, wins=1)),
        (1, "WLW", PlayerLevel(1, wins=1)),
        (10, "WW", PlayerLevel(10)),
    ],
)
def test_two_wins_in_a_row_raise_a_level_and_a_loss_lowers_it(level, results, expected):
    assert after(results, level) == expected


@pytest.mark.parametrize(
    ("own", "played", "won", "lost"),
    [(1, 7, 4, 1), (4, 7, 6, 4), (6, 7, 7, 6), (1, 10, 6, 1), (7, 1, 7, 6), (7, 6, 7, 6)],
)
def test_a_harder_deal_can_only_raise_a_level_and_an_easier_one_only_lower_it(
    own, played, won, lost
):
    moved = [PlayerLevel(own).after(played, EVERY_LEVEL, won=one).level for one in (True, False)]
    assert moved == [won, lost]


def test_levels_that_a_game_lacks_are_skipped():
    assert (after("WW", 4, WITH_A_GAP).level, after("L", 7, WITH_A_GAP).level) == (7, 4)
    assert (level_below(1, WITH_A_GAP), level_above(10, WITH_A_GAP)) == (None, None)


@pytest.mark.parametrize("strength", STRENGTHS.values(), ids=list(STRENGTHS))
def test_a_simulated_game_is_legal_and_repeats_from_its_seed(strength):
    for level in 1, 7:
        start = spare_deals(WINERY)[level][0]
        game = play_deal(start, strength, Random(level))
        assert game == play_deal(start, strength, Random(level))
        assert game.start == start
        assert 0 < len(game.turns) <= strength.presses
        assert History(start).play_turn(game.moves, autoplay=False).position == game.position


@pytest.mark.slow
def test_undo_and_looking_ahead_each_win_more_games():
    def share_won(strength):
        random = Random(1)
        deals = spare_deals(FORTRESS)[6]
        return fmean(play_deal(start, strength, random).position.is_won for start in deals)

    assert share_won(Strength(40)) < share_won(Strength(200)) < share_won(Strength(200, 1000))


@pytest.mark.slow
@pytest.mark.parametrize("rules", [WINERY, FORTRESS], ids=lambda rules: rules.id)
def test_each_strength_settles_where_it_wins_six_to_eight_in_ten_or_at_the_top(rules):
    settled = {name: settle(rules, name, 300) for name in STRENGTHS}
    for name, (level, won) in settled.items():
        assert won >= 0.6 or (name, level) == ("hasty", 1)  # No level is easy enough for them.
        assert won <= 0.8 or level == 10
    assert settled["casual"][0] < settled["thoughtful"][0] < settled["expert"][0] == 10
