"""Starting a race, by hand or on time, and giving each racer a game."""

from dataclasses import dataclass, replace
from functools import partial

from winery.data.groups.entrants import Entrant, load_entrants, save_entrant
from winery.data.groups.races import Race, Stage, index_cards, load_race_deal, races_due
from winery.data.playing.games import ModeName
from winery.data.playing.players import lock_player
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.play.game.creating import create_entry
from winery.play.modes.race.calls import call_racers
from winery.play.modes.race.cards import cards_of
from winery.play.modes.race.progress import (
    COUNTDOWN,
    RaceState,
    lock_and_advance_race,
    read_race,
    reload_racers_and_save,
)
from winery.play.modes.race.sprint_puzzles import sprint_puzzle
from winery.play.modes.state import GameState
from winery.play.runtime.club import Club
from winery.play.runtime.timed_jobs import every, for_each
from winery.play.sending.posts import redraw


@dataclass(frozen=True)
class RaceEntry(GameState):
    mode = ModeName.RACE
    race_id: int


async def current_state(club: Club, race_id: int) -> RaceState:
    """The race once time has had its effect, such as a scheduled start."""
    async with club.database.read() as connection:
        state = await read_race(connection, race_id, club.now())
        if state.race.wakes_at is None or state.now < state.race.wakes_at:
            return state
        if state.is_due_to_start and not await _can_begin(connection, state):
            return state
    async with club.database.write() as connection:
        if state.is_due_to_start:
            await lock_racers(connection, race_id)
        state = await lock_and_advance_race(connection, race_id, club.now())
        if state.is_due_to_start and await _can_begin(connection, state):
            state = await begin(club, connection, state)
            await redraw(connection, [state.race.post], state.now)
        return state


@every(0.5)
async def advance_races(club: Club) -> None:
    async with club.database.read() as connection:
        due = await races_due(connection, club.now())
    await for_each(due, partial(current_state, club))


async def lock_racers(connection: Connection, race_id: int) -> None:
    """Before locking a race that may begin, since players are locked before their race."""
    for player_id in sorted(one.player_id for one in await load_entrants(connection, race_id)):
        await lock_player(connection, player_id)


async def begin(club: Club, connection: Connection, state: RaceState) -> RaceState:
    """Start the countdown of a locked lobby whose cards are found."""
    race, now = state.race, state.now
    on_time = race.scheduled_at and now < race.scheduled_at <= now + COUNTDOWN
    starts_at = race.scheduled_at if on_time else (now + COUNTDOWN).replace(microsecond=0)
    await index_cards(connection, race.id, await cards_of(connection, race))
    await deal_to(club, connection, replace(race, starts_at=starts_at), state.entrants)
    await call_racers(connection, state)
    return await reload_racers_and_save(connection, state, stage=Stage.RUNNING, starts_at=starts_at)


async def deal_to(
    club: Club, connection: Connection, race: Race, racers: list[Entrant], puzzle: int = 0
) -> None:
    """Each gets the race's deal, or one of its puzzles, on the race's clock."""
    deal: Deal | None
    state: GameState
    if race.sprint:
        deal, state = await sprint_puzzle(connection, race.id, puzzle)
    else:
        deal, state = await load_race_deal(connection, race), RaceEntry(race.id)
    assert deal
    for one in racers:
        game = await create_entry(
            club, connection, one.player_id, deal, state, started_at=race.starts_at
        )
        await save_entrant(connection, replace(one, game_id=game.id))


async def _can_begin(connection: Connection, state: RaceState) -> bool:
    return len(state.entrants) > 1 and bool(await cards_of(connection, state.race))
