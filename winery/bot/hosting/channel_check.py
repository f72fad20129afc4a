"""`winery doctor --channel`, which checks pictures and the keypad in a real Discord channel."""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial
from urllib.parse import urlsplit

import discord

from winery.bot.display.screen import Message, Picture, Screen, build
from winery.bot.game.keypad import keypad
from winery.bot.hosting.card_emoji import load_card_emoji
from winery.bot.hosting.config import Settings
from winery.bot.hosting.login import checked_token, logging_in
from winery.bot.outbox import failures
from winery.bot.outbox.failures import with_label_fallback
from winery.bot.outbox.posts import edit_arguments
from winery.data.game.games import Game
from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.rules import WINERY
from winery.play.modes.base import Allowed
from winery.render.board import Scene, draw_board
from winery.render.replay import draw_replay
from winery.solver.calibration import calibration

_CAN_POST = "View Channel, Attach Files and Send Messages (in a thread, Send Messages in Threads)"
_CAN_READ = "Read Message History"
_CHANNEL_ID = re.compile(r"(?:<#||\S*/channels/[^/]+/)([0-9]+)(?:>|/\S*)?")
_NEW_PICTURE = "trial-2.png"
_NO_SUCH_GAME = 2**63 - 1
"""The trial's buttons name this id, so that pressing one changes nobody's game."""
_LOOK_NOW = (
    "      Look at the board on a phone now; it stays for {seconds} seconds. If its card buttons "
    "wrap or are hard to read, set WINERY_PLAIN_KEYS=true."
)


async def try_channel(settings: Settings, typed: str, seconds_to_look: float = 0) -> str:
    """Post, edit and delete a board, and report how long each request took."""
    if not (found := _CHANNEL_ID.fullmatch(typed.strip())):
        raise Refusal("Give the channel's id or link: right-click it and choose Copy Link.")
    token = checked_token(settings)
    timings: list[str] = []
    first, second, replay = _sample_screens()
    nobody = discord.AllowedMentions.none()
    client = discord.Client(
        intents=discord.Intents.none(), allowed_mentions=nobody, max_ratelimit_timeout=30
    )
    async with client, AsyncExitStack() as clean_up:
        with logging_in():
            await client.login(token)
        channel = client.get_partial_messageable(int(found[1]))

        async def post(what: str, screen: Screen) -> discord.Message:
            message = await build(screen, attach=True)
            with _timed_request(what, _CAN_POST, timings):
                sent = await channel.send(view=message.view, files=message.files, silent=True)
            clean_up.push_async_callback(_delete, sent)
            return sent

        board = await post("post a board", first)
        keys = await _prepare_keys(client, settings)
        message = await build(second, attach=True)
        with _timed_request("replace its picture", _CAN_POST, timings):
            shown = await with_label_fallback(partial(_edit, board), second, message)
        if message.has_card_faces and not shown.has_card_faces:
            keys = "The keys had plain labels, as Discord rejected the card faces."
        with _timed_request("read it back", _CAN_READ, timings):
            names = _picture_names(await channel.fetch_message(board.id))
        if names != [_NEW_PICTURE]:
            raise Refusal(
                f"The edited board holds {', '.join(names) or 'no picture'}, and should hold "
                f"{_NEW_PICTURE} alone. Players would see the wrong cards; please report this."
            )
        await post("post a replay", replay)
        if seconds_to_look:
            print(_LOOK_NOW.format(seconds=seconds_to_look), flush=True)
            await asyncio.sleep(seconds_to_look)
    return (
        f"Only the new picture was left, and both messages are deleted. {keys} "
        f"Round trips: {', '.join(timings)}."
    )


async def _prepare_keys(client: discord.Client, settings: Settings) -> str:
    """Load the card faces as the bot would, and say what the keys will look like."""
    if settings.winery_plain_keys:
        return "The keys had plain labels, as WINERY_PLAIN_KEYS is on."
    try:
        await load_card_emoji(client, upload=True)
    except failures.UNDELIVERED as error:
        return f"The keys had plain labels, as the card faces were not uploaded ({error})."
    return "The keys had card faces."


async def _edit(board: discord.Message, message: Message) -> Message:
    await board.edit(**edit_arguments(message))
    return message


def _sample_screens() -> list[Screen]:
    number, solution = calibration(WINERY).spare_deals[0]
    win = History(deal(WINERY, number), tuple((move,) for move in solution.line))
    note, now = "-# A check by whoever hosts me. It will be gone soon.", datetime.now(UTC)

    def board(name: str, turns: int) -> Screen:
        game = Game(_NO_SUCH_GAME, 0, win.rewind(turns), number, False, now, now)
        picture = Picture(name, partial(draw_board, Scene.of(game.history)), "A trial board.", str)
        return Screen([note, picture, *keypad(game, Allowed({}), [])])

    replay = Picture("trial.gif", partial(draw_replay, win), "A trial replay.", str)
    return [board("trial-1.png", 0), board(_NEW_PICTURE, 1), Screen([note, replay])]


@contextmanager
def _timed_request(what: str, permissions: str, timings: list[str]) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    except failures.UNDELIVERED as error:
        if failures.is_not_allowed(error):
            raise Refusal(
                f"Discord would not let me {what} there; give me {permissions}."
            ) from None
        if failures.is_temporary(error):
            raise Refusal(f"I could not {what} just now; try again: {str(error)[:200]}") from None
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
