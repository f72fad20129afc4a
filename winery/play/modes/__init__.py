"""The modes. Each name in `ModeName` is a module here, with its `Mode` as `MODE`.

They are loaded by name, because a mode uses `games` and `seats` and those must not import it.
"""

from functools import cache
from importlib import import_module
from typing import Any

from winery.data.playing.games import ModeName
from winery.play.modes.base import Allowed, Mode, Seat


@cache
def mode_named(name: ModeName) -> Mode[Any]:
    mode: Mode[Any] = import_module(f"{__name__}.{name}").MODE
    return mode


def all_modes() -> list[Mode[Any]]:
    return [mode_named(name) for name in ModeName]


def allowed(seat: Seat) -> Allowed:
    return mode_named(seat.game.mode).allowed(seat)
