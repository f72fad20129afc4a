"""Throw-away databases on the PostgreSQL server that WINERY_TEST_POSTGRES names."""

import os
import secrets
from contextlib import asynccontextmanager

import asyncpg
import pytest

SERVER = os.environ.get("WINERY_TEST_POSTGRES")


async def _run(statement):
    connection = await asyncpg.connect(f"{SERVER}/postgres")
    await connection.execute(statement)
    await connection.close()


@asynccontextmanager
async def new_database():
    if not SERVER:
        pytest.skip("needs a PostgreSQL server in WINERY_TEST_POSTGRES")
    name = f"winery_test_{secrets.token_hex(6)}"
    await _run(f"CREATE DATABASE {name}")
    try:
        yield f"{SERVER}/{name}"
    finally:
        await _run(f"DROP DATABASE {name} WITH (FORCE)")
