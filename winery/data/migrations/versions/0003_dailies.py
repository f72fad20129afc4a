"""Daily deals, their results and standings, and the servers that people play in."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("games", sa.Column("mode", sa.Text, nullable=False, server_default="solo"))
    op.add_column("games", sa.Column("day", sa.Date))
    op.add_column("players", sa.Column("public_name", sa.Text))
    op.create_table(
        "dailies",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("rules", sa.Text, primary_key=True),
        sa.Column("deal", sa.Text, nullable=False),
        sa.Column("rating", sa.Text, nullable=False),
    )
    op.create_table(
        "results",
        sa.Column("player_id", sa.BigInteger, primary_key=True),
        sa.Column("rules", sa.Text, primary_key=True),
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("game_id", sa.BigInteger, nullable=False),
        sa.Column("won", sa.Boolean, nullable=False),
        sa.Column("assisted", sa.Boolean, nullable=False),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("cards_home", "moves", "undos", "seconds", "points")
        ),
    )
    op.create_table(
        "standings",
        sa.Column("player_id", sa.BigInteger, primary_key=True),
        sa.Column("period", sa.Text, primary_key=True),
        sa.Column("rules", sa.Text, primary_key=True),
        sa.Column("server_id", sa.BigInteger, primary_key=True),
        sa.Column("score", sa.BigInteger, nullable=False),
    )
    op.create_index(
        "standings_in_order", "standings", ["period", "rules", "server_id", "score", "player_id"]
    )
    op.create_table(
        "members",
        sa.Column("player_id", sa.BigInteger, primary_key=True),
        sa.Column("server_id", sa.BigInteger, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_index("members_by_server", "members", ["server_id"])
    op.create_table(
        "servers",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("channel_id", sa.BigInteger),
        sa.Column("recapped", sa.Date),
        sa.Column("refused", sa.Boolean, nullable=False),
    )
    op.create_table(
        "spent_attempts",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("mark", sa.Text, primary_key=True),
    )
