"""Daily deals, and each player's one ranked result at them."""

from dataclasses import asdict, dataclass, fields
from datetime import date

import sqlalchemy as sa

from winery.data.records import GENTLE, Deal, Rating
from winery.data.storage.database import Connection, put, upsert
from winery.data.tables import dailies, results
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.rules import FORTRESS, WINERY, Rules
from winery.words import tr


@dataclass(frozen=True)
class Daily:
    """One of the deals that every day has."""

    id: str
    name: str
    """The gentle daily's is a message, so it needs `say` unless it is a field or a label."""
    rules: Rules

    @property
    def title(self) -> str:
        if self.id == GENTLE:
            return tr("Gentle daily")
        return tr("{game} daily", game=self.name)

    @staticmethod
    def of(rules: Rules, rating: Rating | None = None) -> "Daily":
        """The daily that a day's cards with this rating belong to. By default, the game's own."""
        is_gentle = rules == WINERY and rating is not None and rating.is_made
        return GENTLE_DAILY if is_gentle else Daily(rules.id, rules.name, rules)


WINERY_DAILY, FORTRESS_DAILY = MAIN_DAILIES = Daily.of(WINERY), Daily.of(FORTRESS)
# Translators: the name of the easy daily, on buttons beside Winery and Fortress.
GENTLE_DAILY = Daily(GENTLE, tr("Gentle"), WINERY)
DAILIES = {daily.id: daily for daily in (*MAIN_DAILIES, GENTLE_DAILY)}


@dataclass(frozen=True)
class Result:
    player_id: int
    rules: str
    """The id of its `Daily`."""
    day: date
    game_id: int
    won: bool = False
    assisted: bool = False
    cards_home: int = 0
    """The most that have been home at any point."""
    moves: int = 0
    undos: int = 0
    seconds: int = 0
    points: int = 0

    @property
    def is_main(self) -> bool:
        return self.rules != GENTLE_DAILY.id


async def load_daily(connection: Connection, daily: Daily, day: date) -> Deal | None:
    query = sa.select(dailies).where(dailies.c.day == day, dailies.c.rules == daily.id)
    row = (await connection.execute(query)).first()
    return Deal(read_printed_board(row.deal, daily.rules), None, row.rating, day) if row else None


async def latest_daily(connection: Connection, daily: Daily) -> Deal | None:
    query = sa.select(sa.func.max(dailies.c.day)).where(dailies.c.rules == daily.id)
    day = await connection.scalar(query)
    return await load_daily(connection, daily, day) if day else None


async def save_daily_once(connection: Connection, day: date, deal: Deal) -> None:
    """Does nothing if the day already has a deal for this daily."""
    daily = Daily.of(deal.cards.rules, deal.rating)
    values = {"rules": daily.id, "deal": write_board(deal.cards), "rating": deal.rating}
    await connection.execute(
        upsert(connection, dailies).values(day=day, **values).on_conflict_do_nothing()
    )


async def load_result(
    connection: Connection, player_id: int, rules: str, day: date
) -> Result | None:
    query = sa.select(results).filter_by(player_id=player_id, rules=rules, day=day)
    row = (await connection.execute(query)).first()
    return Result(**row._asdict()) if row else None


async def player_results(connection: Connection, player_id: int) -> list[Result]:
    query = sa.select(*(results.c[field.name] for field in fields(Result)))
    rows = await connection.execute(query.filter_by(player_id=player_id).order_by(results.c.day))
    return [Result(*row) for row in rows.all()]


async def save_result(connection: Connection, result: Result) -> None:
    await put(connection, results, asdict(result))


async def players_with_results(connection: Connection) -> list[int]:
    return list(await connection.scalars(sa.select(results.c.player_id).distinct()))


async def has_won_a_main_daily(connection: Connection, player_id: int) -> bool:
    """Without help."""
    wins = sa.select(results.c.day).filter_by(player_id=player_id, won=True, assisted=False)
    return await connection.scalar(wins.where(results.c.rules != GENTLE).limit(1)) is not None
