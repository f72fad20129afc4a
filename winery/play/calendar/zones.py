"""Time zones: which one applies to a player, and reading one as people type it."""

import re
import unicodedata
from datetime import date, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from winery.data.playing.players import zone_name
from winery.data.playing.zone_changes import load_open_day
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.text import normalise, quoted
from winery.play.calendar.days import has_begun_anywhere
from winery.words import one_of, tr

COMMON = (
    *("Pacific/Honolulu", "America/Anchorage", "America/Los_Angeles", "America/Denver"),
    *("America/Chicago", "America/New_York", "America/Halifax", "America/Sao_Paulo", "UTC"),
    *("Europe/London", "Europe/Berlin", "Europe/Athens", "Europe/Moscow", "Asia/Dubai"),
    *("Asia/Karachi", "Asia/Kolkata", "Asia/Dhaka", "Asia/Bangkok", "Asia/Singapore", "Asia/Tokyo"),
    *("Australia/Adelaide", "Australia/Brisbane", "Australia/Sydney", "Pacific/Auckland"),
)
"""From west to east, few enough for one menu."""
_ALIASES = {
    "America/Los_Angeles": "pt,pst,pdt,pacific,california,san francisco,seattle",
    "America/Denver": "mt,mst,mdt,mountain",
    "America/Chicago": "ct,cdt,central,texas",
    "America/New_York": "et,est,edt,eastern,boston,washington",
    "Europe/London": "bst,uk,england",
    "Europe/Berlin": "cet,cest,germany",
    "Asia/Kolkata": "india,delhi,new delhi,mumbai",
    "Asia/Shanghai": "china,beijing",
    "Asia/Tokyo": "jst",
    "UTC": "gmt,utc",
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d\d?)(?::?00)?")


def zone_called(name: str | None) -> ZoneInfo:
    return ZoneInfo(name or "UTC")


async def zone_of(connection: Connection, player_id: int) -> ZoneInfo:
    return zone_called(await zone_name(connection, player_id))


async def today_for(connection: Connection, player_id: int, now: datetime) -> date:
    """The date in their zone, unless a move west has taken them back to a day that had ended."""
    local = now.astimezone(await zone_of(connection, player_id)).date()
    stored = await load_open_day(connection, player_id)
    # A day that has begun nowhere was stored under a wrong clock.
    return max(local, stored.day) if stored and has_begun_anywhere(stored.day, now) else local


def city(zone: str) -> str:
    """A zone's short name, such as `New York`. IANA's `Etc/GMT-2` means UTC+2."""
    if zone.startswith("Etc/GMT") and zone[7:]:
        return f"UTC{-int(zone[7:]):+d}"
    return zone.rpartition("/")[2].replace("_", " ")


def read_zone(text: str) -> str:
    """The IANA name for a typed zone name, city, or offset in whole hours."""
    typed = _simplify(text)
    if (offset := _OFFSET.fullmatch(typed)) and -12 <= (hours := int(offset[1] + offset[2])) <= 14:
        return f"Etc/GMT{-hours:+d}" if hours else "UTC"
    found = _zones_by_name().get(typed, [])
    moments = [datetime(2026, month, 1) for month in (1, 7)]  # noqa: DTZ001
    if len({tuple(map(ZoneInfo(zone).utcoffset, moments)) for zone in found}) > 1:
        raise Refusal(
            tr(
                "{text} could be {zones}; write the one you mean.",
                text=quoted(text),
                zones=one_of(found),
            )
        )
    if not found:
        raise Refusal(
            # Translators: only English names of cities are read, so say "in English".
            tr("I know no time zone called {text}; try a large city near you.", text=quoted(text))
        )
    return found[0]


def zones_like(text: str) -> list[str]:
    typed = _simplify(text)
    if not typed:
        return list(COMMON)
    names = sorted(
        (not name.startswith(typed), len(name), name) for name in _zones_by_name() if typed in name
    )
    return list(dict.fromkeys(_zones_by_name()[name][0] for *_, name in names))


def _simplify(text: str) -> str:
    letters = unicodedata.normalize("NFD", normalise(text)).encode("ascii", "ignore").decode()
    return " ".join(letters.replace("_", " ").strip("\"'` .").split())


@cache
def _zones_by_name() -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for zone in sorted(
        available_timezones() - {"localtime", "Factory"}, key=lambda z: ("/" not in z, z)
    ):
        for name in {_simplify(zone), _simplify(zone.rpartition("/")[2])}:
            names.setdefault(name, []).append(zone)
    return names | {name: [zone] for zone, also in _ALIASES.items() for name in also.split(",")}
