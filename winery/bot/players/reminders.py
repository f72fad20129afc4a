"""The DM that warns of a lapsing streak, and its button to stop such DMs."""

import discord

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import Act, Control
from winery.bot.display.screen import Screen
from winery.bot.modes.daily.parts import play_button
from winery.bot.modes.puzzle.board import todays_puzzle
from winery.bot.outbox import failures
from winery.bot.outbox.messages import Notice, send_dm
from winery.bot.outbox.sender import Delivery, delivers
from winery.play.players.achievements import Streak
from winery.play.players.reminders import Remind, streak_to_remind_of
from winery.play.players.settings import players_language, set_preference
from winery.play.runtime.services import Caller
from winery.words import speaking, tr


@delivers(Remind, cost=2, is_bulk_dm=True)
async def remind(delivery: Delivery, send: Remind) -> None:
    if not (streak := await streak_to_remind_of(delivery.services, send)):
        return
    with speaking(await players_language(delivery.services, send.player_id)):
        notice = _notice(streak)
    try:
        await send_dm(delivery, send.player_id, notice)
    except discord.HTTPException as error:
        if error.code in failures.CANNOT_DM:
            await set_preference(delivery.services, Caller(send.player_id, ""), "reminders", False)
        raise


def _notice(streak: Streak) -> Notice:
    if streak.has_saved_day:
        warning = tr(
            "Your {count}-day streak can survive only one missed day.", count=streak.current
        )
    else:
        warning = tr("Your {count}-day streak ends at midnight.", count=streak.current)
    # Translators: "it" is the player's streak.
    remedy = tr("A daily win or today's puzzle keeps it.")
    stop = Control(Act.STOP_REMINDERS).button(tr("Stop reminding me"))
    return Notice(f"🔥 {warning} {remedy}", (play_button(), todays_puzzle(), stop))


@control(Act.STOP_REMINDERS)
async def stop(request: Request) -> Screen:
    await set_preference(request.services, request.caller, "reminders", False)
    return Screen([tr("No more reminders. `/winery settings` turns them on again.")])
