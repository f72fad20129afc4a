"""An index of running races' cards, and what each announcement of champions says."""

from alembic import op
from sqlalchemy import BigInteger, Date, Integer, Text

from winery.data.columns import counts, flag, key, required

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "race_keys", key("key"), key("race_id"), key("board"), required("needed", Integer)
    )
    op.create_index("race_keys_by_race", "race_keys", ["race_id"])
    # Every search has key 0, so a race that is running now is always compared in full.
    op.execute(
        "INSERT INTO race_keys (key, race_id, board, needed) "
        "SELECT 0, id, 0, 1 FROM races WHERE stage = 'running'"
    )
    op.create_table(
        "announcements",
        key("post_id"),
        required("server_id", BigInteger),
        required("period", Text),
        required("first_day", Date),
    )
    op.create_table(
        "announced",
        key("post_id"),
        key("division"),
        key("player_id"),
        *counts("rank", "score"),
        flag("is_winner"),
        flag("moves_up"),
    )
    op.create_index("announced_by_player", "announced", ["player_id"])
