"""Boards laid out as on a screen, with the cells and foundations in a row above the piles."""

from itertools import zip_longest

import pytest

from tests.engine.test_board_readings import COLUMNS, codes, pasted, refusal, wander
from winery.engine.cards import SHOWN_SUITS
from winery.engine.notation.board_text import read_board
from winery.engine.rules import GAMES

SCREEN = pasted("top-row")
TOP, PILES = SCREEN.split("\n", 1)
RIGHT = read_board(pasted("top-row-right"))


@pytest.mark.parametrize(
    "top",
    [
        *[TOP, TOP + "\n", f"Free cells     Foundations\n{TOP}", f"{TOP}\n{'-' * 24}"],
        *[" 9D 5S 7D --    -- AD 3H AS", "9D 5S 7D | AD 3H AS", " 9D 5S 7D  AD 3H AS"],
        *["[9D][5S][7D][  ] [  ][AD][3H][AS]", "    AD 3H AS 9D 5S 7D", " ♦9 ♠5 ♦7       ♦A ♥3 ♠A"],
        *["Cells: 9D 5S 7D -   Home: AD 3H AS", "9D 5S 7D -   H-3 C-0 D-A S-A"],
        f"{TOP}\n  1  2  3  4  5  6  7  8",
    ],
)
def test_the_top_row_is_the_cells_and_foundations(top):
    assert read_board(f"{top}\n{PILES}") == RIGHT


@pytest.mark.parametrize("label", [":", "{}.", "Pile {}:"])
def test_a_top_row_may_stand_over_labelled_piles(label):
    lines = [f"{label.format(n)} {pile}" for n, pile in enumerate(codes(RIGHT), 1)]
    assert read_board("\n".join(["9D 5S 7D | AD 3H AS", *lines])) == RIGHT


@pytest.mark.parametrize("form", COLUMNS)
@pytest.mark.parametrize("game", ["winery", "fortress", "freecell"])
def test_gaps_keep_each_cell_in_its_place(game, form):
    for seed in range(1, 7):
        position = wander(GAMES[game], seed, 8 * seed)
        gap = [None] * (position.rules.piles - len(position.cells) - 4)
        top = [*position.cells, *gap, *map(position.foundation_top, SHOWN_SUITS)]
        text = "\n".join(map(COLUMNS[form], [top, *zip_longest(*position.piles)]))
        if position.piles[0] and position.piles[-1] and any(top):
            assert read_board(text, position.rules) == position, text
            assert read_board(text).piles == position.piles, text


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        ("KS", "KH", "The board has K♥ more than once, and is missing K♠."),
        ("3H", "2H", "The board is missing 3♥."),
        ("5S", "  ", "The board is missing 5♠."),
        ("8C", "  ", "The cards do not line up in columns, or a column has a gap in it."),
        (
            "8C",
            "8X",
            "Line 4 of the board: “8x” is not a card; write rank then suit, as in 8D or 10♥.",
        ),
    ],
)
def test_a_refusal_names_the_true_cause(old, new, sentence):
    assert refusal(SCREEN.replace(old, new)) == sentence


def test_an_ace_that_could_be_in_a_cell_or_home_is_not_guessed():
    assert refusal(f"9D 5S 7D AD 3H AS\n{PILES}") == (
        "It is not clear which cards of the top row are in cells and which are home; "
        "write them on two lines that start with Freecells: and Foundations:."
    )


@pytest.mark.parametrize(
    "letters", [str.maketrans("ACHKT", "АСНКТ"), str.maketrans("AHKT", "ΑΗΚΤ")]
)
def test_a_board_may_have_look_alike_letters(letters):
    assert read_board(SCREEN.translate(letters)) == RIGHT
