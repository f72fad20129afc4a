"""One score, and what a server of friends shares."""

from calendar import monthrange
from datetime import date, timedelta

import sqlalchemy as sa
from alembic import op
from sqlalchemy import BigInteger, Date, Integer, Text

from winery.data.columns import flag, key, optional, required
from winery.data.migrations.steps import add_columns

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    _score_the_overall_boards_again()
    # Stored wins stay final, since their players may have seen the solver's line.
    add_columns("results", required("first_moves", Integer, default="0"), flag("improvable"))
    add_columns("servers", optional("featured", Text), flag("tells_wins", default=True))
    add_columns("players", flag("duels", default=True))
    add_columns("challenges", flag("is_duel"), optional("server_id", BigInteger))
    add_columns("challenges", optional("closes_at", BigInteger))
    op.create_index("challenges_by_closing", "challenges", ["closes_at"])
    add_columns("entrants", optional("level", Integer))
    add_columns("races", flag("follows_racers"))
    op.execute("UPDATE races SET follows_racers = TRUE WHERE level IS NULL")
    op.create_table("featured_dailies", key("server_id"), key("day", Date), required("daily", Text))
    op.create_table("outages", key("began_at"), required("ended_at", BigInteger))
    op.create_table(
        "win_lines",
        key("player_id"),
        key("server_id"),
        key("day", Date),
        required("won_at", BigInteger),
        optional("post_id", BigInteger),
    )
    op.create_index("win_lines_by_post", "win_lines", ["post_id"])
    # A title that was given becomes a table of its own, which no later score changes.
    op.rename_table("champions", "final_scores")
    add_columns("final_scores", optional("handicap", Integer))
    add_columns("crownings", flag("old_score"))
    op.execute("UPDATE crownings SET old_score = TRUE")


def _score_the_overall_boards_again() -> None:
    """Rebuild each period's from the results. The single dailies' boards say who is on it."""
    connection = op.get_bind()
    week, least = "date(day, 'weekday 0')", "min"
    if connection.dialect.name == "postgresql":
        week, least = "date_trunc('week', day)", "least"
    score = sa.text(f"""
        WITH days AS (
            SELECT player_id, server_id, day, {least}(150, max(points) + 20 * (
                count(CASE WHEN won AND NOT assisted THEN 1 END)
                - max(CASE WHEN won AND NOT assisted THEN 1 ELSE 0 END))) AS points
            FROM standings AS s JOIN results AS r USING (player_id, daily)
            WHERE period = :period AND day BETWEEN :first AND :last
            AND NOT EXISTS (SELECT 1 FROM voided AS v WHERE v.player_id = s.player_id
                AND v.server_id = s.server_id AND v.daily = s.daily AND v.day = r.day)
            AND NOT EXISTS (SELECT 1 FROM members AS m WHERE m.player_id = s.player_id
                AND m.server_id = s.server_id AND m.since > :last)
            GROUP BY player_id, server_id, day
        ), placed AS (
            SELECT player_id, server_id, points, row_number() OVER (
                PARTITION BY player_id, server_id, {week} ORDER BY points DESC) AS place
            FROM days WHERE points > 0
        )
        INSERT INTO standings (player_id, period, daily, server_id, score)
        SELECT player_id, :period, 'both', server_id, sum(points) FROM placed
        WHERE place <= 5 GROUP BY player_id, server_id
    """).bindparams(sa.bindparam("first", type_=Date), sa.bindparam("last", type_=Date))
    op.execute("DELETE FROM standings WHERE daily = 'both'")
    for period in connection.scalars(sa.text("SELECT DISTINCT period FROM standings")).all():
        first, last = date(1900, 1, 1), date(9000, 1, 1)
        if period != "all":
            kind, first = period[:-8], date.fromisoformat(period[-8:])
            _, month = monthrange(first.year, first.month)
            last = first + timedelta({"today": 1, "week": 7, "month": month}[kind] - 1)
        connection.execute(score, {"period": period, "first": first, "last": last})
