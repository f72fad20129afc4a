"""FreeCell's standard notation, such as `26 3a a4 5h`, which `fc-solve -m -sn` prints.

A move names a pile or cell, and then a pile, a cell or `h` for home. A move between piles takes as
much of a run as fits, unless it ends with `v` and the number of cards in hexadecimal.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from winery.engine.analysis.runs import move_run, top_run
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.history import History
from winery.engine.moves import HOME, PLACES, Move, Zone
from winery.engine.notation.move_text import about_move, extract_moves, name_move
from winery.engine.position import Position
from winery.engine.text import read_card
from winery.words import tr

_MOVE = re.compile(r"([1-8a-d])([1-8a-dh])(?:v([1-9a-d]))?")
_GAP = re.compile(r"[\s,;]+|[.。]+(?=\s|$)")
_DEAL_NAME = re.compile(
    r"\A[#* ]*(?:(?:(?:ms|free ?cell|game|deal) *)+#? *|#)\d+(?:,\d{3})*\b[*:]*"
)
_TITLE_WORD = re.compile(r"#|[^\W\d]{3}")
_MAX_POSITIONS = 20_000


def standard_moves(position: Position, line: str) -> list[str]:
    """Return the words of the line if it starts in this notation, or else an empty list.

    A word such as `8d` is also a card, so at least one of the opening moves must not be a card.
    """
    words = _words(extract_moves(_without_title(extract_moves(line))))
    is_standard = not all(map(read_card, takewhile(_MOVE.fullmatch, words)))
    return words if is_standard and position.rules.piles == 8 else []


def _words(text: str) -> list[str]:
    return list(filter(None, _GAP.split(text)))


def _without_title(text: str) -> str:
    """Remove a deal's name, and remove the first line if it has words but no move."""
    text = _DEAL_NAME.sub("", text)
    first, _, rest = text.partition("\n")
    has_move = ">" in first or any(_MOVE.fullmatch(word) for word in _words(first))
    return rest if _TITLE_WORD.search(first) and not has_move else text


def play_standard(history: History, words: list[str], *, autoplay: bool) -> History:
    """Play the moves. Autoplay runs only at the end, or it would change what later moves mean.

    A move to an empty pile may not say how many cards it takes, so the search tries each number
    until the rest of the line can be played.
    """
    for number, word in enumerate(words, 1):
        if not _MOVE.fullmatch(word):
            reason = tr(
                "that cannot be read. "
                "In standard notation a move is two places, as in 26, 3a or 5h."
            )
            raise UnreadableMove(about_move(name_move(word, number, len(words)), reason))
    stack, furthest, reason = [(0, history)], 0, tr("it leads nowhere.")
    for _ in range(_MAX_POSITIONS):
        if not stack:
            break
        done, current = stack.pop()
        if done == len(words):
            return current
        try:
            autoplay_now = autoplay and done + 1 == len(words)
            turns = list(_possible_turns(current.position, words[done]))
            stack += [(done + 1, current.play_turn(turn, autoplay=autoplay_now)) for turn in turns]
        except IllegalMove as error:
            if done >= furthest:
                furthest, reason = done, error.words
    raise IllegalMove(about_move(name_move(words[furthest], furthest + 1, len(words)), reason))


def _possible_turns(position: Position, word: str) -> Iterator[list[Move]]:
    """Yield each series of single-card moves that the word could mean, the most likely last."""
    source, to = PLACES[word[0]], HOME if word[1] == "h" else PLACES[word[1]]
    for place in (source, to):
        if place != HOME and place not in position.tops:
            raise IllegalMove(
                tr("{game} has no {place}.", game=position.rules.name, place=place.words)
            )
    if not (card := position.tops.get(source)):
        raise IllegalMove(tr("{place} is empty.", place=source.words))
    run = top_run(position, source) if source.zone is to.zone is Zone.PILE else (card,)
    if word[3:]:
        if (length := int(word[3:], 16)) > len(run):
            raise IllegalMove(
                tr("{place} has no run of {length}.", place=source.words, length=length)
            )
        yield move_run(position, run[-length:], to)
    elif onto := position.tops.get(to):
        fitting = (run[n:] for n in range(len(run)) if onto in position.rules.bases[run[n]])
        yield move_run(position, next(fitting, run[-1:]), to)
    else:
        for length in range(1, len(run) + 1):
            with suppress(IllegalMove):
                yield move_run(position, run[-length:], to)
