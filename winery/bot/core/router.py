"""Finding the function that deals with a command, a control or an error.

Each module that `bot/features.py` lists declares its own with the decorators here.
"""

import logging
import secrets
from collections.abc import Callable, Coroutine
from functools import partial, wraps
from typing import Any, TypeVar

import discord
from discord import app_commands

from winery.bot.core import metrics
from winery.bot.core.request import Answer, Handler, Request
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows, show_my_game
from winery.bot.display.screen import Screen
from winery.bot.outbox import failures
from winery.engine.errors import Refusal
from winery.play.players.membership import record_visit
from winery.play.runtime.services import NotSaved
from winery.words import tr

_Command = TypeVar("_Command", bound=Callable[..., Coroutine[Any, Any, Answer]])
_Handler = TypeVar("_Handler", bound=Handler)
_Explainer = TypeVar("_Explainer", bound=Callable[[Request, Any], Answer])

COMMANDS: list[Callable[[], app_commands.Command[Any, ..., None]]] = []
COMMAND_HANDLERS: dict[str, Handler] = {}
HANDLERS: dict[str, Handler] = {}
EXPLAINERS: dict[type[Refusal], Callable[[Request, Any], Answer]] = {}


def command(name: str, description: str, *, enrols: bool = True) -> Callable[[_Command], _Command]:
    """A subcommand of `/winery`. discord.py reads its options from the function's own."""

    def declare(function: _Command) -> _Command:
        @wraps(function)
        async def callback(interaction: discord.Interaction[Any], **options: object) -> None:
            handler = partial(function, **options)
            await interaction.client.answer(interaction, _enrolling(handler) if enrols else handler)

        COMMAND_HANDLERS[name] = function
        COMMANDS.append(
            lambda: app_commands.Command(name=name, description=description, callback=callback)
        )
        return function

    return declare


def control(*acts: str, enrols: bool = False) -> Callable[[_Handler], _Handler]:
    """`enrols` puts the player on this server's boards, for a button that may be their first."""

    def declare(handler: _Handler) -> _Handler:
        for act in acts:
            assert act not in HANDLERS, f"{act} has two handlers"
            HANDLERS[act] = _enrolling(handler) if enrols else handler
        return handler

    return declare


def explains(*kinds: type[Refusal]) -> Callable[[_Explainer], _Explainer]:
    """For a refusal that should offer a way on, and not only give its sentence."""

    def declare(explainer: _Explainer) -> _Explainer:
        EXPLAINERS.update(dict.fromkeys(kinds, explainer))
        return explainer

    return declare


async def route(request: Request) -> Answer:
    handler = HANDLERS.get(request.control.act)
    if handler is None:
        raise UnknownControl
    return await handler(request)


def _enrolling(handler: Handler) -> Handler:
    async def enrol_and_handle(request: Request) -> Answer:
        await record_visit(request.services, request.caller)
        return await handler(request)

    return enrol_and_handle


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
