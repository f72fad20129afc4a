import random
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

import pytest

from tests.engine.sweeps import sweep
from tests.known import CASES, endgame, moves
from winery.engine.cards import CARDS
from winery.engine.deals import deal
from winery.engine.errors import BadBoard
from winery.engine.notation.board_readings import board_readings
from winery.engine.notation.board_text import read_board, write_board, write_portable_board
from winery.engine.notation.descriptions import describe_position
from winery.engine.rules import FORTRESS, GAMES, OPEN_GAMES, WINERY

START = deal(WINERY, 1)
TEXT = write_board(START)
CHOSEN_BASE = ("chessboard", "lasker", "castles-end")
COMPARED = {
    *("winery", "fortress", "vineyard", "bastion", "good-measure", *CHOSEN_BASE),
    *("streets-and-alleys", "beleaguered-castle", "citadel", "freecell"),
}
"""The games whose likeness is checked. A game that is added later may fit these boards too."""
CASTLE = GAMES["beleaguered-castle"]


def pasted(name):
    return (CASES / "inputs" / f"{name}.txt").read_text(encoding="utf-8")


def after(position, *codes):
    for move in moves(" ".join(codes)):
        position = position.play(move)
    return position


def codes(position):
    return [" ".join(card.code for card in pile) for pile in position.piles]


def wander(rules, seed, length=40):
    """A position from the middle of a game."""
    position, chance = deal(rules, seed), random.Random(seed)
    for _ in range(length):
        if legal := position.legal_moves():
            position = position.play(chance.choice(legal))
    return position


def refusal(text, rules=None):
    with pytest.raises(BadBoard) as raised:
        read_board(text, rules)
    return str(raised.value)


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("own-alt-text", START),
        ("own-text-board-moved", after(START, "8D>10 2H>3 8S>a 7S>10 AS>f")),
        ("title-time", START),
        ("trailing-note", START),
        ("castle-no-foundations", deal(CASTLE, 1)),
        ("as-on-screen-ten-rows", read_board(pasted("ten-rows-right"))),
    ],
)
def test_what_people_paste(name, position):
    assert read_board(pasted(name)) == position


@pytest.mark.parametrize("name", ["as-on-screen", "label-column", "labels-out-of-order"])
def test_columns_and_labels_give_the_same_piles(name):
    assert codes(read_board(pasted(name))) == [
        *["KC 9D 6H 3D 9S 5S", "2D JS KS KH 2C 5C", "QC QS 7C 6C 3H", "7H 8S AD TD 4C"],
        *["6S 9C 4H 2S AH", "8H QD AS 3C 2H", "TH TC JD 9H JC", "4D QH 8D KD 5H"],
        *["7D TS AC 7S 8C", "JH 5D 6D 3S 4S"],
    ]


@pytest.mark.parametrize("gap", [" " * 6, " " * 4, "\t\t", ",,", " - "])
def test_a_blank_cell_keeps_its_place(gap):
    text = pasted("blank-first-cell").replace(" " * 6, gap)
    assert read_board(text) == after(START, "8D>10 2H>3")
    assert read_board(text).cells == (None, CARDS["6H"])


def test_spaces_that_only_line_the_cells_up_are_not_cells():
    assert read_board(TEXT.replace("Freecells: ", "FC:          ")) == START


@pytest.mark.parametrize("rules", [CASTLE, None])
def test_pysol_writes_an_empty_pile_as_a_blank_line(rules):
    position = read_board(pasted("pysol-export-empty-pile"), rules)
    assert codes(position)[4:7] == ["4C QS 8S 6S 5S 4H", "", "KD 2D 5D 4S"]
    assert position.foundations == (2, 1, 3, 1)


def test_blank_lines_may_be_the_first_and_last_piles():
    position = endgame(CASTLE, "", "KC", "KD", "KH", "KS", "QC", "QD")
    assert read_board(write_board(position).replace("\n:", "\n"), CASTLE) == position


def test_double_spacing_makes_no_empty_piles():
    assert read_board(TEXT.replace("\n: ", "\n\n")) == START


@pytest.mark.parametrize("label", ["{}.", "{})", "{}", "Pile {}", "Col {}:", "Stack #{}:", "T{}:"])
@pytest.mark.parametrize("first", [0, 1])
def test_a_pile_goes_where_its_label_says(label, first):
    lines = [f"{label.format(n)} {pile}" for n, pile in enumerate(codes(START), first)]
    assert read_board("\n".join([*reversed(lines), "b: 6H", "a: 2H"])) == START


def test_a_numbered_pile_that_is_left_out_is_empty():
    text = "Home KC KD KH JS\n2: KS\n5: QS"
    assert read_board(text, FORTRESS) == endgame(FORTRESS, "", "KS", "", "", "QS")


def test_a_dash_under_numbered_piles_is_no_pile():
    position = deal(GAMES["freecell"], 1)
    lines = [f"{n}. {pile}" for n, pile in enumerate(codes(position), 1)]
    assert read_board("\n".join([*lines, "--", "Ann"])) == position


def test_a_pile_numbered_twice_is_refused():
    text = pasted("labels-out-of-order").replace("7:", "6:")
    assert refusal(text) == "The board has pile 6 more than once."


def test_a_missing_ace_is_not_taken_to_be_home():
    text = TEXT.split("\n", 1)[1].replace(" AS", "")
    assert refusal(text) == "The board is missing A♠."


def test_a_mistake_in_columns_is_named():
    text = pasted("as-on-screen").replace("5C", "5S")
    assert refusal(text) == "The board has 5♠ more than once, and is missing 5♣."


COLUMNS = {
    "spaces": lambda row: " ".join(f"{card.code if card else '':2}" for card in row),
    "symbols to the left": lambda row: "".join(f"{card or ''!s:5}" for card in row),
    "symbols to the right": lambda row: "".join(f"{card or ''!s:>4}" for card in row),
    "dashes": lambda row: " ".join(str(card or "--") for card in row),
    "tabs": lambda row: "\t".join(str(card or "") for card in row),
    "commas": lambda row: ",".join(str(card or "") for card in row),
    "table": lambda row: "| " + " | ".join(str(card or "") for card in row) + " |",
}


@pytest.mark.parametrize("form", COLUMNS)
@pytest.mark.parametrize("game", ["winery", "fortress", "freecell", "streets-and-alleys"])
def test_piles_may_stand_in_columns(game, form):
    for seed in range(1, 9):
        position = wander(GAMES[game], seed)
        top = [line for line in write_board(position).splitlines() if line[0] != ":"]
        text = "\n".join([*top, *map(COLUMNS[form], zip_longest(*position.piles))])
        if position.piles[0] and position.piles[-1]:
            assert read_board(text, position.rules) == position, text


def test_numbers_across_the_top_place_the_columns():
    text = "Home KC KD JH JS\n1  2  3  4  5  6  7  8  9  10\n   KS       KH\n   QH       QS"
    assert read_board(text) == endgame(FORTRESS, "", "KS QH", "", "", "KH QS")


def test_a_board_that_fits_both_ways_is_not_guessed():
    text = pasted("both-ways")
    lines, columns = board_readings(text)
    assert (lines.layout, codes(lines.position)[1]) == ("Lines", "JH JS")
    assert (columns.layout, codes(columns.position)[1]) == ("Columns", "KD JS TD")
    assert refusal(text) == (
        "The piles could be the lines or the columns; "
        "write each pile on a line that starts with a colon."
    )


def test_blank_lines_that_could_be_another_games_empty_piles_are_not_guessed():
    position = endgame(FORTRESS, "KC", "", "KD", "KH", "", "KS", "QC", "QD", "QH", "QS")
    text = write_board(position).replace("\n:", "\n")
    assert [len(one.position.piles) for one in board_readings(text)] == [8, 10]
    assert read_board(text, FORTRESS) == read_board(f"Fortress\n{text}") == position


@pytest.mark.parametrize(
    "remark",
    [
        "as",
        "as always",
        "12:30",
        "3 moves",
        "7♠ → 8♦",
        "8d 2h",
        ":) hi",
        "Home at last",
        "1",
        "---",
    ],
)
@pytest.mark.parametrize("board", [TEXT, TEXT.replace("\n: ", "\n"), describe_position(START)])
def test_text_round_a_whole_board_is_ignored(board, remark):
    assert read_board(f"{remark}\n{board}\n{remark}") == START


@pytest.mark.parametrize(
    "above",
    [
        "Winery APP — 12:30 PM\nBastion #3\nThe deal",
        "Winery\nBastion #3",
        "Bastion #3\nWinery\nAPP\n — Today at 12:30",
        "**Bastion #3** · winery fan",
        "$ winery deal bastion 3",
    ],
)
def test_the_nearest_title_wins(above):
    position = deal(GAMES["bastion"], 3)
    assert board_readings(f"{above}\n{write_board(position)}") == [(position, "Lines", ())]


@pytest.mark.parametrize(
    ("game", "others"),
    [
        ("winery", ["bastion", "castles-end"]),
        ("fortress", ["winery", "vineyard", "bastion", "good-measure", *CHOSEN_BASE]),
        ("good-measure", ["winery", "fortress", "vineyard", "bastion", *CHOSEN_BASE]),
        ("beleaguered-castle", ["streets-and-alleys", "citadel", "freecell"]),
        ("citadel", ["streets-and-alleys", "beleaguered-castle", "freecell"]),
    ],
)
def test_a_guess_comes_with_the_other_games_that_fit(game, others):
    position = deal(GAMES[game], 1)
    [reading] = board_readings(write_board(position))
    found = [rules.id for rules in reading.other_games if rules.id in COMPARED]
    assert (reading.position, found) == (position, others)


def test_eight_piles_alone_are_freecell():
    position = deal(GAMES["freecell"], 1)
    assert read_board("\n".join(codes(position))) == position


@pytest.mark.parametrize("game", [rules.id for rules in OPEN_GAMES])
def test_an_export_and_the_alt_text_are_read_at_any_point(game):
    for seed in range(1, 7):
        position = wander(GAMES[game], seed, 12 * (seed - 1))
        assert read_board(write_portable_board(position)) == position
        assert read_board(describe_position(position), position.rules) == position
        guess = read_board(describe_position(position))  # Its game may have other cells.
        cells = (*guess.cells, None, None)[: position.rules.cells]
        assert replace(guess, rules=position.rules, cells=cells) == position


@sweep("count", sample=40, full=200)
def test_a_damaged_board_is_read_or_refused(count):
    chance = random.Random(1)
    boards = [path.read_text(encoding="utf-8") for path in sorted((CASES / "inputs").iterdir())]
    for _ in range(count):
        letters = list(chance.choice(boards))
        for _ in range(chance.randint(1, 4)):
            letters[chance.randrange(len(letters))] = chance.choice(["", *"\n\t ,|:-.10a♠`"])
        with suppress(BadBoard):
            read_board("".join(letters))


@pytest.mark.parametrize("rule", ["-", "--", "---", ":-:", " :- ", " -: "])
@pytest.mark.parametrize("heading", ["{}", "Pile {}", "", None])
def test_the_rule_of_a_markdown_table_is_no_pile(heading, rule):
    position = deal(GAMES["freecell"], 1)
    lines = list(map(COLUMNS["table"], zip_longest(*position.piles)))
    if heading is not None:
        lines.insert(0, COLUMNS["table"](heading.format(n) for n in range(1, 9)))
    lines.insert(1, f"|{rule}" * 8 + "|")
    assert read_board("\n".join(lines)) == position


@pytest.mark.parametrize("bullet", ["- ", "* ", "• ", "+ ", "- Pile {}: "])
def test_a_bullet_is_no_empty_pile(bullet):
    position = deal(GAMES["freecell"], 1)
    lines = (bullet.format(n) + pile for n, pile in enumerate(codes(position), 1))
    assert read_board("\n".join(lines)) == position


def test_dashes_down_the_side_are_an_empty_pile_if_the_lines_are_no_board():
    text = "Home KC KD 9H 9S\n- KS KH QS QH JS JH TS\n- TH"
    assert codes(read_board(text))[:3] == ["", "KS TH", "KH"]
