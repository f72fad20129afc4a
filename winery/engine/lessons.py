"""Tiny positions that each teach one idea, and the judging of a learner's moves in them.

A move is right if the goal can still be reached in the turns that are left. That is found by
search, so every right answer is accepted.
"""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from winery.engine.autoplay import safe_moves
from winery.engine.cards import CARDS, KING, Card, Suit
from winery.engine.history import History
from winery.engine.moves import HOME, Move, Zone
from winery.engine.notation.descriptions import describe_target
from winery.engine.position import Position
from winery.engine.rules import GAMES, Rules
from winery.engine.taps import Landing, choices, landing


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    """Stored in databases, so it never changes."""
    rules: Rules
    title: str
    sentence: str
    praise: str
    position: Position
    autoplay: bool
    target: Card
    """The card to get home."""
    taps: int
    """The fewest that get it there, and all that are allowed. A `→` button is not a tap."""
    mistakes: Mapping[Card, str] = field(default_factory=dict)
    """Words for cards that are tempting, and wrong, as the first move.

    If only the place is wrong, they finish "Right card! But…".
    """

    @property
    def goal(self) -> str:
        return f"Get {self.target} home."


class Outcome(Enum):
    GOING = auto()
    DONE = auto()
    WRONG = auto()
    """The last turn is to be taken back."""
    REDIRECT = auto()
    """The right card went to the wrong place. The turn stays, for a `→` button to mend."""


class Judgement(NamedTuple):
    outcome: Outcome
    say: str


def lessons_for(rules: Rules) -> tuple[Lesson, ...]:
    """In teaching order."""
    return tuple(lesson for lesson in LESSONS.values() if lesson.rules == rules)


def solution(lesson: Lesson) -> tuple[Move, ...]:
    """One move for each turn, without autoplay's. One that a tap does not make needs a `→`."""
    line = _line(lesson, lesson.position, lesson.taps)
    assert line is not None
    return line


def judge(lesson: Lesson, history: History) -> Judgement:
    """How the lesson stands after the last turn. For `DONE`, the words are its praise."""
    position, move, left = history.position, history.last_move, lesson.taps - len(history.turns)
    if move is None:
        return Judgement(Outcome.GOING, "")
    if _line(lesson, position, left) is not None:
        if position.is_home(lesson.target):
            return Judgement(Outcome.DONE, lesson.praise)
        return Judgement(Outcome.GOING, _nudge(lesson, position))
    before = history.previous
    if before.is_home(lesson.target) and judge(lesson, history.undo()).outcome is Outcome.DONE:
        return Judgement(Outcome.DONE, lesson.praise)  # A quick finger ran on past the goal.
    if _line(lesson, before, left + 1) is None:
        earlier = history.undo()
        if button := _mending_button(lesson, earlier):
            return Judgement(Outcome.WRONG, f"One thing first: press {button}, in the bottom row.")
        return Judgement(Outcome.WRONG, "That went astray a little earlier. Undo, and try again.")
    particular = lesson.mistakes.get(move.card) if len(history.turns) == 1 else None
    if button := _mending_button(lesson, history):
        trouble = particular or _why_not_there(lesson, before, move)
        return Judgement(Outcome.REDIRECT, f"Right card! But {trouble} Press {button} below.")
    return Judgement(Outcome.WRONG, particular or _why_wrong(lesson, before, move, left + 1))


@lru_cache(maxsize=4096)
def _line(lesson: Lesson, position: Position, turns: int) -> tuple[Move, ...] | None:
    """A way to the goal in at most this many turns, using only the keypad."""
    if turns < _fewest_turns(lesson, position):
        return None
    if position.is_home(lesson.target):
        return ()
    if turns == 0:
        return None
    for move in _keypad_moves(position):
        rest = _line(lesson, _after_turn(lesson, position, move), turns - 1)
        if rest is not None:
            return (move, *rest)
    return None


def _keypad_moves(position: Position) -> Iterator[Move]:
    for card in filter(None, position.tops.values()):
        yield from choices(position, card)


def _after_turn(lesson: Lesson, position: Position, move: Move) -> Position:
    position = position.play(move)
    return position.after(safe_moves(position)) if lesson.autoplay else position


def _fewest_turns(lesson: Lesson, position: Position) -> int:
    """A lower bound: the cards that must move, and that autoplay cannot move."""
    wanted, turns = _wanted(lesson, position), 0
    for pile in position.piles:
        digging, lowest = False, [KING] * len(Suit)
        for card in pile:
            digging = digging or card in wanted
            turns += digging and (not lesson.autoplay or card.rank > lowest[card.suit])
            lowest[card.suit] = min(lowest[card.suit], card.rank)
    return turns


def _wanted(lesson: Lesson, position: Position) -> list[Card]:
    """The target and the cards that must go home before it, the next one first."""
    rank, suit = lesson.target
    return [Card(lower, suit) for lower in range(position.foundations[suit] + 1, rank + 1)]


def _mending_button(lesson: Lesson, history: History) -> str | None:
    before, left = history.previous, lesson.taps - len(history.turns)
    for move in history.alternatives():
        if _line(lesson, _after_turn(lesson, before, move), left) is not None:
            return describe_target(before, move)
    return None


def _nudge(lesson: Lesson, position: Position) -> str:
    if HOME in position.destinations(lesson.target):
        return f"Now {lesson.target} is green: tap it."
    return "Good. Keep going."


def _buried(lesson: Lesson, before: Position, move: Move) -> Card | None:
    """A wanted card that the move covers."""
    pile = before.piles[move.to.slot] if move.to.zone is Zone.PILE else ()
    return next((card for card in _wanted(lesson, before) if card in pile), None)


def _why_not_there(lesson: Lesson, before: Position, move: Move) -> str:
    if buried := _buried(lesson, before, move):
        return f"{move.card} covers {buried}, which you need."
    if HOME in before.destinations(move.card):
        return f"{move.card} can go home."
    return "it is in the way there."


def _why_wrong(lesson: Lesson, before: Position, move: Move, turns: int) -> str:
    """`turns` were left before the move."""
    if buried := _buried(lesson, before, move):
        return f"Not quite: {move.card} would cover {buried}, which you need."
    wanted = _wanted(lesson, before)[0]
    if HOME in before.destinations(wanted):
        return f"{move.card} can wait: {wanted} is green, so it can go home now."
    cover = before.tops[before.place_of(wanted)]
    if cover == move.card:
        return f"{cover} does have to move, but not yet. Make room first."
    if landing(before, move.to) not in (Landing.CELL, Landing.EMPTY):
        return f"A fair move, but {cover} still covers {wanted}."
    if (line := _line(lesson, before, turns)) and line[0].card == cover:
        return f"Save that room for {cover}, which still covers {wanted}."
    return "Not quite: that wins you no room. Which covered card could go home, if you freed it?"


def _read(entry: dict[str, Any]) -> Lesson:
    rules = GAMES[entry["game"]]
    piles = [tuple(CARDS[code] for code in pile.split()) for pile in entry["piles"]]
    cells: list[Card | None] = [CARDS[code] for code in entry.get("cells", "").split()]
    table = [card for cards in (*piles, cells) for card in cards if card]
    position = Position(
        rules,
        (*piles, *[()] * (rules.piles - len(piles))),
        (*cells, *[None] * (rules.cells - len(cells))),
        tuple(KING - sum(card.suit == suit for card in table) for suit in Suit),
    )
    return Lesson(
        id=entry["id"],
        rules=rules,
        title=entry["title"],
        sentence=entry["sentence"],
        praise=entry["praise"],
        position=position,
        autoplay=entry["autoplay"],
        target=CARDS[entry["target"]],
        taps=entry["taps"],
        mistakes={CARDS[code]: words for code, words in entry.get("mistakes", {}).items()},
    )


_DATA = tomllib.loads(files("winery.engine").joinpath("lessons.toml").read_text(encoding="utf-8"))
LESSONS: dict[str, Lesson] = {entry["id"]: _read(entry) for entry in _DATA["lesson"]}
