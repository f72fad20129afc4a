"""Deals solved ahead of time, waiting to be played."""

import sqlalchemy as sa

from winery.data.records import Deal, Rating
from winery.data.storage.database import Connection, upsert
from winery.data.tables import stock
from winery.engine.deals import deal
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.position import Position
from winery.engine.rules import Rules


def _matching(rules: Rules, difficulty: str) -> sa.ColumnElement[bool]:
    return sa.and_(stock.c.rules == rules.id, stock.c.difficulty == difficulty)


async def count_stock(connection: Connection, rules: Rules, difficulty: str) -> int:
    return (
        await connection.scalar(sa.select(sa.func.count()).where(_matching(rules, difficulty))) or 0
    )


async def add_stock(
    connection: Connection, rules: Rules, number: int, rating: Rating, cards: Position | None = None
) -> None:
    """With `cards`, the number is only a key."""
    values = {
        "rules": rules.id,
        "difficulty": rating.difficulty,
        "number": number,
        "rating": rating,
        "cards": cards and write_board(cards),
    }
    await connection.execute(upsert(connection, stock).values(values).on_conflict_do_nothing())


async def take_stock(connection: Connection, rules: Rules, difficulty: str) -> Deal | None:
    matching = _matching(rules, difficulty)
    one = sa.select(stock.c.number).where(matching).order_by(sa.func.random()).limit(1)
    taken = stock.delete().where(matching, stock.c.number == one.correlate(None).scalar_subquery())
    row = (await connection.execute(taken.returning(stock))).first()
    if row and row.cards:
        return Deal(read_printed_board(row.cards, rules), None, row.rating)
    return Deal(deal(rules, row.number), row.number, row.rating) if row else None
