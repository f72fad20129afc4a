"""Supplying winnable deals and puzzles without a wait, and rating the deals that players bring.

Cards come from a stock that is refilled in the background, or else from the spares that ship with
the bot. Only when no spare will do does a player wait for the solver.
"""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import Final, Generic, Literal, TypeVar

from winery.data.game.dealing import add_stock, count_stock, take_stock
from winery.data.game.games import Game, dealt_to_player, load_game, rate_game
from winery.data.installation import NEVER, claim, read_fact, write_fact
from winery.data.modes.challenge import posted_as_challenges
from winery.data.records import Deal, Rating
from winery.data.storage.database import Connection
from winery.engine.deals import LAST_DEAL, LAST_MADE_LEVEL, deal
from winery.engine.errors import Refusal
from winery.engine.notation.move_text import write_moves
from winery.engine.position import Position
from winery.engine.rules import Rules
from winery.play.modes import traits_of
from winery.play.players.fingerprints import sign
from winery.play.runtime.services import Services
from winery.solver.answers import Difficulty, Solution
from winery.solver.calibration import calibration
from winery.solver.client import SolverBusy
from winery.words import one_of, tr

ANY: Final = "any"
AskedLevel = int | Literal["any"] | None
"""A level, `ANY` for an unchecked shuffle that may be impossible, or None for the default."""
SOLVER_DIFFICULTY = dict(enumerate(Difficulty, LAST_MADE_LEVEL + 1))
"""What the solver calls each level whose deals have numbers."""
STOCK = 6
"""Deals kept ready for each game and level."""
GENTLE_STOCK = 20
"""Level 1 has a larger stock, since newcomers arrive together."""
_UNTIL_STORED = timedelta(minutes=1)
"""A spare is held for its player this long, since their game with it is stored a little later."""

Cards = TypeVar("Cards")


class Supply(ABC, Generic[Cards]):
    """Where one kind of cards is found. A subclass is hashable, as it keys a background job."""

    @abstractmethod
    async def is_full(self, connection: Connection) -> bool: ...

    @abstractmethod
    async def add(self, connection: Connection, stock_id: int, found: Cards) -> None: ...

    @abstractmethod
    async def take(self, connection: Connection) -> Cards | None: ...

    @abstractmethod
    def spares(self) -> dict[str, tuple[Position, Cards]]:
        """Return each spare with its position, by the key that is stored once it is used."""

    @abstractmethod
    async def search(self, services: Services, seed: str, player: int | None) -> Cards:
        """Ask the solver, and charge its time to `player`."""


async def supply_cards(
    services: Services, supply: Supply[Cards], player: int | None, *, contest: bool = False
) -> Cards:
    """Return cards that the player has not had."""
    return (
        await take_from_stock(services, supply)
        or await choose_spare(services, supply, player, contest=contest)
        or await supply.search(services, str(services.random.random()), player)
    )


async def take_from_stock(services: Services, supply: Supply[Cards]) -> Cards | None:
    async with services.database.write() as connection:
        stocked = await supply.take(connection)
    restock(services, supply)
    return stocked


def restock(services: Services, supply: Supply[Cards]) -> None:
    """Fill the stock in the background, one at a time so that other work can come between."""

    async def add_one() -> None:
        async with services.database.read() as connection:
            if await supply.is_full(connection):
                return
        found = await supply.search(services, str(services.random.random()), None)
        async with services.database.write() as connection:
            await supply.add(connection, services.new_id(), found)
        restock(services, supply)

    services.background.add(supply, add_one)


async def choose_spare(
    services: Services, supply: Supply[Cards], player: int | None, *, contest: bool = False
) -> Cards | None:
    """Return a spare that nobody has had, or else one that only other players have had.

    A `contest` takes only the first kind. Its cards are left out from then on, as are those that
    have been posted as a challenge, so that nobody gets a practice run.
    """
    now, spares = services.now(), supply.spares()
    positions = [position for position, _ in spares.values()]
    async with services.database.write() as connection:
        barred = await posted_as_challenges(connection, positions)
        if player:
            barred |= await dealt_to_player(connection, player, positions)
        shuffled = services.random.sample(sorted(spares), len(spares))
        usable = {key: spares[key][1] for key in shuffled if spares[key][0] not in barred}

        async def hold(key: str) -> bool:
            return await claim(connection, sign(key, player), now, now + _UNTIL_STORED)

        for key, cards in usable.items():
            if await claim(connection, f"spare {key}", now, NEVER):
                await (write_fact(connection, f"contest {key}", "yes") if contest else hold(key))
                return cards
        for key, cards in usable.items() if player and not contest else ():
            if not await read_fact(connection, f"contest {key}") and await hold(key):
                return cards
    return None


@dataclass(frozen=True)
class Deals(Supply[Deal]):
    """The winnable deals of one game at one level."""

    rules: Rules
    level: int

    async def is_full(self, connection: Connection) -> bool:
        wanted = GENTLE_STOCK if self.level == 1 else STOCK
        return await count_stock(connection, self.rules, self.level) >= wanted

    async def add(self, connection: Connection, stock_id: int, found: Deal) -> None:
        await add_stock(connection, stock_id, found)

    async def take(self, connection: Connection) -> Deal | None:
        return await take_stock(connection, self.rules, self.level)

    def spares(self) -> dict[str, tuple[Position, Deal]]:
        shipped, difficulty = calibration(self.rules), SOLVER_DIFFICULTY.get(self.level)
        if difficulty:
            deals = [
                self._numbered(n, s) for n, s in shipped.spare_deals if s.difficulty == difficulty
            ]
        else:
            deals = [made_deal(self.level, *spare) for spare in shipped.made_deals[self.level]]
        return {f"{self.rules.id} {one.cards.piles[:2]}": (one.cards, one) for one in deals}

    async def search(self, services: Services, seed: str, player: int | None) -> Deal:
        solver, level = services.solver, self.level
        if difficulty := SOLVER_DIFFICULTY.get(level):
            return self._numbered(*await solver.find_deal(self.rules, difficulty, seed, player))
        return made_deal(level, *await solver.make_deal(self.rules, level, seed, player))

    def _numbered(self, number: int, solution: Solution) -> Deal:
        return Deal(deal(self.rules, number), number, rating_of(solution))


def made_deal(level: int, cards: Position, solution: Solution) -> Deal:
    return Deal(cards, None, replace(rating_of(solution), level=level))


def rating_of(solution: Solution) -> Rating:
    level = next((n for n, name in SOLVER_DIFFICULTY.items() if name == solution.difficulty), None)
    return Rating(solution.verdict, write_moves(solution.line), solution.proved_shortest, level)


def levels_of(rules: Rules) -> list[int]:
    """Return the levels that this game has, in rising order."""
    return [*sorted(calibration(rules).made_deals), *SOLVER_DIFFICULTY]


def deals_at(services: Services, rules: Rules, level: int | None) -> Deals:
    """Return the supply of this level, or by default of 7 or 8. Refuses a level the game lacks."""
    if level is None:
        level = services.random.choice((7, 8))
    if level not in levels_of(rules):
        raise Refusal(
            tr(
                "{game} has no level {level}; choose {choices}.",
                game=rules.name,
                level=level,
                choices=one_of(levels_of(rules)),
            )
        )
    return Deals(rules, level)


async def choose_deal(
    services: Services,
    rules: Rules,
    number: int | None,
    level: AskedLevel,
    player: int | None = None,
) -> Deal:
    """Return the deal that a player asked for, by its number or by its level."""
    if number is None and level != ANY:
        return await supply_cards(services, deals_at(services, rules, level), player)
    if level not in (None, ANY):
        raise Refusal(
            tr("A deal number fixes the cards, so give a deal or a difficulty, not both.")
        )
    number = services.random.randint(1, LAST_DEAL) if number is None else number
    return Deal(deal(rules, number), number)


def rate_later(services: Services, game: Game) -> None:
    """Rate an unrated game in the background. Only a player's latest game waits in the queue."""
    if game.rating is None and traits_of(game).whole_game:
        services.background.add(
            ("rate", game.owner_id), partial(_rate_in_background, services, game), first=True
        )


async def _rate_in_background(services: Services, game: Game) -> None:
    with suppress(SolverBusy):  # Its owner has used up their solver time for now.
        await rate(services, game)


async def rate(services: Services, game: Game, player: int | None = None) -> Rating:
    """Return the game's rating, which is worked out and stored if it has none yet."""
    async with services.database.read() as connection:
        stored = await load_game(connection, game.id)
    if stored and stored.rating:
        return stored.rating
    rating = rating_of(
        await services.solver.appraise(game.history.start, player, payer=game.owner_id)
    )
    async with services.database.write() as connection:
        await rate_game(connection, game.id, rating)
    return rating
