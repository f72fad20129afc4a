"""Drawing up a week's divisions, and placing those who arrive during the week.

Monday begins in the east while Sunday is still being played in the west. So a week is drawn when
it is first needed, and once more when the week before has closed everywhere.
"""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from winery.data.server import divisions
from winery.data.server.activity import results_between
from winery.data.server.divisions import Place, Week
from winery.data.server.servers import servers_of
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, last_closed_everywhere
from winery.play.server.divisions.scoring import strength, weekly_scores
from winery.play.server.divisions.tables import read_divisions, week_of

SMALLEST, LARGEST = 6, 12
_USUAL_SIZE = 8
"""It leaves room for those who come back during the week."""
_MOST_LIFTED = 2
"""Of winners who tie. Each one lifted puts a stronger player down."""
_WEEK = 7 * DAY
_RECENT = 4 * _WEEK
"""How far back a player's strength is measured."""


def is_settled(week: Week, now: datetime) -> bool:
    return last_closed_everywhere(now) >= week.monday - DAY


def week_before(week: Week) -> Week:
    return Week(week.server_id, week.monday - _WEEK)


async def needs_drawing(connection: Connection, week: Week, now: datetime) -> bool:
    drawn_at = await divisions.drawn_at(connection, week)
    if drawn_at is None or drawn_at > now + DAY:  # A clock that was ahead drew it too soon.
        return True
    return is_settled(week, now) and not is_settled(week, drawn_at)


async def draw_if_due(connection: Connection, week: Week, now: datetime) -> None:
    if await needs_drawing(connection, week, now):
        await divisions.lock_week(connection, week)
        if await needs_drawing(connection, week, now):
            await _draw(connection, week, now)


async def draw_again_if_winners_changed(connection: Connection, week: Week, now: datetime) -> None:
    """After a ruling, which may have given last week's division to someone who was not moved up."""
    count = await divisions.count_divisions(connection, week)
    for was, ids in (await _winners(connection, week_before(week))).items():
        for id_ in ids:
            if (await divisions.division_of(connection, week, id_) or 0) >= max(min(was, count), 2):
                await divisions.lock_week(connection, week)
                await _draw(connection, week, now)
                return


async def _winners(connection: Connection, week: Week) -> dict[int, list[int]]:
    """Those who are sure to move up, by division."""
    return {
        division.number: [one.player_id for one in division.winners[:_MOST_LIFTED]]
        for division in await read_divisions(connection, week)
    }


async def _draw(connection: Connection, week: Week, now: datetime) -> None:
    """It places everyone who played last week, or has played in this one."""
    last_week, scores = week_before(week), await _recent_scores(connection, week)
    strengths = {
        id_: strength(weeks, week.monday)
        for id_, weeks in scores.items()
        if max(weeks) >= last_week.monday
    }
    if not strengths:
        return
    order = sorted(strengths, key=lambda id_: _strongest_first(id_, scores[id_], week))
    places = [
        Place(id_, number, strengths[id_])
        for number, ids in enumerate(cut(order, await _winners(connection, last_week)), 1)
        for id_ in ids
    ]
    await divisions.replace_places(connection, week, places, now)
    await divisions.forget_weeks_before(connection, week_before(last_week))


def cut(strongest_first: Sequence[int], winners: Mapping[int, list[int]]) -> list[list[int]]:
    """Divisions of nearly equal size. `winners` has last week's by division, and each moves up."""
    unplaced, found = list(strongest_first), []
    count = max(round(len(unplaced) / _USUAL_SIZE), min(len(unplaced) // SMALLEST, 2), 1)
    size, larger = divmod(len(unplaced), count)
    lowest_allowed = {id_: min(was, count) - 1 for was, ids in winners.items() for id_ in ids}
    for number in range(1, count + 1):
        winners_first = sorted(
            unplaced, key=lambda id_: lowest_allowed.get(id_, count + 1) > number
        )
        found.append(chosen := winners_first[: size + (number <= larger)])
        unplaced = [id_ for id_ in unplaced if id_ not in chosen]
    return found


async def place_player(connection: Connection, player_id: int, day: date, now: datetime) -> None:
    """Give them a place in each of their servers where a result of theirs counts in that week."""
    for server_id in sorted(await servers_of(connection, player_id)):
        week = week_of(server_id, day)
        await draw_if_due(connection, week, now)
        if await divisions.division_of(connection, week, player_id):
            continue
        scores = (await _recent_scores(connection, week, [player_id])).get(player_id, {})
        if week.monday in scores:
            await _add(connection, week, player_id, strength(scores, week.monday))


async def _add(connection: Connection, week: Week, player_id: int, own_strength: int) -> None:
    """They join the lowest division that has someone as strong, or the next down that has room."""
    await divisions.lock_week(connection, week)
    sizes = await divisions.division_sizes(connection, week)
    lowest = sizes[-1] if sizes else divisions.DivisionSize(1, 0, 0)
    fits = max((one.division for one in sizes if one.highest_strength >= own_strength), default=1)
    with_room = (one for one in sizes if one.division >= fits and one.players < LARGEST)
    chosen = next(with_room, lowest)
    await divisions.save_place(connection, week, Place(player_id, chosen.division, own_strength))
    if chosen.players + 1 > (LARGEST if lowest.division > 1 else 2 * SMALLEST - 1):
        await _split(connection, week, chosen.division)


async def _split(connection: Connection, week: Week, lowest: int) -> None:
    """Its weakest form a new division below it."""
    places = list(await divisions.named_places(connection, week, lowest))
    if len(places) < 2 * SMALLEST:  # Some have been excluded.
        return
    scores = await _recent_scores(connection, week, [place.player_id for place in places])
    places.sort(key=lambda one: _strongest_first(one.player_id, scores[one.player_id], week))
    for place in places[-SMALLEST:]:
        await divisions.save_place(connection, week, place._replace(division=lowest + 1))


def _strongest_first(player_id: int, scores: dict[date, int], week: Week) -> tuple[int, ...]:
    """Newcomers are told apart by their score so far."""
    return -strength(scores, week.monday), -scores.get(week.monday, 0), player_id


async def _recent_scores(
    connection: Connection, week: Week, ids: list[int] | None = None
) -> dict[int, dict[date, int]]:
    span = week.monday - _RECENT, week.monday + 6 * DAY
    return weekly_scores(await results_between(connection, week.server_id, span, ids))
