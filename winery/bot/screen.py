"""A message as a value, and its translation into Discord's components."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from io import BytesIO
from typing import NamedTuple

import discord
from discord import ComponentType, ui

from winery.bot.controls import Button, Component, component

_PICTURES = ThreadPoolExecutor(3, "pictures")
_SLOW_PICTURES = ThreadPoolExecutor(1, "slow-pictures")
"""Replays queue for one thread of their own, so that boards never wait behind them."""


class Where(Enum):
    HERE = auto()
    """In place of the message that was pressed."""
    ASIDE = auto()
    """The same if that message is private; otherwise a new private one."""
    PUBLIC = auto()
    PRIVATE = auto()


@dataclass(frozen=True)
class Picture:
    name: str
    """Discord's apps cache by name, so it must change whenever the picture does."""
    draw: Callable[[], bytes]
    alt: str
    as_text: Callable[[], str]
    """Stands in where a picture cannot be attached."""
    slow: bool = False


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


Part = str | Picture | Download | Component


class Follows(NamedTuple):
    """The race, co-op game or challenge that a screen shows, and as of which revision."""

    id: int
    revision: int


@dataclass(frozen=True)
class Screen:
    parts: Sequence[Part]
    where: Where = Where.PRIVATE
    follows: Follows | None = None

    @property
    def is_heavy(self) -> bool:
        """Whether it has an animation, which can run to megabytes."""
        return any(isinstance(part, Picture) and part.name.endswith(".gif") for part in self.parts)


@dataclass(frozen=True)
class Message:
    view: ui.LayoutView
    files: list[discord.File]


class _Layout(ui.LayoutView):
    """Carries finished JSON through discord.py, which would keep a live view for ever."""

    def __init__(self, components: list[Component]) -> None:
        super().__init__(timeout=None)
        self._components = components
        self.stop()

    def to_components(self) -> list[Component]:
        return self._components

    def has_components_v2(self) -> bool:
        return True


def labelled(text: str, button: Button) -> list[Component]:
    """Text with a button beside it, and a line beneath."""
    section = component(ComponentType.section, components=[_text(text)], accessory=button)
    return [section, component(ComponentType.separator)]


async def build(screen: Screen, *, attach: bool) -> Message:
    """Pictures are drawn in a thread, so that a slow one holds up nobody else."""
    components, files = [], []
    for part in screen.parts:
        match part:
            case str():
                components.append(_text(part))
            case Picture() if attach:
                threads = _SLOW_PICTURES if part.slow else _PICTURES
                data = await asyncio.get_running_loop().run_in_executor(threads, part.draw)
                alt = part.alt[:1024]
                files.append(discord.File(BytesIO(data), part.name, description=alt))
                item = {"media": {"url": f"attachment://{part.name}"}, "description": alt}
                components.append(component(ComponentType.media_gallery, items=[item]))
            case Picture():
                components.append(_text(part.as_text()))
            case Download() if attach:
                files.append(discord.File(BytesIO(part.data), part.name))
                file = {"url": f"attachment://{part.name}"}
                components.append(component(ComponentType.file, file=file))
            case Download():
                components.append(_text("-# I cannot attach the file here. Ask me in a DM."))
            case _:
                components.append(part)
    return Message(_Layout(components), files)


def _text(content: str) -> Component:
    return component(ComponentType.text_display, content=content)
