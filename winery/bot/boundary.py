"""The one place where an error becomes something a player can read and act on."""

import logging
import secrets

from discord import ButtonStyle

from winery.bot import markup, metrics
from winery.bot.call import Call
from winery.bot.controls import Act, Control, rows
from winery.bot.screen import Screen, Where
from winery.bot.screens.board import board_screen
from winery.bot.screens.race import my_board
from winery.data.database import NotSaved
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.play.moves import GameOver, Stale
from winery.play.seats import NoGame, NotYours
from winery.play.together.coop import Crew
from winery.play.together.posts import PACE
from winery.play.together.race import NotStarted

log = logging.getLogger(__name__)


def explain(call: Call, error: Exception) -> Screen:
    if not isinstance(error, Refusal):
        return _apology(error)
    if isinstance(error, Stale):
        return _too_late(call, error)
    buttons = [my_board(error.race)] if isinstance(error, NotStarted) else []
    if isinstance(error, NotYours):
        if error.player.game_id:
            buttons.append(Control(Act.SHOW).button("Show my game"))
        buttons.append(Control.on(error.game, Act.SAME_DEAL).button("Play this deal"))
    if isinstance(error, NoGame | NotYours | GameOver):
        rules = error.game.rules if isinstance(error, NotYours) else WINERY
        buttons.append(Control(Act.NEW, detail=rules.id).button("New deal", ButtonStyle.success))
    return Screen([markup.refusal(error), *rows(*buttons)])


def _too_late(call: Call, error: Stale) -> Screen:
    """Redraw, except on a shared board, where a late answer could cover a newer picture."""
    seat, message = error.seat, call.interaction.message
    if isinstance(seat.context, Crew) and message and not call.on_private_message:
        post, game = seat.context.post, seat.game
        stranded = post and post.shown < game.revision and seat.now > game.touched_at + PACE
        if not (post and post.message_id == message.id and stranded):
            fetch = Control.on(game, Act.BRING_DOWN).button("Bring the board down")
            return Screen(["The board had moved on, so that tap changed nothing.", *rows(fetch)])
    return board_screen(seat, Where.HERE if message else Where.PRIVATE, note=str(error))


def _apology(error: Exception) -> Screen:
    reference, unsaved = secrets.token_hex(4), isinstance(error, NotSaved)
    metrics.TROUBLES.labels("not_saved" if unsaved else "error").inc()
    log.error("Error %s: %s", reference, error, exc_info=None if unsaved else error)
    what = (
        "**That was not saved:** I cannot write to my storage just now."
        if unsaved
        else "Something went wrong on my side."
    )
    text = (
        f"{what} Your games are as they were last saved.\n"
        f"-# Error `{reference}`: whoever hosts me can find it in the log."
    )
    return Screen([text, *rows(Control(Act.SHOW).button("Show my game"))])
