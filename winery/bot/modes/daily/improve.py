"""Improve, and the question that a winner is asked before they see another line."""

from contextlib import suppress

from discord import ButtonStyle

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control, explains, route
from winery.bot.display.controls import Act, Button, Control
from winery.bot.display.screen import Screen
from winery.bot.display.second_press import Question
from winery.bot.game.message import board_screen
from winery.bot.modes.daily import parts
from winery.data.game.games import Game
from winery.play.game.actions import Ability
from winery.play.game.fair_play import NotFinal
from winery.play.modes.base import Seat
from winery.play.modes.daily.attempts import improve, make_final
from winery.play.modes.daily.mode import DailyFinish
from winery.words import tr

_IMPROVE, _MAKE_FINAL = "improve", "final"


def improve_button(game: Game) -> Button:
    # Translators: a button, to play a daily that is won again for fewer moves.
    return Control.on(game, _IMPROVE).button(tr("Improve"), ButtonStyle.primary)


def result_line(seat: Seat, finish: DailyFinish) -> str | None:
    """Say what tries have made of a win, if there have been any."""
    moves = len(finish.best.history.moves)
    figures = parts.moves(moves, finish.result.first_moves)
    if finish.best.id != seat.game.id:
        # Translators: {moves} is such as "81 moves" or "88 → 81 moves".
        return tr("Your result stays at **{moves}**.", moves=figures)
    return tr("Improved: **{moves}**", moves=figures) if finish.result.first_moves else None


@control(_IMPROVE)
async def try_for_fewer(request: Request) -> Screen:
    return board_screen(await improve(request.services, request.caller, request.game_id))


@explains(NotFinal)
def ask_first(request: Request, question: NotFinal) -> Screen:
    """Say the cost. The button that agrees to it carries the id of the one that was pressed."""
    if request.interaction.message:
        asked = request.control._replace(detail=request.chosen)
    else:
        act = Act.HINT if question.kind is Ability.HINT else Act.REVIEW
        asked = Control.on(question.seat.game, act)
    agree = Control(_MAKE_FINAL, question.entry.id, detail=asked.id).button(tr("Show me"))
    return Screen([question.words, Question(agree, improve_button(question.entry))])


@control(_MAKE_FINAL)
async def make_final_and_show(request: Request) -> Answer:
    game_id, request.control = request.game_id, Control.read(request.control.detail)
    with suppress(NotFinal):  # If it is refused for another reason by now, nothing is given up.
        return await route(request)
    await make_final(request.services, request.caller, game_id)
    return await route(request)
