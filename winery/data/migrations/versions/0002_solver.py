"""What the solver knows about a game, and the stock of winnable deals."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("rating", "plan", "hint"):
        op.add_column("games", sa.Column(name, sa.Text))
    op.add_column(
        "games", sa.Column("assisted", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "stock",
        sa.Column("rules", sa.Text, primary_key=True),
        sa.Column("difficulty", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("rating", sa.Text, nullable=False),
    )
