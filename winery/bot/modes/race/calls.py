"""Calling racers to the start."""

from dataclasses import replace

import discord
from discord.utils import format_dt

from winery.bot.modes.race.post_parts import ASIDE, my_board
from winery.bot.sending import failures
from winery.bot.sending.messages import Notice, post_notice, send_dm
from winery.bot.sending.sender import Delivery, delivers
from winery.play.modes.race.calls import (
    MOST_IN_A_PING,
    CallRacer,
    PingRacers,
    call_by_dm_instead,
    local_racers,
)
from winery.play.modes.race.progress import RaceState
from winery.play.modes.race.starting import current_state
from winery.play.players.languages import players_language, servers_language
from winery.words import speaking, tr


@delivers(PingRacers)
async def ping_racers(delivery: Delivery, send: PingRacers) -> None:
    state = await current_state(delivery.club, send.race_id)
    racers = local_racers(state)[send.first : send.first + MOST_IN_A_PING]
    if not (state.is_on and racers and state.race.channel_id):
        return
    try:
        with speaking(await servers_language(delivery.club, state.race.server_id)):
            await post_notice(delivery, state.race.channel_id, replace(_call(state), users=racers))
    except discord.HTTPException as error:
        if not failures.is_temporary(error):
            await call_by_dm_instead(delivery.club, state, racers)
        raise


@delivers(CallRacer)
async def call_by_dm(delivery: Delivery, send: CallRacer) -> None:
    state = await current_state(delivery.club, send.race_id)
    if state.is_on:
        with speaking(await players_language(delivery.club, send.player_id)):
            await send_dm(delivery, send.player_id, _call(state))


def _call(state: RaceState) -> Notice:
    start = format_dt(state.race.starts_at or state.now, "R")
    # Translators: {when} is a time from now, such as "in 5 minutes".
    return Notice("🏁 " + tr("Your race starts {when}.", when=start), [my_board(state.race, ASIDE)])
