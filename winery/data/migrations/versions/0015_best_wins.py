"""For a numbered deal's best unassisted win: an index, and when help was first given."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_index("games_by_number", "games", ["number"])
    op.add_column("help_given", sa.Column("first_at", sa.BigInteger))
