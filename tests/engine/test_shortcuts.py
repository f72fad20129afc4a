from functools import reduce
from random import Random
from statistics import fmean

import pytest

from benchmarks.taps import taps
from tests.engine.sweeps import sweep
from tests.known import WINS, endgame, moves
from tests.solver.sweeps import ONE_OF_EACH_KIND, every_game_sampled
from winery.engine.analysis.finishing import finishing_moves
from winery.engine.analysis.shortcuts import ShortcutKind, shortcuts
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove
from winery.engine.history import History, read_turns, write_turns
from winery.engine.notation.move_text import write_moves
from winery.engine.notation.typed_lines import play_line
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.engine.taps import all_choices, base_choices

# Each ace is buried under a king, so that nothing here can go home or be finished.
JAMMED = ("AH 2C KC", "AS 2D KD", "AC 2H KH", "AD 2S KS")


def offered(position, line=""):
    history = play_line(History(position), line, autoplay=False)
    return {one.kind: write_moves(one.moves) for one in shortcuts(history)}


@sweep("every", sample=10, full=1)
@pytest.mark.parametrize(("game", "most"), [("winery", 39), ("fortress", 35)])
def test_the_reference_wins_take_few_taps(game, most, every):
    wins = [win for win in WINS if win["game"] == game][::every]
    counts = [
        taps(deal(GAMES[game], int(w["deal"])), moves(w["line"]), set(ShortcutKind)) for w in wins
    ]
    assert fmean(counts) <= most


@sweep("every", sample=16, full=1)
def test_finish_is_never_longer_than_the_rest_of_a_win_and_equals_a_proved_one(every):
    finishes = 0
    for win in WINS[::every]:
        position, line = deal(GAMES[win["game"]], int(win["deal"])), moves(win["line"])
        for played, move in enumerate(line):
            if finish := finishing_moves(position):
                finishes += 1
                assert reduce(Position.play, finish, position).is_won
                assert len(finish) <= len(line) - played
                assert win["proved_shortest"] != "yes" or len(finish) == len(line) - played
            position = position.play(move)
    assert finishes > 2000 / every


@sweep("always_all_deals", sample=False, full=True)
@every_game_sampled(*ONE_OF_EACH_KIND)
def test_in_sloppy_play_every_shortcut_is_one_legal_turn_that_is_stored_and_undone(
    rules, always_all_deals
):
    random, taken = Random(1), set()
    expected = {ShortcutKind.HOME} if rules.moves_runs else {ShortcutKind.HOME, ShortcutKind.RUN}
    for number in range(1, 400):
        if number > (39 if always_all_deals else 2) and expected <= taken:
            break
        start = deal(rules, number)
        history = History(start.after(base_choices(start)[:1]))
        for _ in range(40):
            for one in shortcuts(history):
                after = history.play_turn(one.moves, autoplay=bool(number % 2))
                stored = History(after.start, read_turns(write_turns(after.turns)))
                assert stored.position == reduce(Position.play, after.moves, after.start)
                assert after.undo().position == history.position
                taken.add(one.kind)
            if not (choices := all_choices(history.position)):
                break
            history = history.play(random.choice(choices), autoplay=False)
    assert taken - {ShortcutKind.FINISH} == expected


def test_home_is_for_several_cards():
    assert offered(deal(WINERY, 3)) == {ShortcutKind.HOME: "AH>f 2H>f 3H>f"}
    assert offered(deal(WINERY, 3), "ah") == {ShortcutKind.HOME: "2H>f 3H>f"}
    assert offered(deal(WINERY, 3), "ah 2h") == {}


def test_a_fortress_run_follows_reversed():
    position = endgame(FORTRESS, "9H 8H 7H 6H", "5H", *JAMMED)
    assert offered(position) == {}
    assert offered(position, "6h>2") == {ShortcutKind.RUN: "7H>2 8H>2 9H>2"}


def test_a_run_follows_its_parked_top_card_or_its_moved_base():
    position = endgame(WINERY, "3S 9C 8D 7S", "TH", *JAMMED)
    assert offered(position, "7s>a") == {ShortcutKind.RUN: "8D>b 9C>2 8D>2 7S>2"}
    assert offered(position, "7s>a 8d>b 9c>2") == {ShortcutKind.RUN: "8D>2 7S>2"}


def crowded(rules, run, base, empty, cells=""):
    filler = ["3C", "3D", "4C"][: 3 - empty]
    return endgame(rules, f"3S {run}", base, *JAMMED, *filler, cells=cells)


@pytest.mark.parametrize(
    ("position", "typed", "length"),
    [
        (crowded(WINERY, "9C 8D 7S", "TH", 0), "9c>10h", 5),
        (crowded(WINERY, "9C 8D 7S 6H", "TH", 2, "QH"), "9c on 10h", 7),
        (crowded(WINERY, "9C 8D 7S 6H", "TH", 2, "QH QS"), "9c>10h", 9),  # It goes in two parts.
        (crowded(WINERY, "9C 8D 7S", "TH", 1), "9c>empty", 5),
        (crowded(FORTRESS, "9H 8H 7H 6H 5H", "TH", 1), "9h>2", 9),
        # As tuples, pile 2 and the ace of diamonds are equal.
        (endgame(WINERY, "KH 2S AD", "3H"), "2s>2", 3),
    ],
)
def test_typing_a_covered_card_moves_its_run_in_one_turn(position, typed, length):
    after = play_line(History(position), typed, autoplay=False)
    run = position.piles[0][1:]
    assert (len(after.turns), len(after.moves), after.alternatives()) == (1, length, [])
    assert after.position.piles[after.position.place_of(run[0]).slot][-len(run) :] == run
    assert after.position.cells == position.cells


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        (
            "9c>10h",
            "9♣ heads a run that needs room for 3 cards, "
            "and the free cells and empty piles make room for 2 cards.",
        ),
        ("9c>3", "pile 3 takes Q♦ or Q♥."),
        ("3s>2", "3♠ is under 9♣."),
        ("9c>cell", "9♣ is under 8♦."),
        ("9c>7s", "9♣ is under 8♦."),
    ],
)
def test_a_run_that_cannot_move_is_refused_for_its_reason(typed, reason):
    with pytest.raises(IllegalMove) as refusal:
        play_line(History(crowded(WINERY, "9C 8D 7S", "TH", 0, "QH")), typed, autoplay=False)
    assert str(refusal.value) == f"“{typed}”: {reason}"
