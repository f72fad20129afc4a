"""What a player's first games explain. Each step is one function."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    _remember_what_was_explained()


def _remember_what_was_explained() -> None:
    """Whoever has won a game knows the buttons. Nobody has yet been told what a hint costs."""
    op.add_column("players", sa.Column("explained", sa.Text, nullable=False, server_default=""))
    op.add_column("players", sa.Column("explained_on", sa.Text))
    op.execute(
        "UPDATE players SET explained = 'green blue grey correction home run' "
        "WHERE id IN (SELECT owner_id FROM games WHERE status = 'won')"
    )
