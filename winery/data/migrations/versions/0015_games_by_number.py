"""An index for finding the best win of a numbered deal."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_index("games_by_number", "games", ["number"])
