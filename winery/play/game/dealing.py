"""Winnable deals on demand, and ratings for deals that players bring."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Final, Literal

from winery.data.game.dealing import add_stock, count_stock, take_stock
from winery.data.game.games import Game, dealt_to_player, load_game, rate_game
from winery.data.installation import NEVER, claim
from winery.data.modes.challenge import posted_as_challenges
from winery.data.records import (
    LAST_MADE_LEVEL,
    Deal,
    Rating,
)
from winery.engine.deals import LAST_DEAL, deal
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

_UNTIL_STORED = timedelta(minutes=1)
"""A spare is held for its player this long, since their game with it is stored a little later."""


async def choose_spare(
    services: Services, spares: Mapping[str, Position], player: int | None
) -> str | None:
    """The key of a spare that nobody has had, or else of one that only other players have had.

    Cards that have been posted as a challenge are left out, so that nobody gets a practice run.
    """
    now = services.now()
    async with services.database.write() as connection:
        barred = await posted_as_challenges(connection, spares.values())
        if player:
            barred |= await dealt_to_player(connection, player, spares.values())
        shuffled = services.random.sample(sorted(spares), len(spares))
        keys = [key for key in shuffled if spares[key] not in barred]

        async def hold(key: str) -> bool:
            return await claim(connection, sign(key, player), now, now + _UNTIL_STORED)

        for key in keys:
            if await claim(connection, f"spare {key}", now, NEVER):
                await hold(key)
                return key
        for key in keys if player else ():
            if await hold(key):
                return key
    return None


ANY: Final = "any"
AskedLevel = int | Literal["any"] | None
"""A level, `ANY` for an unchecked shuffle that may be impossible, or None for the default."""
SOLVER_DIFFICULTY = dict(enumerate(Difficulty, LAST_MADE_LEVEL + 1))
"""What the solver calls each level whose deals have numbers."""
STOCK = 6
"""Deals kept ready for each game and level."""
GENTLE_STOCK = 20
"""Level 1 has a larger stock, since newcomers arrive together."""


def rating_of(solution: Solution) -> Rating:
    level = next((n for n, name in SOLVER_DIFFICULTY.items() if name == solution.difficulty), None)
    return Rating(solution.verdict, write_moves(solution.line), solution.proved_shortest, level)


def made_deal(level: int, cards: Position, solution: Solution) -> Deal:
    return Deal(cards, None, replace(rating_of(solution), level=level))


def levels_of(rules: Rules) -> list[int]:
    """The levels that this game has, in rising order."""
    return [*sorted(calibration(rules).made_deals), *SOLVER_DIFFICULTY]


async def choose_deal(
    services: Services,
    rules: Rules,
    number: int | None = None,
    level: AskedLevel = None,
    player: int | None = None,
) -> Deal:
    """With no level named, the deal is of level 7 or 8. No player gets one twice.

    It comes from the stock, or else from the spare deals that ship with the bot. Only when no
    spare will do does it wait for the solver, whose time is charged to `player`.
    """
    if number is not None and level not in (None, ANY):
        raise Refusal(
            tr("A deal number fixes the cards, so give a deal or a difficulty, not both.")
        )
    if number is not None or level == ANY:
        number = services.random.randint(1, LAST_DEAL) if number is None else number
        return Deal(deal(rules, number), number)
    level = choose_level(services, rules, level)
    if stocked := await take_from_stock(services, rules, level):
        return stocked
    spares = {_spare_key(spare): spare for spare in _spares(rules, level)}
    key = await choose_spare(services, {key: one.cards for key, one in spares.items()}, player)
    return spares[key] if key else await _search_for_deal(services, rules, level, player)


async def unseen_deal(
    services: Services, rules: Rules, level: int | None, player: int | None
) -> Deal:
    """A deal for a contest. It is never a spare deal, as their solutions are published."""
    level = choose_level(services, rules, level)
    return await take_from_stock(services, rules, level) or await _search_for_deal(
        services, rules, level, player
    )


def choose_level(services: Services, rules: Rules, level: int | None) -> int:
    """Return the level asked for, or else 7 or 8. Refuses a level that the game lacks."""
    if level is None:
        return services.random.choice((7, 8))
    if level not in levels_of(rules):
        choices = one_of(levels_of(rules))
        raise Refusal(
            tr(
                "{game} has no level {level}; choose {choices}.",
                game=rules.name,
                level=level,
                choices=choices,
            )
        )
    return level


def restock(services: Services, rules: Rules, level: int) -> None:
    job = partial(_stock_one, services, rules, level)
    services.background.add(("stock", rules.id, level), job)


def _spares(rules: Rules, level: int) -> list[Deal]:
    if level <= LAST_MADE_LEVEL:
        return [made_deal(level, *spare) for spare in calibration(rules).made_deals[level]]
    spares = calibration(rules).spare_deals
    return [
        Deal(deal(rules, n), n, rating_of(s))
        for n, s in spares
        if s.difficulty == SOLVER_DIFFICULTY[level]
    ]


def _spare_key(spare: Deal) -> str:
    return f"{spare.cards.rules.id} {spare.cards.piles[:2]}"


async def _search_for_deal(
    services: Services, rules: Rules, level: int, player: int | None
) -> Deal:
    seed = str(services.random.random())
    if level <= LAST_MADE_LEVEL:
        return made_deal(level, *await services.solver.make_deal(rules, level, seed, player))
    number, solution = await services.solver.find_deal(
        rules, SOLVER_DIFFICULTY[level], seed, player
    )
    return Deal(deal(rules, number), number, rating_of(solution))


async def take_from_stock(services: Services, rules: Rules, level: int) -> Deal | None:
    async with services.database.write() as connection:
        stocked = await take_stock(connection, rules, level)
    restock(services, rules, level)
    return stocked


async def _stock_one(services: Services, rules: Rules, level: int) -> None:
    async with services.database.read() as connection:
        if await count_stock(connection, rules, level) >= (GENTLE_STOCK if level == 1 else STOCK):
            return
    found = await _search_for_deal(services, rules, level, None)
    async with services.database.write() as connection:
        await add_stock(connection, services.new_id(), found)
    restock(services, rules, level)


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
    """The game's rating, worked out and stored if it has none yet."""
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
