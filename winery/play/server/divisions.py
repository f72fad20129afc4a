"""A server's weekly divisions: tables of six to twelve members of about the same strength.

Only the places are stored. Scores are worked out from the results, so a ruling or an erasure shows
at once.

A week is drawn up once, when it is first needed. Monday begins in the east while Sunday is still
being played in the west, so if the week before had divisions, it waits until that has closed
everywhere. A large server takes too long for a player's transaction, so there its week is only
stored as undrawn, and a timed job works out the places.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import chain, groupby, islice
from statistics import mean

from winery.data.modes import daily
from winery.data.modes.daily import Entry
from winery.data.server import divisions
from winery.data.server.activity import players_between, results_by_player
from winery.data.server.divisions import Place, Week, count_divisions, division_of, named_places
from winery.data.server.moderation import memberships
from winery.data.server.settings import count_members
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY, Period, last_closed_everywhere
from winery.play.modes.daily.scoring import total_score, weekly_scores
from winery.play.ranks import ranked
from winery.play.runtime.services import Caller, Services, for_each
from winery.words import tr

SMALLEST, LARGEST = 6, 12
FEWEST_PLAYERS = 2 * SMALLEST
"""A server has divisions once this many have played in a week and the one before."""
LARGE_SERVER = 50
"""The number of members from which the timed job draws up a server's weeks."""
_USUAL_SIZE = 8
"""It leaves room for those who come back during the week."""
_MOST_PROMOTED = 2
"""How many tied winners are sure to move up. Each one puts a stronger player down."""
_WEEKS_OF_STRENGTH = 4


@dataclass(frozen=True)
class Division:
    number: int
    divisions: int
    """How many the server has in that week."""
    entries: list[Entry]

    @property
    def winners(self) -> list[Entry]:
        """The best of those who have won a daily, with any who tie."""
        have_won = [one for one in self.entries if one.has_won]
        return [one for one in have_won if one.rank == have_won[0].rank]

    def entry(self, player_id: int) -> Entry | None:
        return next((one for one in self.entries if one.player_id == player_id), None)


def week_of(server_id: int, day: date) -> Week:
    return Week(server_id, Period.WEEK.span(day)[0])


async def _must_wait(connection: Connection, week: Week, now: datetime) -> bool:
    """Whether the week before has divisions whose winners are not yet known."""
    is_open = last_closed_everywhere(now) < week.monday - DAY
    return is_open and await count_divisions(connection, week.plus(-1)) > 0


async def has_divisions(services: Services, server_id: int, today: date) -> bool:
    """Whether the server has divisions in this week or the last."""
    week = week_of(server_id, today)
    async with services.database.read() as connection:
        return any([await count_divisions(connection, one) for one in (week, week.plus(-1))])


async def division_table(
    services: Services, caller: Caller, today: date, *, last_week: bool, number: int | None = None
) -> tuple[Week, Division | None]:
    """Return a division, by default the caller's or else the lowest, if that week has any.

    Until this week's can be drawn up, last week's stand in for them.
    """
    if not caller.server_id:
        raise Refusal(tr("Divisions are played in servers, and this is not one."))
    week = week_of(caller.server_id, today - 7 * DAY if last_week else today)
    if not last_week:
        await _wait_for_drawing(services, week)
    async with services.database.read() as connection:
        if await _must_wait(connection, week, services.now()):
            week = week.plus(-1)
        if not (count := await count_divisions(connection, week)):
            return week, None
        number = min(number or await division_of(connection, week, caller.id) or count, count)
        found = await read_divisions(connection, week, number)
    return week, found[0] if found else Division(number, count, [])


async def place_in_division(
    connection: Connection, week: Week, player_id: int
) -> tuple[daily.Place, int] | None:
    """Return a player's place, whose rank is 0 until they have points, and their division."""
    count = await count_divisions(connection, week)
    number = count and await division_of(connection, week, player_id)
    for division in await read_divisions(connection, week, number) if number else []:
        if own := division.entry(player_id):
            return daily.Place(own.rank if own.score else 0, len(division.entries)), division.number
    return None


async def read_divisions(
    connection: Connection, week: Week, number: int | None = None
) -> list[Division]:
    """Return the week's tables from the highest down, or only the one with this number."""
    if not (count := await count_divisions(connection, week)):
        return []
    names = await named_places(connection, week, number)
    ids, span = [place.player_id for place in names], (week.monday, week.sunday)
    played = {
        id_: (total_score(own), any(one.won for one in own))
        async for id_, own in results_by_player(connection, week.server_id, span, ids)
    }
    found = []
    for division, places in groupby(names, lambda place: place.division):
        named = {place.player_id: names[place] for place in places}
        entries = [
            Entry(rank, id_, named[id_], played[id_][0], has_won=played[id_][1])
            for rank, id_ in ranked(named, lambda id_: (-played[id_][0],))
        ]
        found.append(Division(division, count, entries))
    return found


async def moved_up(connection: Connection, week: Week) -> set[int]:
    """Return the players of a finished week who are in a higher division in the next one."""
    was_in = {place.player_id: place.division for place in await named_places(connection, week)}
    # With fewer divisions than before, landing in the lowest is not a step up.
    lowest = await count_divisions(connection, week.plus(1))
    return {
        place.player_id
        for place in await named_places(connection, week.plus(1))
        if place.division < min(was_in.get(place.player_id, 0), lowest)
    }


async def place_player(connection: Connection, player_id: int, day: date, now: datetime) -> None:
    """Give a player a place in each of their servers where a result of theirs counts that week."""
    for server_id in await memberships(connection, player_id):
        week = week_of(server_id, day)
        if await _lock_if_due(connection, week, now):
            if await count_members(connection, server_id) >= LARGE_SERVER:
                await divisions.set_undrawn(connection, week)
            else:
                places = await _places(connection, week)
                await divisions.replace_places(connection, week, places, now)
        is_drawn = await divisions.drawn_at(connection, week)
        if is_drawn and not await division_of(connection, week, player_id):
            await _add_latecomer(connection, week, player_id)


async def draw_marked_weeks(services: Services) -> None:
    """Draw up the weeks that large servers have left to this job."""
    async with services.database.read() as connection:
        weeks = await divisions.undrawn_weeks(connection)
    await for_each(weeks, partial(_wait_for_drawing, services))


async def _wait_for_drawing(services: Services, week: Week) -> None:
    """Draw up the week if it is due. Everyone who asks at once shares the work."""
    job = partial(draw_if_due, services, week)
    await asyncio.wait([services.background.begin(("draw", week), job)])


async def draw_if_due(services: Services, week: Week) -> None:
    """Work out the week's places without holding up any writer, and then store them."""
    now = services.now()
    async with services.database.read() as connection:
        if not await _is_due(connection, week, now):
            return
        places = await _places(connection, week)
    async with services.database.write() as connection:
        if await _lock_if_due(connection, week, now):
            players = set(await _players(connection, week))  # Some may have come or gone since.
            places = [one for one in places if one.player_id in players]
            await divisions.replace_places(connection, week, places, now)
            for player_id in sorted(players - {one.player_id for one in places}):
                await _add_latecomer(connection, week, player_id)


async def _is_due(connection: Connection, week: Week, now: datetime) -> bool:
    drawn_at = await divisions.drawn_at(connection, week)
    if drawn_at and drawn_at <= now + DAY:  # Any later, and a clock that was ahead drew it.
        return False
    return not await _must_wait(connection, week, now)


async def _lock_if_due(connection: Connection, week: Week, now: datetime) -> bool:
    """Lock a week that is due to be drawn up, and return whether it still is."""
    if not await _is_due(connection, week, now):
        return False
    await divisions.lock_week(connection, week)
    return await _is_due(connection, week, now)


async def _players(connection: Connection, week: Week) -> list[int]:
    """Return everyone who played last week, or has played in this one."""
    return await players_between(connection, week.server_id, (week.plus(-1).monday, week.sunday))


async def _places(connection: Connection, week: Week) -> list[Place]:
    scores = await recent_scores(connection, week, await _players(connection, week))
    winners = {
        division.number: [one.player_id for one in division.winners[:_MOST_PROMOTED]]
        for division in await read_divisions(connection, week.plus(-1))
    }

    def work_out() -> list[Place]:
        order = sorted(scores, key=lambda id_: _strongest_first(id_, scores[id_], week))
        return [
            Place(id_, number, strength(scores[id_], week.monday))
            for number, ids in enumerate(cut(order, winners), 1)
            for id_ in ids
        ]

    return await asyncio.to_thread(work_out)


def cut(strongest_first: Sequence[int], winners: Mapping[int, list[int]]) -> list[list[int]]:
    """Cut the players into divisions of nearly equal size. Last week's `winners` each move up."""
    unplaced, found = dict.fromkeys(strongest_first), []
    count = max(round(len(unplaced) / _USUAL_SIZE), min(len(unplaced) // SMALLEST, 2), 1)
    size, larger = divmod(len(unplaced), count)
    lowest_allowed = {id_: min(was, count) - 1 for was, ids in winners.items() for id_ in ids}
    promoted = [id_ for id_ in unplaced if id_ in lowest_allowed]
    for number in range(1, count + 1):
        room = size + (number <= larger)
        due = [id_ for id_ in promoted if lowest_allowed[id_] <= number and id_ in unplaced]
        found.append(list(islice(chain(due, (id_ for id_ in unplaced if id_ not in due)), room)))
        for id_ in found[-1]:
            del unplaced[id_]
    return found


async def _add_latecomer(connection: Connection, week: Week, player_id: int) -> None:
    """Put a player in the lowest division that has someone as strong, or the next down with room.

    If that overfills the lowest division, its weakest form a new one.
    """
    own = (await recent_scores(connection, week, [player_id]))[player_id]
    if week.monday not in own:
        return
    await divisions.lock_week(connection, week)
    sizes = await divisions.division_sizes(connection, week)
    own_strength = strength(own, week.monday)
    lowest = sizes[-1] if sizes else divisions.DivisionSize(1, 0, 0)
    fits = max((one.division for one in sizes if one.highest_strength >= own_strength), default=1)
    chosen = next((one for one in sizes if one.division >= fits and one.players < LARGEST), lowest)
    await divisions.save_place(connection, week, Place(player_id, chosen.division, own_strength))
    if chosen.players + 1 > (LARGEST if lowest.division > 1 else FEWEST_PLAYERS - 1):
        await _split(connection, week, chosen.division)


async def _split(connection: Connection, week: Week, lowest: int) -> None:
    places = list(await named_places(connection, week, lowest))
    if len(places) < FEWEST_PLAYERS:  # Some have been excluded.
        return
    scores = await recent_scores(connection, week, [place.player_id for place in places])
    places.sort(key=lambda one: _strongest_first(one.player_id, scores[one.player_id], week))
    for place in places[-SMALLEST:]:
        await divisions.save_place(connection, week, place._replace(division=lowest + 1))


def strength(scores: dict[date, int], monday: date) -> int:
    """Return a player's average over the earlier weeks in which they scored, or else 0."""
    earlier = [score for week, score in scores.items() if week < monday and score]
    return round(mean(earlier)) if earlier else 0


def _strongest_first(player_id: int, scores: dict[date, int], week: Week) -> tuple[int, ...]:
    """Return a sort key, which tells newcomers apart by their score so far."""
    return -strength(scores, week.monday), -scores.get(week.monday, 0), player_id


async def recent_scores(
    connection: Connection, week: Week, ids: list[int], earlier: int = _WEEKS_OF_STRENGTH
) -> dict[int, dict[date, int]]:
    """Return each player's scores in that week and some earlier ones, by Monday."""
    span = week.plus(-earlier).monday, week.sunday
    players = results_by_player(connection, week.server_id, span, ids)
    return {id_: weekly_scores(own) async for id_, own in players}
