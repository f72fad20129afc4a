"""FreeCell's standard notation, as `fc-solve -m -sn` prints it: `26 3a a4 5h`.

A move is from a pile or cell, to a pile, a cell or `h` for home. One from pile to pile carries as
much of a run as fits. `v` and a hexadecimal count may follow, to say how much.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from winery.engine.analysis.runs import carry, top_run
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.history import History
from winery.engine.moves import HOME, PLACES, Move, Zone
from winery.engine.notation.move_text import moves_alone
from winery.engine.position import Position
from winery.engine.text import quoted, read_card

_MOVE = re.compile(r"([1-8a-d])([1-8a-dh])(?:v([1-9a-d]))?")
_GAP = re.compile(r"[\s,;]+|[.。]+(?=\s|$)")
_DEAL_NAME = re.compile(
    r"\A[#* ]*(?:(?:(?:ms|free ?cell|game|deal) *)+#? *|#)\d+(?:,\d{3})*\b[*:]*"
)
_TITLE_WORD = re.compile(r"#|[^\W\d]{3}")
_MOST_TRIES = 20_000


def standard_moves(position: Position, line: str) -> list[str]:
    """The line's moves if it is in this notation. `8d` is also a card, so one must be no card.

    A line that begins in it is taken to be in it, so later words may be no moves.
    """
    words = _words(moves_alone(_untitled(moves_alone(line))))
    is_standard = not all(map(read_card, takewhile(_MOVE.fullmatch, words)))
    return words if is_standard and position.rules.piles == 8 else []


def _words(text: str) -> list[str]:
    return list(filter(None, _GAP.split(text)))


def _untitled(text: str) -> str:
    """Without a deal's name, or a first line of words. One that holds a move is no title."""
    text = _DEAL_NAME.sub("", text)
    first, _, rest = text.partition("\n")
    has_move = ">" in first or any(_MOVE.fullmatch(word) for word in _words(first))
    return rest if _TITLE_WORD.search(first) and not has_move else text


def play_standard(history: History, words: list[str], *, autoplay: bool) -> History:
    """Autoplay waits until the end, since the line names places and not cards.

    How many cards go to an empty pile is not written, so each number is tried against the rest.
    """
    for number, word in enumerate(words, 1):
        if not _MOVE.fullmatch(word):
            raise UnreadableMove(
                f"Move {number} of {len(words)}, {quoted(word)}: that cannot be read. "
                "In standard notation a move is two places, as in 26, 3a or 5h."
            )
    waiting, furthest, reason = [(0, history)], 0, "it leads nowhere."
    for _ in range(_MOST_TRIES):
        if not waiting:
            break
        done, here = waiting.pop()
        if done == len(words):
            return here
        try:
            last = autoplay and done + 1 == len(words)
            turns = list(_readings(here.position, words[done]))
            waiting += [(done + 1, here.play_turn(turn, autoplay=last)) for turn in turns]
        except IllegalMove as error:
            if done >= furthest:
                furthest, reason = done, str(error)
    raise IllegalMove(f"Move {furthest + 1} of {len(words)}, {quoted(words[furthest])}: {reason}")


def _readings(position: Position, word: str) -> Iterator[list[Move]]:
    """The likeliest last."""
    source, to = PLACES[word[0]], HOME if word[1] == "h" else PLACES[word[1]]
    for place in (source, to):
        if place != HOME and place not in position.tops:
            raise IllegalMove(f"{position.rules.name} has no {place}.")
    if not (card := position.tops.get(source)):
        raise IllegalMove(f"{source} is empty.")
    run = top_run(position, source) if source.zone is to.zone is Zone.PILE else (card,)
    if word[3:]:
        if (length := int(word[3:], 16)) > len(run):
            raise IllegalMove(f"{source} has no run of {length}.")
        yield carry(position, run[-length:], to)
    elif to.zone is not Zone.PILE or len(run) == 1:
        yield [Move(card, to)]
    elif onto := position.tops[to]:
        fitting = (run[n:] for n in range(len(run)) if onto in position.rules.bases[run[n]])
        yield carry(position, next(fitting, run[-1:]), to)
    else:
        for length in range(1, len(run) + 1):
            with suppress(IllegalMove):
                yield carry(position, run[-length:], to)
