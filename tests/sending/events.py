"""Setting races and votes going on the loopback Discord."""

import re

from tests.loopback.process import until


async def scheduled_race(host, server, *, racers=2, start="in 1 hour"):
    """Its racers are numbered from ten times its server."""
    people = [host.person(10 * server + n, server) for n in range(racers)]
    lobby = await people[0].slash("race", game="fortress", difficulty="easy", start=start)
    for person in people[1:]:
        lobby = await person.press(lobby, "Join")
    return lobby


def code_of(lobby):
    return re.search(r"join (\w+)", lobby.text)[1]


async def vote(host, person, board, card):
    pressed = await person.start_press(board, card)
    await until(lambda: pressed.kind and not host.bot.admission.in_flight)


def pings(host, channel):
    return [re.findall(r"<@(\d+)>", text) for text in host.texts(channel) if "race starts" in text]


def moves_shown(host, board):
    return int(host.now_showing(board).text.splitlines()[1].split()[0])
