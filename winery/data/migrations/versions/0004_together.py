"""Races, co-op games, challenges, and the public messages that follow them."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)


def upgrade() -> None:
    op.add_column("games", sa.Column("event_id", sa.BigInteger))
    op.add_column("games", sa.Column("coop", sa.Text))
    op.create_table(
        "races",
        _key("id"),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("rules", sa.Text, nullable=False),
        sa.Column("difficulty", sa.Text),
        sa.Column("minutes", sa.Integer),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("starts_at", sa.BigInteger),
        sa.Column("wakes_at", sa.BigInteger),
        sa.Column("rematch_id", sa.BigInteger),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_index("races_by_code", "races", ["code"])
    op.create_index("races_by_waking", "races", ["wakes_at"])
    op.create_table(
        "challenges",
        _key("id"),
        sa.Column("rules", sa.Text, nullable=False),
        sa.Column("deal", sa.Text, nullable=False),
        sa.Column("rating", sa.Text),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "entrants",
        _key("event_id"),
        _key("player_id"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("game_id", sa.BigInteger),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("assisted", sa.Boolean, nullable=False),
        sa.Column("rank", sa.Integer),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("arrival", "cards_home", "moves", "seconds")
        ),
    )
    op.create_index("entrants_by_player", "entrants", ["player_id"])
    op.create_table(
        "posts",
        _key("id"),
        sa.Column("mode", sa.Text, nullable=False),
        sa.Column("channel_id", sa.BigInteger),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("bot_can_edit", sa.Boolean, nullable=False),
        sa.Column("token", sa.Text),
        sa.Column("token_ends_at", sa.BigInteger),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("shown", sa.Integer, nullable=False),
        sa.Column("due_at", sa.BigInteger),
    )
    op.create_index("posts_by_due", "posts", ["due_at"])
