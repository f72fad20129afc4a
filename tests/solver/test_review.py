from collections import Counter
from contextlib import suppress
from functools import reduce
from random import Random
from unittest.mock import Mock

import pytest

from tests.known import CASES, endgame, moves
from tests.solver.sweeps import PLAIN_GAMES, every_game_sampled
from tests.solver.wandering import in_longer_turns, wandering_win
from winery.engine.autoplay import safe_moves
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove
from winery.engine.history import History
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.engine.taps import all_choices
from winery.solver.answers import Verdict
from winery.solver.calibration import calibration
from winery.solver.kernel import jobs
from winery.solver.kernel.jobs import advise, find_detours, find_slip
from winery.solver.kernel.shortening import shortest
from winery.solver.kernel.solving import solve
from winery.solver.review import locate_slip


def wins(position, line):
    with suppress(IllegalMove):
        return reduce(Position.play, line, position).is_won
    return False


def effect(position, move):
    after = position.play(move)
    return Counter(after.piles), Counter(after.cells)


def singly(start, line):
    return History(start, tuple((move,) for move in line))


def check(history, detours, *, replay_every=1):
    saved = 0
    for count, detour in enumerate(reversed(detours)):
        position, played = history.start.after(history.moves[: detour.at]), history.moves[detour.at]
        left, better = len(history.moves) - detour.at, detour.line[0]
        saved += detour.extra
        assert detour.extra > 0
        assert len(detour.line) == left - saved
        assert better in all_choices(position)
        assert effect(position, better) != effect(position, played)
        assert played not in safe_moves(position)[:1]
        if count % replay_every == 0:
            assert wins(position, detour.line)
            if played in (rest := list(detour.line)):
                rest.remove(played)
                assert not wins(position, [played, *rest])


@every_game_sampled("winery", "fortress", games=PLAIN_GAMES)
def test_every_better_move_is_legal_and_different_and_saves_what_it_says(rules):
    random, autoplay = Random(rules.id), list(GAMES).index(rules.id) % 2 == 1
    history, par = wandering_win(rules, random, strays=15, autoplay=autoplay, shuttles=3)
    if not autoplay:
        history = in_longer_turns(history, random)
    detours = find_detours(history, par)
    check(history, detours)
    assert sum(detour.extra for detour in detours) >= max(1, len(history.moves) - len(par))


@pytest.mark.slow
def test_a_win_of_nearly_the_most_moves_is_reviewed_in_few_searches(monkeypatch):
    history, par = wandering_win(FORTRESS, Random(1), strays=700, autoplay=False, shuttles=500)
    assert 1500 < len(history.moves) <= 2000
    monkeypatch.setattr(jobs, "_improve", search := Mock(wraps=jobs._improve))
    detours = find_detours(history, par)
    assert 30 <= search.call_count <= 80
    check(history, detours, replay_every=40)


@pytest.mark.slow
def test_the_long_win_of_winery_31_without_a_par():
    history = singly(deal(WINERY, 31), moves((CASES / "long-win-winery-31.txt").read_text()))
    detours = find_detours(history, ())
    check(history, detours)
    assert sum(detour.extra for detour in detours) > 40


def test_a_move_that_the_better_line_also_plays_is_not_blamed():
    start = deal(rules := GAMES["good-measure"], 725265154)
    history = singly(start, moves((CASES / "good-measure-725265154.txt").read_text()))
    par = dict(calibration(rules).spare_deals)[725265154].line
    detours = find_detours(history, par)
    assert (len(history.moves), history.moves[0].code) == (71, "AS>f")
    assert detours[0].at > 0
    assert sum(detour.extra for detour in detours) == 71 - len(par)
    check(history, detours)


def test_each_cost_is_the_true_one_where_the_shortest_wins_can_be_proved():
    history, par = wandering_win(FORTRESS, Random(2), strays=12, autoplay=False)
    best = [shortest(position) for position in history.positions()[:-1]]
    assert all(solution.proved_shortest for solution in best)
    lengths = [len(solution.line) for solution in best] + [0]
    costs = {turn: 1 + lengths[turn + 1] - lengths[turn] for turn in range(len(best))}
    found = {detour.at: detour.extra for detour in find_detours(history, par)}
    assert found == {turn: cost for turn, cost in costs.items() if cost} != {}


def test_a_wasted_move_in_the_middle_of_a_turn_is_the_one_blamed():
    turns = (tuple(moves("QH>f KH>a KH>b")), tuple(moves("KH>f")))
    detours = find_detours(History(endgame(WINERY, "KH QH"), turns), ())
    assert [(d.at, d.extra, d.line[0].code) for d in detours] == [
        (1, 1, "KH>f"),
        (2, 1, "KH>f"),
    ]


def lost_game(rules, random):
    while True:
        number, par = random.choice(calibration(rules).spare_deals)
        history = History(deal(rules, number).after(par.line[:20]))  # Sooner, proofs are slow.
        while len(history.turns) < 30 and (choices := all_choices(history.position)):
            history = history.play(random.choice(choices), autoplay=False)
        if solve(history.position, 1500).verdict is Verdict.LOST:
            return in_longer_turns(history, random)


def check_slip(history, found):
    start, turn = history.positions()[found.turns], history.turns[found.turns]
    position, played = start.after(turn[: found.within]), turn[found.within]
    assert found.line[: found.within] == turn[: found.within]
    assert wins(start, found.line)
    assert effect(position, found.line[found.within]) != effect(position, played)
    return position.play(played)


@every_game_sampled("winery", "fortress", "citadel", games=PLAIN_GAMES)
def test_a_slips_better_move_is_legal_and_different_and_wins(rules):
    history = lost_game(rules, Random(rules.id))
    found = find_slip(history)
    assert found.exact
    assert solve(check_slip(history, found)).verdict is Verdict.LOST


def test_where_the_search_gives_up_the_better_move_is_still_not_the_one_played():
    history = History(deal(FORTRESS, 3))
    for move in advise(history.start).line[:3]:
        history = history.play(move, autoplay=False)

    def judge(position):
        return Verdict.WINNABLE if position == history.start else Verdict.UNKNOWN

    found = locate_slip(history, judge, advise, judge)
    assert (found.turns, found.exact) == (2, False)
    assert wins(history.previous, found.line)


def test_a_slip_is_the_same_however_little_the_short_searches_can_tell():
    history = lost_game(FORTRESS, Random(7))

    def judge(position):
        return solve(position).verdict

    assert locate_slip(history, judge, advise, lambda _: Verdict.UNKNOWN) == find_slip(history)
