from contextlib import suppress

from hypothesis import strategies as st

from tests.engine.sweeps import for_examples
from winery.engine.cards import DECK
from winery.engine.deals import LAST_DEAL, deal
from winery.engine.errors import BadBoard, IllegalMove, UnreadableMove
from winery.engine.history import History, read_turns, write_turns
from winery.engine.moves import MOVES
from winery.engine.notation.board_text import (
    read_board,
    read_printed_board,
    write_board,
    write_portable_board,
)
from winery.engine.notation.move_text import write_moves
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import GAMES
from winery.engine.text import decode


@st.composite
def games(draw):
    rules = draw(st.sampled_from(list(GAMES.values())))
    history = History(deal(rules, draw(st.integers(1, LAST_DEAL))))
    autoplay, random = draw(st.booleans()), draw(st.randoms(use_true_random=False))
    for _ in range(draw(st.integers(0, 60))):
        if legal := history.position.legal_moves():
            history = history.play(random.choice(legal), autoplay=autoplay)
    return history


def every_card(position):
    home = [card for card in DECK if position.is_home(card)]
    on_table = (*position.piles, position.cells, position.stock, position.waste)
    return sorted(home + [card for cards in on_table for card in cards if card])


@for_examples(games())
def test_there_are_always_52_cards(history):
    assert every_card(history.position) == list(DECK)


@for_examples(games(), st.booleans())
def test_undo_restores_the_position(history, autoplay):
    for move in history.position.legal_moves():
        assert history.play(move, autoplay=autoplay).undo().position == history.position


@for_examples(games())
def test_text_round_trips(history):
    position = history.position
    assert read_board(write_board(position), position.rules) == position
    assert not position.rules.is_open or read_board(write_portable_board(position)) == position
    assert read_printed_board(write_board(position), position.rules) == position
    assert read_turns(write_turns(history.turns)) == history.turns
    typed = play_line(History(history.start), write_moves(history.moves), autoplay=False)
    assert typed.position == position


@for_examples(games())
def test_a_move_is_played_exactly_when_it_is_generated(history):
    accepted = set()
    for move in MOVES.values():
        with suppress(IllegalMove):
            history.position.play(move)
            accepted.add(move)
    assert accepted == set(history.position.legal_moves())


WORDS = [
    *["8d", "as", "10♥", "kc", "2h", "a", "b", "f", "3", "10", "0", "99", ">", "-", "to", "cell"],
    *["empty", "home", ",", ".", "`", "||", "pile", "²", "٣", ":", "H-A", "FC:"],
    *["draw", "next", "w", "waste", "Base:", "Talon:", "<7h>", "??"],
]
NOISE = st.text(max_size=30) | st.lists(st.sampled_from([*WORDS, "\n"]), max_size=8).map(" ".join)


@for_examples(games(), st.lists(NOISE, max_size=20), st.booleans())
def test_the_move_reader_raises_only_its_own_errors(history, lines, autoplay):
    for line in lines:
        with suppress(UnreadableMove, IllegalMove):
            assert every_card(play_line(history, line, autoplay=autoplay).position) == list(DECK)


@for_examples(games(), NOISE | st.binary().map(decode), st.integers(0, 220), st.integers(0, 6))
def test_the_board_reader_raises_only_its_own_errors(history, noise, at, cut):
    text = write_board(history.position)
    with suppress(BadBoard):
        assert every_card(read_board(text[:at] + noise + text[at + cut :])) == list(DECK)
