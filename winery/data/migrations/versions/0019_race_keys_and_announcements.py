"""An index of running races' cards, and what each announcement of champions says."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def _id(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)


def upgrade() -> None:
    op.create_table(
        "race_keys",
        _id("key"),
        _id("race_id"),
        _id("board"),
        sa.Column("needed", sa.Integer, nullable=False),
    )
    op.create_index("race_keys_by_race", "race_keys", ["race_id"])
    # Every search has key 0, so a race that is running now is always compared in full.
    op.execute(
        "INSERT INTO race_keys (key, race_id, board, needed) "
        "SELECT 0, id, 0, 1 FROM races WHERE stage = 'running'"
    )
    op.create_table(
        "announcements",
        _id("post_id"),
        sa.Column("server_id", sa.BigInteger, nullable=False),
        sa.Column("period", sa.Text, nullable=False),
        sa.Column("first_day", sa.Date, nullable=False),
    )
    op.create_table(
        "announced",
        _id("post_id"),
        _id("division"),
        _id("player_id"),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("rank", "score")),
        *(
            sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
            for name in ("is_winner", "moves_up")
        ),
    )
    op.create_index("announced_by_player", "announced", ["player_id"])
