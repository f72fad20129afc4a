"""Bringing a database up to this release's schema."""

from functools import cache

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from winery.data.tables import metadata
from winery.engine.errors import Refusal

_LOCK = int.from_bytes(b"winery")
_IN_EVERY_SCHEMA = {"facts", "players", "games"}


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
    """Whether a database at this revision needs migrating. Raises `Refusal` if it is too new."""
    known = _known_revisions()
    if revision is not None and revision not in known:
        raise Refusal(
            "The database was written by a newer release of Winery, and has been left untouched; "
            "upgrade Winery, or restore a backup."
        )
    return revision != known[0]


def revision_of(connection: sa.Connection) -> str | None:
    """Raises `Refusal` if the revision is another program's, even one numbered like Winery's."""
    tables = set(sa.inspect(connection).get_table_names())
    revisions = MigrationContext.configure(connection).get_current_heads()
    if len(revisions) > 1 or ("alembic_version" in tables and _IN_EVERY_SCHEMA - tables):
        raise _not_ours(["alembic_version"])
    return revisions[0] if revisions else None


def _not_ours(tables: list[str]) -> Refusal:
    return Refusal(
        f"The database holds another program's tables ({', '.join(tables)}); "
        "give Winery an empty database of its own."
    )


def require_room(connection: sa.Connection, revision: str | None) -> None:
    """Raises `Refusal` if Winery's tables could not be made or changed here."""
    if revision is None and (
        taken := sorted(metadata.tables.keys() & sa.inspect(connection).get_table_names())
    ):
        raise _not_ours(taken)
    if connection.dialect.name == "postgresql":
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


def migrate(connection: sa.Connection) -> None:
    """Runs inside the caller's transaction, so a migration happens whole or not at all.

    Of two processes that start at once, the second waits and then finds nothing to do.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_LOCK)))
    if is_outdated(revision := revision_of(connection)):
        require_room(connection, revision)
        command.upgrade(configuration(connection), "head")
