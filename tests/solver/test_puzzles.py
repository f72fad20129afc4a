from random import Random

import pytest

from tests.solver.sweeps import every_game_sampled, slow
from winery.engine.autoplay import safe_moves
from winery.engine.cards import card_at
from winery.engine.history import History
from winery.engine.notation.board_text import read_board, write_board
from winery.engine.puzzles import LENGTHS, TAPS_BY_GRADE
from winery.engine.rules import FORTRESS, GAMES, OPEN_GAMES, WINERY
from winery.solver.calibration import spare_puzzles
from winery.solver.kernel.puzzles import RouteFinder, find_puzzle

every_game = pytest.mark.parametrize("rules", OPEN_GAMES, ids=lambda rules: rules.id)


def tapped(position, move):
    return History(position).play(move, autoplay=True).position


def unordered(position):
    return frozenset(position.piles), frozenset(position.cells)


def fewest_taps(start, deepest):
    """For each card that can get home, by a plain breadth-first search of every legal move."""
    fewest, seen, level = {}, {unordered(start)}, [start]
    for depth in range(1, deepest + 1):
        children = (tapped(position, move) for position in level for move in position.legal_moves())
        level = []
        for child in children:
            if unordered(child) not in seen:
                seen.add(unordered(child))
                level.append(child)
        for suit in range(4):
            highest = max((child.foundations[suit] for child in level), default=0)
            for rank in range(start.foundations[suit], highest):
                fewest.setdefault(card_at(rank + 1, suit, start.base), depth)
    return fewest


def answers(position, goal, taps):
    """The cards tapped by each line that sends the goal home, in no order."""
    if not taps:
        return {()} if position.is_home(goal) else set()
    return {
        tuple(sorted((move.card, *rest)))
        for move in position.legal_moves()
        for rest in answers(tapped(position, move), goal, taps - 1)
    }


def digging_succeeds(puzzle):
    """Tap the next card that the goal's suit needs, or else the top of its pile."""
    history, suit = History(puzzle.position), puzzle.goal.suit
    for _ in range(puzzle.taps):
        now = history.position
        choices = history.choices_at(now.place_of(now.next_home(suit)))
        if not choices:
            return False
        history = history.play(choices[0], autoplay=True)
    return history.position.is_home(puzzle.goal)


def test_the_difficulties_share_out_the_lengths():
    assert (
        [taps for lengths in TAPS_BY_GRADE.values() for taps in lengths]
        == [*LENGTHS]
        == [*range(3, 13)]
    )


@pytest.mark.parametrize(
    ("game", "taps"),
    [(rules.id, 3) for rules in OPEN_GAMES]
    + [("fortress", taps) for taps in range(4, 8)]
    + [slow(rules.id, taps) for rules in OPEN_GAMES for taps in (4, 5) if rules != FORTRESS]
    + [slow("winery", 6), *(slow("fortress", taps) for taps in range(8, 13))],
)
def test_no_shorter_answer_exists(game, taps):
    puzzle = find_puzzle(GAMES[game], taps, "par")
    assert puzzle.taps == taps
    assert puzzle.goal not in fewest_taps(puzzle.position, taps - 1)


@every_game_sampled("winery", "fortress", "good-measure", games=OPEN_GAMES)
def test_the_search_agrees_with_the_engine_on_every_card(rules):
    """After random moves, so that some starts follow a take-back and have safe cards waiting."""
    random = Random(1)
    for puzzle in spare_puzzles(rules)[:3]:
        start = tapped(puzzle.position, random.choice(puzzle.position.legal_moves()))
        found = {card: n for n in (1, 2, 3) for card in RouteFinder(start, n).goals(100_000)}
        assert found == fewest_taps(start, 3)


@every_game_sampled("winery", "fortress", "citadel", games=OPEN_GAMES)
def test_a_short_puzzle_has_one_answer(rules):
    puzzle = find_puzzle(rules, 3, "few")
    cards = tuple(sorted(move.card for move in puzzle.line))
    assert answers(puzzle.position, puzzle.goal, 3) == {cards}


@every_game_sampled("winery", "fortress", games=OPEN_GAMES)
def test_plain_taps_solve_a_puzzle_and_digging_does_not(rules):
    for puzzle in (*spare_puzzles(rules), *(find_puzzle(rules, n, "dig") for n in range(3, 9))):
        assert read_board(write_board(puzzle.position), rules) == puzzle.position
        assert safe_moves(puzzle.position) == []
        history = History(puzzle.position)
        for move in puzzle.line:
            assert not history.position.is_home(puzzle.goal)
            assert not history.position.is_home(move.card)
            assert history.choices_at(history.position.place_of(move.card))[0] == move
            history = history.play(move, autoplay=True)
        assert history.position.is_home(puzzle.goal)
        assert not digging_succeeds(puzzle)


@every_game
def test_spares_cover_the_lengths(rules):
    short = [3, 4, 5, 6]
    lengths = sorted([*LENGTHS] * 2 + short * 6) if rules in (WINERY, FORTRESS) else short
    assert [puzzle.taps for puzzle in spare_puzzles(rules)] == lengths


def test_a_seed_gives_the_same_puzzle_in_another_process(solver):
    puzzle = find_puzzle(WINERY, 7, "one")
    assert find_puzzle(WINERY, 7, "two") != puzzle
    assert find_puzzle(WINERY, 7, "one") == puzzle
    assert solver.submit("find_puzzle", WINERY, 7, "one").result() == puzzle


def test_a_search_that_runs_out_of_room_names_no_goal():
    puzzle = next(one for one in spare_puzzles(WINERY) if one.taps == 6)
    assert puzzle.goal in RouteFinder(puzzle.position, puzzle.taps).goals(400_000)
    assert RouteFinder(puzzle.position, puzzle.taps).goals(10) == []


@pytest.mark.parametrize("taps", [2, 13])
def test_other_lengths_are_refused(taps):
    with pytest.raises(ValueError, match=f"3 to 12 taps, not {taps}"):
        find_puzzle(WINERY, taps, "")
