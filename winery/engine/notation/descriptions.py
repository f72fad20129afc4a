"""Describes positions, moves and rules in words."""

from collections.abc import Iterable
from itertools import groupby

from winery.engine import vocabulary
from winery.engine.cards import SHOWN_SUITS, UNSEEN, Card, rank_label
from winery.engine.moves import DRAW, Move
from winery.engine.position import Position
from winery.engine.rules import Building, FaceDown, Rules
from winery.engine.taps import Landing, landing
from winery.words import Words, say, tr, tr_count

_PLACES = {
    Landing.HOME: vocabulary.HOME,
    Landing.EMPTY: vocabulary.EMPTY,
    Landing.CELL: vocabulary.CELL,
}
_BUILDINGS = {
    Building.ALTERNATE_COLOURS: tr(
        "An uncovered card goes on one that is one rank higher and of the other colour."
    ),
    Building.IN_SUIT: tr(
        "An uncovered card goes on one that is one rank higher or lower in the same suit."
    ),
    Building.ANY_SUIT: tr("An uncovered card goes on one that is one rank higher, of any suit."),
    Building.ALTERNATE_UP_OR_DOWN: tr(
        "An uncovered card goes on one that is one rank higher or lower and of the other colour."
    ),
}


def describe_position(position: Position) -> str:
    """Describe what a player sees, for a screen reader, listing each pile from bottom to top."""
    position = position.seen

    def cards(some: Iterable[Card | None]) -> str:
        if not position.face_down:
            return " ".join([str(card) for card in some if card]) or say(vocabulary.EMPTY)
        groups = groupby(filter(None, some))
        words = (face_down(len(list(same))) if c == UNSEEN else str(c) for c, same in groups)
        return " ".join(words) or say(vocabulary.EMPTY)

    def face_down(count: int) -> str:
        return tr("{count} face down", count=count)

    cell, pile = say(vocabulary.CELL_LABEL), say(vocabulary.PILE_LABEL)
    parts = {f"{cell} {place.code}": cards([card]) for place, card in position.cells_in_play}
    if position.rules.stock:
        left = tr_count("{count} card", "{count} cards", len(position.stock))
        parts[say(vocabulary.STOCK_LABEL)] = left
        parts[say(vocabulary.WASTE_LABEL)] = cards(position.waste[-1:])
    parts[say(vocabulary.FOUNDATIONS_LABEL)] = cards(map(position.foundation_top, SHOWN_SUITS))
    if position.rules.chooses_base:
        parts[say(vocabulary.BASE_LABEL)] = describe_base(position)
    parts |= {f"{pile} {i}": cards(its_cards) for i, its_cards in enumerate(position.piles, 1)}
    return " ".join([f"{label}: {contents}." for label, contents in parts.items()])


def describe_base(position: Position) -> str:
    return rank_label(position.base) if position.has_base else say(vocabulary.NONE)


def describe_target(position: Position, move: Move) -> str:
    """Describe where a move that is not yet made goes: `→ 9♠`, `→ cell`, `→ empty` or `→ home`."""
    kind = landing(position, move.to)
    target = position.tops[move.to] if kind is Landing.BUILD else _PLACES[kind]
    return Words(lambda: f"→ {say(target)}")


def describe_move(position: Position, move: Move) -> str:
    """Describe a move that is not yet made, as in `8♦ → 9♣`."""
    if move == DRAW:
        return Words(lambda: say(vocabulary.DRAW).capitalize())
    target = describe_target(position, move)
    return Words(lambda: f"{move.card} {say(target)}")


def describe_correction(before: Position, last: Move, move: Move) -> str:
    """Describe a move that replaces the last, as in `→ 9♠ instead`. Another card is named."""
    describe = describe_target if move.card == last.card else describe_move
    # Translators: {move} is such as "→ 9♠" or "8♦ → 9♠". Two of these should fit a row of buttons.
    return tr("{move} instead", move=describe(before, move))


def describe_rules(rules: Rules) -> list[str]:
    """Return the rules of a game as a list of sentences."""
    chooses, at_once, returns = rules.chooses_base, rules.base_comes_first, rules.takes_back
    later, hides_cards = chooses and not at_once, rules.face_down is not FaceDown.NONE
    has_reserves = rules.cells and not rules.refills_cells
    aces = 0 if rules.deals_home else rules.aces_home
    draw = tr(
        "Draw skips to the next card of the stock that you can play, in any number of passes."
    )
    applies = {
        tr("Send all 52 cards home, in suit from ace to king."): not chooses,
        tr("Send all 52 cards home, in suit from the base rank, on through king and ace."): chooses,
        tr("Your first move sends a card home, and its rank is the base for every suit."): at_once,
        tr("The first card that you send home sets the base for every suit."): later,
        say(_BUILDINGS[rules.building]): True,
        tr("King and ace are neighbours."): rules.wraps,
        tr("Cards that are built on each other move together, as a run."): rules.moves_runs,
        _what_an_empty_pile_takes(rules): True,
        tr("A cell holds any one card."): rules.cells and rules.refills_cells,
        tr("A card can leave a cell, but no card goes to one."): has_reserves,
        tr("A face-down card turns up when it is uncovered."): hides_cards,
        draw: rules.stock,
        tr("A card that has gone home stays there."): not returns,
        tr("A card may come back from home, unless it is of the base rank."): returns and chooses,
        tr("A card may come back from home."): returns and not chooses,
        tr("The aces start at home, as does any card that fits as it is dealt."): rules.deals_home,
        tr("The aces start at home."): aces == 4,
        tr_count("{count} ace starts at home.", "{count} aces start at home.", aces): 0 < aces < 4,
        tr("Kings start at the bottom of their piles."): rules.sinks_kings,
    }
    return [sentence for sentence, is_true in applies.items() if is_true]


def describe_rules_in_brief(rules: Rules) -> list[str]:
    """Return two of those sentences: the aim or a first move that is forced, and how to build."""
    aim, second, *_ = describe_rules(rules)
    return [second if rules.base_comes_first else aim, _BUILDINGS[rules.building]]


def _what_an_empty_pile_takes(rules: Rules) -> str:
    if not rules.refills:
        return tr("An empty pile stays empty.")
    if rules.refills_with_kings:
        return tr("An empty pile takes only a king.")
    if not rules.moves_runs:
        return tr("An empty pile takes any card.")
    if rules.refills_with_runs:
        return tr("An empty pile takes any card or run.")
    return tr("An empty pile takes any one card, but not a run.")


def describe_strategy(rules: Rules) -> list[str]:
    """Return three tips for playing a game."""
    if rules.refills_with_kings:
        space_tip = tr("Empty a pile only when you have a king for it.")
    elif not rules.refills:
        space_tip = tr("Keep a card in a pile for as long as you can build on it.")
    elif rules.cells and rules.refills_cells:
        space_tip = tr("Keep a cell free if you can.")
    else:
        space_tip = tr("Empty a pile early, and keep it free.")
    if rules.stock:
        building_tip = tr("Play a card from the stock when it lets you move another.")
    elif rules.building.is_two_way:
        building_tip = tr("Build low cards on high ones, so that they come off in order.")
    else:
        building_tip = tr("Avoid building on a buried low card.")
    if rules.chooses_base:
        first_tip = tr("Choose a base whose cards, and those just above it, are near the top.")
    elif rules.is_open:
        first_tip = tr("Dig for the aces and twos first.")
    else:
        first_tip = tr("Turn up cards whenever you can, in the pile that has most face down.")
    return [first_tip, space_tip, building_tip]
