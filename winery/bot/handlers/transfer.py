"""`/winery export` and `/winery import`."""

from discord import ButtonStyle, ui

from winery.bot import markup
from winery.bot.call import Call
from winery.bot.controls import Act, Control, rows
from winery.bot.screen import Download, Part, Screen
from winery.bot.screens.board import board_screen
from winery.bot.screens.status import title
from winery.engine.board_text import write_portable_board
from winery.engine.errors import BadBoard
from winery.engine.move_text import write_moves
from winery.engine.rules import find_rules
from winery.play import solo

_LONGEST_SHOWN = 2500


async def export(call: Call) -> Screen:
    game = await solo.cards_to_copy(call.club, call.caller, call.game_id)
    parts: list[Part] = [f"## {title(game)}"]
    boards = {"The board now": game.position} if game.history.turns and not game.is_over else {}
    for caption, position in (boards | {"The deal": game.history.start}).items():
        parts.append(f"{caption}\n{markup.block(write_portable_board(position))}")
    if line := write_moves(game.history.moves):
        if len(line) > _LONGEST_SHOWN:
            parts.append(Download("moves.txt", line.encode()))
        else:
            parts.append(f"The moves\n{markup.block(line)}")
    parts.append("-# `/winery import` reads a board, and `/winery move` reads moves.")
    return Screen(parts)


async def open_import(_call: Call, game: str | None, text: str = "") -> ui.Modal:
    return Control(Act.IMPORTED, detail=game or "").form(
        "Import a board",
        "The board",
        "A line for each pile, bottom card first. /winery export shows the form.",
        "Freecells: 2H 6H\n: JD 9S JS 4D 6D\n: 2D 5S AS 7S 8S\n…",
        text,
    )


async def reopen_import(call: Call) -> ui.Modal:
    return await open_import(call, call.chosen, call.handed_back)


async def submit_import(call: Call) -> Screen:
    rules = find_rules(call.chosen) if call.chosen else None
    try:
        return board_screen(await solo.import_game(call.club, call.caller, call.typed, rules))
    except BadBoard as error:
        mend = Control(Act.IMPORT, detail=call.chosen).button("Edit the board", ButtonStyle.primary)
        return Screen([markup.refusal(error), markup.block(call.typed[:3400]), *rows(mend)])
