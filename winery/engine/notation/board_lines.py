"""The first stage of reading a pasted board: find its lines, and parse their labels and cards."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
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
    r"(?P<foundations>foundations?|founds?|home)(?: ?:| |$)"
    r"|base ?:? ?(?P<base>10|[2-9atjqk?]|none)$"
    r"|(?:(?P<stock>talon|stock)|(?P<waste>waste)) ?:"
    r"|(?:(?:free ?)?cell ?(?P<cell>[a-d1-4])|(?P<letter>[a-d])) ?:"
    r"|(?P<cells>free ?cells?|cells?|fc|reserves?)(?: ?:| |$)"
    rf"|(?:{_PILE} ?)?#?(?P<pile>[0-9]{{1,4}})(?: ?[:.)]| |$)"
    r"|(?:pile ?)?:"
    rf"|(?P<continued>{CONTINUED})"
)
_FOUNDATION = re.compile(r"([cdhs])-(10|[0-9atjqk])")
_FACE_DOWN = re.compile(r"<(.+)>")
_HIDDEN = re.compile(r"(?:^|[ <])\?+(?:$|[ >])|face down|^\d+ cards?$")
"""This matches how an export, a text board and alt text write cards that are unseen."""
_NO_CARD = re.compile(r"--?[cdhs]?|\*|_+|\.+|empty|none")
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
    line_numbers: set[int] = field(default_factory=set)
    """The numbers of the text's lines that belong to the board, counted from 1."""
    skipped: "Line | None" = None
    """The first line that was taken for ordinary text, but may have been meant as a pile."""
    base: int = ACE
    face_down: set[Card] = field(default_factory=set)
    stock: list[Card] | None = None
    waste: list[Card] = field(default_factory=list)

    @property
    def has_begun(self) -> bool:
        return (
            bool(self.rows)
            or (self.foundations, self.cells, self.stock, self.heading) != (None,) * 4
        )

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
        extra = sum(map(bool, cards)) + sum(self.cards_home) + len(self.missing) - len(DECK)
        return len(self.missing) + extra


class Line(NamedTuple):
    number: int
    text: str
    label: re.Match[str] | None
    words: list[str]
    """The normalised words that follow the label."""
    known: int
    """How many of them are cards, or stand for cards."""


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
                parsed.line_numbers.add(line.number)
        elif is_complete and not _may_follow_complete_board(line):
            break
        elif _is_heading(line):
            parsed.heading = Row((None,) * (len(line.words) + 1), line.text)
            parsed.line_numbers.add(line.number)
        elif _is_prose(line, parsed):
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
            parsed.line_numbers.add(line.number)
            is_complete = not parsed.missing
    return parsed


def likely_line_numbers(text: str) -> set[int]:
    """Return the numbers of the lines that look like a board's, when no board can be read."""
    return {
        line.number
        for line in islice(read_lines(text), _MOST_LINES)
        if _is_heading(line) or not _is_prose(line, ParsedBoard(cells=[]))
    }


def _without_dividers(lines: Iterable[Line]) -> Iterator[Line]:
    """Drop a line of dashes under the pile numbers or a table's first row. It is not a pile."""
    is_under_heading = is_under_first_row = was_in_table = False
    for line in lines:
        is_in_table = bool(_TABLE_ROW.search(line.text))
        may_be_divider = is_under_heading or (is_under_first_row and is_in_table)
        if not (may_be_divider and _DIVIDER.fullmatch(line.text)):
            yield line
        if line.text.strip():
            is_under_heading = _is_heading(line)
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
            if cleaned.startswith(("- ", "* ")) and _LABEL.match(cleaned, 2):
                cleaned = cleaned[2:]
            label = _LABEL.match(cleaned)
            words = cleaned[label.end() if label else 0 :].split()
            yield Line(number, plain, label, words, sum(map(_is_board_word, words)))


def _is_board_word(word: str) -> bool:
    is_hidden = word == "??" or _FACE_DOWN.fullmatch(word)
    return bool(
        is_hidden or read_card(word) or _NO_CARD.fullmatch(word) or _FOUNDATION.fullmatch(word)
    )


def _may_follow_complete_board(line: Line) -> bool:
    """Accept an empty place, or a second board (so that it is refused), but not a move list."""
    label = line.label
    if line.known < len(line.words):
        return False
    if any(map(read_card, line.words)):
        return bool(label and not label["pile"])
    return bool(line.words or (label and label[0].endswith((":", ".", ")"))))


def _is_heading(line: Line) -> bool:
    is_in_order = all(word == str(number) for number, word in enumerate(line.words, 2))
    return bool(line.label and line.label["pile"] == "1" and line.words) and is_in_order


def _is_prose(line: Line, parsed: ParsedBoard) -> bool:
    """Return whether the line is ordinary text, mostly by its share of words that are not cards."""
    known, label = line.known, line.label
    if label and not line.words:
        return not (label[0].endswith(":") or label["base"] or parsed.has_begun)
    if label and label[0].endswith(":") and (parsed.has_begun or label["foundations"]):
        return False
    unknown = len(line.words) - known
    return known < unknown or (known == unknown and not parsed.has_begun)


def _add_line(parsed: ParsedBoard, line: Line) -> None:
    label = line.label
    if label and label["foundations"]:
        if parsed.foundations is not None:
            raise BadBoard(tr("the foundations are given twice."))
        parsed.foundations = _read_foundations(line.words)
        return
    if not (label or parsed.has_begun) and any(map(_FOUNDATION.fullmatch, line.words)):
        parsed.foundations = _read_foundations(list(filter(_FOUNDATION.fullmatch, line.words)))
        if others := [word for word in line.words if not _FOUNDATION.fullmatch(word)]:
            parsed.cells = [None if _NO_CARD.fullmatch(c) else _require_card(c) for c in others]
        return
    if label and label["base"]:
        parsed.base = (read_card(label["base"] + "s") or DECK[0]).rank
        return
    if _HIDDEN.search(" ".join(line.words)):
        raise BadBoard(tr("it hides some cards, so the board cannot be played."))
    cards = [None if _NO_CARD.fullmatch(word) else _require_card(word) for word in line.words]
    hidden = zip(cards, map(_FACE_DOWN.fullmatch, line.words), strict=True)
    parsed.face_down.update(card for card, is_face_down in hidden if card and is_face_down)
    if label and label["stock"]:
        parsed.stock = [*(parsed.stock or ()), *filter(None, cards)]
    elif label and label["waste"]:
        parsed.waste += filter(None, cards)
    elif label and label["cells"]:
        if parsed.cells is not None:
            raise BadBoard(tr("the cells are given twice."))
        parsed.cells = _with_blank_cells(cards, line.text)
    elif label and (name := label["cell"] or label["letter"]):
        index, cells = "abcd1234".index(name) % 4, parsed.cells or []
        cells += [None] * (index + 1 - len(cells))
        if cells[index] or len(cards) > 1:
            raise BadBoard(tr("cell {name} is given more than one card.", name=name))
        cells[index], parsed.cells = next(iter(cards), None), cells
    elif label and label["continued"] and parsed.rows:
        parsed.rows[-1] = parsed.rows[-1]._replace(cards=(*parsed.rows[-1].cards, *cards))
    else:
        number = int(label["pile"]) if label and label["pile"] else None
        parsed.rows.append(Row(tuple(cards), line.text, bool(label), number))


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


def _require_card(word: str) -> Card:
    found = _FACE_DOWN.fullmatch(word)
    if card := read_card(found[1] if found else word):
        return card
    raise BadBoard(
        tr("{text} is not a card; write rank then suit, as in 8D or 10♥.", text=quoted(word))
    )


def _read_foundations(words: list[str]) -> dict[Suit, int]:
    foundations: dict[Suit, int] = {}
    for word in words:
        if _NO_CARD.fullmatch(word):
            continue
        if found := _FOUNDATION.fullmatch(word):
            letter = {"10": "T", "1": "A"}.get(found[2], found[2].upper())
            rank, suit = RANK_LETTERS.index(letter), Suit("cdhs".index(found[1]))
        elif card := read_card(word):
            rank, suit = card
        else:
            raise BadBoard(
                tr(
                    "{text} is not a foundation; write suit then rank, as in H-5.",
                    text=quoted(word),
                )
            )
        if suit in foundations:
            raise BadBoard(tr("the {symbol} foundation is given twice.", symbol=suit.symbol))
        foundations[suit] = rank
    return foundations
