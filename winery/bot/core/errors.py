"""The one place where an error becomes something a player can read and act on."""

import logging
import secrets

import discord

from winery.bot.core import metrics
from winery.bot.core.request import Answer, Request
from winery.bot.core.router import EXPLAINERS
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows, show_my_game
from winery.bot.display.screen import Screen
from winery.bot.sending import failures
from winery.engine.errors import Refusal
from winery.play.runtime.club import NotSaved
from winery.words import tr

log = logging.getLogger(__name__)


def explain(request: Request, error: Exception) -> Answer:
    if isinstance(error, discord.HTTPException | discord.RateLimited) and failures.is_temporary(
        error
    ):
        failures.report("Discord did not answer a question", error)
        error = Refusal(tr("Discord is not answering me just now; try again in a moment."))
    if not isinstance(error, Refusal):
        return _apology(error)
    if explainer := EXPLAINERS.get(type(error)):
        return explainer(request, error)
    if request.interaction.message:  # What was pressed is still there, with its own buttons.
        return refusal_screen(error)
    return refusal_screen(
        error, show_my_game(), Control(Act.COMMAND, detail="help").button(tr("Help"))
    )


def refusal_screen(error: Refusal, *next_steps: Button) -> Screen:
    return Screen([markup.refusal(error), *rows(*next_steps)])


def _apology(error: Exception) -> Screen:
    reference, unsaved = secrets.token_hex(4), isinstance(error, NotSaved)
    metrics.TROUBLES.labels("not_saved" if unsaved else "error").inc()
    log.error("Error %s: %s", reference, error, exc_info=None if unsaved else error)
    what = (
        tr(
            "**That was not saved:** I cannot write to my storage just now. "
            "Your games are as they were last saved."
        )
        if unsaved
        else tr("Something went wrong on my side. Your games are as they were last saved.")
    )
    where = tr("Error `{reference}`: whoever hosts me can find it in the log.", reference=reference)
    text = f"{what}\n-# {where}"
    return Screen([text, *rows(show_my_game())])
