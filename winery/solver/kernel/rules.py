"""The rules as bit operations: which moves are legal, and what autoplay sends home.

Every search of a `bits` state takes its moves from here. `is_extended` is decided when a search
is compiled, so the rules of the other games cost a plain game nothing.
"""

from winery.engine.cards import KING, Card
from winery.engine.position import Position
from winery.engine.rules import Building
from winery.solver.kernel import bits
from winery.solver.kernel.bits import EVERY_CARD, NO_CARD, TOPS, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import bit_count, each, inlined, lowest_bit, type_test, unsigned

# `EncodedGame.other_rules` begins with each card's takers. These sets of cards follow.
_FACE_DOWN, _RETURNABLE, _MAY_BE_SAFE, _SAFE_IF_BUILT = range(NO_CARD, NO_CARD + 4)
_CARRY_RUNS, _REFILL_ALONE, _REFILL_WITH_RUN = range(NO_CARD + 4, NO_CARD + 7)
_BASE_CARDS, _LAST_TWO_RANKS = 15, 0xFF << 44

is_extended = type_test(bits.ExtendedGame)


def encode_rules(position: Position, numbers: dict[Card, int]) -> list[int]:
    """Return the value of `EncodedGame.other_rules`. What is safe follows `engine.autoplay`."""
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


@inlined
def safe_if_next(game: EncodedGame, home: int) -> int:
    """Return the cards that are safe, wherever they lie, once their foundation needs them."""
    safe = int(game.other_rules[_MAY_BE_SAFE]) if is_extended(game) else EVERY_CARD
    if game.building == bits.IN_SUIT:
        return safe
    return safe & bits.safe_building_down(home, game.building == bits.ANY_SUIT)


@inlined
def safe_now(game: EncodedGame, home: int) -> int:
    """Return the cards that autoplay sends home as soon as they are free."""
    return bits.needed_next(home) & safe_if_next(game, home)


@inlined
def safe_where_it_lies(game: EncodedGame, state: State) -> int:
    """Return the free cards that are safe, once needed, only because of what they rest on."""
    if not is_extended(game):
        return 0
    cards = state[TOPS] & bits.moved(state) | bits.in_cells(state)
    return cards & int(game.other_rules[_SAFE_IF_BUILT])


@inlined
def after_autoplay(game: EncodedGame, state: State) -> State:
    while True:
        home, free = bits.at_home(state), state[TOPS] | bits.in_cells(state)
        safe = free & safe_if_next(game, home) | safe_where_it_lies(game, state)
        safe &= bits.needed_next(home)
        if not safe:
            return state
        state = bits.after_move(game, state, lowest_bit(safe), bits.AT_HOME)


@inlined
def returnable(game: EncodedGame, home: int) -> int:
    """Return the cards that may be taken back from home."""
    if is_extended(game):
        return bits.foundation_tops(home) & int(game.other_rules[_RETURNABLE])
    return bits.foundation_tops(home) * game.takes_back


@inlined
def worth_taking_back(game: EncodedGame, home: int) -> int:
    """Return the returnable cards that a win could need, which no safe card is."""
    return returnable(game, home) & ~safe_if_next(game, home)


@inlined
def moves_runs(game: EncodedGame) -> bool:
    return is_extended(game) and bool(game.other_rules[_CARRY_RUNS])


@inlined
def run_cards(game: EncodedGame, state: State) -> int:
    """Return the covered cards that can move, with the run that is on them."""
    cards = 0
    for card in each(state[TOPS] * moves_runs(game)):
        while bits.AS_AT_START < bits.code_of(state, card) < bits.ON_TABLE:
            card = game.under[unsigned(card), unsigned(bits.code_of(state, card))]
            cards |= 1 << card
    return cards


@inlined
def face_down(game: EncodedGame, state: State) -> int:
    if not (is_extended(game) and game.other_rules[_FACE_DOWN]):
        return 0
    cards = 0
    for unmoved in each(EVERY_CARD & ~bits.moved(state)):
        cards |= 1 << game.under[unsigned(unmoved), bits.AS_AT_START]
    return cards & int(game.other_rules[_FACE_DOWN])


@inlined
def buildable_on(game: EncodedGame, tops: int) -> int:
    """Return the cards that may be built on at least one of `tops`."""
    if is_extended(game):
        cards = 0
        for top in each(tops):
            cards |= game.other_rules[unsigned(top)]
        return cards
    if game.building == bits.IN_SUIT:
        return tops >> 4 | tops << 4
    cards = bits.swap_adjacent_suits(tops) | bits.swap_distant_suits(tops)
    if game.building == bits.ANY_SUIT:
        cards |= bits.swap_adjacent_suits(cards)
    return cards >> 4


@inlined
def legal_moves(game: EncodedGame, state: State, free: int, runs: int) -> tuple[int, int, int, int]:
    """Return the sets of cards that can go home, onto a card, to an empty pile and to a cell.

    The cards to consider are `free`, which move alone, and `runs`, which carry a run.
    """
    tops, refilling = state[TOPS], free * game.refills
    if is_extended(game):
        refilling = free & game.other_rules[_REFILL_ALONE]
        refilling |= runs & game.other_rules[_REFILL_WITH_RUN]
    return (
        free & bits.needed_next(bits.at_home(state)),
        (free | runs) & buildable_on(game, tops),
        refilling * (bit_count(tops) < game.piles),
        free * (bit_count(bits.in_cells(state)) < game.cells),
    )


@inlined
def build_codes(game: EncodedGame, state: State, card: int) -> int:
    """Return the set of codes for building a card on a pile, other than on its own run."""
    codes = 0
    for base in each(game.bases[unsigned(card)] & state[TOPS]):
        if not (moves_runs(game) and bits.cards_below(game, state, base) >> card & 1):
            codes |= 1 << bits.build_code(game, card, base)
    return codes


@inlined
def append_moves(cards: int, code: int, moves: Int64s, total: int) -> int:
    """Write a move for each card after the first `total` moves, and return the new total."""
    for card in each(cards):
        moves[unsigned(total)] = 8 * card + code
        total += 1
    return total


@inlined
def append_builds(game: EncodedGame, state: State, cards: int, moves: Int64s, total: int) -> int:
    """Write every way to build one of the cards on a pile, as `append_moves` does."""
    for card in each(cards):
        for code in each(build_codes(game, state, card)):
            moves[unsigned(total)] = 8 * card + code
            total += 1
    return total
