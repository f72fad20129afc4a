"""What lies behind a lobby's More: leaving it, and the changes that its host can make."""

from discord import ButtonStyle, SelectOption, ui

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control
from winery.bot.display.controls import Act, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Part, Screen, Where
from winery.bot.display.second_press import Question
from winery.bot.modes.race.handlers import pressed_race, show_race
from winery.bot.modes.race.post import OPTIONS, describe_format, race_title, when_it_starts
from winery.bot.modes.race.start_times import ask_which_start, zone_notice
from winery.data.modes.race import Race, Stage
from winery.engine.rules import GAMES
from winery.play.calendar.typed_times import WhichStart
from winery.play.game.dealing import levels_of
from winery.play.modes.race import lobby
from winery.play.modes.race.nights import can_repeat
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.starting import current_state
from winery.play.runtime.services import Caller
from winery.words import tr, tr_count, tr_in

_LEVEL = "race-level"
_SPRINT = "sprint"
_SERIES = {f"rounds {rounds}": rounds for rounds in (1, 3, 5)}
"""With `_SPRINT` and the time limits, the values in the menu that changes how a race is won."""


@control(OPTIONS)
async def open_options(request: Request) -> Answer:
    """Redraw the lobby too, which in a user install renews the token that later edits need."""
    state = await current_state(request.services, await pressed_race(request))
    post = await show_race(request, state)
    if state.race.stage != Stage.LOBBY:
        return post
    return post, _options(state, request.caller, Where.PRIVATE)


async def show_change(request: Request, state: RaceState) -> Screen:
    """Redraw the options, or else the public lobby, since an older one has their controls."""
    if request.on_private_message and state.race.stage == Stage.LOBBY:
        return _options(state, request.caller, Where.HERE)
    return await show_race(request, state)


def _options(state: RaceState, caller: Caller, where: Where) -> Screen:
    race, buttons = state.race, []
    parts: list[Part] = [race_title(race) + when_it_starts(state)]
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
    terms = {str(minutes or 0): describe_format(minutes) for minutes in (None, *lobby.TIME_LIMITS)}
    if GAMES[race.rules].is_open:
        terms[_SPRINT] = describe_format(None, sprint=True)
    for value, rounds in _SERIES.items():
        # Translators: {count} is a number of rounds.
        series = tr_count("A series of {count}", "A series of {count}", rounds)
        terms[value] = series if rounds > 1 else tr("One deal")
    options = (SelectOption(label=label, value=value) for value, label in terms.items())
    return Control(Act.RACE_FORMAT, race.id).menu(tr("Change how it is won"), options)


def _level_menu(race: Race) -> Row:
    levels = {level: tr("Level {level}", level=level) for level in levels_of(GAMES[race.rules])}
    labels = {0: tr("To suit the racers"), **levels}
    options = (SelectOption(label=label, value=str(level)) for level, label in labels.items())
    return Control(_LEVEL, race.id).menu(tr("Change the level"), options)


@control(Act.LEAVE)
async def leave(request: Request) -> Screen:
    state = await lobby.leave(request.services, request.caller, await pressed_race(request))
    return await show_race(request, state)


@control(Act.RACE_FORMAT)
async def choose_format(request: Request) -> Screen:
    services, caller, race_id = request.services, request.caller, request.control.subject
    if request.chosen == _SPRINT:
        state = await lobby.make_sprint(services, caller, race_id)
    elif request.chosen in _SERIES:
        state = await lobby.set_rounds(services, caller, race_id, _SERIES[request.chosen])
    elif request.number in (0, *lobby.TIME_LIMITS):
        state = await lobby.set_time_limit(services, caller, race_id, request.number or None)
    else:
        raise UnknownControl
    return await show_change(request, state)


@control(_LEVEL)
async def choose_level(request: Request) -> Screen:
    race_id, level = request.control.subject, request.number or None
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
    try:
        state = await lobby.schedule(request.services, request.caller, race_id, when)
    except WhichStart as question:
        return ask_which_start(question, Control(Act.SCHEDULED, race_id))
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
