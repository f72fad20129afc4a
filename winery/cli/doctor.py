"""`winery doctor`, which checks an installation."""

import asyncio
from typing import Annotated

import typer

from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.render.board import Scene, draw_board
from winery.solver.client import Solver
from winery.solver.code_cache import cache_root, usual_root


def doctor(
    channel: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Also post, change and delete a board in this channel."),
    ] = None,
    look: Annotated[
        int,
        typer.Option(min=0, metavar="SECONDS", help="How long that board stays there."),
    ] = 90,
) -> None:
    """Check the settings, database, fonts, solver and Discord application; say how to fix each."""
    from winery.bot.hosting.channel_check import try_channel
    from winery.bot.hosting.config import load_settings, unknown_settings
    from winery.bot.hosting.login import inspect_application
    from winery.bot.hosting.logs import start_logging
    from winery.data.storage.database import inspect_database

    def check_settings() -> str:
        start_logging(load_settings())
        if unknown := unknown_settings():
            raise Refusal(" ".join(unknown))
        return "All are well formed."

    def check_discord() -> str:
        if not load_settings().discord_token.get_secret_value():
            return "Not checked: there is no DISCORD_TOKEN, so `winery` starts the demo."
        return asyncio.run(inspect_application(load_settings()))

    checks = {
        "Settings": check_settings,
        "Database": lambda: asyncio.run(inspect_database(load_settings().database_url)),
        "Fonts": _check_fonts,
        "Solver": _check_solver,
        "Discord": check_discord,
    }
    if channel is not None:
        checks["Channel"] = lambda: asyncio.run(try_channel(load_settings(), channel, look))
    failures: set[str] = set()
    for name, check in checks.items():
        try:
            print(f"ok    {name}: {check()}", flush=True)
        except (Refusal, ConnectionError) as error:
            repeated = str(error) in failures  # A bad setting fails every check that loads it.
            print(f"FAIL  {name}: {'Fix the settings first.' if repeated else error}", flush=True)
            failures.add(str(error))
    raise typer.Exit(1 if failures else 0)


def _check_fonts() -> str:
    try:
        draw_board(Scene(deal(WINERY, 1)))
    except (OSError, ImportError) as error:
        raise Refusal(f"A board cannot be drawn ({error}); reinstall Winery and Pillow.") from None
    return "A board was drawn."


def _check_solver() -> str:
    with Solver(small_host=True) as solver:
        if solver.warmed.exception():
            raise Refusal(
                "Its worker fails, for the reason above; reinstall Numba, or free some memory."
            )
    return f"It is compiled, and won a deal.{_cache_advice()}"


def _cache_advice() -> str:
    if cache_root() == (usual := usual_root()):
        return ""
    return (
        f" Its cache, {usual}, is read-only or full, so it is compiled at every start; "
        "make room there, or set NUMBA_CACHE_DIR to another folder."
    )
