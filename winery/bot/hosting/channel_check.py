"""Trying pictures in a real channel, which is what no offline test can settle."""

import re
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from urllib.parse import urlsplit

import discord

from winery.bot.display.screen import Message, Picture, Screen, build
from winery.bot.hosting.config import Settings
from winery.bot.hosting.login import checked_token, logging_in
from winery.bot.sending import failures
from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.rules import WINERY
from winery.render.board import Scene, draw_board
from winery.render.replay import draw_replay
from winery.solver.calibration import calibration

_TO_POST = "View Channel, Attach Files and Send Messages (in a thread, Send Messages in Threads)"
_CHANNEL = re.compile(r"(?:<#||\S*/channels/[^/]+/)([0-9]+)(?:>|/\S*)?")
_SECOND = "trial-2.png"


async def try_channel(settings: Settings, typed: str) -> str:
    """A sentence with the round trips. It uses REST only, so a running bot is not disturbed."""
    if not (found := _CHANNEL.fullmatch(typed.strip())):
        raise Refusal("Give the channel's id or link: right-click it and choose Copy Link.")
    token, trips = checked_token(settings), dict[str, float]()
    first, second, replay = await _messages()
    nobody = discord.AllowedMentions.none()
    client = discord.Client(intents=discord.Intents.none(), allowed_mentions=nobody)
    async with client, AsyncExitStack() as posted:
        with logging_in():
            await client.login(token)
        channel = client.get_partial_messageable(int(found[1]))
        with _step("post a board", _TO_POST, trips):
            board = await channel.send(view=first.view, files=first.files, silent=True)
        posted.push_async_callback(_delete, board)
        with _step("replace its picture", _TO_POST, trips):
            await board.edit(view=second.view, attachments=second.files, allowed_mentions=nobody)
        with _step("read it back", "Read Message History (only this check needs it)", trips):
            names = _pictures(await channel.fetch_message(board.id))
        if names != [_SECOND]:
            raise Refusal(
                f"The edited board holds {', '.join(names) or 'no picture'}, and should hold "
                f"{_SECOND} alone. Players would see the wrong cards; please report this."
            )
        with _step("post a replay", _TO_POST, trips):
            film = await channel.send(view=replay.view, files=replay.files, silent=True)
        posted.push_async_callback(_delete, film)
    times = ", ".join(f"{what} {seconds * 1000:.0f} ms" for what, seconds in trips.items())
    return f"Only the new picture was left, and both messages are deleted. Round trips: {times}."


async def _messages() -> list[Message]:
    number, solution = calibration(WINERY).spare_deals[0]
    win = History(deal(WINERY, number), tuple((move,) for move in solution.line))
    start, next_one, *_ = win.positions()
    drawings = {
        "trial-1.png": partial(draw_board, Scene(start)),
        _SECOND: partial(draw_board, Scene(next_one)),
        "trial.gif": partial(draw_replay, win),
    }
    note = "-# A check by whoever hosts me. It will be gone in a moment."
    return [
        await build(Screen([note, Picture(name, draw, "A trial board.", str)]), attach=True)
        for name, draw in drawings.items()
    ]


@contextmanager
def _step(what: str, needs: str, trips: dict[str, float]) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    except discord.Forbidden:
        raise Refusal(f"Discord would not let me {what} there; give me {needs}.") from None
    except failures.UNDELIVERED as error:
        if failures.code(error) == failures.UNKNOWN_CHANNEL:
            raise Refusal("Discord knows no such channel; copy its link again.") from None
        raise Refusal(f"I could not {what}: {str(error)[:200]}") from None
    trips[what] = time.perf_counter() - started


async def _delete(message: discord.Message) -> None:
    with _step("delete my trial message", "View Channel", {}):
        await message.delete()


def _pictures(message: discord.Message) -> list[str]:
    """Those shown, and any that are attached but not shown."""
    galleries = (c for c in message.components if isinstance(c, discord.MediaGalleryComponent))
    paths = (urlsplit(item.media.url).path for gallery in galleries for item in gallery.items)
    shown = {path.rpartition("/")[2] for path in paths}
    return sorted(shown | {attachment.filename for attachment in message.attachments})
