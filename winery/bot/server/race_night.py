"""A server's race night: starting and stopping it, showing it, and posting its lobby."""

import discord
from discord import ButtonStyle, ui

from winery.bot.core.request import Answer, Request
from winery.bot.core.router import control
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.display.second_press import Question
from winery.bot.modes.race.handlers import show_change
from winery.bot.modes.race.post import race_screen, when_it_starts
from winery.bot.modes.race.start_times import MOVE_TO_ZONE, zone_menu, zone_notice
from winery.bot.outbox import failures
from winery.bot.outbox.messages import post_screen
from winery.bot.outbox.sender import Delivery, delivers
from winery.bot.server.access import check_can_post
from winery.bot.server.settings import managed_server
from winery.bot.server.settings_screen import setup_screen
from winery.data.modes.race import Stage
from winery.play.calendar.zone_names import read_zone
from winery.play.modes.race import lobby, nights
from winery.play.modes.race.nights import PostRaceNight
from winery.play.modes.race.starting import current_state
from winery.play.players.settings import servers_language, set_zone
from winery.play.posts import record_shown
from winery.play.server.settings import find_server
from winery.words import speaking, tr


@control(Act.EVERY_WEEK)
async def repeat_weekly(request: Request) -> Screen:
    services, caller, race_id = request.services, request.caller, request.control.subject
    server_id = managed_server(request)
    if (race := (await current_state(services, race_id)).race).server_id == server_id:
        await check_can_post(request, race.channel_id)
    return await show_change(request, await nights.repeat_weekly(services, caller, race_id))


@control(Act.ASK_RACE_NIGHT)
async def ask_when(request: Request) -> ui.Modal:
    managed_server(request)
    hint = tr("A day and a time, in your own time zone. It repeats every week.")
    title, example = tr("Start a race night"), tr("friday 8pm")
    return Control(Act.START_RACE_NIGHT).form(title, tr("When"), hint, example)


@control(Act.START_RACE_NIGHT)
async def start(request: Request) -> Answer:
    """Start a race night in the channel of the day's post, or else in this one."""
    server = await find_server(request.services, managed_server(request))
    channel_id = server.channel_id or request.interaction.channel_id or 0
    await check_can_post(request, channel_id)
    when = request.chosen or request.typed
    race = await nights.start_race_night(request.services, request.caller, channel_id, when)
    return await setup_screen(request, server, Where.ASIDE), *await zone_notice(request, race, when)


@control(MOVE_TO_ZONE)
async def move_to_zone(request: Request) -> Screen:
    """Set the player's zone, and move the race, or the race night, to what they meant."""
    services, caller = request.services, request.caller
    race_id, when = request.control.subject, request.control.detail
    if request.all_chosen:
        await set_zone(services, caller, read_zone(request.chosen))
    race = (await current_state(services, race_id)).race
    may_correct = race.weekly and request.interaction.permissions.manage_guild
    if not (may_correct and await nights.correct_usual_time(services, caller, race, when)):
        await lobby.schedule(services, caller, race_id, when)
    state = await current_state(services, race_id)
    if state.race.stage != Stage.LOBBY:
        return await show_change(request, state)
    return Screen([when_it_starts(state), zone_menu(request, race_id, when)], Where.ASIDE)


@control(Act.ASK_STOP_RACE_NIGHT)
async def ask_stop(request: Request) -> Screen:
    managed_server(request)
    yes = Control(Act.STOP_RACE_NIGHT).button(tr("Stop it"), ButtonStyle.danger)
    return Screen([tr("**Stop the race night?** Its next lobby is cancelled too."), Question(yes)])


@control(Act.STOP_RACE_NIGHT)
async def stop(request: Request) -> Screen:
    server = await find_server(request.services, managed_server(request))
    await nights.stop_race_night(request.services, server.id)
    return await setup_screen(request, server, Where.ASIDE)


@control(Act.RACE_NIGHT, enrols=True)
async def show_race_night(request: Request) -> Screen:
    services, caller = request.services, request.caller
    if caller.server_id and (state := await nights.coming_race_night(services, caller.server_id)):
        return await race_screen(services, state, caller, Where.PRIVATE)
    race_now = Control(Act.COMMAND, detail="race").button(tr("Race now"), ButtonStyle.success)
    text = tr("There is no race night here yet. A manager can start one in `/winery setup`.")
    return Screen([text, *rows(race_now)])


@delivers(PostRaceNight)
async def post_race_night(delivery: Delivery, send: PostRaceNight) -> None:
    services = delivery.services
    state = await nights.race_night_to_post(services, send)
    if not (state and (channel_id := state.race.channel_id)):
        return
    with speaking(await servers_language(services, send.server_id)):
        screen = await race_screen(services, state, None, Where.PUBLIC)
    try:
        seen = await post_screen(delivery, channel_id, screen)
    except discord.HTTPException as error:
        if error.code == failures.UNKNOWN_CHANNEL:
            await nights.stop_race_night(services, send.server_id)
        raise
    # After a retry the message may be an earlier try's, so it is edited to be sure.
    shown = None if delivery.pending.tries > 1 else state.race.revision
    await record_shown(services, send.race_id, shown, seen, is_new=True)
