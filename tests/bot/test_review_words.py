import re

import discord
import pytest

from tests.bot.test_advice import lose
from tests.bot.test_settings_and_rules import switch
from tests.known import CASES, moves
from winery.engine.deals import deal
from winery.engine.notation.descriptions import describe_move
from winery.engine.rules import WINERY

SIGHTS = re.compile("gold|blue|arrow|shorter way|picture")


@pytest.fixture(params=["by choice", "without attachments"])
def reader(request, room):
    """Makes a person who is sent no pictures."""

    async def join():
        if request.param == "by choice":
            await switch(person := room.join("reader"), "text_only")
            return person
        overwrites = {room.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
        return room.join("reader", room.guild.create_text_channel("bare", overwrites=overwrites))

    return join


async def test_a_text_review_of_a_loss_names_both_moves_in_words(reader):
    before, slip, _ = await lose(person := await reader())
    review = await person.slash("review")
    revealed = await person.press(review, "Better move")
    for screen in (review, revealed):
        assert not screen.files
        assert not SIGHTS.search(screen.text)
        assert f"ove {len(before.moves) + 1}" in screen.text
    assert f"lost the game**\n`{describe_move(before.position, slip)}`" in review.text
    better = re.search("`([^`]*)`", revealed.text)[1]
    assert better in [describe_move(before.position, m) for m in before.position.legal_moves()]


@pytest.mark.parametrize("reader", ["by choice"], indirect=True)
@pytest.mark.slow
async def test_a_text_review_of_a_long_win_recommends_legal_moves_in_words(reader):
    line = (CASES / "long-win-winery-31.txt").read_text()
    await switch(person := await reader(), "autoplay")
    await person.slash("new", game="winery", deal=31)
    review = await person.press(await person.slash("move", moves=line), "Review")
    assert not review.files
    assert not SIGHTS.search(review.text)
    numbers = re.search(r"Look at moves (\d+), (\d+) and (\d+)", review.text).groups()
    for number, following in zip(numbers, numbers[1:] + numbers[:1], strict=True):
        played = re.search("`([^`]*)`", review.text)[1]
        review = await person.press(review, "Better move")
        better = re.search("`([^`]*)`", review.text)[1]
        review = await person.press(review, f"Your move {following}")
        position = deal(WINERY, 31).after(moves(line)[: int(number) - 1])
        assert played == describe_move(position, moves(line)[int(number) - 1]) != better
        assert better in [describe_move(position, move) for move in position.legal_moves()]
