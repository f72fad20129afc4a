"""The one place where an error becomes something a player can read and act on."""

import logging
import secrets

from discord import ButtonStyle

from winery.bot import markup
from winery.bot.call import Call
from winery.bot.controls import Act, Control, rows
from winery.bot.screen import Screen, Where
from winery.bot.screens.board import board_screen
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.play.moves import GameOver, Stale
from winery.play.seats import NoGame, NotYours

log = logging.getLogger(__name__)


def explain(call: Call, error: Exception) -> Screen:
    if not isinstance(error, Refusal):
        reference = secrets.token_hex(4)
        log.error("Error %s", reference, exc_info=error)
        return Screen(
            [
                "Something went wrong on my side. Your games are as they were last saved.\n"
                f"-# Error `{reference}`: whoever hosts me can find it in the log.",
                *rows(Control(Act.SHOW).button("Show my game")),
            ]
        )
    if isinstance(error, Stale):
        where = Where.HERE if call.interaction.message else Where.PRIVATE
        return board_screen(error.seat, where, note=str(error))
    buttons = []
    if isinstance(error, NotYours):
        if error.player.game_id:
            buttons.append(Control(Act.SHOW).button("Show my game"))
        buttons.append(Control.on(error.game, Act.SAME_DEAL).button("Play this deal"))
    if isinstance(error, NoGame | NotYours | GameOver):
        rules = error.game.rules if isinstance(error, NotYours) else WINERY
        buttons.append(Control(Act.NEW, detail=rules.id).button("New deal", ButtonStyle.success))
    return Screen([markup.literal(str(error)), *rows(*buttons)])
