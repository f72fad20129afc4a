"""`/winery hint`."""

from dataclasses import replace

from winery.bot.board.message import redrawn_board
from winery.bot.board.more import question_screen
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.controls import Act, Control
from winery.bot.display.screen import Screen, Where
from winery.play.game import advice
from winery.play.game.fair_play import NeedsConsent
from winery.words import tr


@command("hint", tr("Can this be won? Ask again for the card, then the move"))
@control(Act.HINT)
async def hint(request: Request) -> Screen:
    seen, where = (request.control.revision, Where.HERE) if request.game_id else (None, None)
    consent = bool(request.game_id) and request.chosen == "sure"
    try:
        seat = await advice.give_hint(
            request.club, request.caller, request.game_id, seen, consent=consent
        )
    except NeedsConsent as warning:
        sure = Control.on(warning.seat.game, Act.HINT, "sure").button(tr("Hint anyway"))
        question = tr("**Take a hint?**")
        return question_screen(warning.seat, f"{question} {warning.words}", sure)
    return replace(redrawn_board(request, seat, where), collapses_previous_board=True)
