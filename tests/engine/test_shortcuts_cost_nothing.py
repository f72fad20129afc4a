"""No shortcut takes more moves than taps would. A plain search of small positions is the judge."""

from collections import Counter
from contextlib import suppress
from functools import reduce
from itertools import islice
from random import Random

import pytest

from tests.engine.sweeps import sweep
from tests.known import CASES, moves
from tests.solver.sweeps import every_game_sampled
from winery.engine.analysis import finishing
from winery.engine.analysis.shortcuts import shortcuts
from winery.engine.cards import ACE, KING, Suit, card_at
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove
from winery.engine.history import History
from winery.engine.moves import DRAW
from winery.engine.notation.board_text import read_board
from winery.engine.notation.typed_lines import play_line
from winery.engine.position import Position
from winery.engine.rules import KLONDIKE, WINERY
from winery.engine.taps import all_choices, seen_stock_moves


def key(position):
    """What a player can tell apart, whichever empty pile or cell was used."""
    table = frozenset(position.piles), frozenset(position.cells), position.foundations
    return table, position.stock, position.waste, position.unseen


def is_within(start, goal, most):
    """Whether this many legal moves, or fewer, lead from one position to the other."""
    seen, level = {key(start)}, [start]
    for left in reversed(range(most)):
        reached = (one.after([move]) for one in level for move in one.legal_moves())
        level = []
        for one in reached:
            to_go = sum(abs(a - b) for a, b in zip(one.foundations, goal.foundations, strict=True))
            if to_go <= left and key(one) not in seen:
                seen.add(key(one))
                level.append(one)
    return key(goal) in seen


def small_position(rules, random):
    """The last few cards of a game in four piles, often built on each other."""
    base = random.randint(ACE, KING) if rules.chooses_base else ACE
    out = Counter(random.choices(list(Suit), [random.random() for _ in Suit], k=8))
    cards = [card_at(KING - n, suit, base) for suit in Suit for n in range(out[suit])]
    random.shuffle(cards)
    cells = tuple(cards.pop() if random.random() < 0.4 else None for _ in range(rules.cells))
    stock, waste = (
        tuple(cards.pop() for _ in range(random.randint(0, 3) if rules.stock else 0))
        for _ in range(2)
    )
    piles = [[], [], [], []]
    while cards:
        pile = random.choices(piles, [6, 3, 2, 1])[0]
        fitting = [card for card in cards if pile and pile[-1] in rules.bases[card]]
        pile.append(random.choice(fitting if fitting and random.random() < 0.8 else cards))
        cards.remove(pile[-1])
    hides = not rules.is_open and random.random() < 0.3
    face_down = frozenset(pile[0] for pile in piles if hides and len(pile) > 1)
    home = tuple(KING - out[suit] for suit in Suit)
    board = tuple(map(tuple, piles)), cells, home
    return Position(rules, *board, base, face_down, stock, waste, random.random() < 0.6)


def offered(history):
    return {one.kind.value: list(one.moves) for one in shortcuts(history)}


def games_after(kind, history, autoplay):
    """Yield the game after each shortcut of this kind that can be taken."""
    position = history.position
    if kind == "stock card":  # What autoplay does after the move is the player's own choice.
        yield from (history.tap(move, autoplay=False) for move in seen_stock_moves(position))
    elif kind == "draw":
        with suppress(IllegalMove):
            yield history.tap(DRAW, autoplay=autoplay)
    elif line := offered(history).get(kind):
        yield history.play_turn(line, autoplay=autoplay)


def small_games_after(kind, rules, autoplay):
    """Yield games of one random move, each with the game after a shortcut from there."""
    random = Random(f"{rules.id} {kind} {autoplay}")
    for _ in range(5000):
        start = small_position(rules, random)
        if first := all_choices(start):
            tidies = autoplay and kind != "home"  # In some games autoplay leaves Home nothing.
            before = History(start).play(random.choice(first), autoplay=tidies)
            yield from ((before, after) for after in games_after(kind, before, autoplay))


@sweep("count", sample=1, full=8)
@every_game_sampled("fortress", "klondike")
@pytest.mark.parametrize("autoplay", [True, False])
def test_no_fewer_moves_lead_where_a_shortcut_does(rules, autoplay, count, monkeypatch):
    kinds = ["finish", "home"] + ["run"] * (not rules.moves_runs)
    kinds += ["draw", "stock card"] * bool(rules.stock)
    for kind in kinds:
        cases = list(islice(small_games_after(kind, rules, autoplay), count))
        assert len(cases) == count, kind
        for before, after in cases:
            assert reduce(Position.play, after.moves, after.start) == after.position
            fewer = len(after.moves) - len(before.moves) - 1
            assert not is_within(before.position, after.position, fewer), (kind, after)
        monkeypatch.setattr(finishing, "MAX_BLOCKERS", -1)  # Finish would hide Home and Run.


def test_a_run_is_not_moved_by_way_of_empty_piles_when_other_piles_are_quicker():
    start = read_board((CASES / "inputs/run-wastes-moves.txt").read_text(), WINERY)
    history = play_line(History(start), "4s", autoplay=True)
    assert "run" not in offered(history)


def test_a_run_does_not_pick_up_a_card_that_is_about_to_go_home():
    line = "8D>10 2H>3 8S>a 7S>10 6H>10 5S>1 6S>b JH>4 4H>1 8S>9 2H>a"
    history = play_line(History(deal(WINERY, 1)), line, autoplay=True)
    run = history.play_turn(moves("3S>1 2H>1"), autoplay=True)
    tapped = play_line(history, "3s", autoplay=True)
    assert (tapped.position, len(tapped.moves), len(run.moves)) == (run.position, 17, 18)
    assert "run" not in offered(history)


def test_finish_waits_in_klondike_148_until_no_ending_is_shorter():
    _, opening, _, _, ending = (CASES / "klondike-148-finish.txt").read_text().splitlines()
    history, offers = History(deal(KLONDIKE, 148), (tuple(moves(opening)),)), {}
    for move in moves(ending):
        if finish := offered(history).get("finish"):
            offers[len(history.moves)] = len(history.moves) + len(finish)
        history = history.play(move, autoplay=False)
    assert (history.position.is_won, len(history.moves)) == (True, 106)
    assert set(offers.values()) == {106}
