"""Weekly race nights, what a change of time zone does to a player's days, and turnout."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column(
        "races", sa.Column("weekly", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "race_nights",
        sa.Column("server_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("race_id", sa.BigInteger, nullable=False),
        sa.Column("zone", sa.Text, nullable=False),
        sa.Column("minute_of_week", sa.Integer, nullable=False),
        sa.Column("planned_at", sa.BigInteger, nullable=False),
        sa.Column("opened_at", sa.BigInteger, nullable=False),
        sa.Column("posted", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "open_days",
        sa.Column("player_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("ends_at", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "short_days",
        sa.Column("player_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("day", sa.Date, primary_key=True),
    )
    op.create_index("games_by_start", "games", ["owner_id", "started_at"])
