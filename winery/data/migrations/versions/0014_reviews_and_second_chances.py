"""Each player's reviews, and the games that have been searched for a second chance."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def _id(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)


def upgrade() -> None:
    op.create_table(
        "reviews",
        _id("player_id"),
        _id("game_id"),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("finding", sa.Text, nullable=False),
    )
    op.create_table(
        "second_chances", _id("player_id"), _id("game_id"), sa.Column("finding", sa.Text)
    )
