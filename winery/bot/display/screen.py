"""A message as a value, and its translation into Discord's components.

A process serves one application, so which emoji can be used is kept here for the whole process.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from io import BytesIO
from itertools import product, starmap
from typing import Any, NamedTuple

import discord
from discord import MediaGalleryItem, PartialEmoji, ui

from winery.engine.cards import DECK, Card, Suit
from winery.words import ENGLISH, current_language, speak_in_this_task, speaking, tr

log = logging.getLogger(__name__)

_RANKS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
_FOUR_COLOURS = {Suit.CLUBS: "green", Suit.DIAMONDS: "blue"}


class Face(NamedTuple):
    card: Card | None
    four_colour: bool = False
    stuck: bool = False
    """Whether the card cannot move or, with no card, whether none can come."""

    @property
    def name(self) -> str:
        """The emoji's name, which a screen reader says. A new look needs a new one to be sent."""
        if self.card is None:
            return "closed" if self.stuck else "empty"
        name = f"{_RANKS[self.card.rank - 1]}_of_{self.card.suit.name.lower()}"
        if self.stuck:
            return f"{name}_stuck"
        colour = self.four_colour and _FOUR_COLOURS.get(self.card.suit)
        return f"{name}_in_{colour}" if colour else name


FACES = tuple(starmap(Face, product((None, *DECK), (False, True), (False, True))))
Emoji = Mapping[Face, PartialEmoji]
"""An emoji for every face, or none at all."""

_MOST_REJECTIONS = 20
"""Discord rejects a few in a hundred at random, so only this many in a row show a fault."""

_usable: dict[Face, PartialEmoji] = {}
_rejections = 0


def usable() -> Emoji:
    return _usable


def use(ids: Mapping[str, int]) -> None:
    """Use the application's emoji, given their ids by name, if no face is missing."""
    accepted()
    _usable.clear()
    if all(face.name in ids for face in FACES):
        _usable.update({face: PartialEmoji(name=face.name, id=ids[face.name]) for face in FACES})


def accepted() -> None:
    """Note that Discord took a message with card faces."""
    global _rejections
    _rejections = 0


def rejected(error: Exception) -> None:
    """Note that Discord refused a face. After too many, keys have labels until the next `use`."""
    global _rejections
    _rejections += 1
    if _rejections == _MOST_REJECTIONS:
        log.warning("Discord keeps rejecting the card faces, so keys have plain labels: %s", error)
        _usable.clear()


_SLOW_PICTURES = ThreadPoolExecutor(1, "slow-pictures")
"""Replays queue for one thread of their own, so that boards never wait behind them."""
_SPRITES_DRAWN: set[Hashable] = set()


class Where(Enum):
    HERE = auto()
    """In place of the message that was pressed."""
    ASIDE = auto()
    """In place of the pressed message if that is private; otherwise in a new private one."""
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
    sprites: Hashable | None = None
    """Names the sprites that it is joined from, as a board is. A picture with none is slow."""


@dataclass(frozen=True)
class Download:
    name: str
    data: bytes


@dataclass(frozen=True)
class CardKeys:
    """Rows that are laid out only when they are sent, as Discord may reject the card faces."""

    rows: Callable[[Emoji], Sequence[ui.Item[Any]]]


Part = str | Picture | Download | CardKeys | ui.Item[Any]


class Follows(NamedTuple):
    """The post that a screen shows, and at which revision."""

    id: int
    revision: int


class Explains(NamedTuple):
    """The names of what a board explains to its player for the first time, and of that board."""

    thing: str
    board: str


@dataclass(frozen=True)
class Screen:
    parts: Sequence[Part]
    where: Where = Where.PRIVATE
    follows: Follows | None = None
    afterwards: Callable[[], Awaitable["Screen | None"]] | None = None
    """Run once this is delivered. If it returns a screen, that replaces this one."""
    stays_current: bool = False
    """Whether, as a private copy of a post, it is redrawn when its subject starts or ends."""
    board_of: int | None = None
    """The id of the game, if this is one player's board."""
    collapses_previous_board: bool = False
    """Whether, as a new message, it replaces that game's previous board with a one-line note."""
    redrawn_with: Follows | None = None
    """A post, such as a race's. This player's board is redrawn when that starts or ends."""
    explains: Explains | None = None
    pings: int | None = None
    """A user whom its text mentions, and who is notified when it is a new answer."""
    language: str = field(default_factory=current_language)
    """The language that it was made in. Its pictures and keys, made later, follow it."""

    @property
    def is_slow(self) -> bool:
        return any(map(_is_slow, self.parts))

    def without_slow_pictures(self, instead: str) -> "Screen":
        return replace(self, parts=[instead if _is_slow(part) else part for part in self.parts])

    @property
    def has_animation(self) -> bool:
        """Whether it has a GIF, which can be megabytes long and so slow to upload."""
        return any(isinstance(part, Picture) and part.name.endswith(".gif") for part in self.parts)


@dataclass(frozen=True)
class SilentAnswer:
    """A press on a public post that is acknowledged, and shows nothing."""

    post_id: int


def _is_slow(part: Part) -> bool:
    return isinstance(part, Picture) and part.sprites is None


@dataclass(frozen=True)
class Message:
    """A screen as it is sent. Its files can be sent only once."""

    view: ui.LayoutView
    files: list[discord.File]
    has_card_faces: bool = False


async def build(screen: Screen, *, attach: bool) -> Message:
    """Draw the pictures and lay out the keys, which have card faces only under a picture."""
    view, files, has_card_faces = ui.LayoutView(timeout=None), list[discord.File](), False
    with speaking(screen.language):
        for part in screen.parts:
            match part:
                case str():
                    view.add_item(ui.TextDisplay(part))
                case Picture() if attach:
                    data, alt = await _drawn(part), part.alt[:1024]
                    prefix = "" if screen.language == ENGLISH else f"{screen.language}-"
                    files.append(discord.File(BytesIO(data), prefix + part.name, description=alt))
                    view.add_item(ui.MediaGallery(MediaGalleryItem(files[-1], description=alt)))
                case Picture():
                    view.add_item(ui.TextDisplay(part.as_text()))
                case Download() if attach:
                    files.append(discord.File(BytesIO(part.data), part.name))
                    view.add_item(ui.File(files[-1]))
                case Download():
                    note = tr("I cannot attach the file here. Ask me in a DM.")
                    view.add_item(ui.TextDisplay(f"-# {note}"))
                case CardKeys():
                    emoji = usable() if files else {}
                    has_card_faces = bool(emoji)
                    for row in part.rows(emoji):
                        view.add_item(row)
                case _:
                    view.add_item(part)
    view.stop()  # Otherwise discord.py keeps the view in memory to dispatch its presses.
    return Message(view, files, has_card_faces)


async def _drawn(picture: Picture) -> bytes:
    """Draw the picture, in a thread if it is slow.

    A board takes under a millisecond, less than handing it to a thread and back. Drawing flushes
    the processor's cache, so yielding before and after lets a busy bot draw its boards together.
    """
    if _is_slow(picture):
        loop, in_this_language = asyncio.get_running_loop(), copy_context().run
        return await loop.run_in_executor(_SLOW_PICTURES, in_this_language, picture.draw)
    if picture.sprites not in _SPRITES_DRAWN:  # Drawing them takes too long for the event loop.
        data = await asyncio.to_thread(picture.draw)
        _SPRITES_DRAWN.add(picture.sprites)
        return data
    await asyncio.sleep(0)
    data = picture.draw()
    await asyncio.sleep(0)
    return data


_shared_language = ContextVar[str | None]("shared language", default=None)


def answer_in(own: str, shared: str) -> None:
    """From here on, this task speaks the player's language, and in `for_everyone` the server's."""
    speak_in_this_task(own)
    _shared_language.set(shared)


def for_everyone() -> AbstractContextManager[None]:
    """Speak the server's language. Outside an answer, the language has been chosen already."""
    return speaking(_shared_language.get() or current_language())
