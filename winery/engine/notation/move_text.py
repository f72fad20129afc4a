"""Reading a typed line into steps. What a step means on a board is for `typed` to decide."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from winery.engine.cards import Card
from winery.engine.errors import UnreadableMove
from winery.engine.moves import HOME, MOVES, PLACES, Move, Place
from winery.engine.taps import Landing
from winery.engine.text import normalise, quoted, read_card

LONGEST_LINE = 4000
FORMS = "Write a card (8d), a card and a place (8d>9c, 8d>4, 8d>cell), or two piles (3>4)"

Term = Card | Place | Landing

_WORDS: dict[str, Term] = {
    **PLACES,
    **dict.fromkeys(("home", "foundation", "foundations"), HOME),
    **dict.fromkeys(("cell", "cells", "freecell"), Landing.CELL),
    **dict.fromkeys(("empty", "space"), Landing.EMPTY),
}
_WRAPPING = re.compile(r"```(?:te?xt\n)?|[`|\"'“”‘’]")
_ARROW = re.compile(r"[-=]*>+|-+|[→⇒⟶➔➜➡]|\b(?:to|onto|on)\b")
_FILLER = re.compile(r"\b(?:pile|cell(?=\s+[a-d]\b(?!\s*>)))\b")
_FREE_CELL = re.compile(r"\bfree[ -]?(?=cells?\b)")
_ARTICLE = re.compile(r"(?<=>)\s*(?:the|an|a(?= +cell\b(?! +[a-d]\b)))\s")
_REMARKS = re.compile(
    r"(?s:\A.*(?:^the moves$|\"line\": \[))|\], \"proved_shortest.*|^-# .*"  # Our export and JSON.
    r"|^.*: winnable in [\d,]+ moves?(?:, proved shortest)?"  # `winery solve`.
    r"|(?:-=){3,}-?|={4,}|this game is solve?able\.|total number of states checked is \d+\."
    r"|this scan generated \d+ states\."  # Freecell Solver.
    r"|^ *(?:moves|solution):|^ *[-*•>] ",
    re.MULTILINE,
)
_NUMBERING = re.compile(r"(?<![^\s,;])(?:move )?([0-9]{1,4})[.):](?= *[^\s,;])(?! *\1[.):])")
_BREAK = re.compile(r"[,;\n、]|[.。](?=\s|$)")


class Step(NamedTuple):
    text: str
    """As typed, tidied, for a refusal to quote."""
    source: Term | None
    """None when the text cannot be read."""
    target: Term | None = None
    """None for a tap."""
    pairs_with_next: bool = False
    """One of two bare cards by themselves: a single move, if it fits on the other."""


def write_moves(moves: Iterable[Move]) -> str:
    return " ".join(move.code for move in moves)


def read_printed_moves(line: str) -> tuple[Move, ...]:
    """The quick, trusting inverse of `write_moves`, for lines we stored ourselves."""
    return tuple([MOVES[code] for code in line.split()])


def read_steps(line: str) -> list[Step]:
    """Split a line into steps. Raises `UnreadableMove`, naming the first that is not one."""
    if len(line) > LONGEST_LINE:
        raise UnreadableMove(
            f"That line has {len(line):,} characters, and the limit is {LONGEST_LINE:,}."
        )
    text = _ARROW.sub(" > ", _FREE_CELL.sub("", moves_alone(line)))
    text = _FILLER.sub(" ", _ARTICLE.sub(" ", text))
    steps = [step for part in _BREAK.split(text) for step in _read_part(part)]
    for number, step in enumerate(steps, 1):
        if step.source is None:
            bare = step.text.replace(" ", "").isdecimal()
            reason = "bare numbers come only in pairs" if bare else "that cannot be read"
            raise UnreadableMove(f"{name_step(step, number, len(steps))}: {reason}. {FORMS}.")
    return steps


def moves_alone(line: str) -> str:
    """The line normalised, without a list's numbering or what a solver prints round its moves."""
    text = _WRAPPING.sub(" ", _REMARKS.sub(" ", normalise(line))).strip()
    if not (first := _NUMBERING.match(text)):
        return text
    expected = int(first[1])

    def unnumbered(found: re.Match[str]) -> str:
        """Only the next number counts, since `3 10.` is a move that ends a sentence."""
        nonlocal expected
        starts_line = not text[: found.start()].rpartition("\n")[2].strip()
        if int(found[1]) != expected and not starts_line:
            return found[0]
        expected = int(found[1]) + 1
        return ","

    return _NUMBERING.sub(unnumbered, text)


def name_step(step: Step, number: int, total: int) -> str:
    return f"Move {number} of {total}, {quoted(step.text)}"


def _read_part(part: str) -> Iterator[Step]:
    """The steps between two commas."""
    words = re.sub(r"\s*>\s*", ">", part).split()
    index = 0
    while index < len(words):
        word = words[index]
        places = _count_places(words, index)
        if ">" in word:
            taken = word.split(">")
        elif places:
            taken = words[index : index + (places if places % 2 else 2)]
        elif read_card(word) and _count_places(words, index + 1) == 1:
            taken = words[index : index + 2]
        else:
            taken = [word]
        alone_with_card = index == 0 and len(words) == 2 and read_card(words[1]) is not None
        yield _read_step(word if ">" in word else " ".join(taken), taken, alone_with_card)
        index += 1 if ">" in word else len(taken)


def _count_places(words: list[str], start: int) -> int:
    end = start
    while end < len(words) and (words[end] in _WORDS or words[end].isdecimal()):
        end += 1
    return end - start


def _read_step(text: str, words: list[str], alone_with_card: bool) -> Step:
    match [read_card(word) or _WORDS.get(word) for word in words]:
        case [Card() as card]:
            return Step(text, card, pairs_with_next=alone_with_card)
        case [Card() | Place() as source, target] if target is not None and source != HOME:
            return Step(text, source, target)
    return Step(text, None)
