"""Uploading the card faces, against the loopback Discord."""

import asyncio

import pytest

from tests.loopback.discord import TOKEN
from tests.loopback.people import Person
from tests.loopback.process import until
from tests.shown import BUTTON
from winery.bot.display import screen
from winery.bot.hosting import card_emoji as uploading
from winery.bot.hosting.card_emoji import keep_card_emoji
from winery.bot.hosting.channel_check import try_channel
from winery.bot.hosting.config import Settings
from winery.play.runtime.services import running

NAMES = sorted({face.name for face in screen.FACES})


@pytest.fixture(autouse=True)
def nearly_uploaded(discord, monkeypatch):
    """As a process that was killed three emoji from the end would leave them."""
    discord.emoji = {name: next(discord.ids) for name in NAMES[3:]}
    monkeypatch.setattr(uploading, "_SHORTEST_PAUSE", 0.01)
    yield
    screen.use({})


def uploads(discord):
    return sum(line.startswith("POST") and line.endswith("/emojis") for line in discord.requests)


def count_faces(shown):
    return sum("emoji" in button for button in shown.all(BUTTON))


async def test_play_goes_on_with_labels_while_the_missing_ones_are_uploaded(discord, connected):
    one, hold = Person(discord, 1), discord.hold("POST .*/emojis")
    async with running(keep_card_emoji(connected, upload=True)):
        await until(lambda: hold.waiting)
        board = await one.slash("new", deal=1)
        hold.release.set()
        await until(screen.usable)
    assert (count_faces(board), count_faces(await one.press(board, "8♦"))) == (0, 12)
    assert (sorted(discord.emoji), uploads(discord)) == (NAMES, 3)


async def test_a_refused_upload_is_tried_again(discord, connected):
    discord.fail("POST .*/emojis", 400, 30008, times=2)
    async with running(keep_card_emoji(connected, upload=True)):
        await until(screen.usable)
    assert uploads(discord) == 5


async def test_two_that_upload_at_once_both_finish(discord, connected):
    async with (
        running(keep_card_emoji(connected, upload=True)),
        running(keep_card_emoji(connected, upload=True)),
    ):
        await until(screen.usable)
    assert sorted(discord.emoji) == NAMES


async def test_a_process_that_does_not_upload_waits_for_them(discord, connected):
    async with running(keep_card_emoji(connected, upload=False)):
        await until(lambda: sum(line.endswith("/emojis") for line in discord.requests) > 1)
        assert not screen.usable()
        discord.emoji |= {name: next(discord.ids) for name in NAMES[:3]}
        await until(screen.usable)
    assert uploads(discord) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plain", "fault", "faces", "sentence"),
    [
        (False, None, 12, "card faces."),
        (False, ("PATCH", 400, 50035), 12, "card faces."),
        (True, None, 0, "plain labels, as WINERY_PLAIN_KEYS is on."),
        (False, ("PATCH", 400, 50035, 2), 0, "plain labels, as Discord rejected the card faces."),
        (False, ("GET .*/emojis", 403, 50001), 0, "plain labels, as the card faces were not"),
    ],
)
async def test_the_doctor_leaves_the_keypad_to_be_looked_at(
    discord, connected, plain, fault, faces, sentence
):
    if fault:
        discord.fail(*fault)
    settings = Settings(discord_token=TOKEN, winery_plain_keys=plain)
    hold = discord.hold("DELETE")
    checking = asyncio.create_task(try_channel(settings, "<#10>", 0.01))
    await until(lambda: hold.waiting or checking.done())
    board = next(iter(discord.messages.values()))
    hold.release.set()
    assert (count_faces(board), board.rows[-2][:3]) == (faces, ["Undo", "Hint", "More"])
    assert f"The keys had {sentence}" in await checking
    assert discord.messages == {}
