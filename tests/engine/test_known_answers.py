import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

from tests.engine.sweeps import sweep
from tests.known import POSITIONS, WINS, moves, table
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.board_text import read_board, write_board
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import FORTRESS, GAMES, WINERY


def count_lines(position, depth):
    legal = position.legal_moves()
    if depth == 1:
        return len(legal)
    return sum(count_lines(position.play(move), depth - 1) for move in legal)


@pytest.mark.parametrize("row", table("move-counts.tsv"), ids=lambda r: r["game"] + r["deal"])
def test_the_move_tree_has_the_known_size(row):
    start = deal(GAMES[row["game"]], int(row["deal"]))
    for depth in range(1, 6):
        assert count_lines(start, depth) == int(row[f"depth{depth}"])


@sweep("wins", sample=WINS[::8], full=WINS)
@pytest.mark.parametrize("autoplay", [False, True])
def test_every_known_win_can_be_pasted_and_scores_the_same(autoplay, wins):
    for row in wins:
        start = History(deal(GAMES[row["game"]], int(row["deal"])))
        won = play_line(start, row["line"], autoplay=autoplay)
        assert won.position.is_won
        assert len(won.moves) == int(row["moves"]), row["deal"]
        if not autoplay:
            assert list(won.moves) == moves(row["line"])


def test_known_boards_print_as_they_were_read():
    for case in POSITIONS:
        position = read_board(case["board"])
        assert position.rules.id == case["game"]
        assert write_board(position).split() == case["board"].split()


def test_deal_1_never_changes():
    assert write_board(deal(WINERY, 1)).splitlines()[:4] == [
        "Foundations: H-0 C-0 D-0 S-0",
        "Freecells: 2H 6H",
        ": JD 9S JS 4D 6D",
        ": 2D 5S AS 7S 8S",
    ]
    assert [len(pile) for pile in deal(FORTRESS, 1).piles] == [6, 6] + [5] * 8


@pytest.mark.parametrize("number", [0, -1, LAST_DEAL + 1])
def test_a_number_outside_the_range_is_refused(number):
    with pytest.raises(Refusal, match="from 1 to 2,147,483,647"):
        deal(WINERY, number)


@sweep("count", sample=20, full=200)
@pytest.mark.parametrize("game", ["streets-and-alleys", "beleaguered-castle", "citadel"])
def test_the_eight_pile_games_deal_as_pysol_does(game, count):
    for number in (*range(1, count + 1), 31999, LAST_DEAL):
        theirs = Game(game.replace("-", "_"), number, RandomBase.DEALS_MS)
        text = theirs.calc_layout_string(CardRenderer(True))
        assert deal(GAMES[game], number) == read_board(text, GAMES[game])


def test_good_measure_starts_with_two_aces_home_and_its_kings_sunk():
    start = deal(GAMES["good-measure"], 1)
    assert start.cards_home == 2
    for pile in start.piles:
        kings = [card.rank == 13 for card in pile]
        assert len(pile) == 5
        assert kings == sorted(kings, reverse=True)
