"""Starting a race, giving each racer a game, and calling them to it."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from winery.data.game.entrants import Entrant, load_entrants, save_entrant
from winery.data.game.games import ModeName
from winery.data.modes import race as races
from winery.data.modes.race import Race, Stage
from winery.data.players.settings import lock_player
from winery.data.posts import load_post
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.play.game.creating import create_entry
from winery.play.modes.puzzle.rules import answer_and_goal
from winery.play.modes.puzzle.sprint import SprintState
from winery.play.modes.race import progress
from winery.play.modes.race.cards import cards_of
from winery.play.modes.race.progress import BREAK, COUNTDOWN, RaceState, reload_racers_and_save
from winery.play.modes.state import GameState
from winery.play.outbox import OpenDm, Priority, Send, enqueue
from winery.play.posts import redraw
from winery.play.runtime.services import Services, first_id_at, for_each

MOST_DMS = 25
"""The most DMs for one race. Discord takes a bot that sends many at once for a spammer."""
MOST_IN_A_PING = 50
"""A hundred would pass a message's 2,000 characters."""
_LONG_WAIT = timedelta(minutes=2)
"""A lobby that has been open for longer than this calls its racers, who may have wandered off."""


@dataclass(frozen=True)
class RaceEntry(GameState):
    mode = ModeName.RACE
    race_id: int


@dataclass(frozen=True)
class RaceSprintState(SprintState):
    mode = ModeName.SPRINT
    race_id: int


@dataclass(frozen=True)
class PingRacers(Send):
    kind = "ping racers"
    priority = Priority.URGENT
    race_id: int
    first: int
    """The index of the first to be named, among those in the race's channel."""


@dataclass(frozen=True)
class CallRacer(Send):
    kind = "call racer"
    priority = Priority.URGENT
    player_id: int
    race_id: int


def local_racers(state: RaceState) -> list[int]:
    return [one.player_id for one in state.entrants if not one.remote]


def _racers_to_dm(state: RaceState, *, can_ping: bool) -> list[int]:
    """Return the racers from elsewhere, or all of them in a scheduled race that cannot ping."""
    everyone = state.race.scheduled_at and not can_ping
    return [one.player_id for one in state.entrants if one.remote or everyone][:MOST_DMS]


async def _can_post(connection: Connection, race: Race) -> bool:
    """Whether the bot itself may write where the race is."""
    post = await load_post(connection, race.post)
    is_still_to_be_posted = race.weekly and post and not post.message_id
    return bool(race.channel_id and post and (post.bot_can_edit or is_still_to_be_posted))


async def will_be_called(connection: Connection, state: RaceState, player_id: int) -> bool:
    can_ping = await _can_post(connection, state.race)
    is_pinged = can_ping and state.race.scheduled_at and player_id in local_racers(state)
    return bool(is_pinged) or player_id in _racers_to_dm(state, can_ping=can_ping)


async def prepare_call(connection: Connection, state: RaceState, player_id: int) -> None:
    """Open a DM channel ahead of the start, if this racer will be called in one."""
    if player_id in _racers_to_dm(state, can_ping=await _can_post(connection, state.race)):
        await enqueue(connection, OpenDm(player_id), state.now)


async def _call_racers(connection: Connection, state: RaceState) -> None:
    """Call the racers to the start, unless they are watching a new lobby or a short break."""
    race = state.race
    has_waited = race.id < first_id_at(state.now - _LONG_WAIT)
    if race.round == 1:
        may_be_away = bool(race.scheduled_at) or any(one.remote for one in state.entrants)
    else:  # It may have been put off. A round's id holds the time at which its break began.
        may_be_away = bool(race.scheduled_at and first_id_at(race.scheduled_at - BREAK) > race.id)
    if not (has_waited or may_be_away):
        return
    can_ping = await _can_post(connection, race)
    for first in range(0, len(local_racers(state)) if can_ping else 0, MOST_IN_A_PING):
        await enqueue(connection, PingRacers(race.id, first), state.now)
    for player_id in _racers_to_dm(state, can_ping=can_ping):
        await enqueue(connection, CallRacer(player_id, race.id), state.now)


async def call_by_dm_instead(services: Services, state: RaceState, unpinged: list[int]) -> None:
    async with services.database.write() as connection:
        # Read again, since a racer may have been erased.
        state = await progress.read_race(connection, state.race.id, services.now())
        for player_id in _racers_to_dm(state, can_ping=False):
            if player_id in unpinged:
                await enqueue(connection, CallRacer(player_id, state.race.id), services.now())


async def current_state(services: Services, race_id: int) -> RaceState:
    """Return the race once time has had its effect, such as a scheduled start."""
    async with services.database.read() as connection:
        state = await progress.read_race(connection, race_id, services.now())
        if state.race.wakes_at is None or state.now < state.race.wakes_at:
            return state
        if state.is_due_to_start and not await _can_begin(connection, state):
            return state
    async with services.database.write() as connection:
        if state.is_due_to_start:
            await lock_racers(connection, race_id)
        state = await progress.lock_and_advance_race(connection, race_id, services.now())
        if await _can_begin(connection, state):
            state = await begin(services, connection, state)
            await redraw(connection, [state.race.post], state.now)
        return state


async def advance_races(services: Services) -> None:
    async with services.database.read() as connection:
        due = await races.races_due(connection, services.now())
    await for_each(due, partial(current_state, services))


async def lock_racers(connection: Connection, race_id: int) -> None:
    """Lock the racers of a race that may begin. Players are always locked before their race."""
    for player_id in sorted(one.player_id for one in await load_entrants(connection, race_id)):
        await lock_player(connection, player_id)


async def begin(services: Services, connection: Connection, state: RaceState) -> RaceState:
    """Start the countdown of a locked lobby whose cards are found."""
    race, now = state.race, state.now
    on_time = race.scheduled_at and now < race.scheduled_at <= now + COUNTDOWN
    starts_at = race.scheduled_at if on_time else (now + COUNTDOWN).replace(microsecond=0)
    await races.index_cards(connection, race.id, await cards_of(connection, race))
    await deal_to(services, connection, replace(race, starts_at=starts_at), state.entrants)
    await _call_racers(connection, state)
    return await reload_racers_and_save(connection, state, stage=Stage.RUNNING, starts_at=starts_at)


async def deal_to(
    services: Services, connection: Connection, race: Race, racers: list[Entrant], index: int = 0
) -> None:
    """Give each racer the race's deal, or its puzzle at `index`, on the race's clock."""
    deal: Deal | None
    state: GameState
    if race.sprint:
        puzzle = (await races.load_race_puzzles(connection, race.id))[index]
        deal = Deal(puzzle.position)
        state = RaceSprintState(*answer_and_goal(puzzle), index, race.id)
    else:
        deal, state = await races.load_race_deal(connection, race), RaceEntry(race.id)
    assert deal
    for one in racers:
        game = await create_entry(
            services, connection, one.player_id, deal, state, started_at=race.starts_at
        )
        await save_entrant(connection, replace(one, game_id=game.id))


async def _can_begin(connection: Connection, state: RaceState) -> bool:
    return state.waits_for_cards and bool(await cards_of(connection, state.race))
