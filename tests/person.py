"""The one driver of a player: what a person can do in Discord, whichever stand-in carries it."""

from abc import ABC, abstractmethod

from winery.engine.notation.board_text import write_board


class Person(ABC):
    """Each action gives the message that came back, or the form that opened.

    `tests/room.py` carries the four basic ones to simcord, and `tests/loopback` over a socket.
    """

    @abstractmethod
    async def slash(self, command, **options): ...

    @abstractmethod
    async def click(self, shown, custom_id): ...

    @abstractmethod
    async def select(self, shown, custom_id, *values): ...

    @abstractmethod
    async def submit(self, form, text): ...

    async def press(self, shown, *labels):
        """Press each button in turn, on the message that the one before gave."""
        for label in labels:
            shown = await self.click(shown, shown.button(label)["custom_id"])
        return shown

    async def choose(self, shown, label):
        return await self.select(shown, *shown.option(label))

    async def paste(self, position):
        form = await self.slash("import", game=position.rules.id)
        return await self.submit(form, write_board(position))
