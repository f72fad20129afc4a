"""A race's progress: who leads, and when it ends."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from winery.data.game.entrants import Entrant, load_entrants, save_entrant
from winery.data.game.games import Status
from winery.data.modes import race as races
from winery.data.modes.race import Race, Stage
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play import posts
from winery.play.modes.puzzle.sprint import SPRINT_TIME
from winery.play.ranks import ranked
from winery.play.runtime.services import first_id_at
from winery.words import tr

IDLE = timedelta(minutes=20)
"""A race in which nobody does anything for this long ends."""
LOBBY_IDLE = timedelta(hours=3)
LONGEST = timedelta(hours=2)
"""The time limit of a race that is won by finishing first."""
AFTER_THE_WINNER = timedelta(minutes=3)
COUNTDOWN = timedelta(seconds=5)
BREAK = timedelta(minutes=1)
"""The pause between the rounds of a series."""
LATEST_START = timedelta(minutes=15)
"""How long a scheduled race waits for a second racer, its cards or the bot, before it lapses."""
_RACERS_FOR_EACH_LEFT_OUT = 10
"""A race's level leaves out its weakest tenth, so that one newcomer does not set a crowd's."""


class NotStarted(Refusal):
    def __init__(self, race: Race) -> None:
        waiting = tr("Your race has not begun.") if race.stage == Stage.LOBBY else None
        super().__init__(waiting or tr("The cards stay hidden until the countdown ends."))
        self.race = race


@dataclass(frozen=True)
class RaceState:
    """A race and its racers, at one moment."""

    race: Race
    entrants: list[Entrant]
    """In order of arrival."""
    now: datetime

    @property
    def host(self) -> Entrant | None:
        return self.entrants[0] if self.entrants and not self.race.weekly else None

    @property
    def is_counting_down(self) -> bool:
        return self.race.starts_at is not None and self.now < self.race.starts_at

    @property
    def is_due_to_start(self) -> bool:
        """Whether it is a scheduled lobby whose time has come, and which has not lapsed."""
        at = self.race.scheduled_at if self.race.stage == Stage.LOBBY else None
        return at is not None and at - COUNTDOWN <= self.now < self.lapses_at

    @property
    def lapses_at(self) -> datetime:
        """When a scheduled lobby stops waiting. A series does not wait for a second racer."""
        is_deserted = self.race.round > 1 and len(self.entrants) < 2
        return (self.race.scheduled_at or self.now) + (-COUNTDOWN if is_deserted else LATEST_START)

    @property
    def waits_for_cards(self) -> bool:
        """Whether nothing else keeps it from starting."""
        return self.is_due_to_start and len(self.entrants) > 1

    @property
    def is_on(self) -> bool:
        return self.race.stage == Stage.RUNNING and not self._has_run_out

    @property
    def is_timed(self) -> bool:
        return bool(self.race.minutes or self.race.sprint or self.race.closes_at)

    @property
    def ends_at(self) -> datetime:
        race = self.race
        limit = timedelta(minutes=race.minutes) if race.minutes else LONGEST
        length = SPRINT_TIME if race.sprint else limit
        return race.closes_at or (race.starts_at or self.now) + length

    @property
    def next_change_at(self) -> datetime | None:
        """When time alone will change the race, if nobody does anything from now on."""
        race = self.race
        if race.stage == Stage.LOBBY:
            return race.scheduled_at - COUNTDOWN if race.scheduled_at else self.now + LOBBY_IDLE
        if race.stage != Stage.RUNNING:
            return None
        if self.is_counting_down:
            return race.starts_at
        return self.ends_at if self.is_timed else min(self.now + IDLE, self.ends_at)

    @cached_property
    def standings(self) -> list[tuple[int, Entrant]]:
        """The racers, best first, each with a rank that ties share."""
        return [(one.rank or rank, one) for rank, one in ranked(self.entrants, self._sort_key)]

    def entrant(self, player_id: int) -> Entrant | None:
        return next((one for one in self.entrants if one.player_id == player_id), None)

    def _sort_key(self, entrant: Entrant) -> tuple[int, ...]:
        if self.race.sprint:
            return -entrant.solved, entrant.seconds, not entrant.moves
        if entrant.status == Status.WON:
            finished = entrant.rank or entrant.seconds
            return 0, entrant.assisted, entrant.moves if self.race.minutes else finished
        gave_up = entrant.status == Status.GIVEN_UP
        return 1 if entrant.moves else 2, gave_up, -entrant.cards_home

    @property
    def _has_run_out(self) -> bool:
        wakes_at, starts_at = self.race.wakes_at, self.race.starts_at
        idle_until = starts_at + IDLE if starts_at and wakes_at == starts_at else wakes_at
        is_idle = not self.is_timed and self.now >= (idle_until or self.now)
        return is_idle or self.now >= self.ends_at


async def read_race(
    connection: Connection, race_id: int, now: datetime, *, lock: bool = False
) -> RaceState:
    race = await races.load_race(connection, race_id, lock=lock)
    if race is None:
        raise Refusal(tr("That race is no longer stored."))
    return RaceState(race, await load_entrants(connection, race_id), now)


async def read_started_race(connection: Connection, race_id: int, now: datetime) -> RaceState:
    """Read a race for a racer's game, and refuse to show its cards during the countdown."""
    state = await read_race(connection, race_id, now)
    if state.is_counting_down:
        raise NotStarted(state.race)
    return state


async def lock_and_advance_race(connection: Connection, race_id: int, now: datetime) -> RaceState:
    """Lock a race and apply what time has done to it. A scheduled start is for `starting`."""
    state = await read_race(connection, race_id, now, lock=True)
    race = state.race
    if race.wakes_at is None or now < race.wakes_at or state.is_due_to_start:
        return state
    if race.stage == Stage.LOBBY:
        stage = Stage.LAPSED if race.scheduled_at else Stage.ABANDONED
        state = await save_change(connection, state, stage=stage)
    else:
        state = await (save_change if state.is_on else _finish)(connection, state)
    await posts.redraw(connection, [race.post], now)  # "Go!" is shown at once.
    await posts.redraw_copies(connection, race.post, now)
    return state


async def save_change(connection: Connection, state: RaceState, **changes: Any) -> RaceState:
    """Save a change to the race. That also puts off its ending for idleness."""
    race = replace(state.race, revision=state.race.revision + 1, **changes)
    race = replace(race, wakes_at=replace(state, race=race).next_change_at)
    if race.follows_racers and race.stage == Stage.LOBBY:
        race = replace(race, level=_level_to_suit(state.entrants) or race.level)
    if race.level != state.race.level:
        await races.delete_race_deal(connection, race.id)
    await races.save_race(connection, race)
    await posts.changed(connection, race.post, race.revision, state.now)
    if race.stage != state.race.stage:
        await posts.redraw_copies(connection, race.post, state.now)
        if state.race.stage == Stage.RUNNING:
            await races.drop_from_index(connection, race.id)
    return replace(state, race=race)


def _level_to_suit(racers: list[Entrant]) -> int | None:
    levels = sorted(one.level for one in racers if one.level)
    return levels[len(levels) // _RACERS_FOR_EACH_LEFT_OUT] if levels else None


async def reload_racers_and_save(
    connection: Connection, state: RaceState, **changes: Any
) -> RaceState:
    """Save a change to the race after a change to its racers, who are read again."""
    racers = await load_entrants(connection, state.race.id)
    return await save_change(connection, replace(state, entrants=racers), **changes)


async def go_on_or_finish(connection: Connection, state: RaceState, **changes: Any) -> RaceState:
    """Save a change to the racers of a locked race that is on, and end it if none is playing."""
    state = replace(state, entrants=await load_entrants(connection, state.race.id))
    if any(one.status == Status.PLAYING for one in state.entrants):
        return await save_change(connection, state, **changes)
    return await _finish(connection, state)


async def _save_move(
    connection: Connection, state: RaceState, entrant: Entrant
) -> RaceState | None:
    """Save a move that decides nothing, without reading the other racers again.

    Return None, with nothing saved, if the race has ended or time is due to change it.
    """
    race, wakes_at = state.race, state.next_change_at
    revision = await races.raise_revision_if_running(connection, race, state.now, wakes_at)
    if revision is None:
        return None
    await save_entrant(connection, entrant)
    await posts.changed(connection, race.post, revision, state.now)
    entrants = [entrant if one.player_id == entrant.player_id else one for one in state.entrants]
    return RaceState(replace(race, revision=revision, wakes_at=wakes_at), entrants, state.now)


async def record_progress(connection: Connection, state: RaceState, entrant: Entrant) -> RaceState:
    """Save a racer's figures after a change to their game, unless the race has ended."""
    if entrant.status == Status.PLAYING and (saved := await _save_move(connection, state, entrant)):
        return saved
    state = await lock_and_advance_race(connection, state.race.id, state.now)
    if not state.is_on:
        return state
    closes_at = state.race.closes_at
    # An assisted win stops nobody. It is placed when the race ends, below the other wins.
    if entrant.status == Status.WON and not (state.race.minutes or entrant.assisted):
        last_rank = max((one.rank or 0 for one in state.entrants), default=0)
        entrant = replace(entrant, rank=last_rank + 1)
        closes_at = closes_at or state.now + AFTER_THE_WINNER
    await save_entrant(connection, entrant)
    return await go_on_or_finish(connection, state, closes_at=closes_at)


async def _finish(connection: Connection, state: RaceState) -> RaceState:
    if not any(entrant.moves for entrant in state.entrants):
        return await save_change(connection, state, stage=Stage.ABANDONED, starts_at=None)
    for rank, entrant in state.standings:
        await save_entrant(connection, replace(entrant, rank=rank))
    state = await reload_racers_and_save(connection, state, stage=Stage.FINISHED)
    if state.race.round < state.race.rounds:
        await _open_next_round(connection, state)
    return state


async def _open_next_round(connection: Connection, last: RaceState) -> None:
    """Open a series' next round with the same racers. It starts by itself after the break."""
    random_bits = last.race.id % 2**20
    race = replace(
        last.race,
        id=first_id_at(last.now) | random_bits,
        stage=Stage.LOBBY,
        round=last.race.round + 1,
        post_id=last.race.post,
        score_id=last.race.score,
        scheduled_at=(last.now + BREAK).replace(microsecond=0),
        starts_at=None,
        closes_at=None,
    )
    for one in last.entrants:
        entrant = Entrant(race.id, one.player_id, one.name, one.arrival)
        await save_entrant(connection, replace(entrant, remote=one.remote, level=one.level))
    await reload_racers_and_save(connection, RaceState(race, [], last.now))
