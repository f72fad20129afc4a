"""The modes. Each name in `ModeName` is a module here, with its `Mode` as `MODE`.

They are loaded by name, because a mode imports `winery.play.game`, which must not import it back.
"""

from functools import cache
from importlib import import_module
from typing import Any

from winery.data.playing.games import Game, ModeName
from winery.play.modes.base import Allowed, Mode, Seat, Traits


@cache
def mode_named(name: ModeName) -> Mode[Any]:
    mode: Mode[Any] = import_module(f"{__name__}.{name}").MODE
    return mode


def all_modes() -> list[Mode[Any]]:
    return [mode_named(name) for name in ModeName]


def modes_with(**traits: bool) -> list[ModeName]:
    """For a query, such as `modes_with(shared=False, whole_game=True)`."""
    return [name for name in ModeName if traits.items() <= vars(mode_named(name).traits).items()]


def traits_of(game: Game) -> Traits:
    return mode_named(game.mode).traits


def allowed(seat: Seat) -> Allowed:
    return mode_named(seat.game.mode).allowed(seat)
