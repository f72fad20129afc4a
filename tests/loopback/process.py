"""The bot as a separate process."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.loopback.discord import TOKEN

ROOT = Path(__file__).parents[2]


def clean_environment(folder, **settings):
    """No setting or data folder of the person running the tests gets through."""
    ours = ("DISCORD_", "DATABASE_", "WINERY_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"DATABASE_URL": f"sqlite:///{folder}/winery.db", **settings}


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return result


class BotProcess:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def output(self):
        return self._log.read_text()

    async def ended(self):
        return await asyncio.wait_for(self.process.wait(), 60)


@asynccontextmanager
async def launch(discord, folder, *arguments, module="tests.loopback.launch", **settings):
    log = folder / f"bot-{next(discord.ids)}.log"
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", module, discord.address, *arguments),
            cwd=folder,
            env=clean_environment(folder, PYTHONPATH=str(ROOT), **settings),
            stdout=output,
            stderr=output,
        )
    try:
        yield BotProcess(process, log)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


@asynccontextmanager
async def running_bot(discord, folder, shard=0, **settings):
    """A bot that has connected to the gateway."""
    earlier = discord.shards.get(shard)
    async with launch(discord, folder, **{"DISCORD_TOKEN": TOKEN} | settings) as bot:
        await until(
            lambda: discord.shards.get(shard, earlier) is not earlier or bot.process.returncode
        )
        assert bot.process.returncode is None, bot.output
        yield bot
