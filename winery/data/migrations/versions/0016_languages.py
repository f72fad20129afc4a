"""The language of each player, server and post."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("players", sa.Column("seen_language", sa.Text))
    for table in ("players", "servers", "posts"):
        op.add_column(table, sa.Column("language", sa.Text))
