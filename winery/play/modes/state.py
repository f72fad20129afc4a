"""What a mode stores, as frozen dataclasses of its own that are kept as JSON.

A new mode therefore needs no migration. A field that is added after a release needs a default.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import TypeAdapter

from winery.data.game.games import Game, ModeName
from winery.data.players.settings import load_progress, save_progress
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.words import tr

_STATE_TYPES: dict[ModeName, type] = {}


class WrongMode(Refusal):
    sentence = tr("That does not apply to this kind of game.")


@dataclass(frozen=True)
class _Stored:
    mode: ClassVar[ModeName]

    def as_json(self) -> str:
        return _adapter(type(self)).dump_json(self).decode()


@dataclass(frozen=True)
class GameState(_Stored):
    """What a mode stores with each of its games. One subclass for each mode sets `mode`."""

    def __init_subclass__(cls) -> None:
        if "mode" in vars(cls):
            _STATE_TYPES[cls.mode] = cls

    @classmethod
    def of(cls, game: Game) -> Self:
        """Return the game's state. Refuses another mode's, which an altered button could name."""
        if not issubclass(state_type := _STATE_TYPES.get(game.mode, object), cls):
            raise WrongMode
        state: Self = _adapter(state_type).validate_json(game.state)
        return state

    def stored_in(self, game: Game) -> Game:
        return replace(game, state=self.as_json())


@dataclass(frozen=True)
class Progress(_Stored):
    """What a mode keeps for a player between games. Every field has a default."""

    @classmethod
    async def load(cls, connection: Connection, player_id: int) -> Self:
        stored = await load_progress(connection, player_id, cls.mode)
        progress: Self = _adapter(cls).validate_json(stored)
        return progress

    async def save(self, connection: Connection, player_id: int) -> None:
        await save_progress(connection, player_id, self.mode, self.as_json())

    @classmethod
    async def update(cls, connection: Connection, player_id: int, **changes: Any) -> None:
        await replace(await cls.load(connection, player_id), **changes).save(connection, player_id)


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)
