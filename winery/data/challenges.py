"""Challenges. Each keeps its own cards, so that it outlasts the game it came from."""

import sqlalchemy as sa

from winery.data.database import Connection
from winery.data.tables import challenges
from winery.data.values import Deal
from winery.engine.board_text import read_printed_board, write_board
from winery.engine.rules import GAMES


async def insert_challenge(connection: Connection, challenge_id: int, deal: Deal) -> None:
    cards = {"rules": deal.cards.rules.id, "deal": write_board(deal.cards), "rating": deal.rating}
    await connection.execute(challenges.insert().values(id=challenge_id, revision=0, **cards))


async def load_challenge(connection: Connection, challenge_id: int) -> tuple[Deal, int] | None:
    """Its cards and its revision."""
    row = (await connection.execute(sa.select(challenges).filter_by(id=challenge_id))).first()
    if row is None:
        return None
    return Deal(read_printed_board(row.deal, GAMES[row.rules]), None, row.rating), row.revision


async def revise_challenge(connection: Connection, challenge_id: int) -> int:
    """Raise its revision, which also locks it until the transaction ends."""
    update = (
        challenges.update().filter_by(id=challenge_id).values(revision=challenges.c.revision + 1)
    )
    return await connection.scalar(update.returning(challenges.c.revision)) or 0
