"""Finding a race's cards.

They are fresh, so nobody has seen them.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from winery.data.game.games import ModeName
from winery.data.modes.race import (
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
from winery.engine.puzzles import TAPS_BY_GRADE, Puzzle
from winery.engine.rules import GAMES, Rules
from winery.play.game.dealing import choose_grade, take_from_stock, unseen_deal
from winery.play.modes.puzzle.rules import as_a_deal
from winery.play.modes.state import GameState
from winery.play.runtime.services import Services, for_each
from winery.solver.client import ANYONE

SPRINT_PUZZLES = 24
_PUZZLES_OF_EACH_LENGTH = 6


@dataclass(frozen=True)
class SprintState(GameState):
    mode = ModeName.SPRINT
    goal: str
    """The code of the card to send home."""
    race_id: int
    index: int
    """Its place in the sequence, from 0."""


def taps_in_sprint(index: int) -> int:
    return TAPS_BY_GRADE["easy"][0] + index // _PUZZLES_OF_EACH_LENGTH


async def find_sprint_puzzles(services: Services, rules: Rules, player: int | None) -> list[Puzzle]:
    return [
        await services.solver.find_puzzle(rules, taps, str(services.random.random()), player)
        for taps in map(taps_in_sprint, range(SPRINT_PUZZLES))
    ]


async def sprint_puzzle(
    connection: Connection, race_id: int, index: int
) -> tuple[Deal, SprintState]:
    puzzle = (await load_race_puzzles(connection, race_id))[index]
    return as_a_deal(puzzle), SprintState(puzzle.goal.code, race_id, index)


PATIENCE = 0.5
"""Seconds that an answer waits for a race's cards, before it is given without them."""


async def cards_of(connection: Connection, race: Race) -> list[Position]:
    """Empty until they are found."""
    if race.sprint:
        return [puzzle.position for puzzle in await load_race_puzzles(connection, race.id)]
    return [deal.cards] if (deal := await load_race_deal(connection, race)) else []


async def has_cards(services: Services, race: Race) -> bool:
    async with services.database.read() as connection:
        return bool(await cards_of(connection, race))


async def find_cards(services: Services, race: Race, player: int | None) -> None:
    """Unless it has them. This may wait for the solver."""
    if await has_cards(services, race):
        return
    rules = GAMES[race.rules]
    if race.sprint:
        await _keep(services, race, await find_sprint_puzzles(services, rules, player))
    else:
        await _keep(services, race, await unseen_deal(services, rules, race.difficulty, player))


async def look_for_cards(services: Services, race: Race, player: int) -> None:
    """Begin to find them, and wait a moment. The search goes on if it takes longer."""

    async def search() -> None:
        with suppress(Refusal):  # If the solver is busy, the start will ask again.
            await find_cards(services, race, player)

    await asyncio.wait([services.background.begin(_search_key(race), search)], timeout=PATIENCE)


async def prepare_scheduled_races(services: Services) -> None:
    """Such as a series' next round, or a start that is waiting. The stock is tried first."""

    async def prepare(race: Race) -> None:
        rules = GAMES[race.rules]
        grade = choose_grade(services, rules, race.difficulty)
        if not race.sprint and (deal := await take_from_stock(services, rules, grade)):
            await _keep(services, race, deal)
        else:
            job = partial(find_cards, services, race, ANYONE)
            services.background.add(_search_key(race), job, first=True)

    async with services.database.read() as connection:
        waiting = await scheduled_without_cards(connection)
    await for_each(waiting, prepare)


def _search_key(race: Race) -> tuple[str, int, bool]:
    return "race cards", race.id, race.sprint


async def _keep(services: Services, race: Race, cards: Deal | list[Puzzle]) -> None:
    async with services.database.write() as connection:
        await save_race_cards_once(connection, race.id, cards)
