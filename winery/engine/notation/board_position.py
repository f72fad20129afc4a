"""Makes a position of a pasted board in a given game, or says what is wrong with the board."""

from collections import Counter
from itertools import chain

from winery.engine.cards import ACE, DECK, Card, Suit
from winery.engine.errors import BadBoard
from winery.engine.notation.board_lines import ParsedBoard
from winery.engine.notation.board_piles import Arrangement
from winery.engine.position import Position
from winery.engine.rules import FaceDown, Rules
from winery.words import all_of, tr, tr_count


def build_position(parsed: ParsedBoard, arrangement: Arrangement, rules: Rules) -> Position:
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
        return tr(
            "The board has {found}, but {game} has {right}.",
            found=found,
            game=rules.name,
            right=rules.piles,
        )
    return tr(
        "The board has {found}, but {game} has {right}; write an empty pile as a colon alone.",
        found=found,
        game=rules.name,
        right=rules.piles,
    )


def _too_many_cells(count: int, rules: Rules) -> str:
    found = tr_count("{count} cell", "{count} cells", count)
    if not rules.cells:
        return tr("The board has {found}, but {game} has none.", found=found, game=rules.name)
    return tr(
        "The board has {found}, but {game} has {right}.",
        found=found,
        game=rules.name,
        right=rules.cells,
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
        raise BadBoard(_too_many_cells(len(cells), rules))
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
