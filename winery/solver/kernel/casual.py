"""Plays games as a casual player does: autoplay on, no undo, and no card taken back from home."""

from random import Random
from typing import NamedTuple

import numpy as np

from winery.engine.cards import DECK, Card
from winery.engine.history import History
from winery.engine.position import Position
from winery.engine.taps import base_choices
from winery.solver.kernel import bits, rules
from winery.solver.kernel.bits import EVERY_CARD, NO_CARD, TOPS, EncodedGame, Int64s, State
from winery.solver.kernel.compiling import bit_count, compiled, each, inlined, unsigned
from winery.solver.kernel.encoding import EncodedPosition, kernel_autoplay
from winery.solver.kernel.memory import pause_if_wanted
from winery.solver.kernel.preferences import Model, Player, move_score

MAX_IDLE_TAPS = 30
"""The player gives up after this many taps in a row that send no card home."""
MAX_TAPS = 52 * MAX_IDLE_TAPS
_NO_MOVE = -1
_REPETITION_SCORE = -1 << 20
"""The score of a move that repeats a position, so that it is made only if there is no other."""


class Buffers(NamedTuple):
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
    """Return a random number from 0 to 99, by xorshift."""
    value = int(rng[0])
    value ^= value << 13
    value ^= value >> 7 & (1 << 57) - 1
    value ^= value << 17
    rng[0] = value
    return (value >> 20 & 0xFFFFFF) * 100 >> 24


@inlined
def _is_new(seen: Int64s, seen_count: int, state: State) -> bool:
    for at in range(seen_count):
        row = seen[unsigned(at)]
        if (row[0] ^ state[0]) | (row[1] ^ state[1]) | (row[2] ^ state[2]) == 0:
            return False
    return True


@inlined
def _choose_move(
    game: EncodedGame, state: State, player: Player, careless: bool, seen: int, buffers: Buffers
) -> int:
    """A `careless` move is a tap on a random card. `seen` is how many rows `buffers.seen` has."""
    is_random = player.model == Model.RANDOM
    only_taps = not is_random and (careless or player.model != Model.PLANNER)
    seen *= not is_random  # The random model does not avoid repeating a position.
    cells, runs = bits.in_cells(state), rules.run_cards(game, state)
    to_home, to_card, to_table, to_cell = rules.legal_moves(game, state, state[TOPS] | cells, runs)
    to_table, to_cell = to_table & ~bits.on_table(state), to_cell & ~cells
    best, best_score = _NO_MOVE, -1 << 30
    for card in each(to_home | to_card | to_table | to_cell):
        home, builds = (to_home >> card & 1) << bits.AT_HOME, rules.build_codes(game, state, card)
        table, cell = (to_table >> card & 1) << bits.ON_TABLE, (to_cell >> card & 1) << bits.IN_CELL
        # A tap prefers home, then a build, then an empty pile.
        codes = home or builds or table or cell if only_taps else home | builds | table | cell
        for code in each(codes):
            score = 0 if careless or is_random else move_score(game, state, card, code, player)
            score += _random(buffers.rng)
            if score <= best_score:
                continue
            if not _is_new(buffers.seen, seen, bits.after_move(game, state, card, code)):
                score = _REPETITION_SCORE + _random(buffers.rng)
            if score > best_score:
                best, best_score = 8 * card + code, score
    return best


@compiled
def play_out(
    game: EncodedGame, start: State, model: int, random_percent: int, games: int, buffers: Buffers
) -> tuple[int, int, int]:
    """Return the games won, the cards sent home in all games, and the taps of the last game."""
    wins = cards = taps = 0
    for _ in range(games):
        state, uncovered, seen_count, taps, home = start, NO_CARD, 0, 0, 0
        quirks = _random(buffers.rng)
        while True:
            state = rules.after_autoplay(game, state)
            if bits.at_home(state) != home:
                home, seen_count = bits.at_home(state), 0
            if home == EVERY_CARD or seen_count == MAX_IDLE_TAPS:
                break
            row = buffers.seen[unsigned(seen_count)]
            row[0], row[1], row[2] = state[0], state[1], state[2]
            seen_count += 1
            player = Player(model, quirks, uncovered, rules.face_down(game, state))
            careless = _random(buffers.rng) < random_percent
            move = _choose_move(game, state, player, careless, seen_count, buffers)
            if move == _NO_MOVE:
                break
            card = move >> 3
            uncovered = game.under[unsigned(card), unsigned(bits.code_of(state, card))]
            state = bits.after_move(game, state, card, move & 7)
            buffers.taps[unsigned(taps)] = move
            taps += 1
        if home != EVERY_CARD:
            buffers.last_loss[0] = home
            buffers.last_loss[1] = state[TOPS] | bits.in_cells(state) | bits.needed_next(home)
        wins += home == EVERY_CARD
        cards += bit_count(home)
    return wins, cards, taps


RANDOM_PERCENT = 5
"""The percentage of moves that are a tap on a random card that can move."""
SELECTORS = (Model.TAPPER, Model.DIGGER, Model.PLANNER, Model.QUIRKY)
"""The models whose results decide which deals are of levels 1 to 7."""
HELD_OUT = Model.FOLLOWER
"""It takes no part in choosing or grading deals, so it can check the result."""


class Results(NamedTuple):
    won: float
    """The share of games."""
    home: float
    """The share of cards."""


class Simulator(EncodedPosition):
    """Has the models play one deal. `random` seeds the games, which all differ.

    If a base must be chosen, they all begin by choosing the one that is offered first.
    """

    def __init__(self, position: Position, random: Random) -> None:
        super().__init__(position.after(base_choices(position)[:1]))
        self.deal = position
        self._buffers = Buffers(
            rng=np.array([random.getrandbits(63) | 1], np.int64),
            seen=np.empty((MAX_IDLE_TAPS, 3), np.int64),
            taps=np.empty(MAX_TAPS, np.int64),
            last_loss=np.zeros(2, np.int64),
        )

    def results(self, model: Model, games: int, random_percent: int = RANDOM_PERCENT) -> Results:
        wins, cards, _ = self._play(model, random_percent, games)
        return Results(wins / games, cards / games / len(DECK))

    def last_loss(self) -> tuple[list[Card], list[Card]]:
        """Return the cards left in the last game lost, and those that were free or needed."""
        home, free_or_needed = self._buffers.last_loss.tolist()
        return self._cards_in(~home), self._cards_in(free_or_needed)

    def taps(self, model: Model, random_percent: int = RANDOM_PERCENT) -> tuple[int, ...]:
        """Play one game, and return its moves to give to `replay`."""
        *_, taps = self._play(model, random_percent, 1)
        return tuple(self._buffers.taps[:taps].tolist())

    def replay(self, taps: tuple[int, ...]) -> History:
        """Return the game with these moves. The engine plays them, so a wrong move raises."""
        history = History(self.position.after(kernel_autoplay(self.position)))
        for tap in taps:
            moves = self._with_draws(history.position, tap)
            moves += kernel_autoplay(history.position.after(moves))
            history = history.play_turn(moves, autoplay=False)
        return history

    def _play(self, model: Model, random_percent: int, games: int) -> tuple[int, int, int]:
        pause_if_wanted()
        return play_out(self.game, self.start, model.value, random_percent, games, self._buffers)
