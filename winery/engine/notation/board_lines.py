"""The first stage of reading a pasted board: find its lines, and parse their labels and cards."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import filterfalse, islice
from typing import NamedTuple

from winery.engine.cards import ACE, DECK, ORDERS, RANK_LETTERS, Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.text import normalise, quoted, read_card, with_latin_letters
from winery.engine.vocabulary import with_card_codes, with_english_words
from winery.words import tr

_MOST_LINES, _MOST_WORDS = 500, 700
"""Lines are counted up to the board's end. Its words may be 12 columns of 52 cards and dashes."""
CONTINUED = "↳"
"""Begins a line that holds more cards of the pile on the line before it."""
_MARKUP = re.compile(r"```(?:[a-z]*$)?|^ *>+|[`\"'“”‘’\[\]]|\*\*|\.(?= *$)", re.IGNORECASE)
_ANSI_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_EMPTY_BOX = re.compile(r"\[ +\]|\( +\)")
_NEXT_LABEL = re.compile(
    r"\. +(?=\w+(?: [a-d]| \d+)?:)"
    r"|(?<=[^\s*>•+`])(?<!free)[ \t]+(?=(?:foundations?|home|(?:free ?)?cells):)",
    re.IGNORECASE,
)
_MISSING_NEWLINE = re.compile(r" (?=:(?: |$)|freecells:)", re.IGNORECASE)
_GAP = re.compile(r"[\s,;|]+")
_PILE = r"(?:pile|col(?:umna?|onne|una)?|spalte|stack|cascade|tableau|row|[cpt])"
_LABEL = re.compile(
    r"(?:[-*] )?(?:(?P<foundations>foundations?|founds?|home)(?: ?:| |$)"
    r"|base ?:? ?(?P<base>10|[2-9atjqk?]|none)$"
    r"|(?:(?P<stock>talon|stock)|(?P<waste>waste)) ?:"
    r"|(?:(?:free ?)?cell ?|(?=[a-d]))(?P<cell>[a-d1-4]) ?:"
    r"|(?P<cells>free ?cells?|cells?|fc|reserves?)(?: ?:| |$)"
    rf"|(?:{_PILE} ?)?#?(?P<pile>[0-9]{{1,4}})(?: ?[:.)]| |$)"
    r"|(?:pile ?)?(?P<unnumbered>:)"
    rf"|(?P<continued>{CONTINUED}))"
)
_FOUNDATION = re.compile(r"([cdhs])-(10|[0-9atjqk])")
_FACE_DOWN = re.compile(r"<(.+)>")
_HIDDEN = re.compile(r"(?:^|[ <])\?+(?:$|[ >])|face down|^\d+ cards?$")
"""This matches how an export, a text board and alt text write cards that are unseen."""
_NO_CARD = re.compile(r"--?[cdhs]?|\*|_+|\.+|empty|none")
_BOARD_WORD = re.compile(
    rf"(?:10|[2-9atjqk])[cdhs]|\?\?|<.+>|{_NO_CARD.pattern}|{_FOUNDATION.pattern}"
)
_NUMBERS = [str(number) for number in range(2, len(DECK))]
_DIVIDER = re.compile(r"[\s|]*:?-+:?(?:[\s|]+:?-+:?)*[\s|]*")
_TABLE_ROW = re.compile(r"[^|]\|[^|]")
_ROUND_BULLET = re.compile(r"^( *)[•+](?= |$)")


class Row(NamedTuple):
    """One line of the board. It is a pile, a row of cards across the piles, or a blank line."""

    cards: tuple[Card | None, ...] = ()
    """The cards on the line, with None wherever a dash stands for a missing card."""
    text: str = ""
    """The line with its original spacing, which shows the column that each card is in."""
    is_labelled: bool = False
    number: int | None = None

    @property
    def is_blank(self) -> bool:
        return not (self.cards or self.is_labelled)


@dataclass
class ParsedBoard:
    """What the lines of a board say, before it is known which cards form each pile."""

    titles: list[str] = field(default_factory=list)
    foundations: dict[Suit, int] | None = None
    cells: list[Card | None] | None = None
    heading: Row | None = None
    """The line of pile numbers above the columns, if there is one."""
    rows: list[Row] = field(default_factory=list)
    skipped: "Line | None" = None
    """The first line that was taken for ordinary text, but may have been meant as a pile."""
    base: int = ACE
    face_down: set[Card] = field(default_factory=set)
    stock: list[Card] | None = None
    waste: list[Card] = field(default_factory=list)

    @property
    def has_begun(self) -> bool:
        has_labels = (self.foundations, self.cells, self.stock) != (None,) * 3
        return bool(self.rows or self.heading or has_labels)

    @property
    def cards_home(self) -> tuple[int, ...]:
        """How many cards of each suit the foundations hold."""
        ranks = ((self.foundations or {}).get(suit, 0) for suit in Suit)
        return tuple(rank and ORDERS[self.base][rank] for rank in ranks)

    @property
    def missing(self) -> list[Card]:
        seen = {card for row in self.rows for card in row.cards} | set(self.cells or ())
        seen.update(self.stock or (), self.waste)
        home, order = self.cards_home, ORDERS[self.base]
        return [card for card in DECK if card not in seen and order[card.rank] > home[card.suit]]

    @property
    def count_wrong(self) -> int:
        """How many cards are missing or are there more than once."""
        cards = [card for row in self.rows for card in row.cards] + (self.cells or [])
        missing = len(self.missing)
        repeated = sum(map(bool, cards)) + sum(self.cards_home) + missing - len(DECK)
        return missing + repeated


class Line(NamedTuple):
    number: int
    text: str
    words: list[str]
    """The normalised words that follow the label."""
    kind: str = ""
    """The group of `_LABEL` that the line starts with, or `heading` if it numbers the columns."""
    label: str = ""
    name: str = ""
    """The pile's number, the cell's name or the base's rank that the label gives."""


def parse_board(lines: Iterable[Line], skip: int = 0) -> ParsedBoard:
    """Parse the first board in the lines, treating the first `skip` lines of cards as titles."""
    parsed, is_complete, words = ParsedBoard(), False, 0
    for count, line in enumerate(_without_dividers(lines)):
        if count == _MOST_LINES:
            if is_complete:
                break
            raise BadBoard(tr("No board ends in the first {most} lines.", most=_MOST_LINES))
        if not (line.label or line.words):
            if parsed.has_begun and not line.text.strip():
                parsed.rows.append(Row())
        elif is_complete and not _may_follow_complete_board(line):
            break
        elif line.kind == "heading":
            parsed.heading = Row((None,) * (len(line.words) + 1), line.text)
        elif _is_prose(line, in_board=parsed.has_begun):
            if not any(row.cards for row in parsed.rows):
                parsed.titles.append(normalise(line.text))
            if not parsed.skipped and (parsed.rows or any(map(read_card, line.words))):
                parsed.skipped = line
        elif skip and not (parsed.has_begun or line.label):
            skip -= 1
            parsed.titles.append(normalise(line.text))
        elif (words := words + len(line.words)) > _MOST_WORDS:
            raise BadBoard(tr("That is too long to be a board: it has over 52 cards."))
        else:
            try:
                _add_line(parsed, line)
            except BadBoard as error:
                if parsed.foundations is None and {card.rank for card in parsed.missing} == {ACE}:
                    break  # Only aces are missing, and some games start with them at home.
                raise BadBoard(
                    tr("Line {line} of the board: {reason}", line=line.number, reason=error.words)
                ) from None
            if sum(not row.is_blank for row in parsed.rows) > len(DECK):
                raise BadBoard(tr("That is too long to be a board: it has over 52 lines."))
            is_complete = not parsed.missing
    return parsed


def extract_board(text: str) -> str:
    """Return the lines that look like a board's, even if that board is invalid."""
    lines = islice(read_lines(text), _MOST_LINES)
    kept = {one.number for one in lines if not _is_prose(one, in_board=True)}
    return "\n".join(line for at, line in enumerate(text.splitlines(), 1) if at in kept).strip("\n")


def _without_dividers(lines: Iterable[Line]) -> Iterator[Line]:
    """Drop a line of dashes under the pile numbers or a table's first row. It is not a pile."""
    is_under_heading = is_under_first_row = was_in_table = False
    for line in lines:
        is_in_table = bool(_TABLE_ROW.search(line.text))
        may_be_divider = is_under_heading or (is_under_first_row and is_in_table)
        if not (may_be_divider and _DIVIDER.fullmatch(line.text)):
            yield line
        if line.text.strip():
            is_under_heading = line.kind == "heading"
            is_under_first_row = is_in_table and not was_in_table
            was_in_table = is_in_table


def read_lines(text: str) -> Iterator[Line]:
    text = with_latin_letters(_ANSI_COLOUR.sub("", text))
    text = _EMPTY_BOX.sub(lambda found: "--".center(len(found[0])), text)
    for number, whole in enumerate(text.splitlines(), 1):
        # Split up a board on one line: a picture's alt text, or a paste that lost its newlines.
        for part in (_MISSING_NEWLINE if whole.count(" :") > 4 else _NEXT_LABEL).split(whole):
            plain = _MARKUP.sub(lambda found: " " * len(found[0]), part)
            plain = _ROUND_BULLET.sub(r"\1-", plain)
            if "```" in part and not plain.strip():
                continue
            cleaned = with_english_words(with_card_codes(normalise(plain)))
            cleaned = _GAP.sub(" ", cleaned).strip()
            if label := _LABEL.match(cleaned):
                words, kind = cleaned[label.end() :].split(), label.lastgroup or ""
                counts_up = label["pile"] == "1" and words and words == _NUMBERS[: len(words)]
                kind, name = "heading" if counts_up else kind, label[kind]
                yield Line(number, plain, words, kind, label[0], name)
            else:
                yield Line(number, plain, cleaned.split())


def _may_follow_complete_board(line: Line) -> bool:
    """Accept an empty place, or a second board (so that it is refused), but not a move list."""
    if not all(map(_BOARD_WORD.fullmatch, line.words)):
        return False
    if any(map(read_card, line.words)):
        return line.kind not in ("", "pile")
    return bool(line.words) or line.label.endswith((":", ".", ")"))


def _is_prose(line: Line, *, in_board: bool) -> bool:
    """Return whether the line is ordinary text, mostly by its share of words that are not cards."""
    has_colon = line.label.endswith(":")
    if line.label and not line.words:
        return not (has_colon or in_board or line.kind == "base")
    if line.kind == "heading" or (has_colon and (in_board or line.kind == "foundations")):
        return False
    known = sum(map(bool, map(_BOARD_WORD.fullmatch, line.words)))
    return 2 * known < len(line.words) or (2 * known == len(line.words) and not in_board)


def _add_line(parsed: ParsedBoard, line: Line) -> None:
    match line.kind:
        case "foundations" if parsed.foundations is not None:
            raise BadBoard(tr("the foundations are given twice."))
        case "foundations":
            parsed.foundations = _read_foundations(line.words)
        case "" if not parsed.has_begun and any(map(_FOUNDATION.fullmatch, line.words)):
            parsed.foundations = _read_foundations(filter(_FOUNDATION.fullmatch, line.words))
            cells = [word for word in line.words if not _FOUNDATION.fullmatch(word)]
            parsed.cells = _read_cards(parsed, cells) or None
        case "base":
            parsed.base = (read_card(line.name + "s") or DECK[0]).rank
        case "stock":
            parsed.stock = [*(parsed.stock or ()), *filter(None, _read_cards(parsed, line.words))]
        case "waste":
            parsed.waste += filter(None, _read_cards(parsed, line.words))
        case "cells" if parsed.cells is not None:
            raise BadBoard(tr("the cells are given twice."))
        case "cells":
            parsed.cells = _with_blank_cells(_read_cards(parsed, line.words), line.text)
        case "cell":
            index, cards = "abcd1234".index(line.name) % 4, _read_cards(parsed, line.words)
            parsed.cells = parsed.cells or []
            parsed.cells += [None] * (index + 1 - len(parsed.cells))
            if parsed.cells[index] or len(cards) > 1:
                raise BadBoard(tr("cell {name} is given more than one card.", name=line.name))
            parsed.cells[index] = cards[0] if cards else None
        case "continued" if parsed.rows:
            last = parsed.rows[-1]
            parsed.rows[-1] = last._replace(cards=(*last.cards, *_read_cards(parsed, line.words)))
        case _:
            number = int(line.name) if line.kind == "pile" else None
            row = Row(tuple(_read_cards(parsed, line.words)), line.text, bool(line.label), number)
            parsed.rows.append(row)


def _read_cards(parsed: ParsedBoard, words: list[str]) -> list[Card | None]:
    """Return each word's card, or None for a dash. Add those that are face down to the board."""
    if _HIDDEN.search(" ".join(words)):
        raise BadBoard(tr("it hides some cards, so the board cannot be played."))
    cards = []
    for word in words:
        face_down = _FACE_DOWN.fullmatch(word)
        cards.append(card := read_card(face_down[1] if face_down else word))
        if not (card or _NO_CARD.fullmatch(word)):
            shown = quoted(word)
            raise BadBoard(
                tr("{text} is not a card; write rank then suit, as in 8D or 10♥.", text=shown)
            )
        if card and face_down:
            parsed.face_down.add(card)
    return cards


def _with_blank_cells(cards: list[Card | None], text: str) -> list[Card | None]:
    """Insert None for each blank cell. Freecell Solver pads a cell to 4 spaces, others to 3."""
    gaps = _GAP.findall(text.partition(":")[2].rstrip(" \t,;|"))
    if len(gaps) != len(cards) or None in cards:
        return cards
    placed: list[Card | None] = []
    for gap, card in zip(gaps, cards, strict=True):
        if separators := len(gap.replace(" ", "")):
            blanks = separators - 1
        else:
            blanks = len(gap) // 4 if len(gap) % 4 == 2 else (len(gap) - 1) // 3
        placed += [*[None] * blanks, card]
    return placed


def _read_foundations(words: Iterable[str]) -> dict[Suit, int]:
    foundations: dict[Suit, int] = {}
    for word in filterfalse(_NO_CARD.fullmatch, words):
        if found := _FOUNDATION.fullmatch(word):
            letter = {"10": "T", "1": "A"}.get(found[2], found[2].upper())
            rank, suit = RANK_LETTERS.index(letter), Suit("cdhs".index(found[1]))
        elif card := read_card(word):
            rank, suit = card
        else:
            shown = quoted(word)
            raise BadBoard(
                tr("{text} is not a foundation; write suit then rank, as in H-5.", text=shown)
            )
        if suit in foundations:
            raise BadBoard(tr("the {symbol} foundation is given twice.", symbol=suit.symbol))
        foundations[suit] = rank
    return foundations
