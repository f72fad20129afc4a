"""The line that tells a small server of a win. It pings nobody, and names no card or move."""

from discord import ButtonStyle

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Follows, Screen, Where
from winery.bot.modes.daily.parts import POST_HERE
from winery.bot.outbox.posts import draws_post
from winery.bot.outbox.sender import Delivery, delivers
from winery.bot.server.access import check_channel
from winery.bot.server.day_post import post_in_server
from winery.bot.server.settings import managed_server
from winery.data.modes.daily import DAILIES
from winery.play.posts import WIN, record_shown
from winery.play.runtime.services import Services
from winery.play.server.settings import set_up
from winery.play.server.win_lines import TellWin, WinPost, current_win_post, prepare_win_post
from winery.words import language_for, speaking, tr, tr_count, tr_in


def _screen(found: WinPost) -> Screen:
    follows = Follows(found.post.id, found.post.revision)
    if not (win := found.win):
        return Screen(["-# " + tr("This result has been removed.")], Where.PUBLIC, follows)
    name, daily = f"**{markup.name(win.name)}**", DAILIES[win.result.daily]
    line = markup.dotted(
        tr_count(
            "{name} won the {game} daily in {count} move",
            "{name} won the {game} daily in {count} moves",
            win.result.moves,
            name=name,
            game=daily.name,
        ),
        win.result.assisted and tr("assisted"),
        win.is_best and tr("best so far"),
        win.leads_week and tr("leads the week"),
    )
    play = Control(Act.DAILY, detail=daily.id)
    button = play.button(tr_in("start a game", "Play"), ButtonStyle.success)
    return Screen([f"🍷 {line}", *rows(button)], Where.PUBLIC, follows)


@delivers(TellWin)
async def tell_win(delivery: Delivery, send: TellWin) -> None:
    found = await prepare_win_post(delivery.services, send)
    if not (found and found.win and (server := found.server) and server.tells_wins):
        return
    with speaking(language_for(server.language)):
        screen = _screen(found)
    if message := await post_in_server(delivery, found.post, server, screen):
        shown = found.post.revision if delivery.pending.tries == 1 else None
        await record_shown(delivery.services, found.post.id, shown, message, is_new=True)


@draws_post(WIN)
async def current_line(services: Services, post_id: int) -> Screen | None:
    found = await current_win_post(services, post_id)
    return _screen(found) if found else None


@control(POST_HERE)
async def post_here(request: Request) -> Screen:
    server_id, channel_id = managed_server(request), request.interaction.channel_id or 0
    await check_channel(request, channel_id)
    await set_up(request.services, server_id, channel_id=channel_id, refused=False)
    return Screen(
        [tr("From now on I post the results in this channel. `/winery setup` changes that.")]
    )
