import json

import pytest

from tests.known import CASES
from winery.engine.cards import DECK, Card
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import read_typed_moves, write_moves
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import WINERY

START = History(deal(WINERY, 1))


@pytest.mark.parametrize(
    "line",
    [
        (CASES / "inputs" / "moves-numbered.txt").read_text(),
        (CASES / "inputs" / "moves-own-solve-output.txt").read_text(),
        "Deal 1: winnable in 84 moves, proved shortest 8D>10 2H>3",
        "C:\\boards\\one.txt: winnable in 84 moves\r\n8D>10 2H>3",
        json.dumps({"deal": 1, "line": ["8D>10", "2H>3"], "proved_shortest": False, "seconds": 1}),
        f"## Winery #1\nThe deal\n```\n{write_board(START.position)}```\nThe moves\n"
        "```\n8D>10 2H>3\n```\n-# `/winery import` reads a board.",
        "1) 8d 9c\n2) 2h 3s",
        "1.8d>9c 2.2h>3",
        "1. 8d\n1. 2h",
        "Move 7: 8♦ → 9♣, Move 8: 2♥ → 3♠",
        "1. 3 10. 2. a 3.",
        "3 10. a 3.",
        "Moves:\n- 8d\n- 2h",
        "```\n1. 8d\n2. 2h\n```",
    ],
)
def test_what_stands_round_the_moves_is_ignored(line):
    assert write_moves(play_line(START, line, autoplay=False).moves) == "8D>10 2H>3"


def test_a_pile_that_ends_a_sentence_is_not_the_next_number():
    assert [step.text for step in read_typed_moves("1. 8d > 2. 2. 3 4")] == ["8d>2", "3 4"]


@pytest.mark.parametrize(
    "place", ["free cell", "a free cell", "the free-cell", "a cell", "free cell a", "freecell a"]
)
def test_a_cell_may_be_called_free(place):
    played = play_line(START, f"8d 2h 8s to {place}", autoplay=False)
    assert write_moves(played.moves) == "8D>10 2H>3 8S>a"


def test_each_card_alone_is_that_card_and_not_a_place():
    read = [read_typed_moves(card.code)[0].source for card in DECK]
    assert [(type(one), one) for one in read] == [(Card, card) for card in DECK]


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("**8d** 2h", "8d 2h"),
        ("from column 3 to column 10", "3>10"),
        ("8d in die Zelle", "8d>cell"),
        ("8d dans la case", "8d>cell"),
        ("8d na célula", "8d>cell"),
        ("as>h", "as>f"),
        ("cell a > 3", "a>3"),
    ],
)
def test_a_move_in_everyday_words_is_the_plain_move(line, plain):
    assert [move[1:] for move in read_typed_moves(line)] == [
        move[1:] for move in read_typed_moves(plain)
    ]
