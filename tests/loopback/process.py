"""The bot as a separate process."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.loopback.discord import TOKEN

ROOT = Path(__file__).parents[2]
LAUNCHER = "tests.loopback.launch"
TIMEOUT = 120
"""Seconds. Only a test that is failing waits this long."""


def clean_environment(folder, **settings):
    """No setting or data folder of the person running the tests gets through."""
    ours = ("DISCORD_", "DATABASE_", "WINERY_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"DATABASE_URL": f"sqlite:///{folder}/winery.db", **settings}


async def until(condition, seconds=TIMEOUT):
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return result


class BotProcess:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def lines(self):
        """The output, but for the progress that a start with nothing compiled logs."""
        return [line for line in self.output.splitlines() if "Compiling the solver" not in line]

    @property
    def output(self):
        return self._log.read_text()

    async def ended(self):
        return await asyncio.wait_for(self.process.wait(), TIMEOUT)


@asynccontextmanager
async def launch(discord, folder, *arguments, module=None, patches=None, **settings):
    """Run `winery ARGUMENTS` against the loopback Discord, and kill it when the block is left.

    A test on Linux gets a forked process, in which `patches` replaces the values at dotted names.
    A benchmark gets a new interpreter, and so does a test that names the `module` to run.
    """
    log = folder / f"bot-{next(discord.ids)}.log"
    environment = clean_environment(folder, PYTHONPATH=str(ROOT), **settings)
    with log.open("w") as output:
        if module is None and sys.platform == "linux" and "PYTEST_CURRENT_TEST" in os.environ:
            from tests.loopback.forked import ForkedCommand

            process = ForkedCommand(
                discord.address, arguments, folder, environment, log, patches or {}
            )
        else:
            assert not patches, "only a forked process can be patched"
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", module or LAUNCHER, discord.address, *arguments),
                cwd=folder,
                env=environment,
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
