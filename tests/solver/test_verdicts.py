from collections import deque
from dataclasses import replace
from random import Random

import pytest

from tests.known import POSITIONS, WINS, table
from tests.solver.sweeps import ONE_OF_EACH_KIND, PLAIN_GAMES, every_game_sampled, sample_and_sweep
from winery.engine.analysis.dead_ends import is_dead_end
from winery.engine.autoplay import safe_moves
from winery.engine.cards import DECK
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import read_board
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, WINERY, Building, Rules
from winery.solver.answers import Difficulty, Verdict
from winery.solver.calibration import calibration
from winery.solver.kernel.best_first import Limits, Searcher, Weights
from winery.solver.kernel.grading import grade
from winery.solver.kernel.jobs import find_deal, find_detours, find_slip
from winery.solver.kernel.nodes import EXHAUSTED
from winery.solver.kernel.shortening import shortest
from winery.solver.kernel.solving import attempts, solve


def wins(position, line):
    for move in line:
        position = position.play(move)
    return position.is_won


@sample_and_sweep("step", 31, 1)
def test_every_known_deal_has_its_verdict(step):
    for row in table("verdicts.tsv")[::step]:
        assert solve(deal(GAMES[row["game"]], int(row["deal"]))).verdict == row["verdict"], row


@sample_and_sweep("step", 11, 1)
def test_every_known_position_has_its_verdict(step):
    for case in POSITIONS[::step]:
        solution = solve(position := read_board(case["board"], GAMES[case["game"]]))
        assert solution.verdict == case["verdict"], case
        assert wins(position, solution.line) == (case["verdict"] == "winnable")


@pytest.mark.parametrize(
    "number", [185, 6617, 13235, 16481, 16622, 20725, 22885, 23063, 26609, 27243]
)
def test_the_deals_that_freecell_solver_gives_up_on_are_won(number):
    assert wins(deal(WINERY, number), solve(deal(WINERY, number)).line)


def test_deal_185_needs_a_card_taken_back():
    assert solve(deal(replace(WINERY, takes_back=False), 185)).verdict is Verdict.LOST


def test_a_spent_budget_is_unknown_and_never_lost():
    verdicts = {
        solve(read_board(case["board"]), budget=300).verdict
        for case in POSITIONS
        if case["verdict"] == "winnable"
    }
    assert Verdict.UNKNOWN in verdicts
    assert Verdict.LOST not in verdicts


@sample_and_sweep("step", 8, 1)
def test_fortress_par_is_the_proved_shortest(step):
    for row in [row for row in WINS if row["game"] == "fortress"][::step]:
        solution = shortest(deal(FORTRESS, int(row["deal"])))
        assert (len(solution.line), solution.proved_shortest) == (int(row["moves"]), True)


@sample_and_sweep("deals", 2, 12)
def test_winery_par_is_no_longer_than_the_reference(deals):
    rows = [row for row in WINS if row["game"] == "winery"][:deals]
    ours = sum(len(shortest(deal(WINERY, int(row["deal"]))).line) for row in rows)
    assert ours <= sum(int(row["moves"]) for row in rows)


def fewest_moves(start, limit):
    """Breadth first over every legal move, with nothing pruned or forced. None if lost."""

    def key(position):
        return frozenset(position.piles), frozenset(position.cells), position.foundations

    seen, waiting = {key(start)}, deque([(start, 0)])
    while waiting:
        position, depth = waiting.popleft()
        if position.is_won:
            return depth
        for move in position.legal_moves():
            if (its_key := key(after := position.after([move]))) not in seen:
                seen.add(its_key)
                waiting.append((after, depth + 1))
        if len(seen) > limit:
            return "too large"
    return None


def small_position(rules, random, fewest_home):
    home = tuple(random.randint(fewest_home, 11) for _ in range(4))
    cards = [card for card in DECK if card.rank > home[card.suit]]
    random.shuffle(cards)
    cells = tuple(cards.pop() for _ in range(rules.cells))
    piles = tuple(tuple(cards[start :: rules.piles]) for start in range(rules.piles))
    return Position(rules, piles, cells, home)


@pytest.mark.parametrize("building", Building)
@pytest.mark.parametrize(("piles", "cells", "refills"), [(2, 1, True), (3, 0, True), (3, 0, False)])
@sample_and_sweep("size", (12, 10, 300), (60, 9, 2500))
def test_pruning_changes_no_verdict_and_no_shortest_win(building, piles, cells, refills, size):
    random, answers, (positions, fewest_home, limit) = Random(7), [], size
    for index in range(positions):
        rules = Rules("", "", piles, building, cells, refills, takes_back=index % 4 > 0)
        position = small_position(rules, random, fewest_home)
        if (expected := fewest_moves(position, limit)) != "too large":
            solution = shortest(position)
            assert solution.verdict is (Verdict.LOST if expected is None else Verdict.WINNABLE)
            assert len(solution.line) == (expected or 0)
            if safe := safe_moves(position):
                assert (fewest_moves(position.after(safe), limit) is None) == (expected is None)
            answers.append(expected is None)
    assert set(answers) == {True, False}


@every_game_sampled("winery", "fortress", "freecell", "good-measure", games=PLAIN_GAMES)
def test_every_attempt_that_proves_a_deal_lost_sees_the_same_positions(rules):
    proofs = 0
    for number in (*range(1, 200), 781948):  # The last is one of FreeCell's few lost deals.
        searcher = Searcher(deal(rules, number))
        if searcher.run(Weights(), Limits(5000)) == EXHAUSTED:
            plain, proofs = searcher.positions_seen, proofs + 1
            for weights, _ in attempts(rules, 10_000):
                assert searcher.run(weights, Limits(10_000)) == EXHAUSTED
                assert searcher.positions_seen == plain
    assert proofs


def wander(rules, number, random):
    history = History(deal(rules, number))
    while len(history.turns) < 25 and (legal := history.position.legal_moves()):
        history = history.play(random.choice(legal), autoplay=True)
    return history


@pytest.mark.parametrize("rules", [WINERY, FORTRESS], ids=["winery", "fortress"])
@sample_and_sweep("numbers", range(1, 9), range(1, 60))
def test_the_slip_is_the_last_winnable_position_and_a_dead_end_is_lost(rules, numbers):
    random, slips, dead_ends = Random(1), 0, 0
    for number in numbers:
        history = wander(rules, number, random)
        winnable = [solve(p).verdict is Verdict.WINNABLE for p in history.positions()]
        assert winnable == sorted(winnable, reverse=True)
        if is_dead_end(history.position):
            dead_ends += 1
            assert not winnable[-1]
        if not winnable[-1]:
            slip = find_slip(history)
            assert (slip.turns, slip.exact) == (sum(winnable) - 1 if winnable[0] else None, True)
            slips += winnable[0]
    assert slips
    assert dead_ends


def test_a_wasted_move_is_found_where_it_was_made():
    par = shortest(deal(FORTRESS, 3)).line
    history, wasted_at = History(deal(FORTRESS, 3)), None
    for index, move in enumerate(par):
        if wasted_at is None and index > 5:
            here = history.position
            for out in here.legal_moves():
                back = out._replace(to=here.place_of(out.card))
                idle = out.card != move.card and not here.is_home(out.card) and out.to.code != "f"
                if wasted_at is None and idle and back in here.play(out).legal_moves():
                    history = history.play(out, autoplay=False).play(back, autoplay=False)
                    wasted_at = index
        history = history.play(move, autoplay=False)
    detours = find_detours(history, par)
    assert sum(detour.extra for detour in detours) == 2
    assert {detour.at for detour in detours} <= {wasted_at, wasted_at + 1}


@every_game_sampled(*ONE_OF_EACH_KIND)
@sample_and_sweep("step", 11, 1)
def test_every_spare_deal_is_won_by_its_line_and_has_its_grade(rules, step):
    spares = calibration(rules).spare_deals
    assert {solution.difficulty for _, solution in spares} == set(Difficulty)
    for number, solution in spares:
        assert wins(deal(rules, number), solution.line)
    for number, solution in spares[::step]:
        assert grade(deal(rules, number)) is solution.difficulty


def test_a_seed_finds_the_same_deal_again():
    first, second = (find_deal(FORTRESS, Difficulty.HARD, "seed") for _ in range(2))
    assert (first[0], first[1].difficulty) == (second[0], Difficulty.HARD)
