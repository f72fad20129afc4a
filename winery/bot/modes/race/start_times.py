"""Showing how a race's start was read: while it is typed, when it is unclear, and afterwards."""

from datetime import tzinfo
from typing import Any

from discord import Interaction
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.bot.core.router import explains, refusal_screen
from winery.bot.display.choices import refused, zone_options
from winery.bot.display.controls import Control, Row
from winery.bot.display.screen import Screen
from winery.data.modes.race import Race
from winery.engine.errors import Refusal
from winery.play.calendar.typed_times import Start, WhichStart, exact_text, find_start, is_repeated
from winery.play.players.settings import preferences, zone_in_force
from winery.play.players.zones import city
from winery.words import tr, written_date

MOVE_TO_ZONE = "race-zone"
_LONGEST_DETAIL = 60
"""The characters of a typed start that fit in a control's id."""


async def suggest_starts(interaction: Interaction[Any], typed: str) -> list[Choice[str]]:
    if not typed.strip():
        return []
    request = Request(interaction)
    zone = await zone_in_force(request.services, request.caller)
    try:
        texts = {find_start(typed, request.services.now(), zone): typed}
    except WhichStart as question:
        texts = {start: exact_text(start, zone) for start in question.starts}
    except Refusal as refusal:
        return refused(refusal, typed)
    return [
        Choice(name=f"{_written(start, zone)} · {city(zone.key)}", value=text[:100])
        for start, text in texts.items()
    ]


@explains(WhichStart)
def ask_which_start(request: Request, question: WhichStart, again: Control | None = None) -> Screen:
    """Offer a button for each reading. It repeats the press, or adds to the detail of `again`."""
    control = again or request.control._replace(detail="")
    buttons = [
        control._replace(detail=control.detail + exact_text(start, question.zone)).button(
            _written(start, question.zone)
        )
        for start in question.starts
    ]
    return refusal_screen(question, *buttons)


async def zone_notice(request: Request, race: Race, when: str | None) -> list[Screen]:
    """Say how a race's start was read, if it rests on a zone that the player has not chosen."""
    services, caller = request.services, request.caller
    if not (when and race.scheduled_at) or (await preferences(services, caller)).zone:
        return []
    zone = await zone_in_force(services, caller)
    try:
        start = find_start(when, services.now(), zone, weekly=True)
    except Refusal:  # Its time has come since it was first read.
        return []
    if not start.is_local or start.moment != race.scheduled_at:
        return []
    text = tr(
        "You have chosen no time zone, so I read that as **{time}** in **{city}** time. "
        "If yours is different, pick it here and I will move the start.",
        time=_written(start, zone),
        city=city(zone.key),
    )
    typed = " ".join(when.split())
    detail = typed if len(typed) <= _LONGEST_DETAIL else exact_text(start, zone)
    return [Screen([text, zone_menu(request, race.id, detail)])]


def zone_menu(request: Request, race_id: int, when: str) -> Row:
    """Return a menu that sets the player's zone, and reads `when` again as the race's start."""
    menu = Control(MOVE_TO_ZONE, race_id, detail=when)
    return menu.menu(tr("Pick your time"), zone_options(request.services.now()))


def _written(start: Start, zone: tzinfo) -> str:
    local = start.moment.astimezone(zone)
    written = f"{written_date(local, 'EEE d MMM')} {local:%H:%M}"
    return f"{written} {local:%z}" if is_repeated(local) else written
