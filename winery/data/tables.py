"""The schema. A change here needs a migration in migrations/versions."""

from datetime import UTC, datetime

import sqlalchemy as sa


class Instant(sa.TypeDecorator[datetime]):
    """A moment as milliseconds since 1970 UTC, so that no database or host time zone touches it."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else round(value.timestamp() * 1000)

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value / 1000, UTC)


def _id(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=True, autoincrement=False)


metadata = sa.MetaData()

facts = sa.Table(
    "facts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

players = sa.Table(
    "players",
    metadata,
    _id("id"),
    sa.Column("game_id", sa.BigInteger),
    sa.Column("autoplay", sa.Boolean, nullable=False),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("four_colour", sa.Boolean, nullable=False),
    sa.Column("text_only", sa.Boolean, nullable=False),
)

games = sa.Table(
    "games",
    metadata,
    _id("id"),
    sa.Column("owner_id", sa.BigInteger, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
    sa.Column("deal", sa.Text, nullable=False),
    sa.Column("number", sa.Integer),
    sa.Column("private", sa.Boolean),
    sa.Column("started_at", Instant, nullable=False),
    sa.Column("turns", sa.Text, nullable=False),
    sa.Column("undone", sa.Text, nullable=False),
    sa.Column("undos", sa.Integer, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("seconds", sa.Float, nullable=False),
    sa.Column("touched_at", Instant, nullable=False),
    sa.Index("games_by_owner", "owner_id", "status"),
)
