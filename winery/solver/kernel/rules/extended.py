"""The rules of an `ExtendedGame`. `moves` says what each function gives."""

from winery.engine.cards import KING, Card
from winery.engine.position import Position
from winery.engine.rules import Building
from winery.solver.kernel.bitboard import (
    ANY_SUIT,
    AS_AT_START,
    EVERY_CARD,
    IN_SUIT,
    NO_CARD,
    ON_TABLE,
    TOPS,
    EncodedGame,
    State,
    cards_below,
    code_of,
    foundation_tops,
    in_cells,
    safe_building_down,
)
from winery.solver.kernel.compiling import lowest_bit, unsigned

# `EncodedGame.other_rules` begins with each card's takers. These sets of cards follow.
_FACE_DOWN, _RETURNABLE, _MAY_BE_SAFE, _SAFE_IF_BUILT = range(NO_CARD, NO_CARD + 4)
_CARRY_RUNS, _REFILL_ALONE, _REFILL_WITH_RUN = range(NO_CARD + 4, NO_CARD + 7)
_BASE_CARDS, _LAST_TWO_RANKS = 15, 0xFF << 44


def encode_rules(position: Position, numbers: dict[Card, int]) -> list[int]:
    """The value of `EncodedGame.other_rules`. What is safe follows `engine.autoplay`."""
    rules = position.rules
    takers = [sum(1 << numbers[taker] for taker in rules.takers[card]) for card in numbers]
    kings = sum(1 << number for card, number in numbers.items() if card.rank == KING)
    refill_alone = (kings if rules.refills_with_kings else EVERY_CARD) * rules.refills
    refill_with_run = refill_alone * rules.refills_with_runs
    safe = EVERY_CARD * (rules.building is not Building.ALTERNATE_UP_OR_DOWN)
    if rules.wraps or rules.chooses_base:
        first_stays_home = rules.chooses_base or not rules.takes_back
        safe &= ~_BASE_CARDS * (first_stays_home and rules.building is Building.IN_SUIT)
    safe_if_built = 0
    if rules.moves_runs and rules.building is Building.IN_SUIT:
        safe, safe_if_built = safe & _LAST_TWO_RANKS, safe * (refill_with_run == EVERY_CARD)
    return [
        *takers,
        sum(1 << numbers[card] for card in position.face_down),
        (EVERY_CARD - _BASE_CARDS * rules.chooses_base) * rules.takes_back,
        safe,
        safe_if_built,
        EVERY_CARD * rules.moves_runs,
        refill_alone,
        refill_with_run,
    ]


def safe_if_next(game: EncodedGame, home: int) -> int:
    safe = int(game.other_rules[_MAY_BE_SAFE])
    if game.building == IN_SUIT:
        return safe
    return safe & safe_building_down(home, game.building == ANY_SUIT)


def safe_where_it_lies(game: EncodedGame, state: State) -> int:
    unbuilt = ~(state[0] | state[1] | state[2])
    return (state[TOPS] & ~unbuilt | in_cells(state)) & int(game.other_rules[_SAFE_IF_BUILT])


def buildable_on(game: EncodedGame, tops: int) -> int:
    cards = 0
    while tops:
        cards |= game.other_rules[unsigned(lowest_bit(tops))]
        tops &= tops - 1
    return cards


def returnable(game: EncodedGame, home: int) -> int:
    return foundation_tops(home) & int(game.other_rules[_RETURNABLE])


def refilling(game: EncodedGame, alone: int, runs: int) -> int:
    return int(alone & game.other_rules[_REFILL_ALONE] | runs & game.other_rules[_REFILL_WITH_RUN])


def moves_runs(game: EncodedGame) -> bool:
    return bool(game.other_rules[_CARRY_RUNS])


def run_cards(game: EncodedGame, state: State) -> int:
    cards, tops = 0, state[TOPS] & game.other_rules[_CARRY_RUNS]
    while tops:
        card = lowest_bit(tops)
        tops &= tops - 1
        while AS_AT_START < code_of(state, card) < ON_TABLE:
            card = game.under[unsigned(card), unsigned(code_of(state, card))]
            cards |= 1 << card
    return cards


def top_above(game: EncodedGame, state: State, card: int) -> int:
    tops = state[TOPS] & game.bases[unsigned(card)] & game.other_rules[_CARRY_RUNS]
    while tops and not cards_below(game, state, lowest_bit(tops)) >> card & 1:
        tops &= tops - 1
    return int(tops & -tops)


def face_down(game: EncodedGame, state: State) -> int:
    cards, unmoved = 0, EVERY_CARD & ~(state[0] | state[1] | state[2])
    if not game.other_rules[_FACE_DOWN]:
        return 0
    while unmoved:
        cards |= 1 << game.under[unsigned(lowest_bit(unmoved)), AS_AT_START]
        unmoved &= unmoved - 1
    return cards & int(game.other_rules[_FACE_DOWN])
