import json

import pytest
from PIL import Image

from tests.known import table, winning_line
from winery.engine.deals import deal
from winery.engine.notation.board_text import write_board
from winery.engine.rules import WINERY

DEAL_1 = write_board(deal(WINERY, 1))


def test_deal_prints_the_board(winery):
    assert winery("deal", "winery", 1) == (0, DEAL_1, "")


@pytest.mark.parametrize("number", ["ms1185", "#1185", "MS #1185", "deal 1185", "1,185", " 01185 "])
def test_a_deal_number_may_be_written_as_it_is_shown(winery, number):
    board = write_board(deal(WINERY, 1185))
    assert winery("deal", "winery", number) == (0, board, "")
    assert json.loads(winery("replay", "winery", "--deal", number, "--json")[1])["board"] == board


def test_a_file_that_is_not_text_is_refused(winery):
    Image.new("1", (1, 1)).save("board.png")
    sentence = "No piles were found: a board has a line of cards for each, like : JD 9S JS.\n"
    assert winery("replay", "winery", "--board", "board.png") == (2, "", sentence)


def test_replay_reports_the_board_the_moves_and_what_is_legal(winery, tmp_path):
    (tmp_path / "board.txt").write_text(DEAL_1, encoding="utf-16")
    _, out, _ = winery("replay", "winery", "--board", "board.txt", "--json")
    assert json.loads(out) == {"board": DEAL_1, "moves": [], "legal": ["8D>10"], "won": False}


@pytest.mark.parametrize(("flags", "last"), [((), "AS>f"), (("--no-autoplay",), "7S>10")])
def test_replay_autoplays_unless_told_not_to(winery, flags, last):
    _, out, _ = winery("replay", "winery", "--deal", 1, "--json", *flags, "8d 2h", "8s>a", "7s")
    assert json.loads(out)["moves"][-1] == last


def test_replay_reports_a_win(winery):
    status, out, _ = winery("replay", "winery", "--deal", 1, winning_line("winery", 1))
    assert (status, out.splitlines()[-1]) == (0, "Won in 84 moves.")


def test_render_writes_the_picture(winery):
    assert winery("render", "fortress", "--deal", 1, "-o", "board.png")[0] == 0
    assert Image.open("board.png").size == (1100, 700)


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("deal poker 1", "no game called “poker”"),
        ("deal winery -1", "no deal -1"),
        ("deal winery one", "“one” is not a deal number"),
        ("replay winery", "either --deal N or --board FILE"),
        ("replay winery --deal 1 9s", "9♠ is under J♠"),
        ("replay winery --board gone.txt", "gone.txt cannot be read"),
        ("render winery --deal 1 -o no/where.png", "cannot be written"),
        ("fly", "No such command"),
    ],
)
def test_bad_input_exits_2_with_one_sentence(winery, arguments, sentence):
    status, out, err = winery(*arguments.split())
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert sentence in err


@pytest.mark.parametrize("flags", [(), ("--no-autoplay",)])
def test_replay_wins_with_a_published_solution(winery, flags):
    row = table("standard-notation.tsv")[0]
    _, out, _ = winery("replay", "freecell", "--deal", row["deal"], "--json", *flags, row["line"])
    assert json.loads(out)["won"] is True
