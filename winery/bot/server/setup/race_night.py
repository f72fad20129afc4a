"""Starting and stopping a server's weekly race night."""

from discord import ButtonStyle, ui

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.race.post import race_screen
from winery.bot.server.setup.access import read_access
from winery.bot.server.setup.checks import managed_server
from winery.bot.server.setup.screen import setup_screen
from winery.bot.server.setup.warnings import TO_POST
from winery.engine.errors import Refusal
from winery.play.modes.race import nights
from winery.play.modes.race.report import report_on_race
from winery.play.modes.race.starting import current_state
from winery.play.server.settings import change_server

_TO_DO = "Running a race night"


@control(Act.EVERY_WEEK)
async def repeat_weekly(request: Request) -> Screen:
    club, caller, race_id = request.club, request.caller, request.control.game
    server_id = managed_server(request, _TO_DO)
    if (race := (await current_state(club, race_id)).race).server_id == server_id:
        await _check_can_post(request, race.channel_id)
    state = await nights.repeat_weekly(club, caller, race_id)
    viewer = caller if request.on_private_message else None
    return race_screen(await report_on_race(club, state, viewer), Where.HERE)


@control(Act.ASK_RACE_NIGHT)
async def ask_when(request: Request) -> ui.Modal:
    managed_server(request, _TO_DO)
    hint = "A day and a time, in your own time zone. It repeats every week."
    return Control(Act.START_RACE_NIGHT).form("Start a race night", "When", hint, "friday 8pm")


@control(Act.START_RACE_NIGHT)
async def start(request: Request) -> Screen:
    """It is held where the day's post goes, or else here."""
    server = await change_server(request.club, managed_server(request, _TO_DO))
    channel_id = server.channel_id or request.interaction.channel_id or 0
    await _check_can_post(request, channel_id)
    await nights.start_race_night(request.club, request.caller, channel_id, request.typed)
    return await setup_screen(request, server, Where.ASIDE)


@control(Act.ASK_STOP_RACE_NIGHT)
async def ask_stop(request: Request) -> Screen:
    managed_server(request, _TO_DO)
    yes = Control(Act.STOP_RACE_NIGHT).button("Stop it", ButtonStyle.danger)
    return Screen(["**Stop the race night?** Its next lobby is cancelled too.", *rows(yes)])


@control(Act.STOP_RACE_NIGHT)
async def stop(request: Request) -> Screen:
    server = await change_server(request.club, managed_server(request, _TO_DO))
    await nights.stop_race_night(request.club, server.id)
    return await setup_screen(request, server, Where.ASIDE)


async def _check_can_post(request: Request, channel_id: int | None) -> None:
    access = await read_access(request, channel_id)
    if access.has_lost(channel_id):
        raise Refusal("The channel for it has been deleted; pick another in set-up first.")
    if access.lacks(channel_id, TO_POST):
        raise Refusal(
            "I post a race night myself, so I need View Channel and Send Messages in its channel."
        )
