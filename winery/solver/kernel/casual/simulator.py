"""Runs the models of a casual player from Python."""

from enum import IntEnum
from random import Random
from typing import NamedTuple

import numpy as np

from winery.engine.cards import DECK, Card
from winery.engine.history import History
from winery.engine.position import Position
from winery.engine.taps import base_choices
from winery.solver.kernel.casual import preferences
from winery.solver.kernel.casual.playouts import MAX_IDLE_TAPS, MAX_TAPS, PlayoutBuffers, play_out
from winery.solver.kernel.encoding import EncodedPosition
from winery.solver.kernel.pausing import pause_if_wanted
from winery.solver.kernel.stock import kernel_autoplay

RANDOM_PERCENT = 5
"""The percentage of moves that are a tap on a random card that can move."""


class Model(IntEnum):
    TAPPER = preferences.TAPPER
    DIGGER = preferences.DIGGER
    PLANNER = preferences.PLANNER
    QUIRKY = preferences.QUIRKY
    FOLLOWER = preferences.FOLLOWER
    RANDOM = preferences.RANDOM
    """A baseline, not a model of a person: it makes any legal move."""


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
        self._buffers = PlayoutBuffers(
            rng=np.array([random.getrandbits(63) | 1], np.int64),
            seen=np.empty((MAX_IDLE_TAPS, 3), np.int64),
            taps=np.empty(MAX_TAPS, np.int64),
            last_loss=np.zeros(2, np.int64),
        )

    def results(self, model: Model, games: int, random_percent: int = RANDOM_PERCENT) -> Results:
        wins, cards, _ = self._play(model, random_percent, games)
        return Results(wins / games, cards / games / len(DECK))

    def last_loss(self) -> tuple[list[Card], list[Card]]:
        """The cards left when a game was last lost, and those of them that were free or needed."""
        home, free_or_needed = self._buffers.last_loss.tolist()
        return self._cards_in(~home), self._cards_in(free_or_needed)

    def taps(self, model: Model, random_percent: int = RANDOM_PERCENT) -> tuple[int, ...]:
        """Play one game, and return its moves to give to `replay`."""
        *_, taps = self._play(model, random_percent, 1)
        return tuple(self._buffers.taps[:taps].tolist())

    def replay(self, taps: tuple[int, ...]) -> History:
        """The game with these moves. The engine plays them, so a wrong move raises."""
        history = History(self.position.after(kernel_autoplay(self.position)))
        for tap in taps:
            moves = self._with_draws(history.position, tap)
            moves += kernel_autoplay(history.position.after(moves))
            history = history.play_turn(moves, autoplay=False)
        return history

    def _play(self, model: Model, random_percent: int, games: int) -> tuple[int, int, int]:
        pause_if_wanted()
        return play_out(self._game, self._start, model.value, random_percent, games, self._buffers)
