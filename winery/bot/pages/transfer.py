"""`/winery export` and `/winery import`."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from discord import ButtonStyle, app_commands, ui

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.choices import OPEN_GAME_CHOICES
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Download, Part, Screen, Where
from winery.bot.game.message import board_screen, new_deal, title
from winery.bot.modes.solo import other_rules
from winery.engine.errors import BadBoard, Refusal
from winery.engine.notation.board_lines import extract_board
from winery.engine.notation.board_readings import Reading, board_readings
from winery.engine.notation.board_text import describe_ambiguity, write_board, write_portable_board
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import find_rules
from winery.play.game.actions import GiveUp
from winery.play.game.seats import act, take_seat
from winery.play.modes import solo
from winery.play.modes.base import Seat
from winery.words import tr, tr_in

_LONGEST_SHOWN = 2500
_LONGEST_ECHOED = 3400
_LAYOUTS = {
    "Lines": tr_in("where a pasted board's piles are", "Lines"),
    "Columns": tr_in("where a pasted board's piles are", "Columns"),
    "Blank lines too": tr_in("where a pasted board's piles are", "Blank lines too"),
}


@command("export", tr("Your board and moves as text"))
@control(Act.EXPORT)
async def export(request: Request) -> Screen:
    game = await solo.cards_to_copy(request.services, request.caller, request.game_id)
    parts: list[Part] = [f"## {title(game)}"]
    boards = [(tr("The deal"), game.history.start)]
    if game.history.turns and not game.is_over:
        boards.insert(0, (tr("The board now"), game.position))
    for caption, position in boards:
        board = write_portable_board(position if game.is_over else position.seen)
        parts.append(f"{caption}\n{markup.block(board)}")
    if line := write_moves(game.history.moves):
        if len(line) > _LONGEST_SHOWN:
            parts.append(Download("moves.txt", line.encode()))
        else:
            parts.append(tr("The moves") + "\n" + markup.block(line))
    if game.rules.is_open:
        parts.append("-# " + tr("`/winery import` reads a board, and `/winery move` reads moves."))
    elif not game.is_over:
        parts.append(
            "-# " + tr("Each `??` is a card that you had not seen. All show once the game is over.")
        )
    back = Control.on(game, Act.BRING_DOWN).button(tr("Back to my game"), ButtonStyle.primary)
    return Screen([*parts, *rows(new_deal(game) if game.is_over else back)])


@command("import", tr("Play a board that you paste in"))
@app_commands.describe(game=tr("Which game, if the board does not make it plain"))
@app_commands.choices(game=OPEN_GAME_CHOICES)
async def open_import(_request: Request, game: str | None = None) -> ui.Modal:
    return _form(game)


def _form(game: str | None, text: str = "") -> ui.Modal:
    return Control(Act.IMPORTED, detail=game or "").form(
        tr("Import a board"),
        tr("The board"),
        tr("A line or a column for each pile, buried card first. An export will do."),
        "Freecells: 2H 6H\n: JD 9S JS 4D 6D\n: 2D 5S AS 7S 8S\n…",
        text,
    )


@control(Act.IMPORT)
async def reopen_import(request: Request) -> ui.Modal:
    return _form(request.chosen, request.text_shown_back)


@control(Act.IMPORTED)
async def submit_import(request: Request) -> Screen:
    return await _import(request, request.typed, request.chosen)


@control(Act.IMPORT_READING)
async def choose_reading(request: Request) -> Screen:
    game, _, layout = request.chosen.partition(" ")
    return await _import(request, request.text_shown_back, game, layout)


@control(Act.IMPORT_AS)
async def change_game(request: Request) -> Screen:
    """Deal an imported game's cards under other rules. The old game is given up if unplayed."""
    services, caller = request.services, request.caller
    game = await solo.cards_to_copy(services, caller, request.game_id)
    text = write_board(game.history.start)
    seat = await solo.import_game(services, caller, text, find_rules(request.chosen))
    if not seat.game.imported:
        return board_screen(seat)
    if game.imported and not (game.history.turns or game.history.undone):
        with suppress(Refusal):  # It has ended or been played meanwhile.
            await act(services, caller, GiveUp(), game.id, game.revision)
        seat = await take_seat(services, caller, seat.game.id)
    return _with_other_games(board_screen(seat, Where.HERE), seat)


async def _import(request: Request, text: str, game: str, layout: str = "") -> Screen:
    try:
        readings = await asyncio.to_thread(board_readings, text, find_rules(game) if game else None)
        readings = [one for one in readings if one.layout == layout] or readings
        if len(readings) > 1:
            choices = map(_reading_button, readings)
            question = tr("Which are the piles?")
            doubt = describe_ambiguity(readings)
            return await _echo_board(f"{doubt}. {question}", text, game, *choices)
        position, _, other_games = readings[0]
        seat = await solo.import_game(
            request.services, request.caller, write_board(position), position.rules
        )
    except BadBoard as error:
        return await _echo_board(markup.refusal(error), text, game)
    if not (other_games and seat.game.imported):
        return board_screen(seat)
    note = tr("I guessed {game}. Change it below.", game=position.rules.name)
    return _with_other_games(board_screen(seat, note=note), seat)


def _reading_button(reading: Reading) -> Button:
    """Make a button that names the game unless it is a guess, as the echo may lose its title."""
    game = "" if reading.other_games else reading.position.rules.id
    choice = Control(Act.IMPORT_READING, detail=f"{game} {reading.layout}")
    return choice.button(_LAYOUTS[reading.layout], ButtonStyle.primary)


def _with_other_games(board: Screen, seat: Seat) -> Screen:
    return replace(board, parts=[*board.parts, *other_rules(seat.game)])


async def _echo_board(sentence: str, text: str, game: str, *choices: Button) -> Screen:
    style = ButtonStyle.secondary if choices else ButtonStyle.primary
    edit = Control(Act.IMPORT, detail=game).button(tr("Edit the board"), style)
    if len(text) > _LONGEST_ECHOED:
        text = await asyncio.to_thread(extract_board, text) or text
    return Screen([sentence, markup.block(text[:_LONGEST_ECHOED]), *rows(*choices, edit)])
