import pytest

from tests.engine.sweeps import sweep
from tests.known import WINS, endgame, moves
from winery.engine.autoplay import is_safe
from winery.engine.cards import CARDS
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove, Refusal
from winery.engine.history import History
from winery.engine.moves import MOVES
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, GAMES, WINERY, Building, Rules


def play(history, line, autoplay=True):
    for move in moves(line):
        history = history.play(move, autoplay=autoplay)
    return history


def test_undo_takes_back_a_move_with_the_three_cards_it_sent_home():
    start = History(endgame(FORTRESS, "5H 4H 3H KH", "6H 9H"))
    after = play(start, "KH>3")
    assert after.turns == (tuple(moves("KH>3 3H>f 4H>f 5H>f")),)
    assert after.undo().position == start.position
    assert after.undo().redo() == after


def test_a_new_move_forgets_what_was_undone():
    history = play(play(History(endgame(FORTRESS, "3H 5H KH")), "KH>3").undo(), "KH>4")
    with pytest.raises(Refusal, match="no move to redo"):
        history.redo()


def test_restart_returns_to_the_deal_and_can_be_redone():
    history = play(History(deal(WINERY, 1)), "8D>10 2H>3")
    assert history.rewind(0).position == deal(WINERY, 1)
    assert history.rewind(0).redo().redo() == history
    with pytest.raises(Refusal, match="no move to undo"):
        history.rewind(0).undo()


def test_autoplay_does_not_run_right_after_a_card_is_taken_back():
    history = play(History(endgame(FORTRESS, "3H 5H KH")), "2H>2")
    assert history.position.piles[1] == (CARDS["2H"],)


@pytest.mark.parametrize(
    ("building", "clubs", "diamonds", "spades", "safe"),
    [
        (Building.IN_SUIT, 0, 0, 0, True),
        (Building.ALTERNATE_COLOURS, 4, 3, 4, True),
        (Building.ALTERNATE_COLOURS, 3, 6, 6, False),
        (Building.ALTERNATE_COLOURS, 6, 2, 6, False),
        (Building.ANY_SUIT, 4, 4, 4, True),
        (Building.ANY_SUIT, 4, 3, 4, False),
    ],
)
def test_when_the_six_of_hearts_is_safe(building, clubs, diamonds, spades, safe):
    position = Position(Rules("", "", 0, building), (), (), (clubs, diamonds, 5, spades))
    assert is_safe(position, CARDS["6H"]) is safe


def test_a_tap_prefers_home_then_a_pile_then_an_empty_pile_then_a_cell():
    history = History(endgame(WINERY, "KD 5H", "4S 6S", "4C 6C"))
    assert history.choices(CARDS["5H"]) == moves("5H>f 5H>2 5H>3 5H>4 5H>a")


def test_a_tap_prefers_the_pile_just_played_to():
    history = History(endgame(WINERY, "2H 5H", "2S 6S", "2C 6C"))
    assert play(history, "6C>5", autoplay=False).choices(CARDS["5H"])[0] == MOVES["5H>5"]


def test_a_lone_card_is_not_offered_another_empty_pile():
    assert History(endgame(FORTRESS, "9H", "2H 5H")).choices(CARDS["9H"]) == []


def test_an_alternative_replaces_the_move_and_its_autoplay():
    start = History(endgame(WINERY, "AH 5H", "AS 6S"))
    tapped = play(start, "5H>2")
    assert tapped.alternatives() == moves("5H>3 5H>a")
    assert tapped.redirect(MOVES["5H>a"], autoplay=True) == play(start, "5H>a")
    with pytest.raises(IllegalMove):
        tapped.redirect(MOVES["6S>a"], autoplay=True)


@sweep("wins", sample=WINS[::6], full=WINS)
@pytest.mark.parametrize("game", ["winery", "fortress"])
def test_one_tap_is_nearly_always_the_move_a_winner_wanted(game, wins):
    taps = made = 0
    for row in (row for row in wins if row["game"] == game):
        history = History(deal(GAMES[game], int(row["deal"])))
        for move in moves(row["line"]):
            wanted = history.play(move, autoplay=False)
            if not history.position.is_home(move.card):
                tapped = history.play(history.choices(move.card)[0], autoplay=False)
                same = sorted(tapped.position.piles) == sorted(wanted.position.piles)
                taps, made = taps + (1 if same else 2), made + 1
            history = wanted
    assert taps / made < 1.1
