"""Each day's cards."""

import hmac
from datetime import date
from itertools import pairwise

from winery.data.dailies import load_daily, offer_daily
from winery.data.database import Connection
from winery.data.facts import read_fact, settle_fact
from winery.data.values import Deal
from winery.engine.cards import Card
from winery.engine.deals import deal
from winery.engine.position import Position
from winery.engine.rules import FORTRESS, WINERY, Rules
from winery.play.club import Club
from winery.play.daily.days import DAY, day_of, is_live
from winery.play.dealing import rating_of
from winery.solver.answers import Difficulty

DAILY_GAMES = (WINERY, FORTRESS)
_EASY, _MEDIUM, _HARD, _EXPERT = Difficulty
WEEK = (_EASY, _EASY, _MEDIUM, _MEDIUM, _HARD, _HARD, _EXPERT)
"""From Monday."""
_TELLING_PAIRS = 14
"""Two unrelated deals share this many of their 40-odd stacked pairs under once in 10¹³."""
_FEWEST_PAIRS = 5
"""Late in a game this many will do, if they are all there are."""


async def installation_secret(club: Club) -> str:
    async with club.database.read() as connection:
        if secret := await read_fact(connection, "secret"):
            return secret
    async with club.database.write() as connection:
        return await settle_fact(connection, "secret", f"{club.random.getrandbits(256):064x}")


def sign(secret: str, *parts: object) -> str:
    return hmac.new(secret.encode(), ":".join(map(str, parts)).encode(), "sha256").hexdigest()


async def daily_deal(club: Club, rules: Rules, day: date, player: int | None = None) -> Deal:
    """Made on first need, then stored as its cards, so nothing can change it. It has no number."""
    async with club.database.read() as connection:
        if stored := await load_daily(connection, rules, day):
            return stored
    seed = sign(club.daily_seed or await installation_secret(club), "deal", rules.id, day)
    number, solution = await club.solver.find_deal(rules, WEEK[day.weekday()], seed, player)
    async with club.database.write() as connection:
        await offer_daily(connection, day, Deal(deal(rules, number), None, rating_of(solution)))
    return await daily_deal(club, rules, day)


async def live_day_of(club: Club, connection: Connection, cards: Position) -> date | None:
    """The live daily that these cards are, even with piles reordered or some moves made."""
    today = day_of(club.now())
    for day in (today, today - DAY):
        daily = await load_daily(connection, cards.rules, day) if is_live(day, club.now()) else None
        if daily and _comes_from(daily.cards, cards):
            return day
    return None


def _comes_from(start: Position, cards: Position) -> bool:
    """A card on one that would not take it can only have been dealt there."""
    dealt = _pairs(start)
    unmoved = {(a, b) for a, b in _pairs(cards) if a not in cards.rules.bases[b]}
    return len(unmoved & dealt) >= min(_TELLING_PAIRS, max(len(unmoved), _FEWEST_PAIRS))


def _pairs(position: Position) -> set[tuple[Card, Card]]:
    return {pair for pile in position.piles for pair in pairwise(pile)}
