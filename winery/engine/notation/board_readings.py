"""The last stage of reading a pasted board: choose its layout and game, or say what is wrong."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise, product, tee
from typing import NamedTuple

from winery.engine.cards import ACE, DECK, KING, Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.notation.board_lines import (
    ParsedBoard,
    Row,
    likely_line_numbers,
    parse_board,
    read_lines,
)
from winery.engine.notation.board_piles import (
    Arrangement,
    is_set_apart,
    possible_arrangements,
    split_top_row,
    with_top_row,
)
from winery.engine.position import Position
from winery.engine.rules import GAMES, OPEN_GAMES, FaceDown, Rules
from winery.engine.text import quoted
from winery.words import all_of, tr, tr_count

LARGEST_BOARD = 16 * 1024

_MAX_SKIPPED_LINES = 3
_BOT_NAME = re.compile(r"\bwinery\s*(?:app|bot|deal(?= [a-z])|export|import)\b|/winery")
"""This matches "Winery" where it is the name of the bot or a command, and not of the game."""
_TITLES = {
    re.compile(r"\b" + r"[\W_]?".join(rules.id.replace("-", ""))): rules for rules in GAMES.values()
}
"""A game's name may have a space or punctuation anywhere in it, as in `Castle's End`."""
_UNCLEAR_TOP_ROW = tr(
    "It is not clear which cards of the top row are in cells and which are home; "
    "write them on two lines that start with Freecells: and Foundations:."
)


class Reading(NamedTuple):
    position: Position
    layout: str
    """How the piles were found in the text: `Lines`, `Columns` or `Blank lines too`."""
    other_games: tuple[Rules, ...] = ()
    """If the game was guessed, these are the other games that the board also fits."""


def board_readings(text: str, rules: Rules | None = None) -> list[Reading]:
    """Return the most likely reading, or several if they tie. Raise `BadBoard` if none fits."""
    if len(text.encode(errors="replace")) > LARGEST_BOARD:
        size = LARGEST_BOARD // 1024
        raise BadBoard(tr("That is too long to be a board: the limit is {size} KiB.", size=size))
    return _find_board(text, rules)[1]


def extract_board(text: str, rules: Rules | None = None) -> str:
    """Return the board's lines without a title or other text, even if the board is invalid."""
    try:
        numbers = _find_board(text, rules)[0].line_numbers
    except BadBoard:
        numbers = likely_line_numbers(text)
    lines = (line for number, line in enumerate(text.splitlines(), 1) if number in numbers)
    return "\n".join(lines).strip("\n")


def _find_board(text: str, rules: Rules | None) -> tuple[ParsedBoard, list[Reading]]:
    problems = []
    # Text above the board may look like cards.
    for skip, lines in enumerate(tee(read_lines(text), _MAX_SKIPPED_LINES + 1)):
        parsed = ParsedBoard()
        try:
            parsed = parse_board(lines, skip)
            return parsed, _readings(parsed, rules)
        except BadBoard as error:
            problems.append(_with_skipped_line(error, parsed))
    raise problems[0]


def _with_skipped_line(error: BadBoard, parsed: ParsedBoard) -> BadBoard:
    if not (parsed.skipped and parsed.missing):
        return error
    return BadBoard(
        tr(
            "{problem} Line {line}, {text}, was not read as cards.",
            problem=error.words,
            line=parsed.skipped.number,
            text=quoted(parsed.skipped.text),
        )
    )


def _readings(parsed: ParsedBoard, rules: Rules | None) -> list[Reading]:
    """Read the board both with and without a top row of cells and foundations."""
    if not (split := split_top_row(parsed)):
        return _pile_readings(parsed, rules)
    top, below = split
    layouts = possible_arrangements(below)[0]
    is_apart = is_set_apart(parsed) or below.rows[0].is_labelled
    in_columns = [one for one in layouts if one.name == "Columns"]
    layouts = layouts if is_apart else in_columns
    on_screen = _top_row_readings(top, below, layouts, rules)
    has_gaps = _is_padded(parsed) and not _has_whole_columns(parsed)
    as_columns = [one for one in on_screen if one.layout == "Columns"]
    if as_columns and (has_gaps or is_set_apart(parsed)):
        return as_columns
    try:
        plain = _pile_readings(parsed, rules)
    except BadBoard:
        if not on_screen:
            _check_top_row_board(parsed, top, below, layouts, rules)
            raise
        return on_screen
    return plain + [one for one in on_screen if all(one.layout != p.layout for p in plain)]


def _has_whole_columns(parsed: ParsedBoard) -> bool:
    """Return whether the first row could be the bottom cards of piles that stand in columns."""
    return any(one.name == "Columns" for one in possible_arrangements(parsed)[0])


def _open_games(rules: Rules | None) -> list[Rules]:
    return [rules] if rules else list(OPEN_GAMES)


def _top_row_readings(
    top: Row, below: ParsedBoard, layouts: list[Arrangement], rules: Rules | None
) -> list[Reading]:
    """Return a reading for each layout that makes a whole board with the top row."""
    named = _named_games(replace(below, cells=[]))
    games = sorted(_open_games(rules), key=lambda game: (game not in named, -game.cells))
    readings = []
    for layout in layouts:
        fitting = [game for game in games if layout.spare or game.piles == len(layout.piles)]
        for boards in (group for game in fitting for group in with_top_row(top, below, game)):
            allowed = [game for game in fitting[:1] if game in named] or fitting
            found = list(filter(None, (_best_reading(one, layout, allowed) for one in boards)))
            if len({reading.position for reading in found}) > 1:
                raise BadBoard(_UNCLEAR_TOP_ROW)
            if found:
                readings.append(found[0])
                break
    return readings


def _check_top_row_board(
    parsed: ParsedBoard,
    top: Row,
    below: ParsedBoard,
    layouts: list[Arrangement],
    rules: Rules | None,
) -> None:
    """Raise what is wrong with an invalid board, if it seems to have a top row."""
    games = _open_games(rules)
    if not layouts:
        if "   " in top.text.strip() and not _has_whole_columns(parsed) and _is_padded(below):
            raise BadBoard(tr("The cards do not line up in columns, or a column has a gap in it."))
        return
    layout = min(layouts, key=lambda one: min(abs(g.piles - len(one.piles)) for g in games))
    game = min(games, key=lambda game: (abs(game.piles - len(layout.piles)), -game.cells))
    boards = [board for group in with_top_row(top, below, game) for board in group]
    closest = min(boards, key=lambda board: board.count_wrong, default=None)
    is_closer = closest is not None and closest.count_wrong < parsed.count_wrong
    is_lines = any(len(parsed.rows) == one.piles for one in games) and not _is_padded(parsed)
    if (_has_whole_columns(parsed) or is_lines) and not (
        is_closer and game.piles == len(layout.piles)
    ):
        return
    if closest:
        _build_position(closest, layout, game)
    if len(top.cards) < len(layout.piles) or None in top.cards:
        raise BadBoard(_UNCLEAR_TOP_ROW)


def _is_padded(parsed: ParsedBoard) -> bool:
    """Return whether the rows have places with no card, as columns of unequal height do."""
    gaps = {len(gap) for row in parsed.rows for gap in re.findall(r"(?<! ) +(?=\S)", row.text)}
    has_empty_field = any(re.search(r"[\t,;|] *[\t,;|]", row.text) for row in parsed.rows)
    has_dash = any(None in row.cards[1:] for row in parsed.rows)
    return has_dash or has_empty_field or max(gaps, default=0) - min(gaps, default=0) > 2


def _pile_readings(parsed: ParsedBoard, rules: Rules | None) -> list[Reading]:
    groups, named = possible_arrangements(parsed), _named_games(parsed)
    hides_cards = bool(parsed.face_down) or parsed.stock is not None
    games = [rules] if rules else [game for game in GAMES.values() if game.is_open != hides_cards]
    named = [game for game in named if game in games]
    for allowed in ([] if rules else [[game] for game in named]) + [games]:
        for group in groups:
            readings = (_best_reading(parsed, arrangement, allowed) for arrangement in group)
            if found := list(filter(None, readings)):
                return found

    # Nothing fits, so build the closest candidate in order to raise the most useful error.
    pairs = product(groups[0], [g for g in games if g.chooses_base or parsed.base == ACE] or games)
    arrangement, game = max(pairs, key=lambda pair: (_shape_fits(parsed, *pair), pair[1] in named))
    return [Reading(_build_position(parsed, arrangement, game), arrangement.name)]


def _best_reading(
    parsed: ParsedBoard, arrangement: Arrangement, games: list[Rules]
) -> Reading | None:
    positions = []
    for game in games:
        with suppress(BadBoard):
            positions.append(_build_position(parsed, arrangement, game))
    if not positions:
        return None

    def likelihood(position: Position) -> tuple[bool, ...]:
        game = position.rules
        shape = _shape_fits(parsed, arrangement, game)
        return *shape, _looks_like_special_deal(position), not game.deals_to_cells

    best = max(positions, key=likelihood)
    others = (one.rules for one in positions if one is not best and one.piles == best.piles)
    return Reading(best, arrangement.name, tuple(others))


def _named_games(parsed: ParsedBoard) -> list[Rules]:
    """Return the games named above the board, nearest first, except those whose cells it lacks."""
    titles = _BOT_NAME.sub("", "\n".join(parsed.titles))
    named = []
    for title in reversed(titles.splitlines()):
        starts = {game: at.start() for name, game in _TITLES.items() if (at := name.search(title))}
        named += sorted(starts, key=starts.__getitem__)
    return [
        game
        for game in dict.fromkeys(named)
        if parsed.cells is not None or not (game.cells and game.deals_to_cells)
    ]


def _shape_fits(parsed: ParsedBoard, arrangement: Arrangement, rules: Rules) -> tuple[bool, bool]:
    """Return whether the board's piles suit the game, and whether its cells do."""
    piles_fit = len(arrangement.piles) == rules.piles
    if parsed.cells is None and parsed.foundations is None and not rules.deals_to_cells:
        return piles_fit, True  # FreeCell's deals are usually written as piles alone.
    return piles_fit, bool(rules.cells) == (parsed.cells is not None)


def _looks_like_special_deal(position: Position) -> bool:
    """Return whether the game starts with aces at home and the position looks like its deal."""
    rules, piles = position.rules, position.piles
    home = [rank for rank in position.foundations if rank]
    if not rules.aces_home or len(home) != rules.aces_home:
        return False
    if rules.deals_home:
        return max(map(len, piles)) <= (len(DECK) - rules.aces_home) // rules.piles
    kings_at_bottom = all(a.rank == KING for p in piles for a, b in pairwise(p) if b.rank == KING)
    is_even = len(set(map(len, piles))) == 1 and max(home) == ACE
    return is_even and (kings_at_bottom or not rules.sinks_kings)


def _build_position(parsed: ParsedBoard, arrangement: Arrangement, rules: Rules) -> Position:
    """Return the board as a position of this game, or raise `BadBoard` with what is wrong."""
    piles = arrangement.piles + ((),) * min(arrangement.spare, rules.piles - len(arrangement.piles))
    if not piles:
        raise BadBoard(
            tr("No piles were found: a board has a line of cards for each, like : JD 9S JS.")
        )
    if len(piles) != rules.piles:
        raise BadBoard(_wrong_number_of_piles(len(piles), rules))
    _check_rules_allow(parsed, rules)
    position = Position(
        rules,
        piles,
        _read_cells(parsed, rules),
        _read_foundations(parsed, rules),
        parsed.base if any(parsed.cards_home) else ACE,
        frozenset(parsed.face_down.intersection(card for pile in piles for card in pile[:-1])),
        tuple(parsed.stock or ()),
        tuple(parsed.waste),
    )
    seen = Counter(chain(*piles, position.cells, position.stock, position.waste))
    seen.update(card for card in DECK if position.is_home(card))
    repeated = [card for card in DECK if seen[card] > 1]
    missing = [card for card in DECK if not seen[card]]
    if repeated or missing:
        problem = _wrong_cards(repeated, missing)
        if rules.chooses_base and position.cards_home and parsed.base == ACE:
            problem = tr(
                "{problem} If the base is not the ace, add a line such as Base: 8.", problem=problem
            )
        raise BadBoard(problem)
    return position


def _wrong_cards(repeated: list[Card], missing: list[Card]) -> str:
    if not missing:
        return tr("The board has {cards} more than once.", cards=all_of(repeated))
    if not repeated:
        return tr("The board is missing {cards}.", cards=all_of(missing))
    return tr(
        "The board has {cards} more than once, and is missing {others}.",
        cards=all_of(repeated),
        others=all_of(missing),
    )


def _wrong_number_of_piles(count: int, rules: Rules) -> str:
    found = tr_count("{count} pile", "{count} piles", count)
    if count > rules.piles:
        return _wrong_number(found, rules.piles, rules)
    return tr(
        "The board has {found}, but {game} has {right}; write an empty pile as a colon alone.",
        found=found,
        game=rules.name,
        right=rules.piles,
    )


def _wrong_number(found: str, right: int, rules: Rules) -> str:
    if not right:
        return tr("The board has {found}, but {game} has none.", found=found, game=rules.name)
    return tr(
        "The board has {found}, but {game} has {right}.", found=found, game=rules.name, right=right
    )


def _check_rules_allow(parsed: ParsedBoard, rules: Rules) -> None:
    if parsed.base != ACE and not rules.chooses_base:
        raise BadBoard(
            tr("The board names a base, but in {game} the aces go home first.", game=rules.name)
        )
    if parsed.face_down and rules.face_down is FaceDown.NONE:
        raise BadBoard(tr("The board has face-down cards, but {game} has none.", game=rules.name))
    if (parsed.stock or parsed.waste) and not rules.stock:
        raise BadBoard(tr("The board has a stock, but {game} has none.", game=rules.name))


def _read_cells(parsed: ParsedBoard, rules: Rules) -> tuple[Card | None, ...]:
    cells = parsed.cells or []
    if any(cells[rules.cells :]):
        cells = [card for card in cells if card]  # The blanks were padding, not empty cells.
    if any(cells[rules.cells :]):
        found = tr_count("{count} cell", "{count} cells", len(cells))
        raise BadBoard(_wrong_number(found, rules.cells, rules))
    return (*cells, *[None] * rules.cells)[: rules.cells]


def _read_foundations(parsed: ParsedBoard, rules: Rules) -> tuple[int, ...]:
    """Return the foundations. If none are given, infer the cards that the game deals to them."""
    if parsed.foundations is not None:
        return parsed.cards_home
    missing = parsed.missing
    counts = tuple(sum(card.suit == suit for card in missing) for suit in Suit)
    are_lowest = all(card.rank <= counts[card.suit] for card in missing)
    as_dealt = sum(map(bool, counts)) == rules.aces_home and (rules.deals_home or max(counts) == 1)
    return counts if are_lowest and as_dealt else (0, 0, 0, 0)
