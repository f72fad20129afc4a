"""Hints, reviews and replays."""

from winery.bot import markup
from winery.bot.call import Call
from winery.bot.controls import Act, Control, UnknownControl
from winery.bot.screen import Screen, Where
from winery.bot.screens.board import board_screen, visibility
from winery.bot.screens.more import question_screen
from winery.bot.screens.review import replay_screen, review_screen, slip_screen
from winery.engine.moves import MOVES
from winery.play import review as reviews
from winery.play.hints import NeedsConsent, give_hint
from winery.play.seats import find_seat


async def hint(call: Call) -> Screen:
    seen, where = (call.control.revision, Where.HERE) if call.game_id else (None, None)
    consent = bool(call.game_id) and call.chosen == "sure"
    try:
        seat = await give_hint(call.club, call.caller, call.game_id, seen, consent=consent)
    except NeedsConsent as warning:
        sure = Control.on(warning.seat.game, Act.HINT, "sure").button("Hint anyway")
        return question_screen(warning.seat, f"**Take a hint?** {warning}", sure)
    return board_screen(seat, where)


async def review(call: Call) -> Screen:
    return review_screen(*await reviews.review(call.club, call.caller, call.game_id))


async def better_move(call: Call) -> Screen:
    seat = await find_seat(call.club, call.caller, call.game_id)
    if seat.game.revision != call.control.revision:
        return await review(call)
    match call.chosen.split(","):
        case [turns, move, exact] if (
            turns in map(str, range(len(seat.game.history.turns))) and move in MOVES
        ):
            return slip_screen(seat, int(turns), MOVES[move], exact=exact == "1", reveal=True)
    raise UnknownControl


async def try_again(call: Call) -> Screen:
    game, seen = call.control.game, call.control.revision
    return board_screen(await reviews.try_again(call.club, call.caller, game, seen, call.number))


async def replay(call: Call) -> Screen:
    seat = await find_seat(call.club, call.caller, call.game_id)
    whose = "Everyone" if seat.game.coop else markup.name(call.caller.name)
    where = Where.PRIVATE if seat.game.coop or call.on_private_message else visibility(seat)
    return replay_screen(seat, seat.game.history, whose, where)


async def replay_par(call: Call) -> Screen:
    seat, history = await reviews.par_line(call.club, call.caller, call.game_id)
    return replay_screen(seat, history, "Par", Where.PRIVATE)
