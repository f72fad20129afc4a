"""Starting the `winery` command by forking a server that has already imported it.

Importing takes a new interpreter about two seconds. A forked process is just as separate from the
test, with its own signals, files, environment and solver worker, and it starts at once.
"""

import asyncio
import multiprocessing
import os
import sys
from unittest import mock

import winery.bot.hosting.live  # noqa: F401
from tests.loopback.launch import redirections
from winery.cli.main import main


class ForkedCommand:
    """Has the members of `asyncio.subprocess.Process` that the tests use."""

    def __init__(self, address, arguments, folder, environment, log, patches):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([__name__])
        process = context.Process(
            target=_run, args=(address, arguments, folder, environment, log, patches)
        )
        # The first start also starts the server, which has to find this module.
        with mock.patch.dict(os.environ, PYTHONPATH=environment["PYTHONPATH"]):
            process.start()
        self._process = process
        self.pid, self.kill, self.terminate = process.pid, process.kill, process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        while self.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return self.returncode


def _run(address, arguments, folder, environment, log, patches):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("a") as output:
        os.dup2(output.fileno(), sys.stdout.fileno())
        os.dup2(output.fileno(), sys.stderr.fileno())
    for redirection in redirections(address):
        setattr(*redirection)
    for name, value in patches.items():
        mock.patch(name, value).start()
    sys.argv = ["winery", *arguments]
    main()
