"""Finding a race's cards, and giving each racer a game."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from winery.data.groups.entrants import Entrant, save_entrant
from winery.data.groups.races import (
    Race,
    Stage,
    load_race,
    load_race_deal,
    load_race_puzzles,
    offer_race_cards,
    races_due,
)
from winery.data.playing.games import ModeName
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.engine.puzzles import TAPS, Puzzle
from winery.engine.rules import GAMES
from winery.play.game.changes import create
from winery.play.game.dealing import unseen_deal
from winery.play.modes.puzzle.mode import as_a_game
from winery.play.modes.race.progress import BREAK, COUNTDOWN, RaceState, store
from winery.play.runtime.club import Club, first_id_at

SPRINT_PUZZLES = 24
_WANDERED_OFF_AFTER = timedelta(minutes=2)
"""A lobby that has been open for longer than this calls its racers when it starts."""


async def cards_of(connection: Connection, race: Race) -> list[Position]:
    if race.sprint:
        return [puzzle.position for puzzle in await load_race_puzzles(connection, race.id)]
    return [deal.cards] if (deal := await load_race_deal(connection, race)) else []


async def find_cards(club: Club, race: Race, player: int | None) -> None:
    """Unless it has them. They are fresh, so nobody has seen them."""
    async with club.database.read() as connection:
        if await cards_of(connection, race):
            return
    rules = GAMES[race.rules]
    found: Deal | list[Puzzle]
    if race.sprint:
        lengths = (TAPS["easy"][0] + index // 6 for index in range(SPRINT_PUZZLES))
        found = [
            await club.solver.find_puzzle(rules, taps, str(club.random.random()), player)
            for taps in lengths
        ]
    else:
        found = await unseen_deal(club, rules, race.difficulty, player)
    async with club.database.write() as connection:
        await offer_race_cards(connection, race.id, found)


async def prepare_cards(club: Club) -> None:
    """For the rounds that are about to start, so that no start has to wait for the solver."""
    async with club.database.read() as connection:
        soon = await races_due(connection, club.now() + BREAK)
        races = [await load_race(connection, race_id) for race_id in soon]
    for race in races:
        if race and race.stage == Stage.LOBBY and race.scheduled_at:
            with suppress(Refusal):
                await find_cards(club, race, None)


async def begin(club: Club, connection: Connection, state: RaceState) -> RaceState:
    """Start the countdown of a locked lobby whose cards are found."""
    race, now = state.race, state.now
    on_time = race.scheduled_at and now < race.scheduled_at <= now + COUNTDOWN
    race = replace(
        race, starts_at=race.scheduled_at if on_time else (now + COUNTDOWN).replace(microsecond=0)
    )
    await deal_to(club, connection, race, sorted(state.entrants, key=lambda one: one.player_id))
    waited = race.scheduled_at or race.id < first_id_at(now - _WANDERED_OFF_AFTER)
    calls = race.round == 1 and (waited or any(one.remote for one in state.entrants))
    changes = {
        "stage": Stage.RUNNING,
        "starts_at": race.starts_at,
        "call_at": now if calls else None,
    }
    return await store(connection, state, **changes)


async def deal_to(
    club: Club, connection: Connection, race: Race, racers: list[Entrant], puzzle: int = 0
) -> None:
    """Each gets the race's deal, or one of its puzzles, on the race's clock."""
    if race.sprint:
        deal, details = as_a_game((await load_race_puzzles(connection, race.id))[puzzle], puzzle)
        details["mode"] = ModeName.SPRINT
    else:
        found = await load_race_deal(connection, race)
        assert found
        deal, details = found, {"mode": ModeName.RACE, "private": True}
    for one in racers:
        game = await create(
            club,
            connection,
            one.player_id,
            deal,
            started_at=race.starts_at,
            event_id=race.id,
            **details,
        )
        await save_entrant(connection, replace(one, game_id=game.id))
