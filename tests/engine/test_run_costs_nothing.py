"""The Run shortcut never takes more moves than tapping its cards would."""

from heapq import heappop, heappush
from itertools import count

import pytest

from benchmarks.taps import position_key
from tests.engine.sweeps import sweep
from tests.known import WINS, moves
from winery.engine.analysis.shortcuts import ShortcutKind, shortcuts
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.move_text import write_moves
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES, WINERY


def run_offered(history):
    return next((one.moves for one in shortcuts(history) if one.kind is ShortcutKind.RUN), ())


def moves_wasted(history, run):
    """How many fewer moves reach the same position, by any taps and arrows of the run's cards."""
    start = History(history.position)
    goal, cards = start.play_turn(run, autoplay=True), {move.card for move in run}
    order, seen = count(), set()
    waiting = [(0, next(order), start.position)]
    while waiting:
        cost, _, position = heappop(waiting)
        if (key := position_key(position)) == position_key(goal.position):
            return len(goal.moves) - cost
        if key not in seen:
            seen.add(key)
            for card in cards.intersection(position.tops.values()):
                for move in History(position).choices(card):
                    after = History(position).play(move, autoplay=True)
                    if (total := cost + len(after.moves)) < len(goal.moves):
                        heappush(waiting, (total, next(order), after.position))
    return 0


def test_a_run_does_not_pick_up_a_card_that_is_about_to_go_home():
    line = "8D>10 2H>3 8S>a 7S>10 6H>10 5S>1 6S>b JH>4 4H>1 8S>9 2H>a"
    history = play_line(History(deal(WINERY, 1)), line, autoplay=True)
    assert moves_wasted(history, moves("3S>1 2H>1")) == 1
    assert write_moves(run_offered(history)) == ""
    assert len(play_line(history, "3s", autoplay=True).moves) == 17


@sweep("every", sample=15, full=1)
@pytest.mark.parametrize("game", ["winery", "fortress"])
def test_no_run_on_the_way_to_a_reference_win_wastes_a_move(game, every):
    wasteful, offered = [], 0
    for win in [win for win in WINS if win["game"] == game][::every]:
        history = History(deal(GAMES[game], int(win["deal"])))
        for move in moves(win["line"]):
            position = history.position  # Autoplay may have made the move, or made it impossible.
            if position.is_home(move.card) or move.to not in position.destinations(move.card):
                continue
            history = history.play(move, autoplay=True)
            if run := run_offered(history):
                offered += 1
                if moves_wasted(history, run):
                    wasteful.append((win["deal"], len(history.moves), write_moves(run)))
    assert offered > 60 / every
    assert wasteful == []
