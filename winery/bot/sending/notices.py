"""A line and some buttons, sent unprompted to get someone's attention.

A notice is an ordinary message and no `Screen`, since a phone's notification shows none of the
text in a message made of components. So its buttons must answer with a new message.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import discord
from discord import ui

from winery.bot.display.controls import Button, rows
from winery.play.runtime.club import Club


@dataclass(frozen=True)
class Notice:
    text: str
    buttons: Sequence[Button]


async def send(
    client: discord.Client, club: Club, channel_id: int, notice: Notice, calling: Sequence[int] = ()
) -> None:
    """Those in `calling` are named after the text, and pinged."""
    view = ui.View(timeout=None)
    for number, row in enumerate(rows(*notice.buttons)):
        for button in row.children:
            button.row = number
            view.add_item(button)
    view.stop()
    await client.get_partial_messageable(channel_id).send(
        " ".join([notice.text, *(f"<@{one}>" for one in calling)]),
        view=view,
        nonce=f"{club.new_id():x}",
        allowed_mentions=discord.AllowedMentions(
            users=[discord.Object(one) for one in calling] or False
        ),
    )


async def send_dm(client: discord.Client, club: Club, player_id: int, notice: Notice) -> None:
    channel = await client.create_dm(discord.Object(player_id))
    await send(client, club, channel.id, notice)
