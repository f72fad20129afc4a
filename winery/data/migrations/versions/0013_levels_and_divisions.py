"""Players' levels, each week's divisions, and the milestones that the day's post celebrates."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def _id(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)


def upgrade() -> None:
    settled = sa.Column("privacy_settled", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("players", settled)
    op.create_table(
        "levels",
        _id("player_id"),
        sa.Column("rules", sa.Text, primary_key=True),
        sa.Column("level", sa.Integer, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("game_id", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "division_weeks",
        _id("server_id"),
        sa.Column("monday", sa.Date, primary_key=True),
        sa.Column("drawn_at", sa.BigInteger),
    )
    op.create_table(
        "division_places",
        _id("player_id"),
        _id("server_id"),
        sa.Column("monday", sa.Date, primary_key=True),
        sa.Column("division", sa.Integer, nullable=False),
        sa.Column("strength", sa.Integer, nullable=False),
    )
    op.create_index("places_by_division", "division_places", ["server_id", "monday", "division"])
    op.create_table(
        "milestones",
        _id("player_id"),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("rules", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("amount", sa.Integer, nullable=False),
    )
