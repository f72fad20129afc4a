"""The rules of a game that `is_plain`. `moves` says what each function gives."""

from winery.solver.kernel.bitboard import (
    ANY_SUIT,
    EVERY_CARD,
    IN_SUIT,
    EncodedGame,
    State,
    foundation_tops,
    safe_building_down,
    swap_adjacent_suits,
    swap_distant_suits,
)


def safe_if_next(game: EncodedGame, home: int) -> int:
    if game.building == IN_SUIT:
        return EVERY_CARD
    return safe_building_down(home, game.building == ANY_SUIT)


def buildable_on(game: EncodedGame, tops: int) -> int:
    if game.building == IN_SUIT:
        return tops >> 4 | tops << 4
    cards = swap_adjacent_suits(tops) | swap_distant_suits(tops)
    if game.building == ANY_SUIT:
        cards |= swap_adjacent_suits(cards)
    return cards >> 4


def returnable(game: EncodedGame, home: int) -> int:
    return foundation_tops(home) * game.takes_back


def refilling(game: EncodedGame, alone: int, _runs: int) -> int:
    return alone * game.refills


def moves_runs(_game: EncodedGame) -> bool:
    return False


def no_cards(_game: EncodedGame, _state: State) -> int:
    return 0


def no_card_above(_game: EncodedGame, _state: State, _card: int) -> int:
    return 0
