"""The last stage of reading a pasted board: choose its layout and game, or say what is wrong."""

import re
from collections import Counter
from contextlib import suppress
from itertools import chain, pairwise, tee
from typing import NamedTuple

from winery.engine.cards import ACE, DECK, KING, Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.notation import board_piles
from winery.engine.notation.board_lines import ParsedBoard, Row, parse_board, read_lines
from winery.engine.notation.board_piles import Arrangement
from winery.engine.position import Position
from winery.engine.rules import GAMES, FaceDown, Rules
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
    problems = []
    # Text above the board may look like cards.
    for skip, lines in enumerate(tee(read_lines(text), _MAX_SKIPPED_LINES + 1)):
        parsed = ParsedBoard()
        try:
            return _readings(parsed := parse_board(lines, skip), rules)
        except BadBoard as error:
            problems.append((error.words, parsed))
    problem, parsed = problems[0]
    if parsed.skipped and parsed.missing:
        problem = tr(
            "{problem} Line {line}, {text}, was not read as cards.",
            problem=problem,
            line=parsed.skipped.number,
            text=quoted(parsed.skipped.text),
        )
    raise BadBoard(problem)


def _readings(parsed: ParsedBoard, rules: Rules | None) -> list[Reading]:
    """Read the board both with and without a top row of cells and foundations."""
    hides_cards = bool(parsed.face_down) or parsed.stock is not None
    games = [rules] if rules else [game for game in GAMES.values() if game.is_open != hides_cards]
    named = [game for game in _named_games(parsed.titles) if game in games]
    by_cells = sorted(games, key=lambda game: (game not in named, -game.cells))
    with_top = list(filter(None, board_piles.with_top_row(parsed, by_cells)))
    whole = [[one for one in group if not one.board.count_wrong] for group in with_top]
    on_screen = _first_readings(whole, named, games)
    if len({reading.position for reading in on_screen}) > 1:
        raise BadBoard(
            tr(
                "It is not clear which cards of the top row are in cells and which are home; "
                "write them on two lines that start with Freecells: and Foundations:."
            )
        )
    try:
        plain = board_piles.possible_arrangements(parsed)
    except BadBoard:  # A top row would be taken for a second pile 1.
        if not with_top:
            raise
        plain = [[]]
    rows = [row for row in parsed.rows if row.cards and not row.is_labelled]
    has_gaps = _is_padded(rows) and all(one.name != "Columns" for one in plain[0])
    shows_top_row = has_gaps or board_piles.is_set_apart(parsed)
    if shows_top_row and on_screen and on_screen[0].layout == "Columns":
        return on_screen[:1]
    if parsed.cells is None:  # Then the title is not that of a game that deals cards to its cells.
        named = [game for game in named if not (game.cells and game.deals_to_cells)]
    found = _first_readings(plain, named, games)
    found += [one for one in on_screen[:1] if all(one.layout != other.layout for other in found)]
    if found:
        return found
    tops = list(chain(*with_top))
    if has_gaps and not tops and "   " in rows[0].text.strip() and _is_padded(rows[1:]):
        raise BadBoard(tr("The cards do not line up in columns, or a column has a gap in it."))
    return [_closest_reading(tops if shows_top_row and tops else plain[0] + tops, named, games)]


def _closest_reading(
    arrangements: list[Arrangement], named: list[Rules], games: list[Rules]
) -> Reading:
    """Build what comes closest to a valid board, in order to raise the most useful error."""
    sizes = {game.piles for game in games}
    closest = max(arrangements, key=lambda one: (len(one.piles) in sizes, -one.board.count_wrong))
    games = [game for game in games if game.chooses_base or closest.board.base == ACE] or games
    game = max(games, key=lambda game: (_shape_fits(closest, game), game in named))
    return Reading(_build_position(closest, game), closest.name)


def _is_padded(rows: list[Row]) -> bool:
    """Return whether the rows have places with no card, as columns of unequal height do."""
    gaps = {len(gap) for row in rows for gap in re.findall(r"(?<! ) +(?=\S)", row.text)}
    has_empty_field = any(re.search(r"[\t,;|] *[\t,;|]", row.text) for row in rows)
    has_dash = any(None in row.cards[1:] for row in rows)
    return has_dash or has_empty_field or max(gaps, default=0) - min(gaps, default=0) > 2


def _named_games(titles: list[str]) -> list[Rules]:
    """Return the games that are named above the board, the nearest first."""
    named = []
    for title in reversed(_BOT_NAME.sub("", "\n".join(titles)).splitlines()):
        starts = {game: at.start() for name, game in _TITLES.items() if (at := name.search(title))}
        named += sorted(starts, key=starts.__getitem__)
    return list(dict.fromkeys(named))


def _first_readings(
    groups: list[list[Arrangement]], named: list[Rules], games: list[Rules]
) -> list[Reading]:
    """Return the readings of the first group that has any, in a game that is named if possible."""
    for allowed in [*([game] for game in named), [game for game in games if game not in named]]:
        for group in groups:
            if found := list(filter(None, (_best_reading(one, allowed) for one in group))):
                return found
    return []


def _best_reading(arrangement: Arrangement, games: list[Rules]) -> Reading | None:
    positions = []
    for game in games:
        with suppress(BadBoard):
            positions.append(_build_position(arrangement, game))
    if not positions:
        return None

    def likelihood(position: Position) -> tuple[bool, ...]:
        shape = _shape_fits(arrangement, position.rules)
        return *shape, _looks_like_special_deal(position), not position.rules.deals_to_cells

    best = max(positions, key=likelihood)
    others = (one.rules for one in positions if one is not best and one.piles == best.piles)
    return Reading(best, arrangement.name, tuple(others))


def _shape_fits(arrangement: Arrangement, rules: Rules) -> tuple[bool, bool]:
    """Return whether the board's piles suit the game, and whether its cells do."""
    parsed, piles_fit = arrangement.board, len(arrangement.piles) == rules.piles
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


def _build_position(arrangement: Arrangement, rules: Rules) -> Position:
    """Return the board as a position of this game, or raise `BadBoard` with what is wrong."""
    parsed, _, piles, spare = arrangement
    piles += ((),) * min(spare, rules.piles - len(piles))
    if not piles:
        raise BadBoard(
            tr("No piles were found: a board has a line of cards for each, like : JD 9S JS.")
        )
    if len(piles) != rules.piles:
        raise BadBoard(_wrong_number_of_piles(len(piles), rules))
    if parsed.base != ACE and not rules.chooses_base:
        raise BadBoard(
            tr("The board names a base, but in {game} the aces go home first.", game=rules.name)
        )
    if parsed.face_down and rules.face_down is FaceDown.NONE:
        raise BadBoard(tr("The board has face-down cards, but {game} has none.", game=rules.name))
    if (parsed.stock or parsed.waste) and not rules.stock:
        raise BadBoard(tr("The board has a stock, but {game} has none.", game=rules.name))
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
