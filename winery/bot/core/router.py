"""From a command, a control, a refusal, a post or a timer to the function that deals with it.

A module in `board`, `pages` or `modes` declares its own with the decorators here.
"""

from collections.abc import Awaitable, Callable, Coroutine
from functools import cache, partial, wraps
from importlib import import_module
from pkgutil import walk_packages
from typing import Any, TypeVar

import discord
from discord import app_commands

from winery.bot.core.request import Answer, Handler, Request
from winery.bot.display.controls import Act, UnknownControl
from winery.bot.display.screen import Screen
from winery.engine.errors import Refusal
from winery.play.players.people import greet
from winery.play.runtime.club import Club

Timer = Callable[[discord.Client, Club], Awaitable[object]]
PostDrawer = Callable[[Club, int], Awaitable[Screen | None]]
_Command = TypeVar("_Command", bound=Callable[..., Coroutine[Any, Any, Answer]])
_Handler = TypeVar("_Handler", bound=Handler)
_Explainer = TypeVar("_Explainer", bound=Callable[[Request, Any], Screen])
_Timer = TypeVar("_Timer", bound=Timer)

COMMANDS: list[Callable[[], app_commands.Command[Any, ..., None]]] = []
COMMAND_HANDLERS: dict[str, Handler] = {}
HANDLERS: dict[Act, Handler] = {}
EXPLAINERS: dict[type[Refusal], Callable[[Request, Any], Screen]] = {}
POSTS: dict[str, PostDrawer] = {}
TIMERS: list[tuple[float, Timer]] = []


def command(name: str, description: str, *, greets: bool = True) -> Callable[[_Command], _Command]:
    """A subcommand of `/winery`. discord.py reads its options from the function's own."""

    def declare(function: _Command) -> _Command:
        @wraps(function)
        async def callback(interaction: discord.Interaction[Any], **options: object) -> None:
            handler = partial(function, **options)
            await interaction.client.answer(interaction, _greeting(handler) if greets else handler)

        COMMAND_HANDLERS[name] = function
        COMMANDS.append(
            lambda: app_commands.Command(name=name, description=description, callback=callback)
        )
        return function

    return declare


def control(*acts: Act, greets: bool = False) -> Callable[[_Handler], _Handler]:
    """`greets` is for a button that may be someone's first use of the bot in a server."""

    def declare(handler: _Handler) -> _Handler:
        for act in acts:
            assert act not in HANDLERS, f"{act} has two handlers"
            HANDLERS[act] = _greeting(handler) if greets else handler
        return handler

    return declare


def explains(*kinds: type[Refusal]) -> Callable[[_Explainer], _Explainer]:
    """For a refusal that should offer a way on, and not only give its sentence."""

    def declare(explainer: _Explainer) -> _Explainer:
        EXPLAINERS.update(dict.fromkeys(kinds, explainer))
        return explainer

    return declare


def draws_post(mode: str) -> Callable[[PostDrawer], PostDrawer]:
    """For the function that gives a mode's post, by its id, as it should now look."""
    return lambda drawer: POSTS.setdefault(mode, drawer)


def every(seconds: float) -> Callable[[_Timer], _Timer]:
    """A timer keeps no state of its own: it reads what is due from the database."""

    def declare(timer: _Timer) -> _Timer:
        TIMERS.append((seconds, timer))
        return timer

    return declare


@cache
def load_declarations() -> None:
    for name in ("board", "pages", "modes"):
        package = import_module(f"winery.bot.{name}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)


async def route(request: Request) -> Answer:
    handler = HANDLERS.get(request.control.act)
    if handler is None:
        raise UnknownControl
    return await handler(request)


def _greeting(handler: Handler) -> Handler:
    async def greeted(request: Request) -> Answer:
        await greet(request.club, request.caller)
        return await handler(request)

    return greeted
