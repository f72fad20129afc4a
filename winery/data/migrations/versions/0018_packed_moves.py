"""Deals and moves are stored packed.

Queries compare deals, so every game's is rewritten. Moves can be read as they are, and are left.
"""

import sqlalchemy as sa
from alembic import op

from winery.data.columns import BOARD_TEXT

revision = "0018"
down_revision = "0017"

_BATCH = 2000


def upgrade() -> None:
    connection = op.get_bind()
    games = sa.table("games", sa.column("id", sa.BigInteger), sa.column("deal", sa.Text))
    update = games.update().where(games.c.id == sa.bindparam("game"))
    batch = query = sa.select(games).order_by(games.c.id).limit(_BATCH)
    while rows := connection.execute(batch).all():
        packed = [{"game": row.id, "deal": BOARD_TEXT.pack(row.deal)} for row in rows]
        connection.execute(update, packed)
        batch = query.where(games.c.id > rows[-1].id)
