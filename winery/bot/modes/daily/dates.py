"""Showing how a daily's date is read while it is typed."""

from typing import Any

from discord import Interaction
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.bot.display.suggestions import refused
from winery.engine.errors import Refusal
from winery.play.calendar.dates import WhichDay, read_day
from winery.play.calendar.days import DAY
from winery.play.modes.daily.attempts import local_today
from winery.play.players.settings import zone_in_force
from winery.words import written_date


async def suggest_days(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    """Before anything is typed, it offers the past week."""
    request = Request(interaction, interaction.client.club)
    today = await local_today(request.club, request.caller)
    days = [today - ago * DAY for ago in range(1, 8)]
    if typed.strip():
        try:
            days = [read_day(typed, today, await zone_in_force(request.club, request.caller))]
        except WhichDay as question:
            days = question.days
        except Refusal as refusal:
            return refused(refusal, typed)
    return [Choice(name=written_date(day, "EEE d MMM y"), value=str(day)) for day in days]
