"""Standard notation as people write it, without the moves that Microsoft's game makes itself."""

import pytest

from tests.known import endgame, table
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.history import History
from winery.engine.notation.move_text import write_moves
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES

FREECELL = GAMES["freecell"]
SOLUTIONS = {int(row["deal"]): row["line"] for row in table("standard-notation.tsv")}


def played(number, line, autoplay=False):
    return play_line(History(deal(FREECELL, number)), line, autoplay=autoplay)


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize("number", SOLUTIONS)
def test_a_solution_without_its_automatic_moves_wins(number, autoplay):
    assert played(number, SOLUTIONS[number], autoplay).position.is_won


@pytest.mark.parametrize("autoplay", [True, False])
@pytest.mark.parametrize(
    ("number", "line", "moves"),
    [
        (575, "5a 5b", "JD>a AS>f JH>b"),
        (575, "jd>a 5b", "JD>a AS>f JH>b"),
        (575, "5a 5h 5b", "JD>a AS>f JH>b"),
        (3, "28 5a", "4S>8 AH>f 2H>f 9H>a AC>f 2C>f"),
    ],
)
def test_an_ace_is_not_put_in_a_cell(number, line, moves, autoplay):
    assert write_moves(played(number, line, autoplay).moves) == moves


@pytest.mark.parametrize("line", ["6A 6B 6F", "6a 6b 6h", "6А 6В 6Н", "６Ａ　６Ｂ　６Ｆ"])
def test_home_is_f_or_h_in_any_letters(line):
    assert write_moves(played(1, line).moves) == "3D>a 2C>b AC>f"


def test_with_autoplay_off_a_line_that_needs_no_automatic_move_gets_none():
    assert write_moves(played(575, "5a 1b").moves) == "JD>a 3D>b"


def test_a_mistake_is_named_in_the_reading_that_gets_furthest():
    with pytest.raises(IllegalMove) as refusal:
        played(575, "5a 5b b8")
    assert str(refusal.value) == "Move 3 of 3, “b8”: pile 8 takes 3♣ or 3♠."


def test_a_move_with_two_meanings_is_refused_with_a_way_to_write_each():
    start = History(endgame(FREECELL, "KS 3S AH", "2D", "KH 9C", "2H 2C 3C 3D KD"))
    with pytest.raises(UnreadableMove) as refusal:
        play_line(start, "3a 1h", autoplay=False)
    assert str(refusal.value) == (
        "Move 2 of 2, “1h”: that could mean A♥ → home, or 3♠ → home. "
        "Write ah>f for the first, or 3s>f for the second."
    )
    for line, moves in {"3a ah>f": "9C>a AH>f", "3a 3s>f": "9C>a AH>f 2D>f 3S>f"}.items():
        assert write_moves(play_line(start, line, autoplay=False).moves) == moves


def test_words_that_are_cards_too_are_played_in_the_only_legal_way():
    assert write_moves(played(1, "2c 2d").moves) == "9C>c 8S>d"
    assert write_moves(played(1, "6c 8h").moves) == "6C>a 8H>2"
    assert write_moves(played(1, "6♣ 3♦").moves) == "6C>a 3D>b"
    with pytest.raises(UnreadableMove) as refusal:
        played(1, "6c 3d")
    assert str(refusal.value) == (
        "“6c 3d”: that could mean 6♣ → cell and 3♦ → cell, or 3♦ → cell and 2♥ → cell. "
        "Write 6c>a 3d>b for the first, or 3d>c 2h>d for the second."
    )


@pytest.mark.parametrize(
    "text",
    [
        "FreeCell solutions\n\nSolved by hand\n5a 5h 5b",
        "575\n5a 5h 5b",
        "#575 Solver (3 moves)\n5a 5h 5b",
        "5-a 5-h 5-b",
    ],
)
def test_a_solutions_titles_and_dashes_change_nothing(text):
    assert write_moves(played(575, text).moves) == "JD>a AS>f JH>b"
