"""`/winery race`, `/winery join` and the buttons on a race's post."""

from discord import app_commands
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
from winery.bot.modes.race.post import ASIDE, my_board, race_screen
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
        state = await lobby.open_lobby(request.services, request.caller, rules, level, start)
    except WhichStart as question:
        return ask_which_start(question, Control(_RACE_AT, detail=f"{game},{difficulty or ''},"))
    notice = await zone_notice(request, state.race, start)
    return await show_race(request, state, Where.PUBLIC), *notice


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
    return await show_race(
        request, await lobby.join(services, request.caller, race_id), Where.PRIVATE
    )


@control(Act.JOIN, enrols=True)
async def join(request: Request) -> Answer:
    state = await lobby.join(request.services, request.caller, await pressed_race(request))
    if state.is_on and not state.is_counting_down:
        return await race_board(request)
    return await show_race(request, state)


@control(Act.START)
async def start(request: Request) -> Screen:
    state = await lobby.start(request.services, request.caller, request.control.subject)
    return await show_race(request, state)


@control(Act.RACE)
async def refresh(request: Request) -> Screen:
    state = await current_state(request.services, await pressed_race(request))
    return await show_race(request, state, Where.PRIVATE if request.chosen == ASIDE else Where.HERE)


@control(Act.RACE_BOARD)
async def race_board(request: Request) -> Answer:
    """Show the racer's board, and redraw the post too if the bot may not edit it unasked."""
    state = await current_state(request.services, await pressed_race(request))
    entrant = state.entrant(request.caller.id)
    if entrant is None:
        raise Refusal(tr("You are not in this race. Join is on its post while it lasts."))
    if entrant.game_id is None:
        raise NotStarted(state.race)
    board = board_screen(await take_seat(request.services, request.caller, entrant.game_id))
    post = await posts.find_post(request.services, state.race.post)
    if request.chosen == ASIDE or (not request.on_private_message and post and post.bot_can_edit):
        return board
    return await show_race(request, state), board


@control(Act.REMATCH, enrols=True)
async def rematch(request: Request) -> Screen:
    state, is_new = await lobby.rematch(request.services, request.caller, request.control.subject)
    return await show_race(request, state, Where.PUBLIC if is_new else Where.PRIVATE)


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


async def pressed_race(request: Request) -> int:
    return await lobby.current_round(request.services, request.control.subject)


async def show_race(request: Request, state: RaceState, where: Where = Where.HERE) -> Screen:
    services = request.services
    if (latest := await lobby.current_round(services, state.race.id)) != state.race.id:
        state = await current_state(services, latest)
    is_private = request.on_private_message if where is Where.HERE else where is Where.PRIVATE
    return await race_screen(services, state, request.caller if is_private else None, where)
