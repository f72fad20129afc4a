"""Making this release's schema, or bringing an earlier one up to it."""

from functools import cache
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from winery.data.tables import metadata
from winery.engine.errors import Refusal

_ADVISORY_LOCK_ID = int.from_bytes(b"winery")
_ORIGINAL_TABLES = {"facts", "players", "games"}
_RENAMED_TABLES = {"champions", "spent_attempts"}
"""The names that earlier schemas have and `tables.py` does not, which a copy must also take."""


def configuration(connection: sa.Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "winery.data:migrations")
    return config


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(configuration())


def is_outdated(revision: str | None) -> bool:
    """Whether this revision needs migrating. Raises `Refusal` if it is too new."""
    known = [script.revision for script in _scripts().walk_revisions()]
    if revision is not None and revision not in known:
        raise Refusal(
            "The database was written by a newer release of Winery, and has been left untouched; "
            "upgrade Winery, or restore a backup."
        )
    return revision != known[0]


def revision_of(connection: sa.Connection) -> str | None:
    """Return the schema's Alembic revision. Raises `Refusal` if another program wrote it."""
    tables = set(sa.inspect(connection).get_table_names())
    revisions = MigrationContext.configure(connection).get_current_heads()
    if len(revisions) > 1 or ("alembic_version" in tables and _ORIGINAL_TABLES - tables):
        raise _another_programs(["alembic_version"])
    return revisions[0] if revisions else None


def _another_programs(tables: list[str]) -> Refusal:
    return Refusal(
        f"The database holds another program's tables ({', '.join(tables)}); "
        "give Winery an empty database of its own."
    )


def _require_unicode(connection: sa.Connection) -> None:
    """Refuse an encoding other than UTF8, or SQL_ASCII, which stores UTF-8 unchanged."""
    encoding = connection.scalar(sa.select(sa.func.current_setting("server_encoding")))
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise Refusal(
            f"The database's encoding is {encoding}, which cannot hold every player's name. Make "
            "another with `createdb --encoding UTF8 --locale C --template template0 NAME`; "
            "`winery copy-db` moves any games into it."
        )


def checked_revision(connection: sa.Connection) -> str | None:
    """Return the schema's revision. Raises `Refusal` if a migration is needed but cannot work."""
    if connection.dialect.name == "postgresql":
        _require_unicode(connection)
    revision = revision_of(connection)
    if revision is None and (
        taken := sorted(metadata.tables.keys() & sa.inspect(connection).get_table_names())
    ):
        raise _another_programs(taken)
    if is_outdated(revision) and connection.dialect.name == "postgresql":
        schema = sa.func.current_schema()
        query = sa.select(
            sa.func.current_user(), schema, sa.func.has_schema_privilege(schema, "CREATE")
        )
        user, name, may_create = connection.execute(query).one()
        if not may_create:
            quoted = connection.dialect.identifier_preparer.quote
            raise Refusal(
                f"The user {user} may not create tables in the database; as its owner, run: "
                f"GRANT USAGE, CREATE ON SCHEMA {quoted(name or 'public')} TO {quoted(user)};"
            )
    return revision


def stored_schema(connection: sa.Connection) -> sa.MetaData:
    """Return Winery's tables as this database has them, in a form that either engine can create."""

    def make_portable(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        default = column["default"] and column["default"].removesuffix("::text")
        if default and isinstance(column["type"], sa.Boolean):
            default = sa.DefaultClause(sa.true() if default in ("1", "true") else sa.false())
        column.update(type=column["type"].as_generic(), default=default, autoincrement=False)

    schema = sa.MetaData()
    sa.event.listen(schema, "column_reflect", make_portable)
    schema.reflect(connection, only=lambda name, _: name in {*metadata.tables, *_RENAMED_TABLES})
    return schema


def create(connection: sa.Connection, schema: sa.MetaData, revision: str) -> None:
    """Make the tables, so that of two indexes that suit a query the first by name is used.

    SQLite takes the one made last, and `create_all` makes them in a random order.
    """
    for table in schema.sorted_tables:
        connection.execute(sa.schema.CreateTable(table))
        for index in sorted(table.indexes, key=lambda index: str(index.name), reverse=True):
            index.create(connection)
    MigrationContext.configure(connection).stamp(_scripts(), revision)


def migrate(connection: sa.Connection) -> None:
    """Make or upgrade the schema in the caller's transaction, so that a failure changes nothing.

    Of two processes that start at once, the second waits and then finds nothing to do.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK_ID)))
    if not (revision := checked_revision(connection)):
        create(connection, metadata, "head")
    elif is_outdated(revision):
        command.upgrade(configuration(connection), "head")
