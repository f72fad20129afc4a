"""The question for a costly button that came to lie under the player's finger, and a plain No."""

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control, route
from winery.bot.display.controls import Act, UnknownControl
from winery.bot.display.screen import Screen, Where
from winery.bot.display.second_press import ASK_FIRST, COSTLY, NEVER_MIND, Question
from winery.bot.game.more import question_screen
from winery.play.game.seats import find_seat
from winery.play.modes import allowed, traits_of
from winery.words import say, tr


@control(ASK_FIRST)
async def ask_first(request: Request) -> Answer:
    act, _, detail = request.control.detail.partition(" ")
    if (act, detail) not in COSTLY:
        raise UnknownControl
    request.control = request.control._replace(act=act, detail=detail)
    question, label = map(say, COSTLY[act, detail])
    yes = request.control.button(label)
    if act in (Act.START, Act.LEAVE, Act.EXCLUDE):
        return Screen([question, Question(yes)])
    seat = await find_seat(request.services, request.caller, request.game_id)
    is_free = seat.game.is_over or (seat.game.assisted and act in (Act.HINT, Act.REVIEW))
    is_first_hint = act == Act.HINT and not seat.player.knows("hint")
    asks_itself = allowed(seat).hint_warning or (is_first_hint and traits_of(seat.game).whole_game)
    if is_free or asks_itself:
        return await route(request)
    return question_screen(seat, question, yes)


@control(NEVER_MIND)
async def never_mind(_request: Request) -> Screen:
    return Screen([tr("Nothing was changed.")], Where.ASIDE)
