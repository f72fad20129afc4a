"""Showing a server's weekly race night, and posting its lobby."""

import discord
from discord import ButtonStyle

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.race.post import race_screen
from winery.bot.sending import failures
from winery.bot.sending.messages import post_screen
from winery.bot.sending.sender import Delivery, delivers
from winery.play.modes.race import nights
from winery.play.modes.race.nights import PostRaceNight
from winery.play.modes.race.report import report_on_race
from winery.play.players.languages import servers_language
from winery.play.sending.posts import SeenMessage, record_shown
from winery.words import speaking, tr


@control(Act.RACE_NIGHT, enrols=True)
async def show_race_night(request: Request) -> Screen:
    club, caller = request.club, request.caller
    if caller.server_id and (state := await nights.coming_race_night(club, caller.server_id)):
        return race_screen(await report_on_race(club, state, caller), Where.PRIVATE)
    race_now = Control(Act.COMMAND, detail="race").button(tr("Race now"), ButtonStyle.success)
    text = tr("There is no race night here yet. A manager can start one in `/winery setup`.")
    return Screen([text, *rows(race_now)])


@delivers(PostRaceNight)
async def post_race_night(delivery: Delivery, send: PostRaceNight) -> None:
    club = delivery.club
    state = await nights.race_night_to_post(club, send)
    if not (state and (channel_id := state.race.channel_id)):
        return
    with speaking(await servers_language(club, send.server_id)):
        screen = race_screen(await report_on_race(club, state, None), Where.PUBLIC)
    try:
        message_id = await post_screen(delivery, channel_id, screen)
    except discord.HTTPException as error:
        if error.code == failures.UNKNOWN_CHANNEL:
            await nights.stop_race_night(club, send.server_id)
        raise
    # After a retry the message may be an earlier try's, so it is edited to be sure.
    shown = None if delivery.pending.tries > 1 else state.race.revision
    seen = SeenMessage(channel_id, message_id, language=screen.language)
    await record_shown(club, send.race_id, shown, seen, is_new=True)
