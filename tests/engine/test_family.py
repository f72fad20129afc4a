"""Chosen bases, neighbours round the corner, reserves, runs, face-down cards and a stock."""

from dataclasses import replace
from random import Random

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

from tests.engine.sweeps import sweep
from tests.engine.test_known_answers import count_lines
from tests.known import FAMILY, endgame, moves, table, with_unseen_shuffled
from winery.engine.analysis.dead_ends import is_dead_end
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.analysis.reasons import explain_move
from winery.engine.analysis.shortcuts import shortcuts
from winery.engine.autoplay import safe_moves
from winery.engine.cards import CARDS, DECK, Suit, card_at
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.errors import BadBoard, IllegalMove
from winery.engine.history import History
from winery.engine.moves import DRAW, HOME, MOVES, PILES
from winery.engine.notation.board_text import read_board, write_board
from winery.engine.notation.descriptions import describe_position
from winery.engine.notation.typed_lines import RefusedUnseen, play_line
from winery.engine.rules import GAMES, KLONDIKE, WINERY, find_rules
from winery.engine.taps import base_choices, choices_at, draws_to_next_playable, seen_stock_moves

CHESSBOARD, LASKER, CASTLES_END, MARTHA = (
    GAMES[name] for name in ("chessboard", "lasker", "castles-end", "martha")
)
WINS = [row for row in FAMILY if row["line"]]


def played(rules, line, number=1, autoplay=False):
    return play_line(History(deal(rules, number)), line, autoplay=autoplay)


@pytest.mark.parametrize(
    "row", table("family-move-counts.tsv"), ids=lambda r: r["game"] + r["deal"]
)
def test_the_move_tree_has_the_known_size(row):
    start = deal(GAMES[row["game"]], int(row["deal"]))
    assert [count_lines(start, n) for n in (1, 2, 3, 4)] == [int(row[n]) for n in "1234"]


@sweep("wins", sample=WINS[::10], full=WINS)
def test_a_known_win_can_be_pasted_with_or_without_autoplay(wins):
    for row in wins:
        rules, number = GAMES[row["game"]], int(row["deal"])
        assert list(played(rules, row["line"], number).moves) == moves(row["line"])
        won = played(rules, row["line"], number, autoplay=True)
        assert (won.position.is_won, len(won.moves)) == (True, len(row["line"].split()))


@pytest.mark.parametrize("number", [1, 2, 31999, LAST_DEAL])
def test_klondike_is_dealt_and_written_as_pysol_does(number):
    theirs = Game("klondike", number, RandomBase.DEALS_MS).calc_layout_string(CardRenderer(True))
    assert write_board(deal(KLONDIKE, number)) == theirs
    assert read_board(theirs) == deal(KLONDIKE, number)


@pytest.mark.parametrize(
    ("typed", "game"),
    [("Solitaire", "klondike"), ("Castle’s End", "castles-end"), ("chess board", "chessboard")],
)
def test_a_game_is_found_by_its_everyday_name(typed, game):
    assert find_rules(typed).id == game


@pytest.mark.parametrize(
    ("rules", "line", "reason"),
    [
        (CHESSBOARD, "6s>f 8d>f", "the ♦ foundation takes 6♦ next."),
        (CHESSBOARD, "6s>f 6s>1", "6♠ is home, and in Chessboard it stays there."),
        (CHESSBOARD, "6c", "to make its rank the base, write 6c>home."),
        (CASTLES_END, "8s>10", "the first move must send a card home, to choose the base rank."),
        (CASTLES_END, "8s>f 8s>10", "8♠ is a base card, so it stays home."),
        (CASTLES_END, "6h>f 8s>b", "in Castles End no card goes to a cell."),
        (CASTLES_END, "6h>f 8s>cell", "in Castles End no card goes to a cell."),
        (MARTHA, "qc>f", "Q♣ is under a face-down card."),
        (KLONDIKE, "7h", "7♥ has not been turned up yet."),
        (KLONDIKE, "4h>3", "4♥ has not been turned up yet."),
        (KLONDIKE, "as>f js>1 qh>f", "Q♥ is under J♠."),
        (KLONDIKE, "as>f js>1 ts>qh", "Q♥ is under J♠."),
        (MARTHA, "w", "Martha has no stock to draw from."),
        (WINERY, "draw", "Winery has no stock to draw from."),
    ],
)
def test_a_refusal_gives_the_rule(rules, line, reason):
    with pytest.raises(IllegalMove) as refusal:
        played(rules, line)
    assert str(refusal.value).partition("”: ")[2] == reason


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (KLONDIKE, "an empty pile takes only a king."),
        (MARTHA, "an empty pile takes one card, not a run."),
    ],
)
def test_an_empty_pile_refuses_what_the_game_does_not_allow(rules, reason):
    with pytest.raises(IllegalMove) as refusal:
        endgame(rules, "KS QS JH", "KH QH JS").play(MOVES["QS>3"])
    assert str(refusal.value) == reason


@pytest.mark.parametrize("rules", [CHESSBOARD, LASKER, CASTLES_END], ids=lambda rules: rules.id)
def test_no_tap_shortcut_or_autoplay_chooses_the_base(rules):
    for number in range(1, 30):
        history = History(start := deal(rules, number))
        taps = [move for place in start.places for move in history.choices_at(place)]
        assert [move for move in taps if move.to == HOME] == []
        assert (safe_moves(start), shortcuts(history), is_dead_end(start)) == ([], [], False)
        assert {move.card for move in base_choices(start)} == set(start.tops.values())


def test_the_base_turns_every_foundation_round():
    position = played(CASTLES_END, "8s>f 8d>f").position
    assert [position.next_home(suit).code for suit in Suit] == ["8C", "9D", "8H", "9S"]
    assert [position.order(CARDS[code]) for code in ("8C", "KC", "AC", "7C")] == [1, 6, 7, 13]
    assert write_board(position).splitlines()[:2] == ["Foundations: H-0 C-0 D-8 S-8", "Base: 8"]
    assert read_board(describe_position(position), CASTLES_END) == position


def test_a_board_that_leaves_out_its_base_is_told_so():
    text = write_board(played(CHESSBOARD, "6s>f").position).replace("Base: 6\n", "")
    with pytest.raises(BadBoard) as refusal:
        read_board(text, CHESSBOARD)
    assert str(refusal.value) == (
        "The board has A♠, 2♠, 3♠, 4♠ and 5♠ more than once. "
        "If the base is not the ace, add a line such as Base: 8."
    )


def test_a_deal_with_its_ranks_turned_round_is_the_same_deal_where_the_base_is_chosen():
    start = deal(CHESSBOARD, 1)
    piles = tuple(tuple(card_at(rank, suit, 5) for rank, suit in pile) for pile in start.piles)
    assert same_cards(start, replace(start, piles=piles))
    assert not same_cards(start, deal(CHESSBOARD, 2))


def test_a_card_that_may_have_to_take_a_rising_run_is_not_safe():
    piles = ("KH 9S", "KS TS JS QS")
    assert safe_moves(endgame(CHESSBOARD, *piles)) == moves("9S>f KH>f")
    assert safe_moves(endgame(LASKER, *piles)) == []


def test_a_piles_key_moves_its_whole_run_and_offers_the_rest_instead():
    start = endgame(KLONDIKE, "KH JS QS JH TS", "KD")
    assert choices_at(start, PILES[0]) == moves("QS>2 TS>f")
    history = History(start).play(MOVES["QS>2"], autoplay=False)
    assert history.position.piles[1] == tuple(CARDS[code] for code in ("KD", "QS", "JH", "TS"))
    assert history.alternatives() == moves("TS>f")


def test_one_tap_draws_to_the_next_playable_card_and_logs_every_draw():
    history = History(deal(KLONDIKE, 1)).tap(DRAW, autoplay=False)
    assert (history.turns, history.position.waste) == (((DRAW,),), (CARDS["4H"],))
    history = history.tap(DRAW, autoplay=False).tap(DRAW, autoplay=False).tap(DRAW, autoplay=False)
    assert (history.turns[-1], history.position.waste[-1]) == ((DRAW,) * 15, CARDS["3D"])
    assert not history.ends_in_shortcut
    assert played(KLONDIKE, "next next next next").turns == history.turns


def test_a_card_already_seen_in_the_stock_can_be_named():
    history = played(KLONDIKE, "draw draw draw draw")
    assert seen_stock_moves(history.position) == moves("4H>3 AC>f 4D>3")
    after = play_line(history, "4h", autoplay=False)
    assert after.turns[4:] == ((DRAW,) * 22, (MOVES["4H>3"],))
    assert played(KLONDIKE, "draw w").last_move == MOVES["4H>3"]


def test_finish_draws_whatever_the_stock_still_holds_once_it_has_been_seen():
    stock = tuple(CARDS[code] for code in ("QS", "JS", "QH"))
    start = replace(endgame(KLONDIKE, "KS", "KH"), stock=stock, foundations=(13, 13, 11, 10))
    assert shortcuts(History(start)) == []
    (finish,) = shortcuts(History(replace(start, stock_seen=True)))
    assert list(finish.moves) == moves("draw draw JS>f QS>f KS>f draw QH>f KH>f")


def test_a_line_that_fails_after_turning_up_a_card_is_a_refusal_of_its_own_kind():
    with pytest.raises(RefusedUnseen) as refusal:
        played(KLONDIKE, "as>f 7>f")
    assert str(refusal.value) == "Move 2 of 2, “7>f”: the ♠ foundation takes 2♠ next."


def answer_to(history, line):
    try:
        return play_line(history, line, autoplay=False).turns[len(history.turns) :][-1]
    except IllegalMove as refusal:
        return str(refusal)


def what_shows(history, lines):
    position = history.position
    keys = [history.choices_at(place) for place in position.places]
    return (
        position.seen,
        describe_position(position),
        keys,
        bool(draws_to_next_playable(position)),
        history.alternatives(),
        shortcuts(history),
        is_dead_end(position),
        [explain_move(position, [move, *history.moves], "") for move in position.legal_moves()],
        [answer_to(history, line) for line in lines],
    )


@pytest.mark.parametrize("rules", [KLONDIKE, MARTHA], ids=lambda rules: rules.id)
@sweep("deals", sample=6, full=80)
def test_games_that_differ_only_in_unseen_cards_show_the_same(rules, deals):
    random = Random(rules.id)
    for number in range(1, deals + 1):
        history = History(deal(rules, number))
        while len(history.turns) < 30 and (legal := history.position.legal_moves()):
            history = history.play(random.choice(legal), autoplay=number % 2 == 0)
            cards = [card.code for card in random.sample(DECK, 8)]
            targets = [*cards[:2], "f", "empty", str(random.randint(1, 7))]
            lines = [*cards, *(f"{card}>{random.choice(targets)}" for card in cards)]
            other = with_unseen_shuffled(history, random)
            assert what_shows(other, lines) == what_shows(history, lines)
