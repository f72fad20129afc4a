"""Commands that start the bot. Each imports it when run, so other commands start quickly."""

import asyncio
import gc
import logging
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from winery.engine.errors import Refusal
from winery.engine.text import quoted
from winery.words import ENGLISH, catalogue, languages, one_of


def run() -> None:
    """Run the bot on Discord."""
    from winery.bot.hosting.config import load_settings, unknown_settings
    from winery.bot.hosting.live import run_live
    from winery.bot.hosting.logs import start_logging
    from winery.data.storage.connecting import CannotOpen
    from winery.data.storage.sqlite_files import make_private
    from winery.render.board import draw_sprites_ahead

    settings = load_settings()
    start_logging(settings)
    for warning in unknown_settings():
        logging.getLogger(__name__).warning(warning)
    make_private([Path(".env")])
    for language in languages():  # Compiling one at its first use would hold up every player.
        catalogue(language)
    draw_sprites_ahead()
    gc.freeze()  # Imported objects are never freed, so the garbage collector can skip them.
    gc.set_threshold(20_000)
    # While a thread draws a GIF, the default of 5 ms would delay every step of answering a move.
    sys.setswitchinterval(0.001)
    new_loop = import_module("uvloop").new_event_loop if find_spec("uvloop") else None
    with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=new_loop) as runner:
        try:
            runner.run(run_live(settings))
        except CannotOpen as error:  # Its status tells a service manager to try again.
            raise ConnectionError(str(error)) from None


def demo(
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    language: Annotated[str, typer.Option(metavar="CODE", help="Such as de or pt-BR.")] = ENGLISH,
) -> None:
    """Play the same bot in a local browser page, with no Discord account."""
    codes = {one.replace("_", "-"): one for one in languages()}
    wanted = language.replace("_", "-").lower()
    if not (found := [one for code, one in codes.items() if wanted in (code.lower(), code[:2])]):
        raise Refusal(f"--language takes {one_of(codes)}, not {quoted(language)}.")
    if find_spec("simcord") is None:
        raise Refusal(
            'The demo needs the demo extra (pip install ".[demo]" in the project\'s folder); '
            "to run on Discord instead, put DISCORD_TOKEN in .env."
        )
    from winery.bot.demo import run_demo
    from winery.bot.hosting.config import load_settings
    from winery.bot.hosting.logs import start_logging

    start_logging(load_settings())
    with suppress(KeyboardInterrupt):
        asyncio.run(run_demo(browser=browser, language=found[0]))


def run_or_demo() -> None:
    from winery.bot.hosting.config import load_settings, unknown_settings

    if load_settings().discord_token.get_secret_value():
        run()
    else:
        for warning in unknown_settings():
            print(warning)
        demo()
