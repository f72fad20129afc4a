import asyncio
from contextlib import suppress

import sqlalchemy as sa

from winery.data.storage.database import connect
from winery.data.storage.sqlite_driver import connect as connect_driver

MANY_ROWS = (
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)"
    " SELECT i, i, i FROM n"
)


async def cancel_while_fetching(reading):
    task = asyncio.create_task(reading)
    await asyncio.sleep(0.005)
    task.cancel()
    with suppress(asyncio.CancelledError):  # On a busy machine it may have finished already.
        await task


async def test_a_cancelled_cursor_is_closed_only_after_its_thread_has_finished(tmp_path):
    """Closing it under the thread would crash the interpreter."""
    driver = await connect_driver(tmp_path / "winery.db", writes=False)
    try:
        cursor = await driver.cursor()
        await cancel_while_fetching(cursor.execute(MANY_ROWS))
        await cursor.close()
        assert len(await cursor.fetchall()) == 50000
    finally:
        await driver.close()


async def test_the_database_answers_after_reads_are_cancelled(tmp_path):
    async with connect(f"sqlite:///{tmp_path / 'winery.db'}") as database:

        async def read(query):
            async with database.read() as connection:
                return await connection.scalar(sa.text(query))

        for number in range(5):
            assert await read(f"SELECT {number}") == number
            await cancel_while_fetching(read(MANY_ROWS))
