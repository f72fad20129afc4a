"""`/winery race`, `/winery join`, and the buttons on a race's post and behind its lobby's More."""

from discord import ButtonStyle, SelectOption, app_commands, ui
from discord.utils import format_dt

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import command, control, explains, refusal_screen
from winery.bot.display import choices
from winery.bot.display.controls import Act, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.display.second_press import Question
from winery.bot.game.message import board_screen
from winery.bot.modes.race import post as race_post
from winery.bot.modes.race.post import ASIDE, OPTIONS, describe_format, my_board, race_screen
from winery.bot.modes.race.start_times import ask_which_start, suggest_starts, zone_notice
from winery.bot.outbox.posts import draws_post
from winery.data.game.games import ModeName
from winery.data.modes.race import Race, Stage
from winery.engine.errors import Refusal
from winery.engine.rules import GAMES, WINERY, find_rules
from winery.play import posts
from winery.play.calendar.typed_times import WhichStart
from winery.play.game.dealing import levels_of
from winery.play.game.seats import take_seat
from winery.play.modes.race import lobby
from winery.play.modes.race.nights import can_repeat
from winery.play.modes.race.progress import NotStarted, RaceState
from winery.play.modes.race.starting import current_state
from winery.play.runtime.services import Caller, Services
from winery.words import tr, tr_in

_RACE_AT, _LEVEL = "race-at", "race-level"


@command("race", tr("Open a lobby: up to 100 players race on the same deal"))
@app_commands.describe(
    game=choices.WHICH_GAME,
    difficulty=choices.HOW_HARD,
    # Translators: the examples are read in your language too, so write them as a player would.
    start=tr("When it starts by itself: in 20 minutes, friday 8pm…"),
)
@app_commands.choices(game=choices.GAME_CHOICES, difficulty=choices.DIFFICULTY_CHOICES[:-1])
@app_commands.autocomplete(start=suggest_starts)
async def race(
    request: Request,
    game: str = WINERY.id,
    difficulty: str | None = None,
    start: app_commands.Range[str, 1, 60] | None = None,
) -> Answer:
    rules, level = find_rules(game), choices.read_difficulty(difficulty)
    try:
        state = await lobby.open_lobby(request.services, request.caller, rules, level, start)
    except WhichStart as question:
        again = Control(_RACE_AT, detail=f"{game},{difficulty or ''},")
        return ask_which_start(request, question, again)
    notice = await zone_notice(request, state.race, start)
    return await _show_race(request, state, Where.PUBLIC), *notice


@control(_RACE_AT, enrols=True)
async def race_at(request: Request) -> Answer:
    match request.chosen.split(","):
        case [game, difficulty, when]:
            return await race(request, game, difficulty or None, when)
    raise UnknownControl


@command("join", tr("Join a race whose lobby you cannot press"))
@app_commands.describe(code=tr("The code shown in the lobby"))
async def join_by_code(request: Request, code: app_commands.Range[str, 1, 60]) -> Screen:
    race_id = await lobby.find_race(request.services, code)
    state = await lobby.join(request.services, request.caller, race_id)
    return await _show_race(request, state, Where.PRIVATE)


@control(Act.JOIN, enrols=True)
async def join(request: Request) -> Answer:
    state = await lobby.join(request.services, request.caller, await _pressed_race(request))
    if state.is_on and not state.is_counting_down:
        return await race_board(request)
    return await _show_race(request, state)


@control(Act.START)
async def start(request: Request) -> Screen:
    state = await lobby.start(request.services, request.caller, request.control.subject)
    return await _show_race(request, state)


@control(Act.RACE)
async def refresh(request: Request) -> Screen:
    state = await current_state(request.services, await _pressed_race(request))
    where = Where.PRIVATE if request.chosen == ASIDE else Where.HERE
    return await _show_race(request, state, where)


@control(Act.RACE_BOARD)
async def race_board(request: Request) -> Answer:
    """Show the racer's board, and redraw the post too if the bot may not edit it unasked."""
    state = await current_state(request.services, await _pressed_race(request))
    entrant = state.entrant(request.caller.id)
    if entrant is None:
        raise Refusal(tr("You are not in this race. Join is on its post while it lasts."))
    if entrant.game_id is None:
        raise NotStarted(state.race)
    board = board_screen(await take_seat(request.services, request.caller, entrant.game_id))
    post = await posts.find_post(request.services, state.race.post)
    if request.chosen == ASIDE or (not request.on_private_message and post and post.bot_can_edit):
        return board
    return await _show_race(request, state), board


@control(Act.REMATCH, enrols=True)
async def rematch(request: Request) -> Screen:
    state, is_new = await lobby.rematch(request.services, request.caller, request.control.subject)
    return await _show_race(request, state, Where.PUBLIC if is_new else Where.PRIVATE)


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


async def _pressed_race(request: Request) -> int:
    return await lobby.current_round(request.services, request.control.subject)


async def _show_race(request: Request, state: RaceState, where: Where = Where.HERE) -> Screen:
    services = request.services
    if (latest := await lobby.current_round(services, state.race.id)) != state.race.id:
        state = await current_state(services, latest)
    is_private = request.on_private_message if where is Where.HERE else where is Where.PRIVATE
    return await race_screen(services, state, request.caller if is_private else None, where)


@control(OPTIONS)
async def open_options(request: Request) -> Answer:
    """Redraw the lobby too, which in a user install renews the token that later edits need."""
    state = await current_state(request.services, await _pressed_race(request))
    post = await _show_race(request, state)
    if state.race.stage != Stage.LOBBY:
        return post
    return post, _options(state, request.caller, Where.PRIVATE)


async def show_change(request: Request, state: RaceState) -> Screen:
    """Redraw the options, or else the public lobby, since an older one has their controls."""
    if request.on_private_message and state.race.stage == Stage.LOBBY:
        return _options(state, request.caller, Where.HERE)
    return await _show_race(request, state)


def _options(state: RaceState, caller: Caller, where: Where) -> Screen:
    race, buttons = state.race, []
    parts: list[Part] = [race_post.race_title(race) + race_post.when_it_starts(state)]
    if state.entrant(caller.id):
        buttons.append(Control(Act.LEAVE, race.id).button(tr("Leave")))
    if lobby.is_in_charge(state, caller):
        if race.round == 1:
            parts += [_format_menu(race), *([] if race.sprint else [_level_menu(race)])]
        buttons.append(Control(Act.SCHEDULE, race.id).button(tr_in("race lobby", "Schedule")))
        buttons.append(Control(Act.ASK_CANCEL, race.id).button(tr("Cancel")))
        if caller.moderator and can_repeat(race) and not state.is_due_to_start:
            buttons.append(Control(Act.EVERY_WEEK, race.id).button(tr("Every week")))
    parts += rows(*buttons) if buttons else [tr("You are not in this race.")]
    return Screen(parts, where)


def _format_menu(race: Race) -> Row:
    """Return the menu of formats. It marks none, as the heading says which is chosen."""
    options = []
    for name, change in lobby.FORMATS.items():
        if rounds := change.get("rounds"):
            # Translators: {count} is a number of rounds.
            series = tr("A series of {count}", count=rounds)
            options.append(SelectOption(label=series if rounds > 1 else tr("One deal"), value=name))
        elif GAMES[race.rules].is_open or not change["sprint"]:
            options.append(SelectOption(label=describe_format(**change), value=name))
    return Control(Act.RACE_FORMAT, race.id).menu(tr("Change how it is won"), options)


def _level_menu(race: Race) -> Row:
    levels = {level: tr("Level {level}", level=level) for level in levels_of(GAMES[race.rules])}
    labels = {0: tr("To suit the racers"), **levels}
    options = (SelectOption(label=label, value=str(level)) for level, label in labels.items())
    return Control(_LEVEL, race.id).menu(tr("Change the level"), options)


@control(Act.LEAVE)
async def leave(request: Request) -> Screen:
    state = await lobby.leave(request.services, request.caller, await _pressed_race(request))
    return await _show_race(request, state)


@control(Act.RACE_FORMAT)
async def choose_format(request: Request) -> Screen:
    race_id, name = request.control.subject, request.chosen
    if name not in lobby.FORMATS:
        raise UnknownControl
    state = await lobby.change(request.services, request.caller, race_id, **lobby.FORMATS[name])
    return await show_change(request, state)


@control(_LEVEL)
async def choose_level(request: Request) -> Screen:
    race_id, level = request.control.subject, request.number
    state = await lobby.set_level(request.services, request.caller, race_id, level)
    return await show_change(request, state)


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
    state = await lobby.schedule(request.services, request.caller, race_id, when)
    return await show_change(request, state), *await zone_notice(request, state.race, when)


@control(Act.ASK_CANCEL)
async def ask_cancel(request: Request) -> Screen:
    state = await current_state(request.services, request.control.subject)
    lobby.check_in_charge(state, request.caller)
    yes = Control(Act.CANCEL, state.race.id).button(tr("Cancel the race"), ButtonStyle.danger)
    if state.race.weekly:
        question = tr("**Cancel this race night?** The following week's goes ahead.")
        return Screen([question, Question(yes)])
    return Screen([tr("**Cancel this race for everyone?**"), Question(yes)])


@control(Act.CANCEL)
async def cancel(request: Request) -> Screen:
    state = await lobby.cancel(request.services, request.caller, request.control.subject)
    is_cancelled = state.race.stage == Stage.ABANDONED
    text = tr("It is cancelled.") if is_cancelled else tr("It had already begun.")
    return Screen([text], Where.ASIDE)
