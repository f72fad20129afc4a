"""The solutions are what `fc-solve -m -sn` prints, or `-snx` for the one with counts."""

import pytest

from tests.known import CASES, endgame
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.history import History
from winery.engine.notation.move_text import write_moves
from winery.engine.notation.standard_notation import standard_moves
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES, WINERY

FREECELL = GAMES["freecell"]
START = History(deal(FREECELL, 1))
WITH_A_RUN = History(endgame(FREECELL, "KH 9S 8H 7S", "TH", "", "6S"))


def piles(position):
    return [" ".join(card.code for card in pile) for pile in position.piles]


def test_deal_1_is_microsofts():
    assert START.position.cells == (None,) * 4
    assert piles(START.position) == [
        "JD KD 2S 4C 3S 6D 6S",
        "2D KC KS 5C TD 8S 9C",
        "9H 9S 9D TS 4S 8D 2H",
        "JC 5S QD QH TH QS 6H",
        "5D AD JS 4H 8H 6C",
        "7H QC AS AC 2C 3D",
        "7C KH AH 4D JH 8C",
        "5H 3H 3C 7S 7D TC",
    ]


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("newline", ["\n", " "])
@pytest.mark.parametrize("name", ["1", "617", "2867", "617-counts"])
def test_freecell_solvers_output_wins(name, newline, autoplay):
    line = (CASES / f"fc-solve-{name}.txt").read_text().replace("\n", newline)
    start = History(deal(FREECELL, int(name.partition("-")[0])))
    assert play_line(start, line, autoplay=autoplay).position.is_won


@pytest.mark.parametrize(
    ("line", "played"),
    [
        ("5a 5b 5c 5d 5h", "6C>a 8H>b 4H>c JS>d AD>f"),
        ("1. 5A 2. 5B 3. b2", "6C>a 8H>b 8H>2"),
        ("5a", "6C>a"),
        ("5a 5b.", "6C>a 8H>b"),
        ("Game #1\n5a 5b", "6C>a 8H>b"),
        ("Game #1 5a 5b", "6C>a 8H>b"),
        ("FreeCell 12\n1. 5a 2. 5b.", "6C>a 8H>b"),
        ("#1 Jane Doe\n5a 5b", "6C>a 8H>b"),
        ("My best line\n\n5a 5b", "6C>a 8H>b"),
    ],
)
def test_a_move_names_two_places(line, played):
    assert write_moves(play_line(START, line, autoplay=False).moves) == played


@pytest.mark.parametrize(
    ("line", "first_three"),
    [
        ("12", ["KH", "TH 9S 8H 7S", ""]),
        ("13", ["KH", "TH", "9S 8H 7S"]),
        ("13v2", ["KH 9S", "TH", "8H 7S"]),
        ("13 12", ["KH", "TH 9S", "8H 7S"]),
    ],
)
def test_a_run_moves_as_far_as_fits_or_as_the_rest_of_the_line_needs(line, first_three):
    assert piles(play_line(WITH_A_RUN, line, autoplay=False).position)[:3] == first_three


def test_cards_and_games_of_ten_piles_are_not_this_notation():
    assert standard_moves(START.position, "6c 9h") == standard_moves(START.position, "6c") == []
    assert standard_moves(deal(WINERY, 1), "5a 5b") == []


@pytest.mark.parametrize(
    ("history", "line", "sentence"),
    [
        (START, "5a b2", "Move 2 of 2, “b2”: cell b is empty."),
        (WITH_A_RUN, "13v4", "“13v4”: pile 1 has no run of 4."),
        (History(deal(GAMES["citadel"], 1)), "1a", "“1a”: Citadel has no cell a."),
    ],
)
def test_a_bad_move_is_named(history, line, sentence):
    with pytest.raises(IllegalMove) as raised:
        play_line(history, line, autoplay=True)
    assert str(raised.value) == sentence


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("5a 5b 5c oops", "Move 4 of 4, “oops”"),
        ("Game #1\n5a 5x 5c 9z", "Move 2 of 4, “5x”"),
        ("5x\n5a\n5b", "Move 1 of 3, “5x”"),
        ("oops 5a\n5b", "Move 1 of 3, “oops”"),
    ],
)
def test_the_first_word_that_is_no_move_is_named(line, named):
    with pytest.raises(UnreadableMove, match=f"^{named}: that cannot be read"):
        play_line(START, line, autoplay=True)
