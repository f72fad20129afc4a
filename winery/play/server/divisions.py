"""A server's weekly divisions: tables of six to twelve members of about the same strength.

Only the places are stored. Scores are worked out from the results, so a ruling or an erasure shows
at once.

Monday begins in the east while Sunday is still being played in the west. So a week is drawn when
it is first needed, and once more when the week before has closed everywhere.

A large server takes too long to draw inside a player's transaction. Its week is only marked as
undrawn there, and a timed job works out the places while nobody waits.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import chain, groupby, islice
from statistics import mean
from typing import NamedTuple

from winery.data.modes.daily import Result
from winery.data.server import divisions
from winery.data.server.activity import players_between, results_between
from winery.data.server.divisions import Place, Week, count_divisions, division_of, named_places
from winery.data.server.settings import count_members, servers_of
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY, Period, last_closed_everywhere
from winery.play.ranks import ranked
from winery.play.runtime.services import Caller, Services, for_each
from winery.words import tr, tr_count

BEST_DAYS = 5
MOST_FOR_A_GENTLE_WIN = 100
"""A main daily's unassisted win earns this on top of its points, so it is always worth more."""
ASSISTED_GENTLE_WIN = 35
"""Less than a main daily's assisted win, and more than any loss."""

RULE = tr_count(
    "**Divisions** count your best game of each day, on your best {count} day:\n"
    "- a Winery or Fortress win: its points, plus {bonus}\n"
    "- a gentle win: its points, or {assisted} if assisted\n"
    "- anything else: its points\n"
    "The best player with a win moves up on Monday.",
    "**Divisions** count your best game of each day, on your best {count} days:\n"
    "- a Winery or Fortress win: its points, plus {bonus}\n"
    "- a gentle win: its points, or {assisted} if assisted\n"
    "- anything else: its points\n"
    "The best player with a win moves up on Monday.",
    BEST_DAYS,
    bonus=MOST_FOR_A_GENTLE_WIN,
    assisted=ASSISTED_GENTLE_WIN,
)


def result_score(result: Result) -> int:
    if not result.won:
        return result.points
    if result.assisted:
        return result.points if result.is_main else ASSISTED_GENTLE_WIN
    if result.is_main:
        return MOST_FOR_A_GENTLE_WIN + result.points
    return min(result.points, MOST_FOR_A_GENTLE_WIN)


def weekly_scores(results: Iterable[Result]) -> defaultdict[int, dict[date, int]]:
    """For each player, their score in each week in which they played, keyed by its Monday."""
    best: defaultdict[tuple[int, date], dict[date, int]] = defaultdict(dict)
    for result in results:
        days = best[result.player_id, Period.WEEK.span(result.day)[0]]
        days[result.day] = max(days.get(result.day, 0), result_score(result))
    scores: defaultdict[int, dict[date, int]] = defaultdict(dict)
    for (player_id, monday), days in best.items():
        scores[player_id][monday] = sum(sorted(days.values())[-BEST_DAYS:])
    return scores


def strength(scores: dict[date, int], monday: date) -> int:
    """A player's average over the weeks before this one in which they scored. 0 if they are new."""
    earlier = [score for week, score in scores.items() if week < monday and score]
    return round(mean(earlier)) if earlier else 0


FEWEST_DIVISIONS = 2
"""With only one, the server's own leaderboard is the table, and no division is shown."""


class DivisionEntry(NamedTuple):
    rank: int
    player_id: int
    name: str
    score: int
    has_won: bool


@dataclass(frozen=True)
class Division:
    number: int
    divisions: int
    """How many the server has in that week."""
    entries: list[DivisionEntry]

    @property
    def winners(self) -> list[DivisionEntry]:
        """The best of those who have won a daily. Ties share it."""
        have_won = [one for one in self.entries if one.has_won]
        return [one for one in have_won if one.rank == have_won[0].rank]

    def entry(self, player_id: int) -> DivisionEntry | None:
        return next((one for one in self.entries if one.player_id == player_id), None)


def week_of(server_id: int, day: date) -> Week:
    return Week(server_id, Period.WEEK.span(day)[0])


async def own_division(connection: Connection, week: Week, player_id: int) -> Division | None:
    number = await division_of(connection, week, player_id)
    found = await read_divisions(connection, week, number) if number else []
    return next((one for one in found if one.entry(player_id)), None)


async def read_divisions(
    connection: Connection, week: Week, number: int | None = None
) -> list[Division]:
    """All of them from the highest, or only one."""
    if (count := await count_divisions(connection, week)) < FEWEST_DIVISIONS:
        return []
    names = await named_places(connection, week, number)
    ids, span = [place.player_id for place in names], Period.WEEK.span(week.monday)
    scores, have_won = dict[int, int](), set[int]()
    async for results in results_between(connection, week.server_id, span, ids):
        scores |= {id_: weeks[week.monday] for id_, weeks in weekly_scores(results).items()}
        have_won |= {result.player_id for result in results if result.won}

    found = []
    in_order = sorted(names, key=lambda place: place.division)
    for division, places in groupby(in_order, lambda place: place.division):
        named = {place.player_id: names[place] for place in places}
        entries = [
            DivisionEntry(rank, id_, named[id_], scores.get(id_, 0), id_ in have_won)
            for rank, id_ in ranked(named, lambda id_: (-scores.get(id_, 0),))
        ]
        found.append(Division(division, count, entries))
    return found


SMALLEST, LARGEST = 6, 12
_USUAL_SIZE = 8
"""It leaves room for those who come back during the week."""
_MOST_LIFTED = 2
"""Of winners who tie. Each one lifted puts a stronger player down."""
LARGE_SERVER = 50
"""Members."""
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


async def draw_if_due(connection: Connection, week: Week, now: datetime) -> bool:
    """False if it is left to the timed job."""
    if await needs_drawing(connection, week, now):
        await divisions.lock_week(connection, week)
        if await needs_drawing(connection, week, now):
            return await _draw(connection, week, now)
    return True


async def draw_again_if_winners_changed(
    connection: Connection, week: Week, ruled_on: int, now: datetime
) -> None:
    """After a ruling, which may have given last week's division to someone who was not moved up."""
    if not (was := await divisions.division_of(connection, week_before(week), ruled_on)):
        return
    count = await divisions.count_divisions(connection, week)
    for id_ in (await _winners(connection, week_before(week), was)).get(was, []):
        if (await divisions.division_of(connection, week, id_) or 0) >= max(min(was, count), 2):
            await divisions.lock_week(connection, week)
            await _draw(connection, week, now)
            return


async def draw_marked_weeks(services: Services) -> None:
    async with services.database.read() as connection:
        weeks = await divisions.undrawn_weeks(connection)
    await for_each(weeks, partial(wait_for_drawing, services))


async def wait_for_drawing(services: Services, week: Week) -> None:
    """Everyone who asks at once shares one drawing."""
    await asyncio.wait(
        [services.background.begin(("draw", week), partial(draw_apart, services, week))]
    )


async def draw_apart(services: Services, week: Week) -> None:
    """If it is due. Only storing the places needs a write."""
    now = services.now()
    async with services.database.read() as connection:
        if not await needs_drawing(connection, week, now):
            return
        places = await _places(connection, week)
    async with services.database.write() as connection:
        await divisions.lock_week(connection, week)
        if await needs_drawing(connection, week, now):
            players = await _players(connection, week)  # Some may have come, or been erased, since.
            await _store(connection, week, [one for one in places if one.player_id in players], now)
            for player_id in sorted(players - {one.player_id for one in places}):
                await _place(connection, week, player_id)


async def _draw(connection: Connection, week: Week, now: datetime) -> bool:
    if await count_members(connection, week.server_id) >= LARGE_SERVER:
        await divisions.mark_undrawn(connection, week)
        return False
    await _store(connection, week, await _places(connection, week), now)
    return True


async def _winners(
    connection: Connection, week: Week, number: int | None = None
) -> dict[int, list[int]]:
    """Those who are sure to move up, by division."""
    return {
        division.number: [one.player_id for one in division.winners[:_MOST_LIFTED]]
        for division in await read_divisions(connection, week, number)
    }


async def _players(connection: Connection, week: Week) -> set[int]:
    """Everyone who played last week, or has played in this one."""
    span = week.monday - _WEEK, week.monday + 6 * DAY
    return await players_between(connection, week.server_id, span)


async def _places(connection: Connection, week: Week) -> list[Place]:
    scores = await _recent_scores(connection, week, list(await _players(connection, week)))
    winners = await _winners(connection, week_before(week))

    def work_out() -> list[Place]:
        order = sorted(scores, key=lambda id_: _strongest_first(id_, scores[id_], week))
        return [
            Place(id_, number, strength(scores[id_], week.monday))
            for number, ids in enumerate(cut(order, winners), 1)
            for id_ in ids
        ]

    return await asyncio.to_thread(work_out)


async def _store(connection: Connection, week: Week, places: list[Place], now: datetime) -> None:
    if places:
        await divisions.replace_places(connection, week, places, now)
        await divisions.forget_weeks_before(connection, week_before(week_before(week)))
    else:
        await divisions.forget_if_undrawn(connection, week)


def cut(strongest_first: Sequence[int], winners: Mapping[int, list[int]]) -> list[list[int]]:
    """Divisions of nearly equal size. `winners` has last week's by division, and each moves up."""
    unplaced, found = dict.fromkeys(strongest_first), []
    count = max(round(len(unplaced) / _USUAL_SIZE), min(len(unplaced) // SMALLEST, 2), 1)
    size, larger = divmod(len(unplaced), count)
    lowest_allowed = {id_: min(was, count) - 1 for was, ids in winners.items() for id_ in ids}
    lifted = [id_ for id_ in unplaced if id_ in lowest_allowed]
    for number in range(1, count + 1):
        room = size + (number <= larger)
        due = [id_ for id_ in lifted if lowest_allowed[id_] <= number and id_ in unplaced]
        found.append(list(islice(chain(due, (id_ for id_ in unplaced if id_ not in due)), room)))
        for id_ in found[-1]:
            del unplaced[id_]
    return found


async def place_player(connection: Connection, player_id: int, day: date, now: datetime) -> None:
    """Give them a place in each of their servers where a result of theirs counts in that week."""
    for server_id in sorted(await servers_of(connection, player_id)):
        week = week_of(server_id, day)
        is_drawn = await draw_if_due(connection, week, now)
        if is_drawn and not await divisions.division_of(connection, week, player_id):
            await _place(connection, week, player_id)


async def _place(connection: Connection, week: Week, player_id: int) -> None:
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
    connection: Connection, week: Week, ids: list[int]
) -> dict[int, dict[date, int]]:
    span = week.monday - _RECENT, week.monday + 6 * DAY
    scores = weekly_scores([])
    async for results in results_between(connection, week.server_id, span, ids):
        scores |= weekly_scores(results)
    return scores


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
