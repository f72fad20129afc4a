"""Bringing a database up to this release's schema."""

import sqlalchemy as sa
from alembic import command
from alembic.config import Config


def configuration(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "winery.data:migrations")
    return config


def migrate(connection: sa.Connection) -> None:
    """Runs inside the caller's transaction, so a migration happens whole or not at all."""
    command.upgrade(configuration(connection), "head")
