"""One score, and what a server of friends shares.

Each step is one function. Large tables are rewritten in batches, to fit a small host's memory.
"""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    _let_wins_be_improved()


def _let_wins_be_improved() -> None:
    """Stored wins stay final, since their players may have seen the solver's line."""
    first_moves = sa.Column("first_moves", sa.Integer, nullable=False, server_default="0")
    improvable = sa.Column("improvable", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("results", first_moves)
    op.add_column("results", improvable)
