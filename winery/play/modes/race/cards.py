"""Finding a race's cards, which nobody has seen."""

import asyncio
from contextlib import suppress
from functools import partial

from winery.data.modes import race as races
from winery.data.modes.race import Race
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.engine.puzzles import Puzzle
from winery.engine.rules import GAMES
from winery.play.game.dealing import Cards, Supply, choose_spare, deals_at, take_from_stock
from winery.play.modes.puzzle.sprint import SPRINT_TAPS
from winery.play.modes.puzzle.supply import Puzzles
from winery.play.runtime.services import Services, for_each
from winery.solver.client import ANYONE

PATIENCE = 0.25
"""Seconds that an answer waits for a race's cards, before it is given without them."""


async def cards_of(connection: Connection, race: Race) -> list[Position]:
    """Return the race's deal or its puzzles' positions, or nothing until they are found."""
    if race.sprint:
        return [puzzle.position for puzzle in await races.load_race_puzzles(connection, race.id)]
    return [deal.cards] if (deal := await races.load_race_deal(connection, race)) else []


async def _find_cards(services: Services, race: Race, player: int | None) -> None:
    """Find cards for the race, unless it already has them. This may wait for the solver."""
    async with services.database.read() as connection:
        if await cards_of(connection, race):
            return
    rules = GAMES[race.rules]

    async def fresh(supply: Supply[Cards]) -> Cards:
        stocked = await take_from_stock(services, supply)
        return stocked or await supply.search(services, str(services.random.random()), player)

    if race.sprint:
        await _keep(services, race, [await fresh(Puzzles(rules, taps)) for taps in SPRINT_TAPS])
    else:
        await _keep(services, race, await fresh(deals_at(services, rules, race.level)))


async def look_for_cards(services: Services, race: Race, player: int) -> None:
    """Begin to find the race's cards, and wait a moment. The search goes on if it takes longer."""

    async def search() -> None:
        with suppress(Refusal):  # If the solver is busy, the start will ask again.
            await _find_cards(services, race, player)

    await asyncio.wait([services.background.begin(_search_key(race), search)], timeout=PATIENCE)


async def hurry_cards(services: Services, race: Race, player: int) -> None:
    """Find cards for a start. If no fresh deal comes at once, take a spare that nobody has had."""
    await look_for_cards(services, race, player)
    async with services.database.read() as connection:
        if race.sprint or await cards_of(connection, race):
            return
    deals = deals_at(services, GAMES[race.rules], race.level)
    if spare := await choose_spare(services, deals, None, contest=True):
        await _keep(services, race, spare)


async def look_again_if_changed(services: Services, before: Race, after: Race, player: int) -> None:
    if _search_key(after) != _search_key(before):
        await look_for_cards(services, after, player)


async def prepare_scheduled_races(services: Services) -> None:
    """Find cards for scheduled races, such as a series' next round, trying the stock first."""

    async def prepare(race: Race) -> None:
        deals = deals_at(services, GAMES[race.rules], race.level)
        if not race.sprint and (deal := await take_from_stock(services, deals)):
            await _keep(services, race, deal)
        else:
            job = partial(_find_cards, services, race, ANYONE)
            services.background.add(_search_key(race), job, first=True)

    async with services.database.read() as connection:
        waiting = await races.scheduled_without_cards(connection)
    await for_each(waiting, prepare)


def _search_key(race: Race) -> tuple[str, int, int | str | None]:
    return "race cards", race.id, "sprint" if race.sprint else race.level


async def _keep(services: Services, race: Race, cards: Deal | list[Puzzle]) -> None:
    """Store the cards, unless the race's level has changed while they were being found."""
    async with services.database.write() as connection:
        stored = await races.load_race(connection, race.id, lock=True)
        if race.sprint or (stored and stored.level == race.level):
            await races.save_race_cards_once(connection, race.id, cards)
