"""What a pasted board can be: which position, and of which game."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from winery.engine.cards import ACE, DECK, KING, Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.notation.board_lines import Draft, likely_line_numbers, read_draft
from winery.engine.notation.board_piles import Layout, layouts
from winery.engine.position import Position
from winery.engine.rules import GAMES, Rules
from winery.engine.text import counted, listed

LARGEST_BOARD = 16 * 1024

_MOST_STRAY_LINES = 3
_OUR_OWN_NAME = re.compile(r"\bwinery\s*(?:app|bot|deal(?= [a-z])|export|import)\b|/winery")
_NAMES = {re.compile(rf"\b{rules.id.replace('-', '.?')}"): rules for rules in GAMES.values()}


class Reading(NamedTuple):
    position: Position
    layout: str
    """What was taken for the piles: `Lines`, `Columns` or `Blank lines too`."""
    other_games: tuple[Rules, ...] = ()
    """If the game is a guess, the others that these cards could be laid out for."""


def board_readings(text: str, rules: Rules | None = None) -> list[Reading]:
    """One reading, or several if the text fits each as well. Raises `BadBoard` if there is none."""
    if len(text.encode(errors="replace")) > LARGEST_BOARD:
        raise BadBoard(f"That is too long to be a board: the limit is {LARGEST_BOARD // 1024} KiB.")
    return _find_board(text, rules)[1]


def board_alone(text: str, rules: Rules | None = None) -> str:
    """The board's own lines, without its title or the talk round it. It need not be a good one."""
    try:
        numbers = _find_board(text, rules)[0].line_numbers
    except BadBoard:
        numbers = likely_line_numbers(text)
    lines = (line for number, line in enumerate(text.splitlines(), 1) if number in numbers)
    return "\n".join(lines).strip("\n")


def _find_board(text: str, rules: Rules | None) -> tuple[Draft, list[Reading]]:
    faults = []
    for skip in range(_MOST_STRAY_LINES + 1):  # A remark above may look like cards.
        try:
            draft = read_draft(text, skip)
            return draft, _readings(draft, rules)
        except BadBoard as fault:
            faults.append(fault)
    raise faults[0]


def _readings(draft: Draft, rules: Rules | None) -> list[Reading]:
    groups, named = layouts(draft), _named_games(draft)
    games = [rules] if rules else list(GAMES.values())
    for allowed in ([] if rules else [[game] for game in named]) + [games]:
        for group in groups:
            if found := [one for layout in group if (one := _reading(draft, layout, allowed))]:
                return found

    def nearness(attempt: tuple[Layout, Rules]) -> tuple[bool, ...]:
        layout, game = attempt
        return len(layout.piles) == game.piles, _cells_fit(draft, game), game in named

    # Nothing fits, so say what is wrong with the nearest.
    layout, game = max(((one, game) for one in groups[0] for game in games), key=nearness)
    return [Reading(_checked(draft, layout, game), layout.name)]


def _reading(draft: Draft, layout: Layout, games: Iterable[Rules]) -> Reading | None:
    positions = []
    for game in games:
        with suppress(BadBoard):
            positions.append(_checked(draft, layout, game))
    if not positions:
        return None

    def likelihood(position: Position) -> tuple[bool, ...]:
        game = position.rules
        is_exact = game.piles == len(layout.piles)
        return is_exact, _cells_fit(draft, game), _looks_dealt(position), not game.deals_to_cells

    best = max(positions, key=likelihood)
    others = (one.rules for one in positions if one is not best and one.piles == best.piles)
    return Reading(best, layout.name, tuple(others))


def _named_games(draft: Draft) -> list[Rules]:
    """The nearest title's first. A game is passed over if the board lacks its cells."""
    titles = _OUR_OWN_NAME.sub("", "\n".join(draft.titles).replace("free cell", "freecell"))
    named = []
    for title in reversed(titles.splitlines()):
        starts = {game: at.start() for name, game in _NAMES.items() if (at := name.search(title))}
        named += sorted(starts, key=starts.__getitem__)
    return [
        game
        for game in dict.fromkeys(named)
        if draft.cells is not None or not (game.cells and game.deals_to_cells)
    ]


def _cells_fit(draft: Draft, rules: Rules) -> bool:
    if draft.cells is None and draft.foundations is None and not rules.deals_to_cells:
        return True  # FreeCell's deals are usually written as piles alone.
    return bool(rules.cells) == (draft.cells is not None)


def _looks_dealt(position: Position) -> bool:
    """Whether it bears the marks of a game that is dealt in a way of its own."""
    rules, piles = position.rules, position.piles
    home = [rank for rank in position.foundations if rank]
    if not rules.aces_home or len(home) != rules.aces_home:
        return False
    if rules.deals_home:
        return max(map(len, piles)) <= (len(DECK) - rules.aces_home) // rules.piles
    sunk = all(list(pile) == sorted(pile, key=lambda card: card.rank != KING) for pile in piles)
    is_even = len(set(map(len, piles))) == 1 and max(home) == ACE
    return is_even and (sunk or not rules.sinks_kings)


def _checked(draft: Draft, layout: Layout, rules: Rules) -> Position:
    piles = layout.piles + ((),) * min(layout.spare, rules.piles - len(layout.piles))
    if not piles:
        raise BadBoard(
            "No piles were found: a board has a line of cards for each, like : JD 9S JS."
        )
    if len(piles) != rules.piles:
        advice = "; write an empty pile as a colon alone" if len(piles) < rules.piles else ""
        raise BadBoard(
            f"The board has {counted(len(piles), 'pile')}, "
            f"but {rules.name} has {rules.piles}{advice}."
        )
    position = Position(rules, piles, _cells(draft, rules), _foundations(draft, rules))
    seen = Counter(card for cards in (*piles, position.cells) for card in cards)
    seen.update(card for card in DECK if position.is_home(card))
    faults = []
    if repeated := [card for card in DECK if seen[card] > 1]:
        faults.append(f"has {listed(repeated)} more than once")
    if missing := [card for card in DECK if not seen[card]]:
        faults.append(f"is missing {listed(missing)}")
    if faults:
        raise BadBoard(f"The board {', and '.join(faults)}.")
    return position


def _cells(draft: Draft, rules: Rules) -> tuple[Card | None, ...]:
    cells = draft.cells or []
    if any(cells[rules.cells :]):
        cells = [card for card in cells if card]  # The blanks only lined it up.
    if any(cells[rules.cells :]):
        raise BadBoard(
            f"The board has {counted(len(cells), 'cell')}, "
            f"but {rules.name} has {rules.cells or 'none'}."
        )
    return (*cells, *[None] * rules.cells)[: rules.cells]


def _foundations(draft: Draft, rules: Rules) -> tuple[int, ...]:
    """The cards that a game deals home need not be written."""
    if draft.foundations is not None:
        return tuple(draft.foundations.get(suit, 0) for suit in Suit)
    missing = draft.missing
    counts = tuple(sum(card.suit == suit for card in missing) for suit in Suit)
    are_lowest = all(card.rank <= counts[card.suit] for card in missing)
    as_dealt = sum(map(bool, counts)) == rules.aces_home and (rules.deals_home or max(counts) == 1)
    return counts if are_lowest and as_dealt else (0, 0, 0, 0)
