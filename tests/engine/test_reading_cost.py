"""No text makes a reader work for long. Work is counted, so every machine gives the same answer."""

import re
import unicodedata
from datetime import UTC, datetime
from functools import partial
from itertools import product
from random import Random

import pytest

from tests.engine.counting import calls, pattern_steps
from tests.known import CASES
from winery.engine.cards import DECK, UNSEEN
from winery.engine.deals import deal
from winery.engine.errors import BadBoard, IllegalMove, UnreadableMove
from winery.engine.history import History
from winery.engine.moves import PLACES, WASTE
from winery.engine.notation.board_readings import LARGEST_BOARD, board_readings
from winery.engine.notation.board_text import read_board, write_board
from winery.engine.notation.move_text import LONGEST_LINE
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import WINERY
from winery.engine.text import normalise
from winery.play.calendar.typed_times import find_start, read_day
from winery.play.calendar.vocabulary import LONGEST_TEXT, unaccented
from winery.play.calendar.zone_names import zones_like

LONG_RUNS = History(read_board((CASES / "inputs/freecell-long-runs.txt").read_text()))
BOARD = write_board(deal(WINERY, 1))
NOW = datetime(2026, 12, 23, 14, tzinfo=UTC)
MARKS = [*"…ﷺ♠ \t\n.,:|-=>*#([<?`_1a", "==-", "- ", "-|", "\u0301\u0316", "1 ", "a\n"]
MOVES = ["24 35 42 53 ", "2a a2 ", "2>a a>2 ", "ks>4 ks>2 ", "88 ", "ms", "cell", "1. ", "to "]
PILES = ["AS ", "-- ", "\n\n", "Base: 8\n", "9999: ", "foo\n", "1 2 3\n", "Freecells: ", "AS\n"]
TIMES = [f"{word} " for word in ["8", "30", "y", "a", "horas", "mar", "to", "et", "russia", "1.2"]]


def play(line):
    return play_line(LONG_RUNS, line, autoplay=True)


@pytest.mark.parametrize("times", [5, 20])
def test_a_line_with_too_many_readings_is_refused(times):
    line, count = "24 35 42 53 " * times + "88", 4 * times + 1
    with pytest.raises(UnreadableMove) as refusal:
        play(line)
    assert str(refusal.value) == (
        f"Move {count} of {count}, “88”: the moves to empty piles before it can be read in too "
        "many ways. Say how many cards each takes, as in 13v2."
    )
    assert calls(play, line) < 50_000 + 1000 * count


def test_a_legal_reading_is_played_only_if_no_untried_one_could_win():
    too_short_to_win = play("24 35 42 53 " * 5)
    assert too_short_to_win.position.piles[1:] == LONG_RUNS.position.piles[1:]
    with pytest.raises(UnreadableMove, match=r"^Move 40 of 40, “53”: the moves to empty piles"):
        play("24 35 42 53 " * 10)


def test_the_line_is_read_once_it_says_how_many_cards_move():
    line = "24v9 35v9 42v9 53v9 " * 5
    assert play(line).position.piles[1:] == LONG_RUNS.position.piles[1:]
    with pytest.raises(IllegalMove) as refusal:
        play(line + "88")
    assert str(refusal.value) == "Move 21 of 21, “88”: pile 8 is empty."


def test_no_character_grows_to_more_than_three():
    characters = map(chr, range(0x20000))
    growing = "".join(c for c in characters if len(unicodedata.normalize("NFKC", c)) > 3)
    assert "ﷺ" in growing
    assert len(normalise(growing)) == len(growing)


def test_a_long_run_of_accents_is_never_sorted_whole(monkeypatch):
    lengths, real = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or real(form, text)
    )
    assert unaccented("e" + "\u0301\u0316\u0f73" * 1000) == "e"
    assert max(lengths) == 31


@pytest.mark.parametrize(
    ("read", "text", "most"),
    [
        (play, "…" * 3999 + "!", 40_000),
        (play, "1 " * 2000, 100_000),
        (board_readings, "ﷺ" * 3999, 20_000),
        (board_readings, "\n" * LARGEST_BOARD, 50_000),
    ],
    ids=["dots", "numbers", "ligatures", "blank lines"],
)
def test_known_costly_texts_take_few_calls(read, text, most):
    calls(read, "foo")  # The first word loads the languages.
    assert calls(read, text) < most


@pytest.mark.parametrize("rounds", [6, pytest.param(150, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("read", "seed", "words", "limit", "most"),
    [
        (play, "24 35", MOVES + MARKS, 100, 200_000),
        (play, "24 35", MOVES + MARKS, LONGEST_LINE, 1_500_000),
        (board_readings, BOARD, PILES + MARKS, 4000, 300_000),
        (partial(find_start, now=NOW, zone=UTC), "30 2 8 usa", TIMES, LONGEST_TEXT, 60_000),
        (partial(read_day, today=NOW.date()), "30 feb at 8", TIMES, LONGEST_TEXT, 30_000),
        (zones_like, "san jose usa", TIMES + MARKS, LONGEST_TEXT, 30_000),
    ],
    ids=["suggested moves", "moves", "board", "start", "day", "zone"],
)
def test_climbing_towards_costly_text_finds_none(read, seed, words, limit, most, rounds):
    calls(play, "foo")
    random, worst = Random(limit), (0, seed)
    for _ in range(rounds):
        text = random.choice([seed, worst[1]])
        at, repeats = random.randint(0, len(text)), random.choice([1, 3, 8, limit // 8, limit])
        added = "".join(random.choices(words, k=random.randint(1, 2))) * repeats
        text = (text[:at] + added[: limit - len(seed)] + text[at:])[:limit]
        worst = max(worst, (calls(read, text), text))
    assert worst[0] < most, worst[1]


def faster_than_linear(read, before, unit, after, monkeypatch):
    """The patterns whose work more than doubles when a run of `unit` does."""
    texts = (before + unit * (length // len(unit)) + after for length in (48, 72, 96))
    small, middle, large = (pattern_steps(read, text, monkeypatch) for text in texts)
    return [one for one in small if large[one] - 2 * middle[one] + small[one] > 200]


def test_the_count_of_steps_notices_a_quadratic_pattern(monkeypatch):
    def read(text):
        return re.sub(r"\s*>", "", text), re.sub(r">\s*", "", text)

    assert faster_than_linear(read, "a", " ", "b", monkeypatch) == [r"\s*>"]


@pytest.mark.parametrize(
    ("read", "before", "unit"),
    [
        *[(play, "ms", unit) for unit in (" ", "…", "==-")],
        (board_readings, "AS KD\n2S", " "),
        *[
            pytest.param(read, before, unit, marks=pytest.mark.slow)
            for read, befores in {
                play: ["", "8d>", "1. stock", "#1 abc"],
                board_readings: ["", "1 2\n", "AS KD\n2S"],
            }.items()
            for before, unit in product(befores, MARKS)
        ],
    ],
)
def test_every_pattern_is_linear(read, before, unit, monkeypatch):
    calls(play, "foo")
    assert faster_than_linear(read, before, unit, "\t!" * (read is play), monkeypatch) == []


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("\n" * 500 + BOARD, "No board ends in the first 500 lines."),
        ("AS " * 701, "That is too long to be a board: it has over 52 cards."),
    ],
    ids=["lines", "cards"],
)
def test_an_oversized_board_is_refused(text, sentence):
    with pytest.raises(BadBoard) as refusal:
        read_board(text)
    assert str(refusal.value) == sentence


def test_any_number_of_lines_may_follow_a_board():
    assert read_board(BOARD + "\n" * 5000 + "Good luck") == deal(WINERY, 1)


def test_a_line_that_was_skipped_is_named_if_cards_are_missing():
    text = BOARD.replace(": JC QC 3C TD QS", "JC xx yy zz QS")
    with pytest.raises(BadBoard) as refusal:
        read_board(text)
    assert str(refusal.value) == (
        "The board has 9 piles, but Winery has 10; write an empty pile as a colon alone. "
        "Line 6, “JC xx yy zz QS”, was not read as cards."
    )


def test_no_card_is_equal_to_a_place():
    assert {*DECK, UNSEEN}.isdisjoint({*PLACES.values(), WASTE})
