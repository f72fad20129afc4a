"""`/winery mydata`."""

import asyncio
import gzip

from discord import ButtonStyle

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display.controls import Act, Control, Row
from winery.bot.display.screen import Download, Screen, Where
from winery.bot.display.second_press import Question
from winery.play.players import personal_data
from winery.words import tr, tr_count


@command("mydata", tr("Download or erase everything kept about you"), enrols=False)
@control(Act.MY_DATA)
async def show(request: Request) -> Screen:
    with request.slow_work():
        data, counts = await personal_data.download(request.services, request.caller)
    file = Download("winery-data.json", data)
    if len(data) > request.interaction.filesize_limit // 2:
        file = Download(f"{file.name}.gz", await asyncio.to_thread(gzip.compress, data, 3))
    text = "## " + tr("Your data") + "\n" + _what_is_kept(counts)
    erase = Row(Control(Act.ASK_ERASE).button(tr("Erase my data"), ButtonStyle.danger))
    back = Control(Act.COMMAND, detail="help").button(tr("Back to help"), ButtonStyle.primary)
    return Screen([text, file, Row(back), erase], Where.HERE)


@control(Act.ASK_ERASE)
async def ask(_request: Request) -> Screen:
    question = tr(
        "**Erase everything?** Your games, results, streaks, settings and every place on a "
        "leaderboard go for good. It does not give you another try at a daily or a challenge."
    )
    yes = Control(Act.ERASE).button(tr("Erase for good"), ButtonStyle.danger)
    no = Control(Act.MY_DATA).button(tr("Keep my data"), ButtonStyle.primary)
    return Screen([question, Question(yes, no)], Where.HERE)


@control(Act.ERASE)
async def erase(request: Request) -> Screen:
    await personal_data.erase(request.services, request.caller)
    done = tr("Your data is erased. I am taking your name out of the posts that I can still edit.")
    return Screen([done], Where.HERE)


def _what_is_kept(counts: dict[str, int]) -> str:
    return tr(
        "I keep your settings, {games}, {daily_results}, your part in {group_games}, "
        "and your name in {servers}. This file holds all of it.",
        games=tr_count("{count} game", "{count} games", counts["games"]),
        daily_results=tr_count("{count} daily result", "{count} daily results", counts["results"]),
        group_games=tr_count("{count} group game", "{count} group games", counts["entrants"]),
        servers=tr_count("{count} server", "{count} servers", counts["members"]),
    )
