"""The same game built the usual way: RGB sprites, a default PNG in a thread, plain aiosqlite.

It shares the engine and the keypad with the real bot, so only storage and drawing differ.
"""

import asyncio
import os
import sys
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import aiosqlite
import discord

from benchmarks.picture import draw_the_usual_way
from tests.loopback.launch import redirections
from winery.bot.display.controls import Act, Control
from winery.bot.display.screen import Picture, Screen, build
from winery.bot.game.keypad import keypad, last_row_buttons
from winery.bot.game.message import new_deal
from winery.data.columns import BOARD_TEXT, MOVE_TEXT
from winery.data.game.games import Game
from winery.data.players.settings import Player
from winery.engine.history import History, read_turns, write_turns
from winery.engine.moves import MOVES
from winery.engine.notation.board_text import read_printed_board
from winery.engine.notation.descriptions import describe_position
from winery.engine.rules import WINERY
from winery.play.modes.base import Seat
from winery.play.modes.solo import SoloMode
from winery.play.runtime.services import Caller


class Baseline(discord.Client):
    async def setup_hook(self) -> None:
        self.db = await aiosqlite.connect(os.environ["DATABASE_URL"].removeprefix("sqlite:///"))
        games = await self.db.execute_fetchall("SELECT id, deal, turns FROM games")
        as_text = [(BOARD_TEXT.unpack(b), MOVE_TEXT.unpack(turns), id_) for id_, b, turns in games]
        await self.db.executemany("UPDATE games SET deal = ?, turns = ? WHERE id = ?", as_text)
        await self.db.commit()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        query = "SELECT id, deal, turns, revision FROM games WHERE owner_id = ?"
        async with self.db.execute(query, [interaction.user.id]) as cursor:
            game_id, cards, turns, revision = await cursor.fetchone()
        history = History(read_printed_board(cards, WINERY), read_turns(turns))
        if interaction.message:
            control = Control.read(interaction.data["custom_id"])
            undo = control.act == Act.UNDO
            history = history.undo() if undo else history.play(MOVES[control.detail], autoplay=True)
            update = "UPDATE games SET turns = ?, revision = revision + 1 WHERE id = ?"
            await self.db.execute(update, [write_turns(history.turns), game_id])
            await self.db.commit()
        now, position = datetime.now(UTC), history.position
        game = replace(Game(game_id, 0, history, None, None, now, now), revision=revision + 1)
        png, alt = (
            await asyncio.to_thread(draw_the_usual_way, position),
            describe_position(position),
        )
        rights = SoloMode().allowed(Seat(Caller(0, ""), Player(0), game, now))
        buttons = keypad(
            game,
            rights,
            last_row_buttons(game, rights, partial(new_deal, game), stuck=False, autoplay=True),
        )
        parts = ["Winery", Picture(f"{revision}.png", lambda: png, alt, str, sprites=()), *buttons]
        message = await build(Screen(parts), attach=True)
        if interaction.message:
            await interaction.response.edit_message(view=message.view, attachments=message.files)
        else:
            await interaction.response.send_message(view=message.view, files=message.files)


if __name__ == "__main__":
    for redirection in redirections(sys.argv[1]):
        setattr(*redirection)
    nobody = discord.AllowedMentions.none()
    bot = Baseline(intents=discord.Intents.none(), allowed_mentions=nobody)
    asyncio.run(bot.start(os.environ["DISCORD_TOKEN"]))
