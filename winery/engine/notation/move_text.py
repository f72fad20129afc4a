"""Parses a typed line of moves. `typed_lines` works out what each means in a given position."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from winery.engine.cards import Card
from winery.engine.errors import UnreadableMove
from winery.engine.moves import HOME, MOVES, PLACES, WASTE, Move, Place, Zone
from winery.engine.rules import Rules
from winery.engine.taps import Landing
from winery.engine.text import check_length, normalise, quoted, read_card, with_latin_letters
from winery.engine.vocabulary import with_card_codes, with_english_words, with_spoken_words
from winery.words import Words, tr

LONGEST_LINE = 4000
_FORMS = tr("Write a card (8d), a card and a place (8d>9c, 8d>4, 8d>cell), or two piles (3>4)")
_FORMS_WITH_A_STOCK = tr(
    "Write draw to turn a card of the stock, or a card (8d), "
    "a card and a place (8d>9c, 8d>4, 8d>home), or two piles (3>4)"
)


class Drawing(Enum):
    """The typed words for the stock."""

    ONCE = "draw"
    TO_NEXT_PLAYABLE = "next"


SourceOrTarget = Card | Place | Landing | Drawing
_WORDS: dict[str, SourceOrTarget] = {
    **PLACES,
    **dict.fromkeys(("home", "foundation", "foundations"), HOME),
    **dict.fromkeys(("cell", "cells", "freecell"), Landing.CELL),
    **dict.fromkeys(("w", "waste"), WASTE),
    **dict.fromkeys(("empty", "space"), Landing.EMPTY),
}
_DRAWINGS = {one.value: one for one in Drawing}
_MARKUP = re.compile(r"```(?:te?xt\n)?|\*\*|[`|\"'“”‘’]")
_ARROW = re.compile(
    r"(?:(?<![-=])[-=]+)?[>→⇒⟶➔➜➡]+|-+"
    r"|\b(?:to|onto|on|into|in|ins|auf|nach|sur|vers|dans|à|au|al|sobre|para|em|en|no|na)\b"
)
_H_FOR_HOME = re.compile(r"(?:(?<=[>→])|(?<=\bto )) *h\b(?![ -]*(?:10|[2-9atjqk])\b(?! *[>→]))")
"""This matches `h` for home, but not in `8-h` or `h 8`, which may be a card."""
_DRAW_PHRASE = re.compile(
    r"\b(?:draw|flip|deal|turn|hit)(?: over)?"
    r"(?: (?:a |one |the |another )?(?:next |new )?card)?"
    r"(?: (?:from )?(?:the )?(?:stock|deck|talon))?(?: over)?\b"
    r"|\b(?:stock|deck|talon)(?: *(?:to|[-=]*[->→]) *waste)?\b"
)
_FILLER = re.compile(r"\b(?:move|put|play|from|von)(?= +\w)|(?<=\bnext) card\b")
_SUIT_FIRST = re.compile(r"([cdhs])(10|[2-9atjqk])")
_PILE_OR_CELL_WORD = re.compile(
    r"\b(?:pile|col(?:umn)?|cell(?=\s+[a-d]\b(?!\s*>)))\b|(?<![^,;\n]) *cell(?= +[a-d]\b)"
)
"""A word that only says what the number or letter after it is, as in `pile 3` or `cell a`."""
_FREE_CELL = re.compile(r"\bfree[ -]?(?=cells?\b)")
_ARTICLE = re.compile(r"(?<=>)\s*(?:the|an|la|le|el|die|den|a(?= +cell\b(?! +[a-d]\b)))\s")
_NOT_MOVES = re.compile(
    r"(?s:\A.*(?:^the moves$|\"line\": \[))|\], \"proved_shortest.*|^-# .*"  # Exports and JSON.
    r"|^.*: winnable in [\d,]+ moves?(?:, proved shortest)?"  # `winery solve`.
    r"|(?:-=){3,}-?|={4,}|this game is solve?able\.|total number of states checked is \d+\."
    r"|this scan generated \d+ states\."  # Freecell Solver.
    r"|^ *(?:moves|solution):|^ *[-*•>] ",
    re.MULTILINE,
)
_NUMBERING = re.compile(r"(?<![^\s,;])(?:move )?([0-9]{1,4})[.):](?= *[^\s,;])(?! *\1[.):])")
_SEPARATOR = re.compile(r"[,;\n、]|[.。](?=\s|$)|\b(?:and|then)\b")


class TypedMove(NamedTuple):
    text: str
    """The move as it was typed, after normalising. Error messages quote it."""
    source: SourceOrTarget | None
    """The card or place to move from, or None if the text cannot be read."""
    target: SourceOrTarget | None = None
    """Where the card should go, or None if it should go where a tap would send it."""
    pairs_with_next: bool = False
    """Whether this starts a pair such as `8d 9c`, which is one move if the first card fits."""


def write_moves(moves: Iterable[Move]) -> str:
    return " ".join(move.code for move in moves)


def read_printed_moves(line: str) -> tuple[Move, ...]:
    """Read the output of `write_moves` quickly and without checks. Use it for stored lines."""
    return tuple([MOVES[code] for code in line.split()])


def accepted_forms(rules: Rules | None) -> str:
    """Return a sentence, without its full stop, that says how to type a move in this game."""
    return _FORMS_WITH_A_STOCK if rules and rules.stock else _FORMS


def read_typed_moves(line: str, rules: Rules | None = None) -> list[TypedMove]:
    """Split a line into moves, or raise `UnreadableMove` for the first that cannot be read."""
    check_length(line, LONGEST_LINE, UnreadableMove)
    text = with_english_words(with_card_codes(extract_moves(line)))
    text = _FILLER.sub("", _DRAW_PHRASE.sub(Drawing.ONCE.value, text))
    text = _ARROW.sub(" > ", _FREE_CELL.sub("", _H_FOR_HOME.sub("home", text)))
    text = _PILE_OR_CELL_WORD.sub(" ", _ARTICLE.sub(" ", text))
    moves = [move for part in _SEPARATOR.split(text) for move in _read_part(part)]
    for index, move in enumerate(moves):
        if move.source is None:
            advice = accepted_forms(rules)
            if move.text.replace(" ", "").isdecimal():
                reason = tr("bare numbers come only in pairs. {advice}.", advice=advice)
            else:
                reason = tr("that cannot be read. {advice}.", advice=advice)
            raise UnreadableMove(about_move(move.text, reason, index, len(moves)))
    return moves


def extract_moves(line: str) -> str:
    """Normalise the line, and remove list numbers and the text that solvers print around moves."""
    text = _MARKUP.sub(" ", _NOT_MOVES.sub(" ", normalise(with_latin_letters(line)))).strip()
    if not (first := _NUMBERING.match(text)):
        return text
    expected = int(first[1])

    def remove_number(found: re.Match[str]) -> str:
        """Remove a number only if it is next or starts a line, since `3 10.` is also a move."""
        nonlocal expected
        starts_line = not text[: found.start()].rpartition("\n")[2].strip()
        if int(found[1]) != expected and not starts_line:
            return found[0]
        expected = int(found[1]) + 1
        return ","

    return _NUMBERING.sub(remove_number, text)


def about_move(text: str, reason: str, index: int = 0, total: int = 1) -> str:
    """Quote a typed move and say why it is refused, with its number if the line has several."""
    name: str = Words(lambda: quoted(with_spoken_words(text)))
    if total > 1:
        name = tr("Move {number} of {total}, {text}", number=index + 1, total=total, text=name)
    # Translators: {move} is what was typed. {reason} is one of the sentences in lower case.
    return tr("{move}: {reason}", move=name, reason=reason)


def two_meanings(meanings: list[str], spellings: list[str]) -> str:
    """Return the reason for refusing a move or a line that is legal in two different readings."""
    return tr(
        "that could mean {one}, or {other}. "
        "Write {one_typed} for the first, or {other_typed} for the second.",
        one=meanings[0],
        other=meanings[1],
        one_typed=spellings[0].lower(),
        other_typed=spellings[1].lower(),
    )


def _read_part(part: str) -> Iterator[TypedMove]:
    """Read the moves in a part of the line that has no comma or other separator in it."""
    words = ">".join(side.strip() for side in part.split(">")).split()
    places_from = [0] * (len(words) + 1)  # How many words in a row name places.
    for index, word in reversed(list(enumerate(words))):
        if word in _WORDS or word.isdecimal():
            places_from[index] = places_from[index + 1] + 1
    index = 0
    while index < len(words):
        word, places = words[index], places_from[index]
        if ">" in word:
            taken = word.split(">")
        elif places:
            taken = words[index : index + (places if places % 2 else 2)]
        elif _read_card(word) and places_from[index + 1] == 1:
            taken = words[index : index + 2]
        else:
            taken = [word]
        is_card_pair = index == 0 and len(words) == 2 and _read_card(words[1]) is not None
        yield _read_move(word if ">" in word else " ".join(taken), taken, is_card_pair)
        index += 1 if ">" in word else len(taken)


def _read_card(word: str) -> Card | None:
    found = _SUIT_FIRST.fullmatch(word)
    return read_card(found[2] + found[1] if found else word)


def _read_move(text: str, words: list[str], is_card_pair: bool) -> TypedMove:
    match [_read_card(word) or _WORDS.get(word) or _DRAWINGS.get(word) for word in words]:
        case [Drawing() as drawing]:
            return TypedMove(text, drawing)
        case [Place(Zone.WASTE)]:
            return TypedMove(text, WASTE)
        case [Card() as card]:
            return TypedMove(text, card, pairs_with_next=is_card_pair)
        case [Card() | Place() as source, Card() | Place() | Landing() as target] if source != HOME:
            return TypedMove(text, source, target)
    return TypedMove(text, None)
