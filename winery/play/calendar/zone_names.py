"""Reading a time zone as people type it: an offset, an abbreviation, a name or a place.

Each line of `names/zones.tsv` has a kind, a zone and its names of that kind:

- `clock`: an abbreviation, or a name such as Eastern Time.
- `place`: a city, a country or a state.
- `other`: another name of a city.
- `namesake`: a city with a much larger namesake. It is offered beside that one, but not suggested.
- `region`: what may follow a city's name, as in London, UK.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import available_timezones

from winery.engine.errors import Refusal
from winery.engine.text import check_length, quoted
from winery.play.calendar import vocabulary
from winery.play.calendar.vocabulary import LONGEST_TEXT, NAMES, plain_name, unaccented
from winery.play.players.zones import COMMON, zone_called
from winery.words import one_of, tr

_MOST_ZONES = 25
_LINES = [line.split("\t") for line in (NAMES / "zones.tsv").read_text("utf-8").splitlines()]
_EVERYDAY = vocabulary.everyday_names("zones")
_FULL_NAMES = {zone.lower(): zone for zone in sorted(available_timezones()) if "/" in zone}
_PLAIN_NAMES = {zone: plain_name(zone) for zone in _FULL_NAMES.values() if zone[:4] != "Etc/"}
_HOUR = timedelta(hours=1)
_OFFSET = re.compile(
    r"(?:utc|gmt|(?P<moscow>msk|мск))? ?(?P<sign>[+-]) ?(?P<hours>[0-9][0-9]??)"
    r"(?:[:.,h]?(?P<minutes>[0-5][0-9])|[.,](?P<fraction>5|75)|h)?(?: ?(?:utc|gmt))?"
)
_BETWEEN_HOURS = (
    *("Asia/Kolkata", "Asia/Kathmandu", "Asia/Tehran", "Asia/Kabul", "Asia/Yangon"),
    *("Australia/Darwin", "Australia/Adelaide", "Australia/Eucla", "Australia/Lord_Howe"),
    *("America/St_Johns", "Pacific/Marquesas", "Pacific/Chatham"),
)
"""The time zone database has zones without a place only for whole hours."""
_AROUND_A_NAME = re.compile(
    r"^(?:(?:hora|heure|horario|fuso horario)(?: (?:de|del|du|do|da|d))?|in|en|em) "
    r"|(?: standard)? (?:time|time zone|timezone|zeit)$"
)
_WORD_AFTER_A_TIME = re.compile(r"\d(?: ?(?:[ap]\.?m\.?|h|uhr))?( \(?[a-z]\S+(?: time)?)(?= \w)")
_OFFSET_AND_NAME = re.compile(r"\(?((?:utc|gmt) ?[+-][\d:]+)\)? +([^,(]+).*")
"""As in a computer's list of zones: `(UTC-05:00) Eastern Time (US & Canada)`."""
_SEASONS = [datetime(2026, month, 1) for month in (1, 7)]  # noqa: DTZ001
_LONGEST_NAME = 6
_MOST_INNER_WORDS = 6
"""How many words in the middle of a text are tried as a zone."""


class WhichZone(Refusal):
    def __init__(self, text: str, zones: list[str]) -> None:
        self.zones, shown = zones, quoted(text)
        super().__init__(
            tr("{text} could be {zones}; write the one you mean.", text=shown, zones=one_of(zones))
        )


def read_zone(text: str) -> str:
    """Return the zone's IANA name. Raises `WhichZone` if zones with different times fit."""
    check_length(text := text.strip(), LONGEST_TEXT)
    if not (zones := _zones(text)):
        raise Refusal(
            tr("I know no time zone called {text}; try a large city near you.", text=quoted(text))
        )
    if len(zones) > 1:
        raise WhichZone(text, zones)
    return zones[0]


def zones_like(text: str) -> list[str]:
    """Return the zones that the text means, and then those with a name that it could begin."""
    if not (text := text.strip()):
        return list(COMMON)
    if len(text) > LONGEST_TEXT:
        return []
    zones, typed = _zones(text), plain_name(text)
    if typed and not re.search(r"[\d+]|-$", unaccented(text)):
        start = re.compile(rf"\|{re.escape(typed)}[^|]*")
        names = [
            (kind == "other", len(name), zone)
            for kind, zone, names in _LINES
            if kind in ("clock", "place") or (kind == "other" and len(typed) > 3)
            for name in start.findall(names)
        ]
        zones += [zone for *_, zone in sorted(names, key=lambda found: found[:2])]
        zones += [zone for zone, name in _PLAIN_NAMES.items() if typed in name]
    return list(dict.fromkeys(zones))[:_MOST_ZONES]


def zones_in(text: str) -> Iterator[tuple[str, list[tzinfo]]]:
    """Yield each way to take a zone out of a time: what is left, and what the zone could be.

    Any name may end the text, and one word may also stand between the time and the day.
    """
    typed = unaccented(text).strip(" .!`\"'")
    if (stamp := re.fullmatch(r"(.*\dt[\d:.]+)([+-][\d:]+)", typed)) is not None:
        typed = f"{stamp[1]} utc{stamp[2]}"
    breaks = [found.start() for found in re.finditer(r" |(?<=\d)(?=[a-z])", typed)]
    splits = [(typed[:at], typed[at:]) for at in breaks[-_LONGEST_NAME:]]
    for found in list(_WORD_AFTER_A_TIME.finditer(typed))[:_MOST_INNER_WORDS]:
        splits.append((typed[: found.start(1)] + typed[found.end(1) :], found[1]))
    for rest, written in splits:
        if (offset := _offset(name := written.strip(" (),"))) is None:
            yield rest, [zone_called(zone) for zone in _zones(name, ("clock", "place"))]
        elif re.search(r"[^\W\dh]|\+", name):  # A bare -9 may be the end of a range.
            yield rest, [timezone(offset)]


def _zones(text: str, kinds: tuple[str, ...] = ("clock", "place", "other")) -> list[str]:
    """Return one zone for each different time that the text could mean."""
    typed = unaccented(text).strip("\"'`“”() .")
    if (offset := _offset(typed)) is not None:
        if offset % _HOUR:
            return [zone for zone in _BETWEEN_HOURS if offset in _offsets(zone)]
        return [f"Etc/GMT{-offset // _HOUR:+d}" if offset else "UTC"]
    if listed := _OFFSET_AND_NAME.fullmatch(typed):
        return [zone for zone in _zones(listed[2], kinds) if _offset(listed[1]) in _offsets(zone)]
    if zone := _FULL_NAMES.get(re.sub(" ?/ ?", "/", typed).replace(" ", "_")):
        return [zone]
    name = plain_name(typed)
    shorter = _AROUND_A_NAME.sub("", name)
    by_time: dict[tuple[timedelta | None, ...], str] = {}
    found = (
        _EVERYDAY.get(shorter)
        or _called(name, kinds)
        or _called(shorter, kinds)
        or _in_a_region(shorter)
    )
    cities = {zone: plain_name(zone.rpartition("/")[2]) for zone in found}
    for zone in sorted(cities, key=lambda zone: not shorter.startswith(cities[zone])):
        by_time.setdefault(_offsets(zone), zone)
    return list(by_time.values())[:_MOST_ZONES]


def _offset(typed: str) -> timedelta | None:
    if not (found := _OFFSET.fullmatch(typed)):
        return None
    hours = float(f"{found['hours']}.{found['fraction'] or 0}") + int(found["minutes"] or 0) / 60
    hours = (-hours if found["sign"] == "-" else hours) + (3 if found["moscow"] else 0)
    return timedelta(hours=hours) if -12 <= hours <= 14 else None


def _offsets(zone: str) -> tuple[timedelta | None, ...]:
    return tuple(map(zone_called(zone).utcoffset, _SEASONS))


def _called(name: str, kinds: tuple[str, ...]) -> list[str]:
    found: list[str] = next(filter(None, (_listed(name, kind) for kind in kinds)), [])
    return found and found + _listed(name, "namesake")


def _in_a_region(name: str) -> list[str]:
    for space in list(re.finditer(" ", name))[:_LONGEST_NAME]:
        town, region = name[: space.start()], name[space.end() :]
        zones = _EVERYDAY.get(region, []) + _listed(region, "region")
        places = _EVERYDAY.get(town, []) + _listed(town, "place", "other", "namesake")
        if found := [zone for zone in places if zone in zones]:
            return found
    return []


def _listed(name: str, *kinds: str) -> list[str]:
    return [zone for kind, zone, names in _LINES if kind in kinds and f"|{name}|" in names]
