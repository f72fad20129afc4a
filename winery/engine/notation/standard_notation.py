"""FreeCell's standard notation, such as `26 3a a4 5h`, which `fc-solve -m -sn` prints.

A move names a pile or cell, and then a pile, a cell or `h` for home. A move between piles takes as
much of a run as fits, unless it ends with `v` and the number of cards in hexadecimal.

Solvers write every move, but people leave out those that the game makes by itself. So a line is
tried in each way, and is refused if they lead to different positions and nothing tells them apart.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from winery.engine.analysis.finishing import blockers
from winery.engine.analysis.runs import move_run, run_from
from winery.engine.autoplay import goes_home_in_microsofts_game, is_safe, safe_moves
from winery.engine.cards import Card
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.history import History, Turn, check_room
from winery.engine.moves import HOME, MOVES, PLACES, Move, Zone
from winery.engine.notation.descriptions import describe_move
from winery.engine.notation.move_text import about_move, extract_moves, two_meanings
from winery.engine.position import Position
from winery.engine.text import has_suit_symbol, read_card
from winery.words import tr

_MOVE = re.compile(r"([1-8a-d])([1-8a-dhf])(?:v([1-9a-d]))?")
_BY_CARD = {code.lower(): move for code, move in MOVES.items() if ">" in code}
"""Moves such as `as>f`, which may stand among the others to say which card is meant."""
_GAP = re.compile(r"[\s,;]+|(?<![.。])[.。]+(?=\s|$)")
_DEAL_NAME = re.compile(
    r"\A[#* ]*(?:(?:(?:ms|free ?cell|game|deal) *+)+#? *|#)\d+(?:,\d{3})*\b[*:]*"
    r"(?: +[^\W\d]{3,}\b(?! *>):?)*"  # Its solver's name.
    r"|\A\d{3,}(?::|$)",
    re.MULTILINE,
)
_LENGTH = re.compile(r"(?:\( *)?\b\d+ moves\b *\)?:?")
_DASHED_MOVE = re.compile(r"\b([1-8a-d])-([1-8a-dhf])\b")
_TITLE_WORD = re.compile(r"#|[^\W\d]{3}")
_FEWEST_TRIES, _MOST_SPARE_TRIES = 100, 400
"""A search may try one turn for each word. It has 100 spare tries plus two a word, up to 400."""

_GoesHome = Callable[[Position, Card], bool]


class _Step(NamedTuple):
    before: Position
    meant: Move
    """What the word meant. A run's move names its deepest card."""
    turn: Turn
    left_out: Turn
    """The moves that were made before it without a word for them."""


class _Reading(NamedTuple):
    """One way to play the first words of a line, before the last word's automatic moves."""

    goes_home: _GoesHome
    position: Position
    moves: int
    """How many moves the game has had."""
    steps: tuple[_Step, ...] = ()
    problem: str | None = None
    """Why the next word cannot be played."""

    @property
    def wins(self) -> bool:
        return not self.problem and _after(self.position, self.goes_home).is_won


def standard_moves(position: Position, line: str) -> list[str]:
    """Return the words of the line if it could be in this notation, or else an empty list.

    A word such as `8d` is also a card. A line that opens with such words alone counts only if it
    has several and nothing else, and then it could be either.
    """
    if position.rules.piles != 8:
        return []
    text = extract_moves(_without_titles(extract_moves(line)))
    words = _words(text)
    if len(words) > 1 and _DASHED_MOVE.fullmatch(words[1]) and "-h" in text:
        words = _words(_DASHED_MOVE.sub(r"\1\2", text))  # Only this notation writes `5-h`.
    opening = list(takewhile(_MOVE.fullmatch, dropwhile(_BY_CARD.__contains__, words)))
    is_either = len(opening) == len(words) > 1 and not has_suit_symbol(line)
    return words if is_either or not all(map(read_card, opening)) else []


def _words(text: str) -> list[str]:
    return list(filter(None, _GAP.split(text)))


def _without_titles(text: str) -> str:
    """Remove a deal's name, the count of moves, and opening lines that have words but no move."""
    lines = _LENGTH.sub(" ", _DEAL_NAME.sub("", text)).splitlines()
    return "\n".join(dropwhile(_is_title, lines))


def _is_title(line: str) -> bool:
    has_move = ">" in line or any(_MOVE.fullmatch(word) for word in _words(line))
    return not line.strip() or (bool(_TITLE_WORD.search(line)) and not has_move)


def play_standard(history: History, words: list[str], *, autoplay: bool) -> History:
    """Play the moves, with the automatic moves that they leave out, if they leave any out."""
    for index, word in enumerate(words):
        if not (_MOVE.fullmatch(word) or word in _BY_CARD):
            reason = tr(
                "that cannot be read. "
                "In standard notation a move is two places, as in 26, 3a or 5h."
            )
            raise UnreadableMove(about_move(word, reason, index, len(words)))
    rules: list[_GoesHome] = [_never]
    if len(words) > 1 and history.position.rules.id == "freecell":
        rules.append(goes_home_in_microsofts_game)
    if len(words) > 1 and autoplay:
        rules.append(is_safe)
    readings = []
    for rule in rules:
        readings.append(reading := _search(history, words, rule))
        if reading.wins:
            return _played(history, reading, autoplay)
    if not (legal := [one for one in readings if not one.problem]):
        furthest = max(reversed(readings), key=lambda one: len(one.steps))
        raise IllegalMove(_about_next_word(furthest, words, furthest.problem or ""))
    return _played(history, _choose(legal, words, rules), autoplay)


def _about_next_word(reading: _Reading, words: list[str], reason: str) -> str:
    """Give the reason for the first word that the reading has not played, or else the last."""
    done = min(len(reading.steps), len(words) - 1)
    return about_move(words[done], reason, done, len(words))


def _never(position: Position, card: Card) -> bool:
    return False


def _after(position: Position, goes_home: _GoesHome) -> Position:
    moves = safe_moves(position, goes_home)
    return position.after(moves) if moves else position


def _played(history: History, reading: _Reading, autoplay: bool) -> History:
    """Add the reading's turns to the game, each with the moves home that follow it."""
    steps, last = reading.steps, reading.steps[-1]
    turns = tuple(step.turn + following.left_out for step, following in pairwise(steps))
    before = History(history.start, history.turns + turns)
    vars(before).update(position=last.before)  # This saves replaying the whole game.
    finishes = reading.wins or any(step.left_out for step in steps)
    home = safe_moves(reading.position, reading.goes_home) if finishes else []
    return before.play_turn((*last.turn, *home), autoplay=autoplay)


def _choose(legal: list[_Reading], words: list[str], rules: list[_GoesHome]) -> _Reading:
    """Return the reading that the line must mean, or raise `UnreadableMove` with two of them."""
    has_rival = len(legal) > 1 and legal[0].goes_home is _never
    if has_rival and _parks_a_spare_card(legal[0], legal[1].goes_home):
        legal = legal[1:]

    def goes_home(position: Position, card: Card) -> bool:
        return any(rule(position, card) for rule in rules)

    first, *others = legal
    end = _after(first.position, goes_home)
    for other in (one for one in others if _after(one.position, goes_home) != end):
        for index, both in enumerate(zip(first.steps, other.steps, strict=True)):
            if both[0].meant != both[1].meant:
                meanings = [describe_move(step.before, step.meant) for step in both]
                reason = two_meanings(meanings, [step.meant.code for step in both])
                raise UnreadableMove(about_move(words[index], reason, index, len(words)))
    return first


def _parks_a_spare_card(reading: _Reading, goes_home: _GoesHome) -> bool:
    """Return whether a card that would have gone home by itself is put in a cell or on a pile.

    Such a move gains nothing, so it shows that the writer's card was no longer there.
    """
    return any(
        step.meant.to != HOME and _after(step.before, goes_home).is_home(step.meant.card)
        for step in reading.steps[1:]
    )


def _search(history: History, words: list[str], goes_home: _GoesHome) -> _Reading:
    """Return a reading that wins, or else the likeliest that is legal, or else the longest.

    A move to an empty pile may not say how many cards it takes, so each number is tried.
    Raise `UnreadableMove` if there are too many readings to try them all.
    """
    start = _Reading(goes_home, history.position, len(history.moves))
    best, seen = start._replace(problem=tr("it leads nowhere.")), set[tuple[int, Position]]()
    stack = [(start, _next_readings(start, words[0]))]
    tries = len(words) + min(_FEWEST_TRIES + 2 * len(words), _MOST_SPARE_TRIES)
    may_win = len(words) >= _fewest_words_to_win(history.position)
    while stack and tries:
        last, following = stack[-1]
        try:
            reading = next(following)
        except StopIteration:
            stack.pop()
            continue
        except IllegalMove as error:
            if best.problem and len(last.steps) >= len(best.steps):
                best = last._replace(problem=error.words)
            continue
        done, tries = len(reading.steps), tries - 1
        if done == len(words):
            if reading.wins or not may_win:
                return reading
            best = reading if best.problem else best
        elif (done, reading.position) not in seen:
            seen.add((done, reading.position))
            stack.append((reading, _next_readings(reading, words[done])))
    if stack:  # Even if one reading is legal, one that has not been tried might win.
        reason = tr(
            "the moves to empty piles before it can be read in too many ways. "
            "Say how many cards each takes, as in 13v2."
        )
        raise UnreadableMove(_about_next_word(best, words, reason))
    return best


def _fewest_words_to_win(position: Position) -> int:
    """Count the blockers that are built on no card, since each needs a move of its own."""
    return sum(
        card in blockers(pile, position.base) and under not in position.rules.bases[card]
        for pile in position.piles
        for under, card in pairwise(pile)
    )


def _next_readings(reading: _Reading, word: str) -> Iterator[_Reading]:
    goes_home, steps = reading.goes_home, reading.steps
    left_out = tuple(safe_moves(reading.position, goes_home)) if steps else ()
    before = reading.position.after(left_out) if left_out else reading.position
    for move, turn in _possible_turns(before, word):
        # Of a run's moves, only that of its deepest card can be illegal.
        at = turn.index(move)
        position = (
            before.after(turn[:at]).play(move).after(turn[at + 1 :]) if at else before.play(move)
        )
        check_room(moves := reading.moves + len(left_out) + len(turn))
        step = _Step(before, move, tuple(turn), left_out)
        yield _Reading(goes_home, position, moves, (*steps, step))


def _possible_turns(position: Position, word: str) -> Iterator[tuple[Move, list[Move]]]:
    """Yield each move that the word could mean with its single-card moves, the likeliest first."""
    if move := _BY_CARD.get(word):
        run = run_from(position, move.card) if move.to.zone is Zone.PILE else ()
        yield move, move_run(position, run or (move.card,), move.to)
        return
    source, to = PLACES[word[0]], HOME if word[1] == "h" else PLACES[word[1]]
    card = position.card_to_move(source)
    run = position.top_run(source) if source.zone is to.zone is Zone.PILE else (card,)
    if word[3:]:
        if (length := int(word[3:], 16)) > len(run):
            reason = tr("{place} has no run of {length}.", place=source.words, length=length)
            raise IllegalMove(reason)
        yield Move(run[-length], to), move_run(position, run[-length:], to)
    elif onto := position.tops.get(to):
        fitting = (run[n:] for n in range(len(run)) if onto in position.rules.bases[run[n]])
        moved = next(fitting, run[-1:])
        yield Move(moved[0], to), move_run(position, moved, to)
    else:
        for length in range(len(run), 0, -1):
            with suppress(IllegalMove):
                yield Move(run[-length], to), move_run(position, run[-length:], to)
