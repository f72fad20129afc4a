"""Throw-away databases on the PostgreSQL server that WINERY_TEST_POSTGRES names."""

import os
import secrets
from contextlib import asynccontextmanager

import psycopg
import pytest

SERVER = os.environ.get("WINERY_TEST_POSTGRES")
POOLER = os.environ.get("WINERY_TEST_PGBOUNCER")


async def run_sql(statement, url=f"{SERVER}/postgres"):
    async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
        await connection.execute(statement)


def require_server():
    if not SERVER:
        pytest.skip("needs a PostgreSQL server in WINERY_TEST_POSTGRES")


async def create_database(template="template1"):
    """Return the name of a new database, which is empty unless a template is named."""
    name = f"winery_test_{secrets.token_hex(6)}"
    await run_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
    return name


async def drop_database(name):
    await run_sql(f"DROP DATABASE {name} WITH (FORCE)")


@asynccontextmanager
async def new_database(template="template1"):
    require_server()
    name = await create_database(template)
    try:
        yield f"{SERVER}/{name}"
    finally:
        await drop_database(name)
