"""Noticing when the bot was not running, so that a day nobody could play breaks no streak."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta, tzinfo

from winery.data.installation import Outage, forget_outage_at, read_fact, save_outage, write_fact
from winery.play.calendar.days import DAY
from winery.play.runtime.services import Services

_LAST_RAN = "last ran at"
_MORNING, _NIGHT = timedelta(hours=8), timedelta(hours=22)


async def note_running(services: Services) -> None:
    """Store the time, and an outage if it was last stored long enough ago to have cost a day."""
    now = services.now()
    async with services.database.write() as connection:
        last = datetime.fromisoformat(await read_fact(connection, _LAST_RAN) or now.isoformat())
        if now - last >= _NIGHT - _MORNING:
            await save_outage(connection, Outage(last, now))
        # A clock that was ahead made up an outage. One that is behind must not begin another.
        if await forget_outage_at(connection, now) or now >= last:
            await write_fact(connection, _LAST_RAN, now.isoformat())


def days_down(outages: Iterable[Outage], zone: tzinfo) -> set[date]:
    """Return the days on which the bot was down from 08:00 to 22:00 in this zone."""
    days = set[date]()
    for began_at, ended_at in outages:
        before = (began_at.astimezone(zone) - _MORNING).date()
        last = (ended_at.astimezone(zone) - _NIGHT).date()
        days.update(last - n * DAY for n in range((last - before).days))
    return days
