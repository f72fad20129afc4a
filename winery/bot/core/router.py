"""Finding the function that deals with a command, a control or a refusal.

A module in `board`, `modes`, `server` or `pages` declares its own with the decorators here.
"""

from collections.abc import Callable, Coroutine
from functools import cache, partial, wraps
from importlib import import_module
from pkgutil import walk_packages
from typing import Any, TypeVar

import discord
from discord import app_commands

from winery.bot.core.request import Answer, Handler, Request
from winery.bot.display.controls import UnknownControl
from winery.engine.errors import Refusal
from winery.play.players.membership import record_visit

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


@cache
def load_declarations() -> None:
    for name in ("sending", "board", "modes", "server", "pages"):
        package = import_module(f"winery.bot.{name}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)


async def route(request: Request) -> Answer:
    handler = HANDLERS.get(request.control.act)
    if handler is None:
        raise UnknownControl
    return await handler(request)


def _enrolling(handler: Handler) -> Handler:
    async def enrol_and_handle(request: Request) -> Answer:
        await record_visit(request.club, request.caller)
        return await handler(request)

    return enrol_and_handle
