"""Calling racers to the start."""

import logging
from collections.abc import Sequence

import discord
from discord.utils import format_dt

from winery.bot.core.router import every
from winery.bot.modes.race.post import ASIDE, my_board
from winery.bot.sending import failures, notices
from winery.bot.sending.notices import Notice
from winery.play.modes.race import lobby
from winery.play.modes.race.progress import RaceState
from winery.play.runtime.club import Club

log = logging.getLogger(__name__)

MOST_DMS = 25
"""For one race. Discord takes a bot that opens many DMs at once for a spammer."""
_PINGS = 50
"""In one message: a hundred would pass its 2,000 characters."""


@every(1)
async def call_racers(client: discord.Client, club: Club) -> None:
    """Those in the race's channel are pinged there, and those from elsewhere get a DM.

    So does everyone in a scheduled race whose channel the bot could not write in.
    """
    dms = []
    async for state in lobby.claim_starts(club):
        here = [one.player_id for one in state.entrants if not one.remote]
        to_dm = [one.player_id for one in state.entrants if one.remote]
        if not await _ping(client, club, state, here) and state.race.scheduled_at:
            to_dm += here
        dms += [(player_id, _call(state)) for player_id in to_dm[:MOST_DMS]]
    for player_id, call in dms:
        try:
            await notices.send_dm(client, club, player_id, call)
        except failures.UNDELIVERED as error:
            log.warning("A racer was not called: %s", error)
            if failures.code(error) == failures.DMS_TOO_FAST:
                return


async def _ping(client: discord.Client, club: Club, state: RaceState, here: Sequence[int]) -> bool:
    if not (state.race.channel_id and await lobby.can_post(club, state.race)):
        return False
    try:
        for first in range(0, len(here), _PINGS):
            calling = here[first : first + _PINGS]
            await notices.send(client, club, state.race.channel_id, _call(state), calling)
    except failures.UNDELIVERED as error:
        log.warning("A race was not announced: %s", error)
        return False
    return True


def _call(state: RaceState) -> Notice:
    start = format_dt(state.race.starts_at or state.now, "R")
    return Notice(f"🏁 Your race starts {start}.", [my_board(state.race, ASIDE)])
