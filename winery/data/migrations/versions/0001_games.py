"""Players and their games."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "facts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "players",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game_id", sa.BigInteger),
        sa.Column("autoplay", sa.Boolean, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("four_colour", sa.Boolean, nullable=False),
        sa.Column("text_only", sa.Boolean, nullable=False),
    )
    op.create_table(
        "games",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("owner_id", sa.BigInteger, nullable=False),
        sa.Column("rules", sa.Text, nullable=False),
        sa.Column("deal", sa.Text, nullable=False),
        sa.Column("number", sa.Integer),
        sa.Column("private", sa.Boolean),
        sa.Column("started_at", sa.BigInteger, nullable=False),
        sa.Column("turns", sa.Text, nullable=False),
        sa.Column("undone", sa.Text, nullable=False),
        sa.Column("undos", sa.Integer, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("touched_at", sa.BigInteger, nullable=False),
    )
    op.create_index("games_by_owner", "games", ["owner_id", "status"])
