"""The known answers in cases/, and a short way to write a board."""

import csv
import json
from dataclasses import replace
from pathlib import Path

from winery.engine.cards import CARDS, DECK, Suit
from winery.engine.moves import MOVES
from winery.engine.position import Position

CASES = Path(__file__).parent / "cases"


def table(name):
    with (CASES / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


WINS = table("wins.tsv")
FAMILY = table("family.tsv")
POSITIONS = [json.loads(line) for line in (CASES / "positions.jsonl").read_text().splitlines()]


def winning_line(game, number):
    return next(row["line"] for row in WINS if (row["game"], row["deal"]) == (game, str(number)))


def moves(line):
    return [MOVES[code] for code in line.split()]


def endgame(rules, *piles, cells=""):
    """A position with these piles. Each suit is home up to its lowest card on the table, and
    any card still unplaced lies at the bottom of the last pile, highest first."""
    stacks = [[CARDS[code] for code in pile.split()] for pile in piles]
    stacks += [[] for _ in range(rules.piles - len(stacks))]
    held = [CARDS.get(code) for code in cells.split()]
    held += [None] * (rules.cells - len(held))
    out = {card for stack in (*stacks, held) for card in stack if card}
    home = tuple(min([c.rank for c in out if c.suit == suit], default=14) - 1 for suit in Suit)
    stacks[-1][:0] = [c for c in reversed(DECK) if c not in out and c.rank > home[c.suit]]
    return Position(rules, tuple(map(tuple, stacks)), tuple(held), home)


def with_unseen_shuffled(history, random):
    """The same moves on a deal that differs only in the cards that are still unseen."""
    start, unseen = history.start, sorted(history.position.unseen)
    swaps = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))

    def swapped(cards):
        return tuple(swaps.get(card, card) for card in cards)

    other = replace(
        start,
        piles=tuple(map(swapped, start.piles)),
        stock=swapped(start.stock),
        face_down=frozenset(swapped(start.face_down)),
    )
    return replace(history, start=other)
