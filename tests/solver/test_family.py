"""The searches for games that are not plain, against known answers and an unpruned search."""

from collections import Counter, deque
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from benchmarks.taps import casual_taps
from tests.known import FAMILY
from tests.solver.sweeps import sample_and_sweep
from winery.data.records import Plan
from winery.engine.autoplay import safe_moves
from winery.engine.cards import ACE, CARDS, KING, Suit, card_at
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.position import Position
from winery.engine.rules import GAMES, KLONDIKE, Building, FaceDown, Rules
from winery.solver.answers import Verdict
from winery.solver.kernel.jobs import advise, find_slip
from winery.solver.kernel.shortening import shortest
from winery.solver.kernel.solving import solve, verdict
from winery.solver.rule_kinds import can_prove_a_loss, is_plain

NOT_PLAIN = [rules for rules in GAMES.values() if not is_plain(rules)]
each_game = pytest.mark.parametrize("rules", NOT_PLAIN, ids=lambda rules: rules.id)


@each_game
@sample_and_sweep("step", 10, 1)
def test_every_known_verdict_is_found(rules, step):
    rows = [row for row in FAMILY if row["game"] == rules.id][::step]
    found = [solve(deal(rules, int(row["deal"]))).verdict for row in rows]
    assert found == [row["verdict"] for row in rows] != []


@pytest.mark.slow
def test_klondikes_winnable_share_agrees_with_blake_and_gent():
    tally = Counter(verdict(deal(KLONDIKE, number)) for number in range(1, 10_001))
    assert tally[Verdict.UNKNOWN] < 100
    two_standard_errors = 0.0059
    assert tally[Verdict.WINNABLE] / 10_000 == pytest.approx(0.9048, abs=two_standard_errors)


def fewest_moves(start, limit):
    """Breadth first over every legal move. None if it is lost, and 0 if it is too large."""

    def key(position):
        return replace(position, piles=frozenset(position.piles), cells=frozenset(position.cells))

    seen, waiting = {key(start)}, deque([(start, 0)])
    while waiting and len(seen) <= limit:
        position, depth = waiting.popleft()
        if position.is_won:
            return depth
        for move in position.legal_moves():
            if (its_key := key(after := position.after([move]))) not in seen:
                seen.add(its_key)
                waiting.append((after, depth + 1))
    return 0 if waiting else None


def small_position(rules, random, fewest_home):
    base = random.randint(ACE, KING) if rules.chooses_base else ACE
    home = [random.randint(fewest_home, 12) for _ in Suit]
    if rules.wraps and random.random() < 0.3:  # A whole suit, so that its ends can meet.
        home = random.sample([0, KING, KING, 12], 4)
    cards = [card_at(n, suit, base) for suit in Suit for n in range(home[suit] + 1, KING + 1)]
    random.shuffle(cards)
    cells = tuple(cards.pop() for _ in range(rules.cells))
    stock = tuple(cards.pop() for _ in range(random.randint(1, 3) * bool(rules.stock)))
    piles = tuple(tuple(cards[start :: rules.piles]) for start in range(rules.piles))
    step = {FaceDown.NONE: 0, FaceDown.ALL_BUT_TOP: 1, FaceDown.EVERY_OTHER: 2}[rules.face_down]
    face_down = frozenset(card for pile in piles if step for card in pile[:-1:step])
    return Position(rules, piles, cells, tuple(home), base, face_down, stock)


def any_rules(random):
    def sometimes():
        return random.random() < 0.4

    return Rules(
        "",
        "",
        random.randint(2, 3),
        random.choice(list(Building)),
        cells=int(sometimes()),
        takes_back=sometimes(),
        refills_cells=sometimes(),
        wraps=sometimes(),
        chooses_base=sometimes(),
        moves_runs=sometimes(),
        refills_with_runs=not sometimes(),
        refills_with_kings=sometimes(),
        face_down=random.choice([FaceDown.NONE, *FaceDown]),
        stock=int(sometimes()),
    )


@pytest.mark.parametrize("game", [*NOT_PLAIN, None], ids=lambda rules: rules.id if rules else "any")
@sample_and_sweep("size", (12, 9, 300), (300, 8, 1500))
def test_pruning_and_autoplay_change_no_verdict_and_no_proved_par(game, size):
    random, lost, (positions, fewest_home, limit) = Random(3), set(), size
    for _ in range(positions * (1 if game else 2)):
        rules = replace(game, piles=random.randint(2, 3)) if game else any_rules(random)
        position = small_position(rules, random, random.randint(fewest_home, 11))
        solution = shortest(position)  # Its line, if any, has been played by the engine.
        lost.add(solution.verdict is Verdict.LOST)
        if solution.verdict is Verdict.UNKNOWN and not can_prove_a_loss(rules):
            continue
        if (expected := fewest_moves(position, limit)) != 0:
            assert solution.verdict is (Verdict.WINNABLE if expected else Verdict.LOST), position
            assert not solution.proved_shortest or len(solution.line) == expected
            if expected and (safe := safe_moves(position)):
                assert fewest_moves(position.after(safe), limit) is not None
    assert lost == {True, False}


def test_a_game_with_a_stock_and_cells_is_not_called_lost_for_want_of_a_cell():
    rules = Rules("", "", 2, Building.ALTERNATE_UP_OR_DOWN, cells=1, takes_back=False, stock=1)
    piles = tuple(tuple(CARDS[code] for code in pile.split()) for pile in ("JS KH KS", "QC KC"))
    position = Position(rules, piles, (CARDS["KD"],), (11, 12, 12, 10), stock=(CARDS["QS"],))
    assert (fewest_moves(position, 1500), verdict(position)) == (10, Verdict.UNKNOWN)


@each_game
@sample_and_sweep("deals", 1, 8)
def test_following_a_hints_line_with_the_buttons_wins(rules, deals):
    for number in range(3, 3 + deals):
        history = History(deal(rules, number))
        line = advise(history.position).line
        plan = Plan(write_board(history.start), write_moves(line))
        while rest := plan.rest_from(history.position):
            history = history.tap(rest[0], autoplay=True)
        assert history.position.is_won == bool(line)


@pytest.mark.slow
@each_game
def test_the_move_that_lost_is_the_first_after_which_no_win_exists(rules):
    random = Random(rules.id)
    for number in range(1, 100):
        history = History(deal(rules, number))
        while len(history.turns) < 60 and (legal := history.position.legal_moves()):
            history = history.play(random.choice(legal), autoplay=True)
        if verdict(history.position) is Verdict.LOST is not verdict(history.start):
            break
    slip = find_slip(history)
    before, after = history.positions()[slip.turns : slip.turns + 2]
    assert (slip.exact, verdict(after)) == (True, Verdict.LOST)
    assert History(before).play_turn(slip.line, autoplay=False).position.is_won


@pytest.mark.slow
def test_a_casual_player_wins_klondikes_first_level_seven_times_in_ten_in_60_taps():
    games = casual_taps(KLONDIKE, 1, games_a_deal=3)
    wins = list(filter(None, games))
    assert len(wins) >= 0.7 * len(games)
    assert fmean(wins) <= 60
