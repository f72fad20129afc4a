"""What the bot posts about races unasked: the call to the start, and a race night's lobby."""

from dataclasses import replace

import discord
from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.race.post import ASIDE, my_board, race_screen
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, post_notice, post_screen, send_dm
from winery.bot.outbox.sender import Delivery, delivers
from winery.play.modes.race import nights, starting
from winery.play.modes.race.nights import PostRaceNight
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.starting import MOST_IN_A_PING, CallRacer, PingRacers, current_state
from winery.play.players.settings import players_language, servers_language
from winery.play.posts import SeenMessage, record_shown
from winery.words import speaking, tr


@delivers(PingRacers)
async def ping_racers(delivery: Delivery, send: PingRacers) -> None:
    state = await current_state(delivery.services, send.race_id)
    racers = starting.local_racers(state)[send.first : send.first + MOST_IN_A_PING]
    if not (state.is_on and racers and state.race.channel_id):
        return
    try:
        with speaking(await servers_language(delivery.services, state.race.server_id)):
            await post_notice(delivery, state.race.channel_id, replace(_call(state), users=racers))
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await starting.call_by_dm_instead(delivery.services, state, racers)
        raise


@delivers(CallRacer)
async def call_by_dm(delivery: Delivery, send: CallRacer) -> None:
    state = await current_state(delivery.services, send.race_id)
    if state.is_on:
        with speaking(await players_language(delivery.services, send.player_id)):
            await send_dm(delivery, send.player_id, _call(state))


def _call(state: RaceState) -> Notice:
    start = format_dt(state.race.starts_at or state.now, "R")
    # Translators: {when} is a time from now, such as "in 5 minutes".
    return Notice("🏁 " + tr("Your race starts {when}.", when=start), [my_board(state.race, ASIDE)])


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
        message_id = await post_screen(delivery, channel_id, screen)
    except discord.HTTPException as error:
        if error.code == failures.UNKNOWN_CHANNEL:
            await nights.stop_race_night(services, send.server_id)
        raise
    # After a retry the message may be an earlier try's, so it is edited to be sure.
    shown = None if delivery.pending.tries > 1 else state.race.revision
    seen = SeenMessage(channel_id, message_id, language=screen.language)
    await record_shown(services, send.race_id, shown, seen, is_new=True)
