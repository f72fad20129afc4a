import re
from collections import Counter

import pytest

from tests.engine.sweeps import sweep
from tests.known import WINS, endgame, moves
from winery.engine.analysis.reasons import explain_move
from winery.engine.cards import DECK
from winery.engine.deals import deal
from winery.engine.moves import HOME, Move, Zone
from winery.engine.rules import GAMES, WINERY

CARDS = {str(card): card for card in DECK}
COUNTS = {None: 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
CARD, DELAY = r"(\w+[♣♦♥♠])", r"(?: in (\w+) moves)?"


def check(said, positions, line):
    """Assert that the reason is true of the line's first move, and return its general form."""
    start, after, (card, to) = positions[0], positions[1], line[0]
    source = start.place_of(card)
    pile = start.piles[source.slot] if source.zone is Zone.PILE else ()

    def first(test):
        return next(at for at, position in enumerate(positions) if test(position))

    def arrival(place):
        return next(at for at, move in enumerate(line) if at and move.to == place)

    if said == "gets it out of the way":
        assert to == HOME
    elif said == "frees a cell":
        assert after.cells.count(None) == start.cells.count(None) + 1
    elif said.startswith("comes back from home"):
        assert source == HOME
    elif found := re.fullmatch(f"lets {CARD} go home", said):
        assert line[1] == Move(CARDS[found[1]], HOME)
        assert line[1] not in start.legal_moves()
        assert (to, card.suit) == (HOME, line[1].card.suit)
    elif found := re.fullmatch(f"frees {CARD}{DELAY}", said):
        freed = CARDS[found[1]]
        assert freed in pile[:-1]
        assert first(lambda position: freed in position.free_cards) == COUNTS[found[2]]
        assert freed in [move.card for move in line[:8]]
    elif found := re.fullmatch(f"uncovers {CARD}(?: for {CARD})?", said):
        assert pile[-2] == CARDS[found[1]]
        if found[2]:
            at = arrival(source)
            assert line[at].card == CARDS[found[2]]
            assert positions[at].tops[source] == pile[-2]
    elif found := re.fullmatch(rf"empties pile (\d+){DELAY}", said):
        assert (source.zone, source.code) == (Zone.PILE, found[1])
        assert first(lambda position: not position.tops[source]) == COUNTS[found[2]]
    elif found := re.fullmatch(f"makes room for {CARD}", said):
        at = arrival(source)
        assert line[at].card == CARDS[found[1]]
        tops = positions[at].tops
        assert [place for place in tops if place.zone is source.zone and not tops[place]] == [
            source
        ]
    else:
        found = re.fullmatch(f"gives {CARD} a place to go", said)
        at = arrival(to)
        assert line[at].card == CARDS[found[1]]
        assert positions[at].tops[to] == card
        assert not pile
    return re.sub(
        r"\d+(?!\d*[♣♦♥♠])", "N", re.sub(CARD, "X", re.sub(r"in \w+ moves", "later", said))
    )


@sweep("wins", sample=WINS[::10], full=WINS)
def test_every_reason_along_the_known_wins_is_true_and_short(wins):
    kinds = Counter()
    for row in wins:
        line, positions = moves(row["line"]), [deal(GAMES[row["game"]], int(row["deal"]))]
        for move in line:
            positions.append(positions[-1].after([move]))
        for at in range(len(line)):
            said = explain_move(positions[at], line[at:], "").strip()
            assert len(said) <= 30
            kinds[check(said, positions[at:], line[at:])] += 1
    assert set(kinds) >= {
        *(
            "gets it out of the way",
            "lets X go home",
            "frees X",
            "frees X later",
            "frees a cell",
        ),
        *("uncovers X", "uncovers X for X", "empties pile N", "empties pile N later"),
        *("makes room for X", "gives X a place to go"),
    }


@pytest.mark.parametrize(
    ("piles", "cells", "line", "said"),
    [
        (["KH"], "", "KH>f", "gets it out of the way"),
        (["QH", "KH"], "", "QH>f KH>f", "lets K♥ go home"),
        (["JH QH KH"], "", "KH>a QH>b JH>f", "frees J♥ in two moves"),
        (["KS", "JH KH"], "QH QS", "QH>1 KH>a JH>f", "makes room for K♥"),
        (["KS", "JH KH"], "QH", "QH>1 KH>a JH>f", "frees a cell"),
        (["KS", "TH JS"], "QH", "QH>1 JS>1 TH>f", "gives J♠ a place to go"),
        (["KS", "QH"], "", "QH>1", "empties pile 2"),
        (["KS", "QH"], "", "QH>3", "only changes its place"),
        (["KS"], "QH", "QH>b", "only changes its place"),
        (["KS", "KH"], "", "QH>1", "comes back from home"),
    ],
)
def test_the_reason_for_a_move(piles, cells, line, said):
    assert explain_move(endgame(WINERY, *piles, cells=cells), moves(line), "It") == f"It {said}"
