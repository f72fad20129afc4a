"""Finding a board's lines in pasted text. Which card is in which pile is for `board_piles`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from winery.engine.cards import ACE, DECK, RANK_LETTERS, Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.text import normalise, quoted, read_card, visible

_WRAPPING = re.compile(r"```(?:[a-z]*$)?|^ *>+|[`\"'“”‘’\[\]]|\*\*|\.(?= *$)", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_SENTENCE_END = re.compile(r"\. +(?=(?:cell [a-d]|foundations|pile \d+):)", re.IGNORECASE)
_LOST_BREAK = re.compile(r" (?=:(?: |$)|freecells:)", re.IGNORECASE)
_GAP = re.compile(r"[\s,;|]+")
_PILE = r"(?:pile|col(?:umn)?|stack|cascade|tableau|row|[cpt])"
_LABEL = re.compile(
    r"(?P<foundations>foundations?|founds?|home)(?: ?:| |$)"
    r"|(?:(?:free ?)?cell ?(?P<cell>[a-d1-4])|(?P<letter>[a-d])) ?:"
    r"|(?P<cells>free ?cells?|cells?|fc|reserves?)(?: ?:| |$)"
    rf"|(?:{_PILE} ?)?#?(?P<pile>[0-9]{{1,4}})(?: ?[:.)]| |$)"
    r"|(?:pile ?)?:"
)
_FOUNDATION = re.compile(r"([cdhs])-(10|[0-9atjqk])")
_NOTHING = re.compile(r"--?[cdhs]?|\*|_+|\.+|empty|none")
_RULE = re.compile(r"[\s|]*:?-+:?(?:[\s|]+:?-+:?)*[\s|]*")
_TABLE_ROW = re.compile(r"[^|]\|[^|]")
_ROUND_BULLET = re.compile(r"^( *)[•+](?= |$)")


class Row(NamedTuple):
    """A line of cards, which is a pile or runs across the piles. Or a blank line."""

    cards: tuple[Card | None, ...] = ()
    """None where a dash stands for no card."""
    text: str = ""
    """With its spacing as it was pasted."""
    is_labelled: bool = False
    number: int | None = None

    @property
    def is_blank(self) -> bool:
        return not (self.cards or self.is_labelled)


@dataclass
class Draft:
    titles: list[str] = field(default_factory=list)
    foundations: dict[Suit, int] | None = None
    cells: list[Card | None] | None = None
    heading: Row | None = None
    """The piles' numbers, written across the top."""
    rows: list[Row] = field(default_factory=list)
    line_numbers: set[int] = field(default_factory=set)
    """Of the text's lines that are part of the board, from 1."""

    @property
    def has_begun(self) -> bool:
        return bool(self.rows) or (self.foundations, self.cells, self.heading) != (None,) * 3

    @property
    def missing(self) -> list[Card]:
        seen = {card for row in self.rows for card in row.cards} | set(self.cells or ())
        home = self.foundations or {}
        return [card for card in DECK if card not in seen and card.rank > home.get(card.suit, 0)]


class _Line(NamedTuple):
    number: int
    text: str
    label: re.Match[str] | None
    words: list[str]
    """Those after the label, normalised."""


def read_draft(text: str, skip: int = 0) -> Draft:
    """The first board in the text. `skip` lines above it that look like cards count as titles."""
    draft, is_whole = Draft(), False
    for line in _without_rules(_lines(text)):
        if not (line.label or line.words):
            if draft.has_begun and not line.text.strip():
                draft.rows.append(Row())
                draft.line_numbers.add(line.number)
        elif is_whole and not _may_follow_whole_board(line):
            break
        elif _is_heading(line):
            draft.heading = Row((None,) * (len(line.words) + 1), line.text)
            draft.line_numbers.add(line.number)
        elif _is_prose(line, draft):
            if not any(row.cards for row in draft.rows):
                draft.titles.append(normalise(line.text))
        elif skip and not (draft.has_begun or line.label):
            skip -= 1
            draft.titles.append(normalise(line.text))
        else:
            try:
                _add(draft, line)
            except BadBoard as error:
                if draft.foundations is None and {card.rank for card in draft.missing} == {ACE}:
                    break  # Whole, if the game's aces start at home.
                raise BadBoard(f"Line {line.number} of the board: {error}") from None
            if sum(not row.is_blank for row in draft.rows) > len(DECK):
                raise BadBoard(f"That is too long to be a board: it has over {len(DECK)} lines.")
            draft.line_numbers.add(line.number)
            is_whole = not draft.missing
    return draft


def likely_line_numbers(text: str) -> set[int]:
    """Of the lines that look like part of a board, for text in which none can be read."""
    return {
        line.number
        for line in _lines(text)
        if _is_heading(line) or not _is_prose(line, Draft(cells=[]))
    }


def _without_rules(lines: Iterable[_Line]) -> Iterator[_Line]:
    """The dashes under the piles' numbers, or under a table's top row, are no empty pile."""
    is_under_heading = is_under_top = was_in_table = False
    for line in lines:
        is_in_table = bool(_TABLE_ROW.search(line.text))
        may_be_rule = is_under_heading or (is_under_top and is_in_table)
        if not (may_be_rule and _RULE.fullmatch(line.text)):
            yield line
        if line.text.strip():
            is_under_heading, is_under_top = _is_heading(line), is_in_table and not was_in_table
            was_in_table = is_in_table


def _lines(text: str) -> Iterator[_Line]:
    text = visible(unicodedata.normalize("NFKC", _COLOUR.sub("", text)))
    for number, whole in enumerate(text.splitlines(), 1):
        # A picture's alt text is one long line, and so is a board that has lost its line breaks.
        for part in (_LOST_BREAK if whole.count(" :") > 4 else _SENTENCE_END).split(whole):
            bare = _WRAPPING.sub(lambda found: " " * len(found[0]), part)
            bare = _ROUND_BULLET.sub(r"\1-", bare)
            if "```" in part and not bare.strip():
                continue
            tidy = _GAP.sub(" ", normalise(bare)).strip()
            if tidy.startswith(("- ", "* ")) and _LABEL.match(tidy, 2):
                tidy = tidy[2:]
            label = _LABEL.match(tidy)
            yield _Line(number, bare, label, tidy[label.end() if label else 0 :].split())


def _count_cards(line: _Line) -> int:
    return sum(read_card(word) is not None for word in line.words)


def _count_known(line: _Line) -> int:
    marks = (_NOTHING.fullmatch(word) or _FOUNDATION.fullmatch(word) for word in line.words)
    return _count_cards(line) + sum(map(bool, marks))


def _may_follow_whole_board(line: _Line) -> bool:
    """An empty place may, and so may a second board, which is then refused. Moves may not."""
    label = line.label
    if _count_known(line) < len(line.words):
        return False
    if _count_cards(line):
        return bool(label and not label["pile"])
    return bool(line.words or (label and label[0].endswith((":", ".", ")"))))


def _is_heading(line: _Line) -> bool:
    counting = [str(number) for number in range(2, len(line.words) + 2)]
    return bool(line.label and line.label["pile"] == "1" and counting) and line.words == counting


def _is_prose(line: _Line, draft: Draft) -> bool:
    known, label = 2 * _count_known(line), line.label
    if label and not line.words:
        return not (label[0].endswith(":") or draft.has_begun)
    if label and label[0].endswith(":") and (draft.has_begun or label["foundations"]):
        return False
    return known < len(line.words) or (known == len(line.words) and not draft.has_begun)


def _add(draft: Draft, line: _Line) -> None:
    label = line.label
    if label and label["foundations"]:
        if draft.foundations is not None:
            raise BadBoard("the foundations are given twice.")
        draft.foundations = _read_foundations(line.words)
        return
    cards = [None if _NOTHING.fullmatch(word) else _card(word) for word in line.words]
    if label and label["cells"]:
        if draft.cells is not None:
            raise BadBoard("the cells are given twice.")
        draft.cells = _as_placed(cards, line.text)
    elif label and (name := label["cell"] or label["letter"]):
        index, cells = "abcd1234".index(name) % 4, draft.cells or []
        cells += [None] * (index + 1 - len(cells))
        if cells[index] or len(cards) > 1:
            raise BadBoard(f"cell {name} is given more than one card.")
        cells[index], draft.cells = next(iter(cards), None), cells
    else:
        number = int(label["pile"]) if label and label["pile"] else None
        draft.rows.append(Row(tuple(cards), line.text, bool(label), number))


def _as_placed(cards: list[Card | None], text: str) -> list[Card | None]:
    """With an empty cell for each blank. Freecell Solver gives a cell four spaces, others three."""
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


def _card(word: str) -> Card:
    if card := read_card(word):
        return card
    raise BadBoard(f"{quoted(word)} is not a card; write rank then suit, as in 8D or 10♥.")


def _read_foundations(words: list[str]) -> dict[Suit, int]:
    foundations: dict[Suit, int] = {}
    for word in words:
        if _NOTHING.fullmatch(word):
            continue
        if found := _FOUNDATION.fullmatch(word):
            letter = {"10": "T", "1": "A"}.get(found[2], found[2].upper())
            rank, suit = RANK_LETTERS.index(letter), Suit("cdhs".index(found[1]))
        elif card := read_card(word):
            rank, suit = card
        else:
            raise BadBoard(f"{quoted(word)} is not a foundation; write suit then rank, as in H-5.")
        if suit in foundations:
            raise BadBoard(f"the {suit.symbol} foundation is given twice.")
        foundations[suit] = rank
    return foundations
