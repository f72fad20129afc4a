"""The DM before a streak lapses."""

import logging

import discord

from winery.bot.core.request import Request
from winery.bot.core.router import control, every
from winery.bot.display.controls import Act, Control
from winery.bot.display.screen import Screen
from winery.bot.modes.daily.leaderboard import play_button
from winery.bot.sending import failures
from winery.bot.sending.notices import Notice, send_dm
from winery.engine.rules import WINERY
from winery.play.players.people import set_preference
from winery.play.players.reminders import claim_reminders
from winery.play.runtime.club import Caller, Club

log = logging.getLogger(__name__)

_OUT_OF_REACH = (10013, 50007, 50278)
"""No such user, closed DMs, and no server in common.

Discord also refuses for reasons of its own, such as haste.
"""
_AT_ONCE = 10
"""Discord takes a bot that opens many DMs at once for a spammer, so the rest wait their turn."""


@every(30)
async def remind(client: discord.Client, club: Club) -> None:
    async for player_id, streak in claim_reminders(club, _AT_ONCE):
        stake = "uses up its saved day" if streak.has_saved_day else "ends"
        text = (
            f"🔥 Your {streak.current}-day streak {stake} at midnight. "
            "A daily win or today's puzzle keeps it."
        )
        buttons = (
            Control(Act.DAILY_PUZZLE).button("Today's puzzle"),
            play_button(WINERY),
            Control(Act.STOP_REMINDERS).button("Stop reminding me"),
        )
        try:
            await send_dm(client, club, player_id, Notice(text, buttons))
        except failures.UNDELIVERED as error:
            log.warning("A reminder was not sent: %s", error)
            if failures.code(error) == failures.DMS_TOO_FAST:
                return
            if failures.code(error) in _OUT_OF_REACH:
                await set_preference(club, Caller(player_id, ""), "reminders", False)


@control(Act.STOP_REMINDERS)
async def stop(request: Request) -> Screen:
    await set_preference(request.club, request.caller, "reminders", False)
    return Screen(["No more reminders. `/winery settings` turns them on again."])
