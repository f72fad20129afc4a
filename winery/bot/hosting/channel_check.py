"""`winery doctor --channel`, which checks that pictures work in a real Discord channel."""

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

_CAN_POST = "View Channel, Attach Files and Send Messages (in a thread, Send Messages in Threads)"
_CAN_READ = "Read Message History (only this check needs it)"
_CHANNEL_ID = re.compile(r"(?:<#||\S*/channels/[^/]+/)([0-9]+)(?:>|/\S*)?")
_NEW_PICTURE = "trial-2.png"


async def try_channel(settings: Settings, typed: str) -> str:
    """Post, edit and delete a board, and report how long each request took."""
    if not (found := _CHANNEL_ID.fullmatch(typed.strip())):
        raise Refusal("Give the channel's id or link: right-click it and choose Copy Link.")
    token = checked_token(settings)
    timings: list[str] = []
    first, second, replay = await _sample_messages()
    nobody = discord.AllowedMentions.none()
    client = discord.Client(intents=discord.Intents.none(), allowed_mentions=nobody)
    async with client, AsyncExitStack() as clean_up:
        with logging_in():
            await client.login(token)
        channel = client.get_partial_messageable(int(found[1]))
        with _timed_request("post a board", _CAN_POST, timings):
            board = await channel.send(view=first.view, files=first.files, silent=True)
        clean_up.push_async_callback(_delete, board)
        with _timed_request("replace its picture", _CAN_POST, timings):
            await board.edit(view=second.view, attachments=second.files, allowed_mentions=nobody)
        with _timed_request("read it back", _CAN_READ, timings):
            names = _picture_names(await channel.fetch_message(board.id))
        if names != [_NEW_PICTURE]:
            raise Refusal(
                f"The edited board holds {', '.join(names) or 'no picture'}, and should hold "
                f"{_NEW_PICTURE} alone. Players would see the wrong cards; please report this."
            )
        with _timed_request("post a replay", _CAN_POST, timings):
            animation = await channel.send(view=replay.view, files=replay.files, silent=True)
        clean_up.push_async_callback(_delete, animation)
    times = ", ".join(timings)
    return f"Only the new picture was left, and both messages are deleted. Round trips: {times}."


async def _sample_messages() -> list[Message]:
    number, solution = calibration(WINERY).spare_deals[0]
    win = History(deal(WINERY, number), tuple((move,) for move in solution.line))
    start, after_one_move, *_ = win.positions()
    drawings = {
        "trial-1.png": partial(draw_board, Scene(start)),
        _NEW_PICTURE: partial(draw_board, Scene(after_one_move)),
        "trial.gif": partial(draw_replay, win),
    }
    note = "-# A check by whoever hosts me. It will be gone in a moment."
    return [
        await build(Screen([note, Picture(name, draw, "A trial board.", str)]), attach=True)
        for name, draw in drawings.items()
    ]


@contextmanager
def _timed_request(what: str, permissions: str, timings: list[str]) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    except discord.Forbidden:
        raise Refusal(f"Discord would not let me {what} there; give me {permissions}.") from None
    except failures.UNDELIVERED as error:
        if failures.code(error) == failures.UNKNOWN_CHANNEL:
            raise Refusal("Discord knows no such channel; copy its link again.") from None
        raise Refusal(f"I could not {what}: {str(error)[:200]}") from None
    timings.append(f"{what} {(time.perf_counter() - started) * 1000:.0f} ms")


async def _delete(message: discord.Message) -> None:
    with _timed_request("delete my trial message", "View Channel", []):
        await message.delete()


def _picture_names(message: discord.Message) -> list[str]:
    """Return the names of the pictures that the message shows or merely has attached."""
    galleries = (c for c in message.components if isinstance(c, discord.MediaGalleryComponent))
    paths = (urlsplit(item.media.url).path for gallery in galleries for item in gallery.items)
    shown = {path.rpartition("/")[2] for path in paths}
    return sorted(shown | {attachment.filename for attachment in message.attachments})
