"""Group play against the bot as a separate process."""

import asyncio
import re
from datetime import timedelta

import pytest

from tests.loopback.discord import EDITED_TOO_OFTEN
from tests.loopback.people import Person, answer
from tests.loopback.process import running_bot, until
from tests.stocked import stock_up


@pytest.fixture
def patches():
    return {}


@pytest.fixture(autouse=True)
async def bot(discord, tmp_path, solver, patches):
    await stock_up(f"sqlite:///{tmp_path}/winery.db")
    async with running_bot(discord, tmp_path, patches=patches) as bot:
        yield bot
    assert "ERROR" not in bot.output


NOTHING_IS_LATE = {
    "winery.bot.core.reply.DEFER_AFTER": 600,
    "winery.play.posts.EDIT_DELAY": timedelta(minutes=10),
}
"""On a busy machine a refused tap would otherwise be deferred, or redraw the board as well."""


@pytest.mark.parametrize("patches", [NOTHING_IS_LATE], ids=[""])
@pytest.mark.slow
async def test_of_twenty_taps_at_once_exactly_one_lands(discord):
    people = [Person(discord, n) for n in range(1, 21)]
    board = await people[0].slash("coop", game="freecell", deal=3)  # Its cells leave a move.
    for _ in range(3):
        cards = [label for label in board.enabled if label[-1] in "♣♦♥♠" and "→" not in label]
        taps = (person.press(board, cards[person.id % len(cards)]) for person in people)
        answers = await asyncio.gather(*taps)
        ((winner, moved),) = [
            (p, a) for p, a in zip(people, answers, strict=True) if a.id == board.id
        ]
        assert f"Last move by **user{winner.id}**" in moved.text
        assert sum(answer.private and "board had moved" in answer.text for answer in answers) == 19
        assert discord.messages[board.id].alt == moved.alt != board.alt
        board = moved


@pytest.mark.slow
async def test_a_user_install_whose_lobby_is_forced_private_races_by_code(discord):
    discord.forced_private.add(10)
    host, guest = (
        Person(discord, 1, user_install=True),
        Person(discord, 2, channel=20, guild=5 << 23),
    )
    lobby = await host.slash("race")
    assert lobby.private
    await guest.slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    await until(lambda: "user2" in discord.messages[lobby.id].text)
    await host.press(lobby, "Start")
    await until(lambda: "Go!" in discord.messages[lobby.id].text)
    assert (await host.slash("show")).alt == (await guest.slash("show")).alt
    assert not [line for line in discord.requests if "/channels/10/" in line]


@pytest.mark.slow
async def test_a_post_held_by_a_rate_limit_holds_up_no_other(discord):
    async def lobby_joined(host, *, limited=False):
        opened = await Person(discord, host, channel=host).start("race")
        lobby = await answer(opened)
        if limited:  # Only this post's edits: a slow answer to a command is a PATCH too.
            its_edits = f"PATCH .*/({opened.payload['token']}|channels/{host})/"
            discord.fail(its_edits, 429, EDITED_TOO_OFTEN)
        await Person(discord, host + 1).slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
        return lobby

    held = await lobby_joined(1, limited=True)
    await until(lambda: not discord.faults)
    other = await lobby_joined(3)
    await until(lambda: "user4" in discord.messages[other.id].text)
    assert "user2" not in discord.messages[held.id].text
