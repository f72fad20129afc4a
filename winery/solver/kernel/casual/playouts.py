"""Plays games as a casual player does: autoplay on, no undo, and no card taken back from home."""

from typing import NamedTuple

from winery.solver.kernel.bitboard import (
    AT_HOME,
    EVERY_CARD,
    IN_CELL,
    NO_CARD,
    ON_TABLE,
    TOPS,
    EncodedGame,
    Int64s,
    State,
    after_move,
    at_home,
    build_code,
    code_of,
    in_cells,
    needed_next,
)
from winery.solver.kernel.casual.preferences import PLANNER, RANDOM, move_score
from winery.solver.kernel.compiling import bit_count, compiled, inlined, lowest_bit, unsigned
from winery.solver.kernel.rules.moves import (
    after_autoplay,
    buildable_on,
    face_down,
    refilling,
    run_cards,
    top_above,
)

MAX_IDLE_TAPS = 30
"""The player gives up after this many taps in a row that send no card home."""
MAX_TAPS = 52 * MAX_IDLE_TAPS
_NO_MOVE = -1
_REPETITION_SCORE = -1 << 20
"""The score of a move that repeats a position, so that it is made only if there is no other."""


class PlayoutBuffers(NamedTuple):
    rng: Int64s
    """One number, never 0: the state of the random generator."""
    seen: Int64s
    """The positions since a card last went home."""
    taps: Int64s
    """The last game's moves."""
    last_loss: Int64s
    """Two sets from the end of the last game lost: the cards home, and those free or needed."""


@inlined
def _random(rng: Int64s) -> int:
    """A random number from 0 to 99, by xorshift."""
    value = int(rng[0])
    value ^= value << 13
    value ^= value >> 7 & (1 << 57) - 1
    value ^= value << 17
    rng[0] = value
    return (value >> 20 & 0xFFFFFF) * 100 >> 24


@inlined
def _destinations(game: EncodedGame, state: State, card: int, runs: int, only_taps: bool) -> int:
    """The set of codes that a free card can move to. A tap prefers home, a build, then a gap."""
    old, tops, alone = code_of(state, card), state[TOPS], 1 << card & ~runs
    home = (needed_next(at_home(state)) & alone != 0) << AT_HOME
    builds, bases = 0, game.bases[unsigned(card)] & tops & ~top_above(game, state, card)
    while bases:
        builds |= 1 << build_code(game, card, bases & -bases)
        bases &= bases - 1
    refills = refilling(game, alone, 1 << card & runs) != 0
    table = (refills and bit_count(tops) < game.piles and old != ON_TABLE) << ON_TABLE
    cell = (alone != 0 and bit_count(in_cells(state)) < game.cells and old != IN_CELL) << IN_CELL
    return home or builds or table or cell if only_taps else home | builds | table | cell


@inlined
def _is_new(seen: Int64s, seen_count: int, state: State) -> bool:
    for at in range(seen_count):
        row = seen[unsigned(at)]
        if (row[0] ^ state[0]) | (row[1] ^ state[1]) | (row[2] ^ state[2]) == 0:
            return False
    return True


@inlined
def _choose_move(
    game: EncodedGame,
    state: State,
    model: int,
    random_percent: int,
    uncovered: int,
    quirks: int,
    seen_count: int,
    buffers: PlayoutBuffers,
) -> int:
    only_taps = model != PLANNER and model != RANDOM
    seen_count *= model != RANDOM  # The random model does not avoid repeating a position.
    if _random(buffers.rng) < random_percent:
        model, only_taps = RANDOM, only_taps or model == PLANNER
    tops, runs, hidden = state[TOPS], run_cards(game, state), face_down(game, state)
    free = tops | in_cells(state) | runs
    if bit_count(in_cells(state)) >= game.cells and bit_count(tops) == game.piles:  # No space.
        free &= needed_next(at_home(state)) | buildable_on(game, tops)
    best, best_score = _NO_MOVE, -1 << 30
    while free:
        card = lowest_bit(free)
        free &= free - 1
        codes = _destinations(game, state, card, runs, only_taps)
        while codes:
            code = lowest_bit(codes)
            codes &= codes - 1
            score = move_score(model, game, state, card, code, uncovered, quirks, hidden)
            score += _random(buffers.rng)
            if score <= best_score:
                continue
            if not _is_new(buffers.seen, seen_count, after_move(game, state, card, code)):
                score = _REPETITION_SCORE + _random(buffers.rng)
            if score > best_score:
                best, best_score = 8 * card + code, score
    return best


@compiled
def play_out(
    game: EncodedGame,
    start: State,
    model: int,
    random_percent: int,
    games: int,
    buffers: PlayoutBuffers,
) -> tuple[int, int, int]:
    """Return the games won, the cards sent home in all games, and the taps of the last game."""
    wins = cards = taps = 0
    for _ in range(games):
        state, uncovered, seen_count, taps, home = start, NO_CARD, 0, 0, 0
        quirks = _random(buffers.rng)
        while True:
            state = after_autoplay(game, state)
            if at_home(state) != home:
                home, seen_count = at_home(state), 0
            if home == EVERY_CARD or seen_count == MAX_IDLE_TAPS:
                break
            row = buffers.seen[unsigned(seen_count)]
            row[0], row[1], row[2] = state[0], state[1], state[2]
            seen_count += 1
            move = _choose_move(
                game, state, model, random_percent, uncovered, quirks, seen_count, buffers
            )
            if move == _NO_MOVE:
                break
            card = move >> 3
            uncovered = game.under[unsigned(card), unsigned(code_of(state, card))]
            state = after_move(game, state, card, move & 7)
            buffers.taps[unsigned(taps)] = move
            taps += 1
        if home != EVERY_CARD:
            buffers.last_loss[0] = home
            buffers.last_loss[1] = state[TOPS] | in_cells(state) | needed_next(home)
        wins += home == EVERY_CARD
        cards += bit_count(home)
    return wins, cards, taps
