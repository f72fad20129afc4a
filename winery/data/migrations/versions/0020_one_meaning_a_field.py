"""Facts that were hidden in other fields get fields of their own, and levels become numbers.

Each step is one function. Large tables are rewritten in batches, to fit a small host's memory.
"""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"

_BATCH = 2000


def upgrade() -> None:
    _store_where_games_came_from()


def _rewrite(
    table: sa.TableClause,
    keys: list[str],
    where: sa.ColumnElement[bool],
    new_values: Callable[[sa.Row[Any]], dict[str, Any]],
) -> None:
    """Update each matching row with `new_values(row)`. `keys` are the columns that identify it."""
    connection, key = op.get_bind(), [table.c[name] for name in keys]
    update = table.update().where(*(one == sa.bindparam(f"old_{one.name}") for one in key))
    batch = query = table.select().where(where).order_by(*key).limit(_BATCH)
    while rows := connection.execute(batch).all():
        changes = [
            {f"old_{name}": getattr(row, name) for name in keys} | new_values(row) for row in rows
        ]
        connection.execute(update, changes)
        batch = query.where(sa.tuple_(*key) > tuple(getattr(rows[-1], name) for name in keys))


def _store_where_games_came_from() -> None:
    imported = sa.Column("imported", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("games", imported)
    op.add_column("games", sa.Column("daily", sa.Text))
