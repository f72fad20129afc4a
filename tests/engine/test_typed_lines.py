import pytest

from tests.known import endgame, moves, winning_line
from winery.engine.deals import deal
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.history import History
from winery.engine.moves import DRAW
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import FORTRESS, GAMES, WINERY

DEAL_1 = History(deal(WINERY, 1))
OPENING = "8D>10 2H>3 8S>a"


def played(line, history=DEAL_1, autoplay=False):
    return list(play_line(history, line, autoplay=autoplay).moves[len(history.moves) :])


@pytest.mark.parametrize(
    "line",
    [
        *["8d>9c", "8D-9C", "8♦ → 9♣", "8d to 9c", "8d on 9c", "8d -> 9c", "8♦️ ➡️ 9♣️", "8d—9c"],
        *["8d>10", "3>10", "3-10", "3 10", "3 to 10", "pile 3 to pile 10", "8d 10", "３＞１０"],
        *["8d", "8 ♦", "8:diamonds:", "８Ｄ", "8d.", "`8d`", "||8d||", "```\n8d\n```", "8d 9c"],
    ],
)
def test_every_way_to_write_a_move(line):
    assert played(line) == moves("8D>10")


@pytest.mark.parametrize("card", ["10h", "TH", "10♥️", "10:hearts:", "１０Ｈ", "10❤️"])
def test_every_way_to_write_a_ten(card):
    assert played(f"{card}>cell", History(endgame(WINERY, "9H TH"))) == moves("TH>a")


@pytest.mark.parametrize(
    "line",
    [
        *["8d 2h 8s>cell", "8d, 2h; 8s>a.", "8d\n2h\r\n8s to cell a", "3 10 a 3 2 a", "8d a>3 2>a"],
        *["`8d` `2h` `8s>a`", "8d 9c, 2h 3s, 8s cell", "8d a 3 8s>a", "8♦2♥8♠>a"],
    ],
)
def test_several_moves_are_played_in_order(line):
    assert played(line) == moves(OPENING)


def test_a_kind_of_place_means_the_first_that_takes_the_card():
    history = History(endgame(WINERY, "QH KH", "", "KS", cells="KD"))
    assert played("kh>empty, qh>cell, qh>home, ks>foundation", history) == moves(
        "KH>2 QH>b QH>f KS>f"
    )


def test_two_cards_are_two_taps_unless_the_first_can_be_put_on_the_second():
    assert played("8d 2h") == moves("8D>10 2H>3")
    history = History(endgame(FORTRESS, "JH KH QH"))
    assert played("qh kh", history) == moves("QH>2 KH>2")


@pytest.mark.parametrize("line", ["3", "37", "3 7 4"])
def test_bare_numbers_come_only_in_pairs(line):
    with pytest.raises(UnreadableMove, match=r"only in pairs\. Write a card \(8d\)"):
        played(line)


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("9s>3", "“9s>3”: 9♠ is under J♠."),
        ("6d>3", "“6d>3”: pile 3 takes 7♣ or 7♠."),
        ("8d 2h 6d>9s", "Move 3 of 3, “6d>9s”: 9♠ is under J♠."),
        ("8d>f", "“8d>f”: the ♦ foundation takes A♦ next."),
        ("8d>a", "“8d>a”: cell a already holds 2♥."),
        ("8d>3", "“8d>3”: 8♦ is already in pile 3."),
        ("8d>cell", "“8d>cell”: no cell is free."),
        ("8d>empty", "“8d>empty”: no pile is empty."),
        ("qs", "“qs”: Q♠ has nowhere to go."),
        ("8d 2h a>4", "Move 3 of 3, “a>4”: cell a is empty."),
        ("8s>2h", "“8s>2h”: cell a already holds 2♥."),
    ],
)
def test_a_refusal_names_the_move_its_place_and_the_reason(line, sentence):
    with pytest.raises(IllegalMove) as refusal:
        played(line, autoplay=True)
    assert str(refusal.value) == sentence


@pytest.mark.parametrize("word", ["8x", "8d>13", "8d>", "f>3", "8d>9c>2", "cell>3"])
def test_an_unreadable_move_is_quoted(word):
    with pytest.raises(UnreadableMove, match=f"Move 2 of 2, “{word}”: that cannot be read"):
        played(f"8d, {word}")


def test_fortress_has_no_cells():
    with pytest.raises(IllegalMove, match="Fortress has no cell a"):
        played("1>a", History(deal(FORTRESS, 1)))


def test_a_line_and_a_game_have_limits():
    with pytest.raises(UnreadableMove, match="the limit is 4,000"):
        played("8d " * 1400)
    history = History(endgame(FORTRESS, "5H 6H", "4H 8H 7H"))
    for _ in range(4):
        history = play_line(history, "7h>1 7h>2 " * 250, autoplay=False)
    with pytest.raises(IllegalMove, match="2,000 moves at most"):
        played("7h>1", history)


def test_a_move_that_autoplay_made_is_skipped():
    line = f"{OPENING} 7S>10 AS>f 6H>10"
    history = play_line(DEAL_1, line, autoplay=True)
    assert history.turns[3] == tuple(moves("7S>10 AS>f"))
    assert list(history.moves) == moves(line)
    with pytest.raises(IllegalMove, match="A♠ is already home"):
        played("as>f", history)


def test_a_solution_can_be_pasted_in_two_halves():
    line = winning_line("winery", 1).split()
    half = play_line(DEAL_1, " ".join(line[:30]), autoplay=True)
    assert play_line(half, " ".join(line[30:]), autoplay=True).position.is_won


@pytest.mark.parametrize(
    "line",
    [
        *["♦8 → ♣9", "♦8 ♣9", "♦️8♣️9", "♦ 8 to ♣ 9", "D8>C9", "d8 c9", "♦8>10", "8♦-9♣"],
        *["8 of diamonds to 9 of clubs", "Move the eight of diamonds onto the nine of clubs"],
        *["eight_of_diamonds", "8 diamonds", "Karo 8 auf Kreuz 9", "Karo-Acht auf die Kreuz-Neun"],
        *["8 de diamantes a 9 de tréboles", "le huit de carreau sur le 9 de trèfle"],
        *["oito de ouros para o nove de paus", "8d>9с", "8D>9С", "8d>9ϲ", "8d tο 9c"],
        *["８ｄー９ｃ", "8dｰ9c", "8d―9c", "8d ⸺ 9c", "8d—>9c"],
    ],
)
def test_a_card_may_be_in_words_suit_first_or_in_look_alike_letters(line):
    assert played(line) == moves("8D>10")


@pytest.mark.parametrize(
    "line",
    ["flip", "Deal", "stock", "stock>waste", "turn over", "draw a card", "draw from the stock"],
)
def test_other_words_for_a_draw(line):
    assert played(line, History(deal(GAMES["klondike"], 1))) == [DRAW]


def test_help_in_klondike_names_the_draw_and_no_cell():
    with pytest.raises(UnreadableMove) as refusal:
        played("more", History(deal(GAMES["klondike"], 1)))
    assert str(refusal.value) == (
        "“more”: that cannot be read. Write draw to turn a card of the stock, or a card (8d), "
        "a card and a place (8d>9c, 8d>4, 8d>home), or two piles (3>4)."
    )
