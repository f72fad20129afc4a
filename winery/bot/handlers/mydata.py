"""`/winery mydata`."""

import asyncio
import gzip

from discord import ButtonStyle

from winery.bot.call import Call
from winery.bot.controls import Act, Control, Row
from winery.bot.screen import Download, Screen, Where
from winery.engine.text import counted
from winery.play import people


async def show(call: Call) -> Screen:
    data, counts = await people.download(call.club, call.caller)
    file = Download("winery-data.json", data)
    if len(data) > call.interaction.filesize_limit // 2:
        file = Download(f"{file.name}.gz", await asyncio.to_thread(gzip.compress, data))
    text = (
        f"## Your data\nI keep your settings, {counted(counts['games'], 'game')}, "
        f"{counted(counts['results'], 'daily result')}, your part in "
        f"{counted(counts['entrants'], 'group game')}, and your name in "
        f"{counted(counts['members'], 'server')}. This file holds all of it."
    )
    erase = Row(Control(Act.ASK_ERASE).button("Erase my data", ButtonStyle.danger))
    return Screen([text, file, erase], Where.HERE)


async def ask(_call: Call) -> Screen:
    question = (
        "**Erase everything?** Your games, results, streaks, settings and every place on a "
        "leaderboard go for good. It does not give you another try at today's daily."
    )
    # The safe choice lies where the button just pressed was, so a double tap erases nothing.
    buttons = Row(
        Control(Act.MY_DATA).button("Keep my data", ButtonStyle.primary),
        Control(Act.ERASE).button("Erase for good", ButtonStyle.danger),
    )
    return Screen([question, buttons], Where.HERE)


async def erase(call: Call) -> Screen:
    await people.erase(call.club, call.caller)
    return Screen(
        ["Your data is erased. Messages already posted stay in their channels."], Where.HERE
    )
