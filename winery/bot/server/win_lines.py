"""The line that tells a small server of a win. It pings nobody, and names no card or move."""

from functools import partial

from discord import ButtonStyle

from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.outbox.posts import draws_post
from winery.bot.outbox.sender import Delivery, delivers
from winery.bot.server.day_post import post_in_server
from winery.data.modes.daily import DAILIES
from winery.play.posts import WIN
from winery.play.runtime.services import Services
from winery.play.server.win_lines import TellWin, WinPost, current_win_post, prepare_win_post
from winery.words import tr, tr_count, tr_in


def _screen(found: WinPost) -> Screen:
    follows = Follows(found.post.id, found.post.revision)
    if not (win := found.win):
        return Screen(["-# " + tr("This result has been removed.")], Where.PUBLIC, follows)
    name, daily = f"**{markup.name(found.name)}**", DAILIES[win.daily]
    won = tr_count(
        "{name} won the {game} daily in {count} move",
        "{name} won the {game} daily in {count} moves",
        win.moves,
        name=name,
        game=daily.name,
    )
    best, leads = found.is_best and tr("best so far"), found.leads_week and tr("leads the week")
    line = markup.dotted(won, win.assisted and tr("assisted"), best, leads)
    play = Control(Act.DAILY, detail=daily.id)
    button = play.button(tr_in("start a game", "Play"), ButtonStyle.success)
    return Screen([f"🍷 {line}", *rows(button)], Where.PUBLIC, follows)


@delivers(TellWin)
async def tell_win(delivery: Delivery, send: TellWin) -> None:
    found = await prepare_win_post(delivery.services, send)
    if found and found.win and found.server and found.server.tells_wins:
        await post_in_server(delivery, found.post, found.server, partial(_screen, found))


@draws_post(WIN)
async def current_line(services: Services, post_id: int) -> Screen | None:
    found = await current_win_post(services, post_id)
    return _screen(found) if found else None
