"""What many migrations do.

A new database is made from `tables.py`, so its columns may be in another order than a migrated
one's. An INSERT into a table of an earlier revision must therefore name them.
"""

from collections.abc import Callable, Mapping
from typing import Any

import sqlalchemy as sa
from alembic import op

_BATCH = 2000


def run(sql: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(sql), values)


def add_columns(table: str, *columns: sa.Column[Any]) -> None:
    for column in columns:
        op.add_column(table, column)


def rewrite(
    name: str, reads: list[str], changes: Callable[[Any], Mapping[str, object]], where: str = "true"
) -> None:
    """Update each matching row of a table with `changes(row)`, given its key and its `reads`.

    It takes a batch at a time, so that a large table fits a small host's memory.
    """
    connection = op.get_bind()
    table = sa.Table(name, sa.MetaData(), autoload_with=connection)
    keys = {f"old_{column.name}": column for column in table.primary_key}
    update = table.update().where(*(column == sa.bindparam(old) for old, column in keys.items()))
    query = sa.select(*keys.values(), *table.c[tuple(reads)]).where(sa.text(where))
    batch = query = query.order_by(*keys.values()).limit(_BATCH)
    while rows := connection.execute(batch).all():
        connection.execute(update, [dict(zip(keys, r, strict=False), **changes(r)) for r in rows])
        batch = query.where(sa.tuple_(*keys.values()) > rows[-1][: len(keys)])
