"""Lessons, which are small positions that each teach one idea, and feedback on moves in them.

A move is right if the goal can still be reached in the turns that are left. A search decides that,
so every right answer is accepted.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, lru_cache
from importlib.resources import files
from itertools import dropwhile
from typing import Any, NamedTuple

from winery.engine.analysis.finishing import blockers
from winery.engine.autoplay import safe_moves
from winery.engine.cards import CARDS, KING, Card, Suit
from winery.engine.history import History
from winery.engine.moves import DRAW, HOME, Move, Place, Zone
from winery.engine.notation.descriptions import describe_correction
from winery.engine.position import Position
from winery.engine.rules import GAMES, Rules
from winery.engine.taps import Landing, choices, choices_at, draws_to_next_playable, landing
from winery.words import tr


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    """The id is stored in databases, so it must never change."""
    rules: Rules
    title: str
    sentence: str
    praise: str
    position: Position
    autoplay: bool
    target: Card
    """The card that the learner must send home."""
    taps: int
    """The fewest taps that reach the goal, and the most allowed. A `→` button does not count."""
    mistakes: Mapping[Card, str] = field(default_factory=dict)
    """Feedback on a wrong first move, by card."""

    @cached_property
    def has_arrows(self) -> bool:
        """Whether the `→` buttons are taught in this lesson or an earlier one."""
        course = lessons_for(self.rules)
        return any(one.id.endswith("-arrows") for one in course[: course.index(self) + 1])

    @cached_property
    def needed_places(self) -> frozenset[Place]:
        """The places whose cards can move at the start. The lesson needs no other row of keys."""
        if not self.rules.is_open:
            return frozenset(self.position.places)  # Cards that turn up will need the others.
        tops = self.position.tops.items()
        return frozenset(place for place, card in tops if card and choices(self.position, card))

    @property
    def goal(self) -> str:
        return tr("Get {card} home.", card=self.target)


class Outcome(Enum):
    GOING = auto()
    DONE = auto()
    WRONG = auto()
    """The last turn was a mistake, and the caller should undo it."""
    REDIRECT = auto()
    """The right card went to the wrong place. The learner can correct it with a `→` button."""


class Judgement(NamedTuple):
    outcome: Outcome
    say: str


def lessons_for(rules: Rules) -> tuple[Lesson, ...]:
    """Return a game's lessons in the order in which they are taught."""
    return tuple(lesson for lesson in LESSONS.values() if lesson.rules == rules)


def solution(lesson: Lesson) -> tuple[Move, ...]:
    """Return the learner's move for each turn. Some may need a `→` button after the tap."""
    line = _find_solution(lesson, lesson.position, lesson.taps)
    assert line is not None
    return line


def judge(lesson: Lesson, history: History) -> Judgement:
    """Return the outcome of the learner's last turn, and the feedback to show for it."""
    position, move, left = history.position, history.last_move, lesson.taps - len(history.turns)
    if move is None:
        return Judgement(Outcome.GOING, "")
    if _find_solution(lesson, position, left) is not None:
        if position.is_home(lesson.target):
            return Judgement(Outcome.DONE, lesson.praise)
        if HOME in position.destinations(lesson.target):
            return Judgement(Outcome.GOING, tr("Now {card} is green: tap it.", card=lesson.target))
        return Judgement(Outcome.GOING, tr("Good. Keep going."))
    before = history.previous
    if before.is_home(lesson.target) and judge(lesson, history.undo()).outcome is Outcome.DONE:
        return Judgement(Outcome.DONE, lesson.praise)  # The learner tapped on after the goal.
    if _find_solution(lesson, before, left + 1) is None:
        if button := _correcting_button(lesson, history.undo()):
            problem = tr("One thing first: press {button}, in the bottom row.", button=button)
        else:
            problem = tr("That went astray a little earlier. Undo, and try again.")
        return Judgement(Outcome.WRONG, problem)
    explanation = lesson.mistakes.get(move.card) if len(history.turns) == 1 else None
    if button := _correcting_button(lesson, history):
        problem = explanation or _why_wrong_place(lesson, before, move)
        # A card that could go home would still have a green key, which would then be refused.
        if not lesson.has_arrows or HOME in before.destinations(move.card):
            return Judgement(Outcome.WRONG, problem)
        advice = tr("{problem} Press {button} below.", problem=problem, button=button)
        return Judgement(Outcome.REDIRECT, advice)
    return Judgement(Outcome.WRONG, explanation or _why_wrong_card(lesson, before, move, left + 1))


@lru_cache(maxsize=4096)
def _find_solution(lesson: Lesson, position: Position, turns: int) -> tuple[Move, ...] | None:
    """Return moves that reach the goal within `turns` turns without taking a card back."""
    if turns < _turns_lower_bound(lesson, position):
        return None
    if position.is_home(lesson.target):
        return ()
    if turns == 0:
        return None
    taps = [move for place in position.places for move in choices_at(position, place)]
    for move in (*taps, *draws_to_next_playable(position)[:1]):
        rest = _find_solution(lesson, _after_turn(lesson, position, move), turns - 1)
        if rest is not None:
            return (move, *rest)
    return None


def _after_turn(lesson: Lesson, position: Position, move: Move) -> Position:
    position = position.after(draws_to_next_playable(position) if move == DRAW else [move])
    return position.after(safe_moves(position)) if lesson.autoplay else position


def _turns_lower_bound(lesson: Lesson, position: Position) -> int:
    """Count the cards that must move before the goal is reached and that autoplay cannot."""
    needed, turns = _needed_cards(lesson, position), 0
    for pile in () if lesson.rules.moves_runs else position.piles:
        must_move = dropwhile(lambda card: card not in needed, pile)
        turns += sum(not lesson.autoplay or card in blockers(pile) for card in must_move)
    return turns


def _needed_cards(lesson: Lesson, position: Position) -> list[Card]:
    """Return the cards of the target's suit that must still go home, up to the target."""
    rank, suit = lesson.target
    return [Card(lower, suit) for lower in range(position.foundations[suit] + 1, rank + 1)]


def _correcting_button(lesson: Lesson, history: History) -> str | None:
    """Return the label of a `→` button that would put the last turn right, if there is one."""
    before, left = history.previous, lesson.taps - len(history.turns)
    for move in history.alternatives():
        if _find_solution(lesson, _after_turn(lesson, before, move), left) is not None:
            return describe_correction(before, history.turns[-1][0], move)
    return None


def _card_buried_by(lesson: Lesson, before: Position, move: Move) -> Card | None:
    """Return a needed card that the move would cover, if there is one."""
    pile = before.seen.piles[move.to.slot] if move.to.zone is Zone.PILE else ()
    return next((card for card in _needed_cards(lesson, before) if card in pile), None)


def _why_wrong_place(lesson: Lesson, before: Position, move: Move) -> str:
    if buried := _card_buried_by(lesson, before, move):
        return tr(
            "Right card! But {card} covers {buried}, which you need.", card=move.card, buried=buried
        )
    if HOME in before.destinations(move.card):
        return tr("Right card! But {card} can go home.", card=move.card)
    return tr("Right card! But it is in the way there.")


def _why_wrong_card(lesson: Lesson, before: Position, move: Move, turns: int) -> str:
    """Explain why the move was wrong. `turns` is the number of turns that were left before it."""
    if buried := _card_buried_by(lesson, before, move):
        return tr(
            "Not quite: {card} would cover {buried}, which you need.", card=move.card, buried=buried
        )
    needed = _needed_cards(lesson, before)[0]
    if HOME in before.destinations(needed) and move == DRAW:
        return tr("The stock can wait: {needed} is green, so it can go home now.", needed=needed)
    if HOME in before.destinations(needed):
        return tr(
            "{card} can wait: {needed} is green, so it can go home now.",
            card=move.card,
            needed=needed,
        )
    if not lesson.rules.is_open:
        return tr("Not quite: look for a button that turns up a new card.")
    cover = before.tops[before.place_of(needed)]
    if cover == move.card:
        return tr("{cover} does have to move, but not yet. Make room first.", cover=cover)
    if landing(before, move.to) not in (Landing.CELL, Landing.EMPTY):
        return tr("A fair move, but {cover} still covers {needed}.", cover=cover, needed=needed)
    if (line := _find_solution(lesson, before, turns)) and line[0].card == cover:
        return tr(
            "Save that room for {cover}, which still covers {needed}.", cover=cover, needed=needed
        )
    if lesson.autoplay and (freed := safe_moves(before.play(move))):
        return tr(
            "That sends {card} home, but it uses up your room and empties no pile.",
            card=freed[0].card,
        )
    return tr(
        "Not quite: that wins you no room. Which covered card could go home, if you freed it?"
    )


def _read_lesson(entry: dict[str, Any]) -> Lesson:
    rules = GAMES[entry["game"]]
    piles = [tuple(CARDS[code.strip("<>")] for code in pile.split()) for pile in entry["piles"]]
    face_down = (CARDS[code] for pile in entry["piles"] for code in re.findall("<(..)>", pile))
    stock = tuple(CARDS[code] for code in entry.get("stock", "").split())
    cells: list[Card | None] = [CARDS[code] for code in entry.get("cells", "").split()]
    table = [card for cards in (*piles, cells, stock) for card in cards if card]
    position = Position(
        rules,
        (*piles, *[()] * (rules.piles - len(piles))),
        (*cells, *[None] * (rules.cells - len(cells))),
        tuple(KING - sum(card.suit == suit for card in table) for suit in Suit),
        face_down=frozenset(face_down),
        stock=stock,
    )
    target = CARDS[entry["target"]]
    mistakes = {CARDS[code]: tr(words) for code, words in entry.get("mistakes", {}).items()}
    copied = {key: entry[key] for key in ("id", "autoplay", "taps")}
    copied |= {key: tr(entry[key]) for key in ("title", "sentence", "praise")}
    return Lesson(rules=rules, position=position, target=target, mistakes=mistakes, **copied)


_DATA = tomllib.loads(files("winery.engine").joinpath("lessons.toml").read_text(encoding="utf-8"))
LESSONS: dict[str, Lesson] = {entry["id"]: _read_lesson(entry) for entry in _DATA["lesson"]}
