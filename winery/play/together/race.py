"""The course of a race: who leads, when it ends, and what a racer may not do meanwhile."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from winery.data.database import Connection
from winery.data.entrants import Entrant, load_entrants, save_entrant
from winery.data.games import Game, Status
from winery.data.posts import update_post
from winery.data.races import Race, Stage, load_race, save_race
from winery.engine.errors import Refusal
from winery.play.policy import Help, Policy, Seat, progress_of
from winery.play.together.posts import changed

IDLE = timedelta(minutes=20)
"""A lobby or a race in which nobody does anything for this long ends."""
LONGEST = timedelta(hours=2)
"""For first to finish."""


class NotStarted(Refusal):
    def __init__(self, race: Race) -> None:
        super().__init__("The cards stay hidden until the countdown ends.")
        self.race = race


@dataclass(frozen=True)
class Field:
    """A race and its racers, at one moment."""

    race: Race
    entrants: list[Entrant]
    """In order of arrival. The first is the host."""
    now: datetime

    @property
    def is_counting_down(self) -> bool:
        return self.race.starts_at is not None and self.now < self.race.starts_at

    @property
    def is_on(self) -> bool:
        return self.race.stage == Stage.RUNNING and not self._has_run_out

    @property
    def ends_at(self) -> datetime:
        minutes = self.race.minutes
        return (self.race.starts_at or self.now) + (
            timedelta(minutes=minutes) if minutes else LONGEST
        )

    @property
    def standings(self) -> list[tuple[int, Entrant]]:
        """With ranks, which ties share."""

        def merit(entrant: Entrant) -> tuple[int, int]:
            if entrant.status == Status.WON:
                return 0, entrant.moves
            return 1, -entrant.cards_home

        merits = sorted(map(merit, self.entrants))
        return [(e.rank or merits.index(merit(e)) + 1, e) for e in sorted(self.entrants, key=merit)]

    def entrant(self, player_id: int) -> Entrant | None:
        return next((one for one in self.entrants if one.player_id == player_id), None)

    @property
    def _has_run_out(self) -> bool:
        wakes_at, starts_at = self.race.wakes_at, self.race.starts_at
        idle_until = starts_at + IDLE if starts_at and wakes_at == starts_at else wakes_at
        timed = self.race.minutes is not None
        return self.now >= self.ends_at or (not timed and self.now >= (idle_until or self.now))


async def load_field(
    connection: Connection, race_id: int, now: datetime, *, lock: bool = False
) -> Field:
    race = await load_race(connection, race_id, lock=lock)
    if race is None:
        raise Refusal("That race is no longer stored.")
    return Field(race, await load_entrants(connection, race_id), now)


async def caught_up(connection: Connection, race_id: int, now: datetime) -> Field:
    """Lock a race and apply what time has done to it."""
    field = await load_field(connection, race_id, now, lock=True)
    wakes_at = field.race.wakes_at
    if wakes_at is None or now < wakes_at:
        return field
    await update_post(connection, race_id, due_at=now)  # "Go!" must not wait for company.
    if field.race.stage == Stage.LOBBY:
        return await store(connection, field, stage=Stage.ABANDONED)
    return await (store if field.is_on else _finish)(connection, field)


async def store(connection: Connection, field: Field, **changes: Any) -> Field:
    """Save a change to the race or to its racers, which counts as a sign of life."""
    race = replace(field.race, revision=field.race.revision + 1, **changes)
    field = Field(race, await load_entrants(connection, race.id), field.now)
    wakes_at = None
    if field.is_counting_down:
        wakes_at = race.starts_at
    elif race.stage == Stage.LOBBY:
        wakes_at = field.now + IDLE
    elif race.stage == Stage.RUNNING:
        wakes_at = field.ends_at if race.minutes else min(field.now + IDLE, field.ends_at)
    race = replace(race, wakes_at=wakes_at)
    await save_race(connection, race)
    await changed(connection, race.id, race.revision, field.now)
    return replace(field, race=race)


async def update_racer(connection: Connection, field: Field, entrant: Entrant) -> Field:
    await save_entrant(connection, entrant)
    field = replace(field, entrants=await load_entrants(connection, field.race.id))
    statuses = {one.status for one in field.entrants}
    over = Status.PLAYING not in statuses or (Status.WON in statuses and not field.race.minutes)
    return await (_finish if over else store)(connection, field)


async def _finish(connection: Connection, field: Field) -> Field:
    if not any(entrant.moves for entrant in field.entrants):
        return await store(connection, field, stage=Stage.ABANDONED, starts_at=None)
    for rank, entrant in field.standings:
        await save_entrant(connection, replace(entrant, rank=rank))
    return await store(connection, field, stage=Stage.FINISHED)


class RacePolicy(Policy):
    """Once the race is over, an unfinished game goes on as a solo one."""

    def check_help(self, seat: Seat, kind: Help) -> None:
        if isinstance(seat.context, Field) and seat.context.is_on:
            raise Refusal(f"There is no {kind} while the race is on.")

    def seconds_after(self, seat: Seat) -> float:
        on = isinstance(seat.context, Field) and seat.context.is_on
        return seat.seconds_since_start if on else super().seconds_after(seat)

    async def record(self, connection: Connection, seat: Seat, after: Game) -> None:
        field = await caught_up(connection, after.event_id or 0, seat.now)
        entrant = field.entrant(after.owner_id)
        if field.is_on and entrant and entrant.status == Status.PLAYING:
            await update_racer(connection, field, progress_of(entrant, after))

    async def observe(self, connection: Connection, seat: Seat) -> Seat:
        field = await load_field(connection, seat.game.event_id or 0, seat.now)
        if field.is_counting_down:
            raise NotStarted(field.race)
        return replace(seat, context=field)
