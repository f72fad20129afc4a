"""The `winery` command, pointed at the loopback Discord: `launch.py HOST:PORT ARGUMENTS…`."""

import sys

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route


def redirections(address):
    assert address.startswith("127.0.0.1:")
    return [
        (Route, "BASE", f"http://{address}/api"),
        (DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://{address}/gateway")),
    ]


if __name__ == "__main__":
    from winery.cli.main import main

    for redirection in redirections(sys.argv.pop(1)):
        setattr(*redirection)
    main()
