"""What players are told of the divisions: one table, and how a week ended."""

from dataclasses import dataclass
from datetime import date

from winery.data.server.divisions import Week, count_divisions, division_of, named_places
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY
from winery.play.runtime.services import Caller, Services
from winery.play.server.divisions.drawing import wait_for_drawing
from winery.play.server.divisions.tables import (
    FEWEST_DIVISIONS,
    Division,
    DivisionEntry,
    read_divisions,
    week_of,
)
from winery.words import tr


@dataclass(frozen=True)
class DivisionResult:
    number: int
    winners: list[DivisionEntry]
    moving_up: list[DivisionEntry]


async def has_divisions(services: Services, server_id: int, today: date) -> bool:
    """In this week or the last."""
    async with services.database.read() as connection:
        for day in (today, today - 7 * DAY):
            if await count_divisions(connection, week_of(server_id, day)) >= FEWEST_DIVISIONS:
                return True
    return False


async def division_table(
    services: Services, caller: Caller, today: date, *, last_week: bool, number: int | None = None
) -> tuple[Week, Division | None]:
    """By default the caller's own, or else the lowest. None if that week has no divisions."""
    if not caller.server_id:
        raise Refusal(tr("Divisions are played in servers, and this is not one."))
    week = week_of(caller.server_id, today - 7 * DAY if last_week else today)
    if not last_week:
        await wait_for_drawing(services, week)
    async with services.database.read() as connection:
        count = await count_divisions(connection, week)
        number = min(number or await division_of(connection, week, caller.id) or count, count)
        if count < FEWEST_DIVISIONS:
            return week, None
        found = await read_divisions(connection, week, number)
    return week, found[0] if found else Division(number, count, [])


async def week_results(connection: Connection, week: Week) -> list[DivisionResult]:
    """For a week that is over, once the next has been drawn."""
    following = Week(week.server_id, week.monday + 7 * DAY)
    now_in = {
        place.player_id: place.division for place in await named_places(connection, following)
    }
    lowest = await count_divisions(connection, following)
    results = []
    for division in await read_divisions(connection, week):
        # With fewer divisions than before, landing in the lowest is not a step up.
        was = min(division.number, lowest)
        moving_up = [one for one in division.entries if now_in.get(one.player_id, was) < was]
        if division.winners or moving_up:
            results.append(DivisionResult(division.number, division.winners, moving_up))
    return results
