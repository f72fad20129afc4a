"""Starting and stopping a server's weekly race night."""

from discord import ButtonStyle, ui

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control
from winery.bot.display.audience import for_everyone
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.race.post import race_screen
from winery.bot.modes.race.start_times import ask_which_start, zone_notice
from winery.bot.server.setup.access import read_access
from winery.bot.server.setup.checks import check_bot_is_present
from winery.bot.server.setup.screen import setup_screen
from winery.bot.server.setup.warnings import TO_POST
from winery.engine.errors import Refusal
from winery.play.calendar.start_times import WhichStart
from winery.play.modes.race import nights
from winery.play.modes.race.report import report_on_race
from winery.play.modes.race.starting import current_state
from winery.play.server.settings import change_server
from winery.words import tr


@control(Act.EVERY_WEEK)
async def repeat_weekly(request: Request) -> Screen:
    club, caller, race_id = request.club, request.caller, request.control.game
    server_id = _managed_server(request)
    if (race := (await current_state(club, race_id)).race).server_id == server_id:
        await _check_can_post(request, race.channel_id)
    state = await nights.repeat_weekly(club, caller, race_id)
    if request.on_private_message:
        return race_screen(await report_on_race(club, state, caller), Where.HERE)
    with for_everyone():
        return race_screen(await report_on_race(club, state, None), Where.HERE)


@control(Act.ASK_RACE_NIGHT)
async def ask_when(request: Request) -> ui.Modal:
    _managed_server(request)
    hint = tr("A day and a time, in your own time zone. It repeats every week.")
    return Control(Act.START_RACE_NIGHT).form(
        tr("Start a race night"), tr("When"), hint, tr("friday 8pm")
    )


@control(Act.START_RACE_NIGHT)
async def start(request: Request) -> Answer:
    """It is held where the day's post goes, or else here."""
    server = await change_server(request.club, _managed_server(request))
    channel_id = server.channel_id or request.interaction.channel_id or 0
    await _check_can_post(request, channel_id)
    when = request.chosen or request.typed
    try:
        notice = await zone_notice(request, when, weekly=True)
        await nights.start_race_night(request.club, request.caller, channel_id, when)
    except WhichStart as question:
        return ask_which_start(question, Control(Act.START_RACE_NIGHT))
    return await setup_screen(request, server, Where.ASIDE), *notice


@control(Act.ASK_STOP_RACE_NIGHT)
async def ask_stop(request: Request) -> Screen:
    _managed_server(request)
    yes = Control(Act.STOP_RACE_NIGHT).button(tr("Stop it"), ButtonStyle.danger)
    return Screen([tr("**Stop the race night?** Its next lobby is cancelled too."), *rows(yes)])


@control(Act.STOP_RACE_NIGHT)
async def stop(request: Request) -> Screen:
    server = await change_server(request.club, _managed_server(request))
    await nights.stop_race_night(request.club, server.id)
    return await setup_screen(request, server, Where.ASIDE)


def _managed_server(request: Request) -> int:
    server_id = request.managed_server(
        in_a_dm=tr("Running a race night is done in a server, not in a DM."),
        not_allowed=tr("Running a race night needs the Manage Server permission."),
    )
    check_bot_is_present(request)
    return server_id


async def _check_can_post(request: Request, channel_id: int | None) -> None:
    access = await read_access(request, channel_id)
    if access.has_lost(channel_id):
        raise Refusal(tr("The channel for it has been deleted; pick another in set-up first."))
    if access.lacks(channel_id, TO_POST):
        raise Refusal(
            tr(
                "I post a race night myself, so I need View Channel and Send Messages "
                "in its channel."
            )
        )
