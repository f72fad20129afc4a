"""Lessons and puzzles, time zones, the day's post, champions, moderation, series and votes."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Date, Index, Integer, Text

from winery.data.columns import counts, flag, key, optional, required
from winery.data.migrations.steps import add_columns

revision = "0010"
down_revision = "0004"


def upgrade() -> None:
    _add_columns()
    _add_tables()
    # Where someone first played was not recorded, so their oldest server stands in.
    op.execute(
        "UPDATE players SET home_server = "
        "(SELECT min(server_id) FROM members WHERE player_id = players.id)"
    )


def _add_columns() -> None:
    add_columns(
        "games",
        required("recent", Text, default=""),
        optional("exercise", Text),
        optional("closes_at", BigInteger),
        required("typed", Integer, default="0"),
    )
    add_columns(
        "players",
        flag("marks", default=True),
        flag("coach"),
        required("lessons", Text, default=""),
        required("best_run", Integer, default="0"),
        optional("zone", Text),
        optional("home_server", BigInteger),
        optional("zone_offered_in", BigInteger),
        flag("reminders"),
        optional("reminded", Date),
    )
    add_columns(
        "servers",
        optional("zone", Text),
        required("hour", Integer, default="6"),
        optional("ping_role", BigInteger),
        optional("champion_role", BigInteger),
        required("role_holders", Text, default=""),
        flag("role_refused"),
        flag("private"),
        optional("set_up_on", Date),
    )
    add_columns(
        "races",
        *(
            optional(name, BigInteger)
            for name in ("server_id", "channel_id", "post_id", "score_id")
        ),
        *(optional(name, BigInteger) for name in ("scheduled_at", "closes_at", "call_at")),
        *(required(name, Integer, default="1") for name in ("round", "rounds")),
        flag("sprint"),
    )
    add_columns("stock", optional("cards", Text))
    add_columns("members", optional("since", Date), optional("seen_on", Date))
    add_columns("entrants", flag("remote"))
    add_columns("posts", optional("copy_of", BigInteger))
    op.create_index("players_to_remind", "players", ["reminders"])
    op.create_index("races_by_post", "races", ["post_id"])
    op.create_index("races_by_score", "races", ["score_id"])
    op.create_index("races_by_call", "races", ["call_at"])
    op.create_index("posts_by_original", "posts", ["copy_of"])


def _add_tables() -> None:
    op.create_table("help_given", key("player_id"), key("game_id"))
    op.create_table("done_once", key("key", Text), required("expires_at", BigInteger))
    op.create_table(
        "puzzle_stock",
        key("id"),
        required("rules", Text),
        *counts("taps"),
        required("puzzle", Text),
    )
    op.create_table("daily_puzzles", key("day", Date), required("puzzle", Text))
    op.create_table(
        "puzzle_results",
        key("player_id"),
        key("day", Date),
        required("game_id", BigInteger),
        required("solved", Boolean),
        Index("puzzle_results_by_day", "day"),
    )
    op.create_table(
        "day_posts", key("server_id"), key("day", Date), required("post_id", BigInteger)
    )
    op.create_index("day_posts_by_id", "day_posts", ["post_id"])
    op.create_table("crownings", key("server_id"), key("period", Text), key("first_day", Date))
    op.create_table(
        "champions",
        key("server_id"),
        key("period", Text),
        key("first_day", Date),
        key("player_id"),
        *counts("points"),
    )
    op.create_table(
        "voided", key("player_id"), key("server_id"), key("rules", Text), key("day", Date)
    )
    op.create_table("exclusions", key("player_id"), key("server_id"))
    op.create_table(
        "rulings",
        key("id"),
        *(required(name, BigInteger) for name in ("server_id", "player_id", "moderator_id", "at")),
        required("what", Text),
        Index("rulings_by_server", "server_id"),
    )
    op.create_table(
        "race_cards",
        key("race_id"),
        *(optional(name, Text) for name in ("deal", "rating", "puzzles")),
    )
    op.create_table(
        "ballots",
        key("game_id"),
        key("player_id"),
        *counts("round"),
        required("choice", Text),
        required("cast_at", BigInteger),
        optional("closes_at", BigInteger),
        Index("ballots_by_closing", "closes_at"),
    )
