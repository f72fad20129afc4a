"""The entry point, which lists the commands and prints an expected error as one sentence."""

import asyncio
import io
import os
import sys
from typing import Annotated

import typer

from winery import __version__
from winery.cli import boards, doctor, hosting, solving, storage
from winery.engine.errors import Refusal

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (
    hosting.run,
    hosting.demo,
    boards.deal,
    boards.replay,
    boards.render,
    solving.solve,
    solving.puzzle,
    doctor.doctor,
    storage.backup,
    storage.restore,
    storage.copy_db,
):
    # `deal` takes unknown options as arguments, so that a negative deal number gets its own error.
    app.command(context_settings={"ignore_unknown_options": command is boards.deal})(command)


@app.callback(invoke_without_command=True)
def _winery(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Solitaire for Discord. With no command, runs the bot if a token is set, or else the demo."""
    if version:
        print(__version__)
    elif context.invoked_subcommand is None:
        hosting.run_or_demo()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # Windows' default cannot encode suit symbols.
    if sys.platform == "win32":  # psycopg cannot use the default event loop there.
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    try:
        status = app(standalone_mode=False)
        print(end="", flush=True)  # Output that cannot be written fails here, and not at exit.
        sys.exit(status)
    except Refusal as error:
        _fail(str(error), 2)
    except typer.TyperException as error:
        _fail(error.format_message(), 2)
    except BrokenPipeError:
        _drop_unwritable_output()
        sys.exit(1)
    except ConnectionError as error:
        _fail(str(error), 1)
    except OSError as error:
        subject = f"{error.filename} cannot be used" if error.filename else "The command failed"
        _fail(f"{subject}: {error.strerror or error}.", 2)


def _fail(sentence: str, status: int) -> None:
    _drop_unwritable_output()
    print(sentence, file=sys.stderr)
    sys.exit(status)


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written, or Python would try again at exit and complain."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
