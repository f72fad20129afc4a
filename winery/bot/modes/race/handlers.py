"""`/winery race`, `/winery join` and the buttons on a race's post."""

from discord import ButtonStyle, app_commands, ui
from discord.utils import format_dt

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control, explains, refusal_screen
from winery.bot.display.choices import (
    DIFFICULTY_CHOICES,
    GAME_CHOICES,
    HOW_HARD,
    WHICH_GAME,
    read_difficulty,
)
from winery.bot.display.controls import Act, Control, Row, UnknownControl
from winery.bot.display.screen import Screen, Where
from winery.bot.game.message import board_screen
from winery.bot.modes.race.post import ASIDE, SERIES_OPTIONS, SPRINT, my_board, race_screen
from winery.bot.modes.race.start_times import ask_which_start, suggest_starts, zone_notice
from winery.bot.outbox.posts import draws_post
from winery.data.game.games import ModeName
from winery.data.modes.race import Stage
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY, find_rules
from winery.play import posts
from winery.play.calendar.typed_times import WhichStart
from winery.play.game.seats import take_seat
from winery.play.modes.race import lobby
from winery.play.modes.race.progress import NotStarted, RaceState
from winery.play.modes.race.starting import current_state
from winery.play.runtime.services import Services
from winery.words import tr

_RACE_AT = "race-at"


@command("race", tr("Open a lobby: up to 100 players race on the same deal"))
@app_commands.describe(
    game=WHICH_GAME,
    difficulty=HOW_HARD,
    # Translators: the examples are read in your language too, so write them as a player would.
    start=tr("When it starts by itself: in 20 minutes, friday 8pm…"),
)
@app_commands.choices(game=GAME_CHOICES, difficulty=DIFFICULTY_CHOICES[:-1])
@app_commands.autocomplete(start=suggest_starts)
async def race(
    request: Request,
    game: str = WINERY.id,
    difficulty: str | None = None,
    start: app_commands.Range[str, 1, 60] | None = None,
) -> Answer:
    rules, level = find_rules(game), read_difficulty(difficulty)
    try:
        notice = await zone_notice(request, start)
        state = await lobby.open_lobby(request.services, request.caller, rules, level, start)
    except WhichStart as question:
        return ask_which_start(question, Control(_RACE_AT, detail=f"{game},{difficulty or ''},"))
    return await _show(request, state, Where.PUBLIC), *notice


@control(_RACE_AT, enrols=True)
async def race_at(request: Request) -> Answer:
    match request.chosen.split(","):
        case [game, difficulty, when]:
            return await race(request, game, difficulty or None, when)
    raise UnknownControl


@command("join", tr("Join a race whose lobby you cannot press"))
@app_commands.describe(code=tr("The code shown in the lobby"))
async def join_by_code(request: Request, code: app_commands.Range[str, 1, 60]) -> Screen:
    services = request.services
    race_id = await lobby.current_round(services, await lobby.find_race(services, code))
    return await _show(request, await lobby.join(services, request.caller, race_id), Where.PRIVATE)


@control(Act.JOIN, enrols=True)
async def join(request: Request) -> Answer:
    state = await lobby.join(request.services, request.caller, await _race_id(request))
    if state.is_on and not state.is_counting_down:
        return await race_board(request)
    return await _show(request, state)


@control(Act.LEAVE)
async def leave(request: Request) -> Screen:
    state = await lobby.leave(request.services, request.caller, await _race_id(request))
    return await _show(request, state)


@control(Act.START)
async def start(request: Request) -> Screen:
    state = await lobby.start(request.services, request.caller, request.control.subject)
    return await _show(request, state)


@control(Act.RACE_FORMAT)
async def choose_format(request: Request) -> Screen:
    services, caller, race_id = request.services, request.caller, request.control.subject
    if request.chosen == SPRINT:
        state = await lobby.make_sprint(services, caller, race_id)
    elif request.chosen in SERIES_OPTIONS:
        state = await lobby.set_rounds(services, caller, race_id, SERIES_OPTIONS[request.chosen])
    elif request.number in (0, *lobby.TIME_LIMITS):
        state = await lobby.set_time_limit(services, caller, race_id, request.number or None)
    else:
        raise UnknownControl
    return await _show(request, state)


@control(Act.SCHEDULE)
async def ask_when(request: Request) -> ui.Modal:
    race_id = request.control.subject
    lobby.check_in_charge(await current_state(request.services, race_id), request.caller)
    hint = tr("In your own time zone, up to a week ahead.")
    # Translators: the examples are read in your language too, so write them as a player would.
    example = tr("in 20 minutes, or friday 8pm")
    return Control(Act.SCHEDULED, race_id).form(tr("Schedule the start"), tr("When"), hint, example)


@control(Act.SCHEDULED)
async def schedule(request: Request) -> Answer:
    race_id, when = request.control.subject, request.chosen or request.typed
    try:
        notice = await zone_notice(request, when)
        state = await lobby.schedule(request.services, request.caller, race_id, when)
    except WhichStart as question:
        return ask_which_start(question, Control(Act.SCHEDULED, race_id))
    return await _show(request, state), *notice


@control(Act.ASK_CANCEL)
async def ask_cancel(request: Request) -> Screen:
    state = await current_state(request.services, request.control.subject)
    lobby.check_in_charge(state, request.caller)
    yes = Control(Act.CANCEL, state.race.id).button(tr("Cancel the race"), ButtonStyle.danger)
    if state.race.weekly:
        question = tr("**Cancel this race night?** The following week's goes ahead.")
        return Screen([question, Row(yes)])
    return Screen([tr("**Cancel this race for everyone?**"), Row(yes)])


@control(Act.CANCEL)
async def cancel(request: Request) -> Screen:
    state = await lobby.cancel(request.services, request.caller, request.control.subject)
    is_cancelled = state.race.stage == Stage.ABANDONED
    text = tr("It is cancelled.") if is_cancelled else tr("It had already begun.")
    return Screen([text], Where.ASIDE)


@control(Act.RACE)
async def refresh(request: Request) -> Screen:
    state = await current_state(request.services, await _race_id(request))
    return await _show(request, state, Where.PRIVATE if request.chosen == ASIDE else Where.HERE)


@control(Act.RACE_BOARD)
async def race_board(request: Request) -> Answer:
    """Show the racer's board, and redraw the post too if the bot may not edit it unasked."""
    state = await current_state(request.services, await _race_id(request))
    entrant = state.entrant(request.caller.id)
    if entrant is None:
        raise Refusal(tr("You are not in this race. Join is on its post while it lasts."))
    if entrant.game_id is None:
        raise NotStarted(state.race)
    board = board_screen(await take_seat(request.services, request.caller, entrant.game_id))
    post = await posts.find_post(request.services, state.race.post)
    if request.chosen == ASIDE or (not request.on_private_message and post and post.bot_can_edit):
        return board
    return await _show(request, state), board


@control(Act.REMATCH, enrols=True)
async def rematch(request: Request) -> Screen:
    state, is_new = await lobby.rematch(request.services, request.caller, request.control.subject)
    return await _show(request, state, Where.PUBLIC if is_new else Where.PRIVATE)


@draws_post(ModeName.RACE)
async def current_post(services: Services, race_id: int) -> Screen:
    state = await current_state(services, await lobby.current_round(services, race_id))
    return await race_screen(services, state, None, Where.HERE)


@explains(NotStarted)
def _not_started(_request: Request, error: NotStarted) -> Screen:
    see = Control(Act.RACE, error.race.id, detail=ASIDE).button(tr("See the race"))
    race = error.race
    if race.stage == Stage.LOBBY and race.scheduled_at:
        when = format_dt(race.scheduled_at, "R")
        if race.round > 1:
            text = tr("Round {round} starts {when}.", round=race.round, when=when)
        else:
            text = tr("The race starts {when}.", when=when)
        return Screen([text, Row(my_board(race, ASIDE), see)])
    return refusal_screen(error, my_board(race), see)


async def _race_id(request: Request) -> int:
    return await lobby.current_round(request.services, request.control.subject)


async def _show(request: Request, state: RaceState, where: Where = Where.HERE) -> Screen:
    services = request.services
    if (latest := await lobby.current_round(services, state.race.id)) != state.race.id:
        state = await current_state(services, latest)
    viewer = request.caller if where is Where.PRIVATE or request.on_private_message else None
    return await race_screen(services, state, viewer, where)
