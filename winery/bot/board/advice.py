"""Hints, reviews and replays."""

from dataclasses import replace

from winery.bot.board.message import board_screen, visibility
from winery.bot.board.more import question_screen
from winery.bot.board.review import replay_screen, review_screen, slip_screen
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, UnknownControl
from winery.bot.display.screen import Screen, Where
from winery.engine.moves import MOVES
from winery.play.game import advice
from winery.play.game.actions import Ability
from winery.play.game.fair_play import NeedsConsent
from winery.play.modes import traits_of


@command("hint", "Can this be won? Ask again for the card, then the move")
@control(Act.HINT)
async def hint(request: Request) -> Screen:
    seen, where = (request.control.revision, Where.HERE) if request.game_id else (None, None)
    consent = bool(request.game_id) and request.chosen == "sure"
    try:
        seat = await advice.give_hint(
            request.club, request.caller, request.game_id, seen, consent=consent
        )
    except NeedsConsent as warning:
        sure = Control.on(warning.seat.game, Act.HINT, "sure").button("Hint anyway")
        return question_screen(warning.seat, f"**Take a hint?** {warning}", sure)
    return replace(board_screen(seat, where), collapses_previous_board=True)


@command("review", "Find the move that lost a game, or where a win was long")
@control(Act.REVIEW)
async def review(request: Request) -> Screen:
    consent = bool(request.game_id) and request.chosen == "sure"
    try:
        return review_screen(
            *await advice.review(request.club, request.caller, request.game_id, consent=consent)
        )
    except NeedsConsent as warning:
        sure = Control.on(warning.seat.game, Act.REVIEW, "sure").button("Review anyway")
        return question_screen(warning.seat, f"**Review it now?** {warning}", sure)


@control(Act.BETTER)
async def better_move(request: Request) -> Screen:
    seat = await advice.seat_to_show(request.club, request.caller, request.game_id, Ability.REVIEW)
    if seat.game.revision != request.control.revision:
        return await review(request)
    match request.chosen.split(","):
        case [turns, move, exact] if (
            turns in map(str, range(len(seat.game.history.turns))) and move in MOVES
        ):
            return slip_screen(seat, int(turns), MOVES[move], exact=exact == "1", reveal=True)
    raise UnknownControl


@control(Act.TRY_AGAIN)
async def try_again(request: Request) -> Screen:
    game, seen = request.control.game, request.control.revision
    return board_screen(
        await advice.try_again(request.club, request.caller, game, seen, request.number)
    )


@control(Act.REPLAY)
async def replay(request: Request) -> Screen:
    seat = await advice.seat_to_show(request.club, request.caller, request.game_id, Ability.REPLAY)
    shared = traits_of(seat.game).shared
    whose = "Everyone" if shared else markup.name(request.caller.name)
    where = Where.PRIVATE if shared or request.on_private_message else visibility(seat)
    return replay_screen(seat, seat.game.history, whose, where)


@control(Act.REPLAY_PAR)
async def replay_par(request: Request) -> Screen:
    seat, history = await advice.par_line(request.club, request.caller, request.game_id)
    return replay_screen(seat, history, "Par", Where.PRIVATE)
