"""Changing a game, by button or by typing."""

from discord import ButtonStyle, ui

from winery.bot import markup
from winery.bot.call import Call
from winery.bot.controls import Act, Row, UnknownControl
from winery.bot.screen import Screen, Where
from winery.bot.screens.board import board_screen
from winery.engine.errors import IllegalMove, UnreadableMove
from winery.engine.moves import MOVES, Move
from winery.play import moves
from winery.play.seats import find_seat

_ANEW = "anew"
"""On a form that was opened from a refusal, where there is no board to redraw."""


async def tap(call: Call) -> Screen:
    return await _act(call, moves.tap(_move(call)))


async def instead(call: Call) -> Screen:
    return await _act(call, moves.redirect(_move(call)))


async def undo(call: Call) -> Screen:
    return await _act(call, moves.undo, "Undone. Redo plays it again.")


async def redo(call: Call) -> Screen:
    return await _act(call, moves.redo)


async def restart(call: Call) -> Screen:
    return await _act(call, moves.rewind(0), "Back at the deal. Redo still works.")


async def go_back(call: Call) -> Screen:
    return await _act(call, moves.rewind(call.number), "Went back. Redo still works.")


async def give_up(call: Call) -> Screen:
    return await _act(call, moves.give_up)


async def type_line(call: Call, line: str) -> Screen:
    try:
        return await _act(call, moves.type_line(line))
    except (IllegalMove, UnreadableMove) as error:
        refusal = f"{markup.refusal(error)}\n-# Nothing was moved."
        if call.game_id is None:
            return Screen([refusal])
        # The form has closed, so the line is handed back to be mended.
        mend = call.control._replace(act=Act.RETYPE, detail=_ANEW)
        return Screen(
            [
                refusal,
                markup.block(line[:3500]),
                Row(mend.button("Edit the moves", ButtonStyle.primary)),
            ]
        )


async def open_form(call: Call) -> ui.Modal:
    await find_seat(call.club, call.caller, call.game_id)
    return call.control._replace(act=Act.TYPED).form(
        "Type moves",
        "Moves, in order",
        "A card alone is a tap. All are played, or none.",
        "8d 2h 8s>cell 7s>8d 3>10",
        call.handed_back,
    )


async def submit_form(call: Call) -> Screen:
    return await type_line(call, call.typed)


async def _act(call: Call, action: moves.Action, note: str = "") -> Screen:
    """A control redraws its own message; a command posts the board anew."""
    if call.game_id is None:
        return board_screen(await moves.act(call.club, call.caller, action), note=note)
    seat = await moves.act(call.club, call.caller, action, call.game_id, call.control.revision)
    return board_screen(seat, None if call.control.detail == _ANEW else Where.HERE, note=note)


def _move(call: Call) -> Move:
    if call.game_id is None or call.chosen not in MOVES:
        raise UnknownControl
    return MOVES[call.chosen]
