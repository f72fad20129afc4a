"""A database with nothing for the solver to do, so that a bot started on it is quiet."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, cycle, islice

from winery.data.game.dealing import add_stock
from winery.data.game.games import Game, Status, insert_game
from winery.data.modes.daily import DAILIES, GENTLE_DAILY, save_daily_once
from winery.data.modes.puzzle import add_puzzle, save_daily_puzzle_once
from winery.data.players.settings import StoredLevel, save_level
from winery.data.records import Deal
from winery.data.storage.database import open_database
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.rules import WINERY
from winery.play.game.dealing import GENTLE_STOCK, SOLVER_DIFFICULTY, STOCK, made_deal, rating_of
from winery.play.modes.daily.deals import DAILY_GAMES, days_to_prepare
from winery.play.modes.puzzle.sprint import SPRINT_TAPS
from winery.solver.calibration import calibration, spare_puzzles


def spare_deals(rules):
    return [Deal(deal(rules, n), n, rating_of(s)) for n, s in calibration(rules).spare_deals]


def made_deals(rules, level):
    return [made_deal(level, *spare) for spare in calibration(rules).made_deals[level]]


def _shelves(rules):
    *spares, _, _ = spare_deals(rules)
    for level in SOLVER_DIFFICULTY:
        yield from islice(cycle(s for s in spares if s.rating.level == level), STOCK)
    for level in calibration(rules).made_deals:
        *made, _ = made_deals(rules, level)
        yield from islice(cycle(made), GENTLE_STOCK if level == 1 else STOCK)


async def stock_up(url):
    days, keys = sorted(days_to_prepare(datetime.now(UTC))), count(1)
    puzzles = {puzzle.taps: puzzle for puzzle in spare_puzzles(WINERY)}
    async with open_database(url) as database, database.write() as connection:
        for rules in DAILY_GAMES:
            for spare in _shelves(rules):
                await add_stock(connection, next(keys), replace(spare, number=None))
            for day, spare in zip(days, cycle(spare_deals(rules)[-2:]), strict=False):
                await save_daily_once(connection, DAILIES[rules.id], day, spare)
        for day in days:
            await save_daily_once(connection, GENTLE_DAILY, day, made_deals(WINERY, 1)[-1])
            await save_daily_puzzle_once(connection, day, puzzles[3])
        for taps in SPRINT_TAPS:
            await add_puzzle(connection, next(keys), taps, puzzles[taps])


async def earn_level(connection, player_id, rules, level):
    """Store a player's level, and a win at it."""
    deal, now = made_deals(rules, 1)[0], datetime(2026, 1, 1, tzinfo=UTC)
    history = History(deal.cards).play(deal.cards.legal_moves()[0], autoplay=False)
    game = Game(player_id, player_id, history, None, True, now, now, status=Status.WON)
    await insert_game(connection, replace(game, rating=replace(deal.rating, level=level)))
    await save_level(connection, StoredLevel(player_id, rules.id, level, 0, 0))
