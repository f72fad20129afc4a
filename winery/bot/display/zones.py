"""Picking a time zone by what the time is there."""

from datetime import datetime

from discord import SelectOption

from winery.bot.display.controls import Button, Control
from winery.play.calendar.zones import COMMON, city, zone_called
from winery.words import written_date

_MOST_BUTTONS = 15


def clock_in(zone: str, now: datetime) -> str:
    return f"{written_date(now.astimezone(zone_called(zone)), 'EEE HH:mm')} · {city(zone)}"


def zone_buttons(act: str, zones: list[str], now: datetime) -> list[Button]:
    return [Control(act, detail=zone).button(clock_in(zone, now)) for zone in zones[:_MOST_BUTTONS]]


def zone_options(now: datetime) -> list[SelectOption]:
    zones = sorted(COMMON, key=lambda zone: now.astimezone(zone_called(zone)).replace(tzinfo=None))
    return [SelectOption(label=clock_in(zone, now), value=zone) for zone in zones]
