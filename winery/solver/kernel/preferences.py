"""How each model of a casual player scores a move. None looks past the next position.

A random number from 0 to 99 is added to each score, and the move with the highest is played.
"""

from enum import IntEnum
from typing import NamedTuple

from winery.solver.kernel import bits
from winery.solver.kernel.bits import TOPS, EncodedGame, State
from winery.solver.kernel.compiling import bit_count, each, inlined, lowest_bit, unsigned
from winery.solver.kernel.rules import buildable_on

_BY_HAND_SCORE = 1 << 20
"""Where autoplay never sends a card home, a player does so whenever they can."""


class Model(IntEnum):
    TAPPER, DIGGER, PLANNER, QUIRKY, FOLLOWER = range(5)
    RANDOM = 5
    """A baseline, not a model of a person: it makes any legal move, and scores none."""


class Player(NamedTuple):
    model: int
    quirks: int
    """Random for each game."""
    uncovered: int
    """The card that the last move revealed."""
    hidden: int
    """The cards that are face down."""


@inlined
def _is_built(code: int) -> bool:
    return bits.AS_AT_START < code < bits.ON_TABLE


@inlined
def _undoes_build(game: EncodedGame, state: State, card: int, code: int) -> bool:
    """Whether a built card is moved. Reversing a run is useful, so it does not count."""
    is_two_way = game.building == bits.IN_SUIT or game.building == bits.ALTERNATE_UP_OR_DOWN
    return _is_built(bits.code_of(state, card)) and not (is_two_way and _is_built(code))


@inlined
def _uncovers(game: EncodedGame, state: State, card: int, wanted: int) -> bool:
    """Whether the card lies directly on one of `wanted`."""
    return bool(wanted >> game.under[unsigned(card), unsigned(bits.code_of(state, card))] & 1)


@inlined
def _tapper(game: EncodedGame, state: State, card: int, code: int) -> int:
    """Prefer sending a card home, uncovering one that can go home, and making a new build."""
    if code == bits.AT_HOME:
        return 400
    score = 0 if _undoes_build(game, state, card, code) else 200 if _is_built(code) else 50
    return score + 120 * _uncovers(game, state, card, bits.needed_next(bits.at_home(state)))


@inlined
def _digger(game: EncodedGame, state: State, card: int, code: int) -> int:
    """Uncover the least buried card that a foundation needs, whatever space that uses up."""
    if code == bits.AT_HOME:
        return 1000
    needed, below = bits.needed_next(bits.at_home(state)), bits.cards_below(game, state, card)
    score = 0
    for buried in each(below & needed):
        depth = bit_count(below) - bit_count(bits.cards_below(game, state, buried))
        score = max(score, 500 - 80 * min(depth, 5))
    if _is_built(code):
        base = game.under[unsigned(card), unsigned(code)]
        score += 120 - 100 * (bits.cards_below(game, state, base) & needed != 0)
    return score - 100 * _undoes_build(game, state, card, code)


@inlined
def _planner(game: EncodedGame, state: State, card: int, code: int) -> int:
    """Score the next position by its free space, built cards and available moves."""
    after = bits.after_move(game, state, card, code)
    home, cells, tops = bits.at_home(after), bits.in_cells(after), after[TOPS]
    space = -bit_count(cells) - bit_count(tops) * game.refills
    unbuilt = bit_count(~bits.moved(after))
    ready = bit_count((tops | cells) & bits.needed_next(home))
    buildable = bit_count((tops | cells) & buildable_on(game, tops))
    return 300 * bit_count(home) + 170 * space - 120 * unbuilt + 200 * ready + 30 * buildable


@inlined
def _quirky(game: EncodedGame, state: State, card: int, code: int, quirks: int) -> int:
    """Prefer something different in each game, and in one of four, buried needed cards."""
    below = bits.cards_below(game, state, card)
    score = 300 if code == bits.AT_HOME else 180 * _is_built(code)
    score -= 120 * _undoes_build(game, state, card, code)
    wanted = bits.needed_next(bits.at_home(state))
    if quirks % 4 == 0:
        score += 150 * (below & wanted != 0)
    else:
        score += 100 * _uncovers(game, state, card, wanted | buildable_on(game, state[TOPS]))
    score += (quirks % 5 - 2) * 6 * (card >> 2)
    score += (quirks // 5 % 5 - 2) * 15 * bit_count(below)
    return score - quirks // 25 * 4 * (lowest_bit(below) >> 2) * (below != 0)


@inlined
def _follower(game: EncodedGame, state: State, card: int, code: int, uncovered: int) -> int:
    """Uncover a card that can move, then move it. Prefer short piles, and kings in gaps."""
    score = 100 * (card == uncovered) - 15 * bit_count(bits.cards_below(game, state, card))
    playable = bits.needed_next(bits.at_home(state)) | buildable_on(game, state[TOPS])
    score += 150 * _uncovers(game, state, card, playable)
    score -= 150 * _undoes_build(game, state, card, code)
    if code == bits.AT_HOME:
        return score + 300
    if code == bits.IN_CELL:
        return score
    if code == bits.ON_TABLE:
        return score + 8 * (card >> 2)
    return score + 180


@inlined
def _turner(game: EncodedGame, state: State, card: int, code: int, hidden: int, model: int) -> int:
    """Turn cards up first and use the stock last, as every model does while any is face down.

    The digger prefers the piles with most cards face down, and the tapper a card that goes home.
    """
    old = bits.code_of(state, card)
    if _is_built(old) and _is_built(code):
        return 300 if _uncovers(game, state, card, bits.needed_next(bits.at_home(state))) else -100
    score = 100 if old == bits.IN_CELL else 200 - 150 * (code == bits.ON_TABLE)
    score += (code == bits.AT_HOME) * (200 if model == Model.TAPPER else 60)
    score += 30 * (model == Model.DIGGER) * bit_count(bits.cards_below(game, state, card) & hidden)
    return score + 250 * _uncovers(game, state, card, hidden)


@inlined
def move_score(game: EncodedGame, state: State, card: int, code: int, player: Player) -> int:
    if game.building == bits.ALTERNATE_UP_OR_DOWN and code == bits.AT_HOME:
        return _BY_HAND_SCORE
    if player.hidden:
        return _turner(game, state, card, code, player.hidden, player.model)
    if player.model == Model.TAPPER:
        return _tapper(game, state, card, code)
    if player.model == Model.DIGGER:
        return _digger(game, state, card, code)
    if player.model == Model.PLANNER:
        return _planner(game, state, card, code)
    if player.model == Model.QUIRKY:
        return _quirky(game, state, card, code, player.quirks)
    return _follower(game, state, card, code, player.uncovered)
