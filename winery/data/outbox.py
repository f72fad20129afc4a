"""What must still be sent to Discord. A row stays until Discord takes it or refuses it for good."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache

import sqlalchemy as sa

from winery.data.columns import Instant
from winery.data.storage.database import INSERTS, Connection
from winery.data.storage.sqlite_driver import RUN_INLINE
from winery.data.tables import outbox


@dataclass(frozen=True)
class Pending:
    kind: str
    subject: str
    """What it is about, as JSON. With `kind`, it is the row's key."""
    player_id: int | None
    """Set if the subject names a player, so that it is downloaded and erased with their data."""
    priority: int
    tries: int
    due_at: datetime
    """When it is next tried. During a try, it is when another process may take it over."""
    first_tried_at: datetime | None = None
    again_at: datetime | None = None
    """Set if it was asked for again after its latest try began."""

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.subject


async def add(connection: Connection, pending: Pending) -> None:
    """Add a row, or merge it with the one that has its key.

    That one is never put off, so a stream of changes becomes a few sends.
    """
    await connection.execute(_add(connection.dialect.name), vars(pending))


@cache
def _add(dialect: str) -> sa.Executable:
    insert = INSERTS[dialect](outbox).prefix_with(RUN_INLINE)
    wanted, is_tried = insert.excluded.due_at, outbox.c.tries > 0

    def sooner(stored: sa.Column[datetime]) -> sa.ColumnElement[datetime]:
        return sa.case((stored < wanted, stored), else_=wanted)

    changes = {
        "due_at": sa.case((is_tried, outbox.c.due_at), else_=sooner(outbox.c.due_at)),
        "again_at": sa.case((is_tried, sooner(outbox.c.again_at))),
    }
    return insert.on_conflict_do_update(index_elements=list(outbox.primary_key), set_=changes)


_CANCEL = (
    outbox.delete()
    .prefix_with(RUN_INLINE)
    .filter_by(kind=sa.bindparam("kind"), subject=sa.bindparam("subject"), tries=0)
)
_DUE = (
    sa.select(outbox)
    .where(
        sa.or_(
            outbox.c.due_at <= sa.bindparam("now", type_=Instant),
            outbox.c.due_at > sa.bindparam("horizon", type_=Instant),
        )
    )
    .order_by(outbox.c.priority, outbox.c.due_at)
    .limit(sa.bindparam("most"))
)


async def cancel_untried(connection: Connection, kind: str, subject: str) -> None:
    """Drop a row, unless it has been tried: that try may yet arrive and need correcting."""
    await connection.execute(_CANCEL, {"kind": kind, "subject": subject})


async def bring_forward(connection: Connection, kind: str, subject: str, to: datetime) -> None:
    later = outbox.update().filter_by(kind=kind, subject=subject).where(outbox.c.due_at > to)
    await connection.execute(later.values(due_at=to))


async def due(
    connection: Connection,
    now: datetime,
    horizon: datetime,
    most: int,
    without: Collection[str],
    *,
    lock: bool = False,
) -> list[Pending]:
    """Return the rows that are due, the most urgent first, except of the kinds in `without`.

    A row due after `horizon` was written by a wrong clock, and counts as due. With `lock`, rows
    that another transaction holds are skipped, so it never waits.
    """
    query = _DUE.where(outbox.c.kind.not_in(without)) if without else _DUE
    query = query.with_for_update(skip_locked=True) if lock else query
    rows = await connection.execute(query, {"now": now, "horizon": horizon, "most": most})
    return [Pending(**row._asdict()) for row in rows]


async def claim(connection: Connection, locked: Pending, now: datetime, until: datetime) -> Pending:
    """Count a new try, and keep other processes from the row until the given time."""
    began = {"first_tried_at": min(locked.first_tried_at or now, now), "again_at": None}
    update = _update(locked).values(tries=locked.tries + 1, due_at=until, **began)
    return Pending(**(await connection.execute(update.returning(outbox))).one()._asdict())


async def extend(connection: Connection, claimed: Pending, until: datetime) -> None:
    """Lengthen a claim, unless the row is locked or its try has just ended with a longer wait."""
    row = sa.select(outbox.c.due_at).prefix_with(RUN_INLINE).filter_by(**_this_try(claimed))
    if (await connection.scalar(row.with_for_update(skip_locked=True)) or until) < until:
        await put_off(connection, claimed, until)


async def put_off(connection: Connection, claimed: Pending, until: datetime) -> None:
    await connection.execute(_update(claimed).values(due_at=until))


async def finish(connection: Connection, claimed: Pending) -> None:
    """Delete the row or, if it was asked for again meanwhile, start it afresh."""
    delete = outbox.delete().prefix_with(RUN_INLINE).filter_by(**_this_try(claimed), again_at=None)
    if not (await connection.execute(delete)).rowcount:
        afresh = {"tries": 0, "first_tried_at": None, "again_at": None}
        await connection.execute(_update(claimed).values(due_at=outbox.c.again_at, **afresh))


def _this_try(row: Pending) -> dict[str, object]:
    """Return the columns that match the row only until another process takes it over."""
    return {"kind": row.kind, "subject": row.subject, "tries": row.tries}


def _update(row: Pending) -> sa.Update:
    return outbox.update().prefix_with(RUN_INLINE).filter_by(**_this_try(row))
