import pytest

from winery.engine.deals import deal
from winery.engine.errors import BadBoard
from winery.engine.notation.board_text import read_board, write_board
from winery.engine.notation.descriptions import describe_position
from winery.engine.rules import FORTRESS, WINERY
from winery.engine.text import decode

START = deal(WINERY, 1)
TEXT = write_board(START)
BODY = TEXT.split("\n", 1)[1]
SYMBOLS = str.maketrans("CDHS", "♣♦♥♠")

FORMS = {
    "10 for T": TEXT.replace(" T", " 10"),
    "lower case": TEXT.lower(),
    "suit symbols": TEXT.translate(SYMBOLS),
    "emoji suits": TEXT.translate(SYMBOLS).replace("♥", "♥️"),
    "no colons": TEXT.replace("\n: ", "\n"),
    "short labels": TEXT.replace("Freecells", "FC").replace("Foundations", "Founds"),
    "no foundations": BODY,
    "commas": TEXT.replace(" ", ", "),
    "tabs": TEXT.replace(" ", "\t"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + TEXT,
    "blank lines": f"\n\n{TEXT}\n \n",
    "title": f"My game as of today: 3\n{TEXT}",
    "title, no labels": "Deal 1\n" + BODY.replace("\n: ", "\n"),
    "code fence": f"```text\n{TEXT}```",
    "tight code fence": f"```{TEXT.strip()}```",
    "terminal colours": TEXT.replace("JD", "\x1b[1;31mJD\x1b[0m"),
    "quoted in a reply": "> " + TEXT.replace("\n", "\n> "),
    "dash below": TEXT + "--\nAnn",
    "moves below": TEXT + "\n1. 8d\n2. 2h",
    "button below": TEXT + "Home\n",
    "one line": TEXT.replace("\n", " "),
    "no-break spaces": TEXT.replace(" ", "\xa0"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_board_reads_the_same_in_every_form(form):
    assert read_board(FORMS[form]) == START


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT, "\ufeff" + FORMS["suit symbols"]])
def test_a_board_reads_the_same_in_every_encoding(text, encoding):
    assert read_board(decode(text.encode(encoding))) == START


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "A=1\r\n", "# café\nURL=C:/José/w.db\n", f"# “Mine” – 1\n{TEXT}"]
)
def test_a_file_is_decoded_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_board_without_cells_is_fortress():
    assert read_board(write_board(deal(FORTRESS, 7))) == deal(FORTRESS, 7)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (TEXT.replace("9S", "JD"), "has J♦ more than once, and is missing 9♠"),
        (TEXT.replace(" 9S", ""), "is missing 9♠"),
        (TEXT.replace("H-0", "H-2"), "has A♥ and 2♥ more than once"),
        (TEXT.replace("\n: KC", " KC"), "has 9 piles, but Winery has 10"),
        (TEXT + ":\n", "has 11 piles, but Winery has 10"),
        (TEXT.replace("9S", "9X"), "Line 3 of the board: “9x” is not a card"),
        (BODY.replace("\n: ", "\n").replace("9S", "9X"), "Line 2 of the board: “9x”"),
        (TEXT.replace("H-0", "H-X"), "“h-x” is not a foundation"),
        (TEXT.replace("6H", "6H 6D"), "has 3 cells, but Winery has 2"),
        (TEXT + TEXT, "the foundations are given twice"),
        (":\n" * 2000, "it has over 52 lines"),
        ("hello", "No piles were found"),
        (TEXT + " " * 17000, "the limit is 16 KiB"),
    ],
)
def test_a_bad_board_is_refused_by_name(text, sentence):
    with pytest.raises(BadBoard, match=sentence):
        read_board(text, WINERY)


def test_the_description_holds_the_whole_position():
    text = "Founds: S-A D-2\nFC: 2H -\n: JD 9S TC\n:\n" + ":\n" * 7
    rest = [c.code for pile in (*START.piles, START.cells) for c in pile]
    text += ": " + " ".join(c for c in rest if c not in "AS AD 2D 2H JD 9S TC")
    assert describe_position(read_board(text)).startswith(
        "Cell a: 2♥. Cell b: empty. Foundations: A♠ 2♦. Pile 1: J♦ 9♠ 10♣. Pile 2: empty. "
    )
