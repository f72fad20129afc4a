"""Showing how a race's start was read: while it is typed, when it is unclear, and afterwards."""

from datetime import tzinfo
from typing import Any

from discord import Interaction
from discord.app_commands import Choice

from winery.bot.core.errors import refusal_screen
from winery.bot.core.request import Request
from winery.bot.display.controls import Act, Control
from winery.bot.display.screen import Screen
from winery.bot.display.suggestions import refused
from winery.bot.display.zones import zone_options
from winery.engine.errors import Refusal
from winery.play.calendar.start_times import Start, WhichStart, exact_text, find_start, is_repeated
from winery.play.calendar.zones import city
from winery.play.players.settings import preferences, zone_in_force
from winery.words import tr, written_date


async def suggest_starts(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    if not typed.strip():
        return []
    request = Request(interaction, interaction.client.club)
    zone = await zone_in_force(request.club, request.caller)
    try:
        texts = {find_start(typed, request.club.now(), zone): typed}
    except WhichStart as question:
        texts = {start: exact_text(start, zone) for start in question.starts}
    except Refusal as refusal:
        return refused(refusal, typed)
    return [
        Choice(name=f"{_written(start, zone)} · {city(zone.key)}", value=text[:100])
        for start, text in texts.items()
    ]


def ask_which_start(question: WhichStart, control: Control) -> Screen:
    """Each button is `control`, with text for one reading added to its detail."""
    buttons = [
        control._replace(detail=control.detail + exact_text(start, question.zone)).button(
            _written(start, question.zone)
        )
        for start in question.starts
    ]
    return refusal_screen(question, *buttons)


async def zone_notice(request: Request, when: str | None, *, weekly: bool = False) -> list[Screen]:
    """For someone who has typed a time of day and has chosen no time zone."""
    club, caller = request.club, request.caller
    if not (when and when.strip()) or (await preferences(club, caller)).zone:
        return []
    zone = await zone_in_force(club, caller)
    if not (start := find_start(when, club.now(), zone, weekly=weekly)).is_local:
        return []
    text = tr(
        "You have chosen no time zone, so I read that as **{time}** in **{city}** time. "
        "If yours is different, pick it here and then set the time again.",
        time=_written(start, zone),
        city=city(zone.key),
    )
    return [Screen([text, Control(Act.ZONE).menu(tr("Pick your time"), zone_options(club.now()))])]


def _written(start: Start, zone: tzinfo) -> str:
    local = start.moment.astimezone(zone)
    written = f"{written_date(local, 'EEE d MMM')} {local:%H:%M}"
    return f"{written} {local:%z}" if is_repeated(local) else written
