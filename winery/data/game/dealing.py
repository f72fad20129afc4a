"""Deals solved ahead of time, waiting to be played."""

import sqlalchemy as sa

from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.data.tables import stock
from winery.engine.deals import deal
from winery.engine.notation.board_text import read_printed_board, write_board
from winery.engine.rules import Rules


async def count_stock(connection: Connection, rules: Rules, level: int) -> int:
    query = sa.select(sa.func.count()).select_from(stock).filter_by(rules=rules.id, level=level)
    return await connection.scalar(query) or 0


async def add_stock(connection: Connection, stock_id: int, found: Deal) -> None:
    assert found.rating
    kind = {"rules": found.cards.rules.id, "level": found.rating.level, "rating": found.rating}
    cards = {"number": found.number} if found.number else {"cards": write_board(found.cards)}
    await connection.execute(stock.insert().values(id=stock_id, **kind, **cards))


async def take_stock(connection: Connection, rules: Rules, level: int) -> Deal | None:
    one = sa.select(stock.c.id).filter_by(rules=rules.id, level=level).order_by(sa.func.random())
    taken = stock.delete().where(stock.c.id == one.limit(1).correlate(None).scalar_subquery())
    if row := (await connection.execute(taken.returning(stock))).first():
        cards = deal(rules, row.number) if row.number else read_printed_board(row.cards, rules)
        return Deal(cards, row.number, row.rating)
    return None
