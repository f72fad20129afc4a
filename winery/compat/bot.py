"""Released names of `winery.bot` that now take other arguments."""

import asyncio
from contextlib import AbstractContextManager
from functools import partial

import discord
from discord import ui

from winery.bot.board import keypad as current
from winery.bot.board.card_keys import card_keys
from winery.bot.board.view import new_deal
from winery.bot.core.admission import Admission
from winery.bot.core.router import load_declarations
from winery.bot.display import screen
from winery.bot.display.controls import Button, Row
from winery.bot.sending.sender import TICK, Sender
from winery.data.playing.games import Game, ModeName
from winery.data.playing.players import Player
from winery.play.game.actions import Ability
from winery.play.modes import mode_named
from winery.play.modes.base import Allowed, Seat
from winery.play.modes.race.starting import advance_races
from winery.play.runtime.club import Caller, Club
from winery.play.server.day_post import enqueue_day_posts


class Door(Admission):
    def visit(self) -> AbstractContextManager[None]:
        return self.answering(0)


class Screen(screen.Screen):
    @property
    def is_heavy(self) -> bool:
        return self.has_animation


async def update_posts(
    client: discord.Client, club: Club, edits: dict[int, asyncio.Task[None]]
) -> None:
    await advance_races(club)
    load_declarations()
    sender = Sender(client, club)
    await sender.start_due()
    for task in sender.tries:
        edits[id(task)] = task
        task.add_done_callback(lambda done: edits.pop(id(done)))


async def post_recaps(client: discord.Client, club: Club) -> None:
    await enqueue_day_posts(club)
    load_declarations()
    sender = Sender(client, club)
    while await sender.start_due():
        await asyncio.gather(*sender.tries, asyncio.sleep(TICK))


def keypad(game: Game, last_row: list[Button], *, hints: bool = True) -> list[Row]:
    rights = _allowed(game)
    parts = current.keypad(game, rights if hints else rights.without("", Ability.HINT), last_row)
    return [*card_keys(game, {}), *(part for part in parts if isinstance(part, ui.ActionRow))]


def offers(game: Game, *, stuck: bool, autoplay: bool) -> list[Button]:
    return current.last_row_buttons(
        game, _allowed(game), partial(new_deal, game), stuck=stuck, autoplay=autoplay
    )


def _allowed(game: Game) -> Allowed:
    alone = mode_named(ModeName.SOLO).allowed(Seat(Caller(0, ""), Player(0), game, game.touched_at))
    return Allowed(alone.refused, game.mode in (ModeName.DAILY, ModeName.RACE, ModeName.CHALLENGE))
