"""A race night that repeats every week. The caller checks who may start or stop one."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from winery.data.game.games import ModeName
from winery.data.modes import race as race_nights
from winery.data.modes.race import Race, RaceNight, Stage, load_race, next_race_night
from winery.data.posts import insert_post, load_post
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.play.calendar.days import DAY, minute_of_week, next_weekly_time
from winery.play.calendar.typed_times import find_start
from winery.play.modes.race.lobby import new_code, race_like
from winery.play.modes.race.progress import RaceState, lock_and_advance_race, save_change
from winery.play.modes.race.starting import current_state
from winery.play.outbox import Send, enqueue
from winery.play.players.zones import zone_called, zone_of
from winery.play.posts import server_changed
from winery.play.runtime.services import Caller, Services, for_each
from winery.words import tr

POSTED_AHEAD = timedelta(hours=3)
_CLOCK_ERROR = DAY
"""A lobby that was opened further in the future than this was opened under a wrong clock."""


@dataclass(frozen=True)
class PostRaceNight(Send):
    kind = "post race night"
    server_id: int
    race_id: int


def can_repeat(race: Race) -> bool:
    """Whether it is a scheduled lobby in a server, on a post of its own, and not yet weekly."""
    is_scheduled = race.stage == Stage.LOBBY and race.scheduled_at is not None
    return is_scheduled and bool(race.server_id) and not (race.post_id or race.weekly)


async def repeat_weekly(services: Services, manager: Caller, race_id: int) -> RaceState:
    async with services.database.write() as connection:
        state = await lock_and_advance_race(connection, race_id, services.now())
        if state.race.server_id != manager.server_id:
            raise Refusal(tr("That race belongs to another server."))
        if state.race.weekly:
            return state
        if not can_repeat(state.race):
            raise Refusal(tr("Only a scheduled race that has not begun can repeat every week."))
        await _add_night(connection, state.race, await zone_of(connection, manager.id), state.now)
        return await save_change(connection, state, weekly=True)


async def start_race_night(services: Services, manager: Caller, channel_id: int, when: str) -> Race:
    """Start a weekly race night. Its first lobby is empty, and is posted at the usual time."""
    now = services.now()
    race = Race(services.new_id(), new_code(services), WINERY.id, 1, weekly=True)
    race = replace(race, server_id=manager.server_id, channel_id=channel_id, follows_racers=True)
    async with services.database.write() as connection:
        zone = await zone_of(connection, manager.id)
        start = find_start(when, now, zone, weekly=True)
        race = replace(race, scheduled_at=start.moment)
        zone = start.named_zone if isinstance(start.named_zone, ZoneInfo) else zone
        await _add_night(connection, race, zone, now)
        return await _open(connection, race, now)


async def correct_usual_time(services: Services, manager: Caller, race: Race, when: str) -> bool:
    """Read a race night's usual time again, in the manager's zone, and move its lobby to that.

    Return False, with nothing changed, unless `race` is its lobby and is at the usual time.
    """
    now = services.now()
    async with services.database.write() as connection:
        night = await race_nights.lock_race_night(connection, race.server_id or 0)
        if night is None or night.race_id != race.id:
            return False
        state = await lock_and_advance_race(connection, race.id, now)
        if state.race.stage != Stage.LOBBY or state.race.scheduled_at != night.planned_at:
            return False
        zone = await zone_of(connection, manager.id)
        start = find_start(when, now, zone, weekly=True).moment
        night = replace(night, zone=zone.key, minute_of_week=minute_of_week(start, zone))
        await race_nights.save_race_night(connection, replace(night, planned_at=start))
        await server_changed(connection, night.server_id, now)
        await save_change(connection, state, scheduled_at=start)
        return True


async def stop_race_night(services: Services, server_id: int) -> None:
    """Stop a race night and cancel its lobby. A race or a series that has begun goes on."""
    async with services.database.write() as connection:
        if night := await race_nights.lock_race_night(connection, server_id):
            await race_nights.delete_race_night(connection, server_id)
            await server_changed(connection, server_id, services.now())
            state = await lock_and_advance_race(connection, night.race_id, services.now())
            if state.race.stage == Stage.LOBBY:
                await save_change(connection, state, stage=Stage.ABANDONED)


async def coming_race_night(services: Services, server_id: int) -> RaceState | None:
    """Return the server's next race night, opening next week's if this one has just ended."""
    async with services.database.read() as connection:
        race = await next_race_night(connection, server_id)
    if race and (state := await current_state(services, race.id)).race.wakes_at:
        return state
    race = await _advance(services, server_id)
    return await current_state(services, race.id) if race else None


async def race_night_to_post(services: Services, send: PostRaceNight) -> RaceState | None:
    """Return the race night, unless that week's is over or stopped, or is posted already."""
    state = await coming_race_night(services, send.server_id)
    async with services.database.read() as connection:
        post = await load_post(connection, send.race_id)
    is_posted = post and post.message_id and post.bot_can_edit
    return state if state and state.race.post == send.race_id and not is_posted else None


async def advance_race_nights(services: Services) -> None:
    now = services.now()
    async with services.database.read() as connection:
        due = await race_nights.race_nights_due(connection, now + POSTED_AHEAD, now + _CLOCK_ERROR)
    await for_each(due, partial(_advance, services))


async def _advance(services: Services, server_id: int) -> Race | None:
    """Open the next lobby if the last night is over, and have it posted when it is near."""
    now = services.now()
    async with services.database.write() as connection:
        if (night := await race_nights.lock_race_night(connection, server_id)) is None:
            return None
        race = await next_race_night(connection, server_id)
        if night.opened_at > now + _CLOCK_ERROR:  # Bring it back to the next usual start.
            night = replace(night, planned_at=now)
            if race and race.stage == Stage.LOBBY and race.round == 1:
                night = _planned_next(night, now)
                state = await lock_and_advance_race(connection, night.race_id, now)
                race = (await save_change(connection, state, scheduled_at=night.planned_at)).race
            else:
                race = None
        if race is None:
            night, last = _planned_next(night, now), await load_race(connection, night.race_id)
            assert last
            race = replace(race_like(services, last), weekly=True, scheduled_at=night.planned_at)
            race = await _open(connection, race, now)
            night = replace(night, race_id=race.id, posted=False)
        is_near = race.stage != Stage.LOBBY or (race.scheduled_at or now) <= now + POSTED_AHEAD
        if is_near and not night.posted:
            await enqueue(connection, PostRaceNight(server_id, night.race_id), now)
            night = replace(night, posted=True)
        await race_nights.save_race_night(connection, night)
        return race


def _planned_next(night: RaceNight, now: datetime) -> RaceNight:
    """Plan the next start. A night that was cancelled or started early has used up its week."""
    after = max(now, night.planned_at)
    start = next_weekly_time(night.minute_of_week, zone_called(night.zone), after)
    return replace(night, planned_at=start, opened_at=now)


async def _open(connection: Connection, race: Race, now: datetime) -> Race:
    await insert_post(connection, race.id, ModeName.RACE)
    return (await save_change(connection, RaceState(race, [], now))).race


async def _add_night(connection: Connection, race: Race, zone: ZoneInfo, now: datetime) -> None:
    """Make a scheduled race the server's race night, which keeps to the clocks of `zone`."""
    assert race.server_id
    assert race.scheduled_at
    minute = minute_of_week(race.scheduled_at, zone)
    night = RaceNight(race.server_id, race.id, zone.key, minute, race.scheduled_at, now)
    if not await race_nights.add_race_night(connection, night):
        raise Refusal(tr("This server already has a race night; stop that one in set-up first."))
    await server_changed(connection, race.server_id, now)
