"""Which function handles each command, control and refusal.

Handlers register themselves with the decorators here, as `bot/features.py` imports their modules.
To find a button's handler, search for `@control(` and its act.
"""

import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

import discord
from prometheus_client import Counter

from winery.bot.core.request import Answer, Handler, Request
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, UnknownControl, rows, show_my_game
from winery.bot.display.screen import Screen
from winery.bot.outbox import failures
from winery.engine.errors import Refusal
from winery.play.players.membership import record_visit
from winery.play.runtime.services import NotSaved
from winery.words import tr

log = logging.getLogger(__name__)

TROUBLES = Counter("winery_troubles", "Interactions that went wrong", ["kind"])
for _kind in ("error", "not_saved", "undelivered", "turned_away"):
    TROUBLES.labels(_kind)

_Handler = TypeVar("_Handler", bound=Callable[..., Awaitable[Answer]])
_Explainer = TypeVar("_Explainer", bound=Callable[[Request, Any], Answer])


class Command(NamedTuple):
    description: str
    handler: Callable[..., Awaitable[Answer]]
    """It takes the request, and then the options, which discord.py reads from its signature."""
    enrols: bool


COMMANDS: dict[str, Command] = {}
_CONTROLS: dict[str, Handler] = {}
_EXPLAINERS: dict[type[Refusal], Callable[[Request, Any], Answer]] = {}


def command(name: str, description: str, *, enrols: bool = True) -> Callable[[_Handler], _Handler]:
    """Register a subcommand of `/winery`."""

    def register(handler: _Handler) -> _Handler:
        COMMANDS[name] = Command(description, handler, enrols)
        return handler

    return register


def control(*acts: str, enrols: bool = False) -> Callable[[_Handler], _Handler]:
    """Register the handler of these acts. Set `enrols` if one may be a player's first press."""

    def register(handler: _Handler) -> _Handler:
        for act in acts:
            assert act not in _CONTROLS, f"{act} has two handlers"
            _CONTROLS[act] = enrolling(handler) if enrols else handler
        return handler

    return register


def explains(*kinds: type[Refusal]) -> Callable[[_Explainer], _Explainer]:
    """Register a function that answers these refusals with more than their sentence."""

    def register(explainer: _Explainer) -> _Explainer:
        _EXPLAINERS.update(dict.fromkeys(kinds, explainer))
        return explainer

    return register


async def route(request: Request) -> Answer:
    """Run the handler of the button, menu or form that was used."""
    if request.control.act not in _CONTROLS:
        raise UnknownControl
    return await _CONTROLS[request.control.act](request)


def enrolling(handler: Handler) -> Handler:
    """Make a handler first put the player on this server's boards."""

    async def enrol_and_handle(request: Request) -> Answer:
        await record_visit(request.services, request.caller)
        return await handler(request)

    return enrol_and_handle


def explain(request: Request, error: Exception) -> Answer:
    """Turn a `Refusal` into a private sentence, and any other error into an apology."""
    from_discord = isinstance(error, discord.HTTPException | discord.RateLimited)
    if from_discord and failures.is_temporary(error):
        failures.report("Discord did not answer a question", error)
        error = Refusal(tr("Discord is not answering me just now; try again in a moment."))
    if not isinstance(error, Refusal):
        return _apology(error)
    if explainer := _EXPLAINERS.get(type(error)):
        return explainer(request, error)
    if request.interaction.message:  # What was pressed is still there, with its own buttons.
        return refusal_screen(error)
    return refusal_screen(
        error, show_my_game(), Control(Act.COMMAND, detail="help").button(tr("Help"))
    )


def refusal_screen(error: Refusal, *next_steps: Button) -> Screen:
    return Screen([markup.refusal(error), *rows(*next_steps)])


def _apology(error: Exception) -> Screen:
    """Log the error under a reference that the player sees too."""
    reference, unsaved = secrets.token_hex(4), isinstance(error, NotSaved)
    TROUBLES.labels("not_saved" if unsaved else "error").inc()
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
    return Screen([f"{what}\n-# {where}", *rows(show_my_game())])
