"""Bringing a database up to this release's schema."""

from functools import cache

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from winery.data.tables import metadata
from winery.engine.errors import Refusal

_ADVISORY_LOCK_ID = int.from_bytes(b"winery")
_ORIGINAL_TABLES = {"facts", "players", "games"}


def configuration(connection: sa.Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "winery.data:migrations")
    return config


@cache
def _known_revisions() -> list[str]:
    """Return this release's revisions, newest first."""
    scripts = ScriptDirectory.from_config(configuration())
    return [script.revision for script in scripts.walk_revisions()]


def is_outdated(revision: str | None) -> bool:
    """Whether this revision needs migrating. Raises `Refusal` if it is too new."""
    known = _known_revisions()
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


def recreate_at(connection: sa.Connection, revision: str) -> list[sa.Table]:
    """Drop an up-to-date schema, and give the empty tables of `revision` in its place."""
    metadata.drop_all(connection)
    sa.Table("alembic_version", sa.MetaData()).drop(connection)
    others = sa.inspect(connection).get_table_names()
    command.upgrade(configuration(connection), revision)
    schema = sa.MetaData()
    schema.reflect(connection, only=lambda name, _: name not in (*others, "alembic_version"))
    return schema.sorted_tables


def migrate(connection: sa.Connection) -> None:
    """Upgrade the schema inside the caller's transaction, so that a failure changes nothing.

    Of two processes that start at once, the second waits and then finds nothing to do.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK_ID)))
    if is_outdated(checked_revision(connection)):
        command.upgrade(configuration(connection), "head")
