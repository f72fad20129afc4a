"""Finding a race's cards. They are fresh, so nobody has seen them."""

import asyncio
from contextlib import suppress
from functools import partial

from winery.data.groups.races import (
    Race,
    load_race_deal,
    load_race_puzzles,
    save_race_cards_once,
    scheduled_without_cards,
)
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.engine.puzzles import Puzzle
from winery.engine.rules import GAMES
from winery.play.game.dealing import choose_grade, take_from_stock, unseen_deal
from winery.play.modes.race.sprint_puzzles import find_sprint_puzzles
from winery.play.runtime.club import Club
from winery.play.runtime.timed_jobs import every, for_each
from winery.solver.client import ANYONE

PATIENCE = 0.5
"""Seconds that an answer waits for a race's cards, before it is given without them."""


async def cards_of(connection: Connection, race: Race) -> list[Position]:
    """Empty until they are found."""
    if race.sprint:
        return [puzzle.position for puzzle in await load_race_puzzles(connection, race.id)]
    return [deal.cards] if (deal := await load_race_deal(connection, race)) else []


async def has_cards(club: Club, race: Race) -> bool:
    async with club.database.read() as connection:
        return bool(await cards_of(connection, race))


async def find_cards(club: Club, race: Race, player: int | None) -> None:
    """Unless it has them. This may wait for the solver."""
    if await has_cards(club, race):
        return
    rules = GAMES[race.rules]
    if race.sprint:
        await _keep(club, race, await find_sprint_puzzles(club, rules, player))
    else:
        await _keep(club, race, await unseen_deal(club, rules, race.difficulty, player))


async def look_for_cards(club: Club, race: Race, player: int) -> None:
    """Begin to find them, and wait a moment. The search goes on if it takes longer."""

    async def search() -> None:
        with suppress(Refusal):  # If the solver is busy, the start will ask again.
            await find_cards(club, race, player)

    await asyncio.wait([club.background.begin(_search_key(race), search)], timeout=PATIENCE)


@every(1)
async def prepare_scheduled_races(club: Club) -> None:
    """Such as a series' next round, or a start that is waiting. The stock is tried first."""

    async def prepare(race: Race) -> None:
        rules = GAMES[race.rules]
        grade = choose_grade(club, rules, race.difficulty)
        if not race.sprint and (deal := await take_from_stock(club, rules, grade)):
            await _keep(club, race, deal)
        else:
            job = partial(find_cards, club, race, ANYONE)
            club.background.add(_search_key(race), job, first=True)

    async with club.database.read() as connection:
        waiting = await scheduled_without_cards(connection)
    await for_each(waiting, prepare)


def _search_key(race: Race) -> tuple[str, int, bool]:
    return "race cards", race.id, race.sprint


async def _keep(club: Club, race: Race, cards: Deal | list[Puzzle]) -> None:
    async with club.database.write() as connection:
        await save_race_cards_once(connection, race.id, cards)
