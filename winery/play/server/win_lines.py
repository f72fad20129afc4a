"""Word of a win: in a small server, one line for each player who wins a daily that day."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from winery.data.game.games import Status, daily_games
from winery.data.installation import NEVER
from winery.data.modes.daily import DAILIES, Result
from winery.data.posts import Post, insert_post, load_post
from winery.data.server.activity import members_results, players_between
from winery.data.server.settings import Server, load_server
from winery.data.server.win_lines import give_post, load_line, note_win, servers_to_tell
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, Period, day_of, is_open_anywhere
from winery.play.modes.daily.standings import read_table
from winery.play.outbox import Send, enqueue
from winery.play.posts import WIN
from winery.play.runtime.services import Services
from winery.play.server.divisions import FEWEST_PLAYERS

_LATELY = 7 * DAY
_STALE_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class TellWin(Send):
    kind = "tell win"
    player_id: int
    server_id: int
    day: str


class WinPost(NamedTuple):
    post: Post
    server: Server | None = None
    win: Result | None = None
    """None if it was voided, or its player was excluded or erased."""
    name: str = ""
    is_best: bool = False
    """Whether it has fewer moves, or less help, than that daily's other wins in the server."""
    leads_week: bool = False


async def tell_of_win(connection: Connection, player_id: int, day: date, now: datetime) -> None:
    """Have a line posted in each of the player's small servers, unless that day's is there."""
    monday, sunday = Period.WEEK.span(day)
    span = monday - 7 * DAY, sunday
    for server_id in await servers_to_tell(connection, player_id, day_of(now) - _LATELY):
        players = await players_between(connection, server_id, span, most=FEWEST_PLAYERS)
        if len(players) < FEWEST_PLAYERS:  # With more, a server has divisions instead.
            await note_win(connection, player_id, server_id, day, now)
            await enqueue(connection, TellWin(player_id, server_id, str(day)), now)


async def prepare_win_post(services: Services, send: TellWin) -> WinPost | None:
    """Return the post to send, unless it is sent already or is no longer news."""
    key = vars(send) | {"day": date.fromisoformat(send.day)}
    async with services.database.write() as connection:
        if await give_post(connection, post_id := services.new_id(), **key):
            await insert_post(connection, post_id, WIN)
        line = await load_line(connection, **key)
    if not (line and line.post_id) or services.now() - line.won_at > _STALE_AFTER:
        return None
    found = await current_win_post(services, line.post_id)
    return None if found and found.post.message_id else found


async def current_win_post(services: Services, post_id: int) -> WinPost | None:
    """Read the player's first win of the day, with the moves that they have improved it to."""
    async with services.database.read() as connection:
        if not (post := await load_post(connection, post_id)):
            return None
        if not (line := await load_line(connection, post_id=post_id)):
            return WinPost(post)
        server = await load_server(connection, line.server_id)
        results = await members_results(connection, server.id, line.day, line.day)
        top = await read_table(connection, server.id, Period.WEEK, line.day, limit=2)
        wins = {result: name for name, result in results if result.won}
        own = [one for one in wins if one.player_id == line.player_id]
        won_at = {one: await _won_at(connection, one) for one in own}
    if not (win := min(own, key=won_at.__getitem__, default=None)):
        return WinPost(post)
    others = [(one.assisted, one.moves) for one in wins if one.daily == win.daily and one != win]
    is_best = bool(others) and (win.assisted, win.moves) < min(others)
    leads = len(top) == 2 and top[0].player_id == line.player_id and top[0].score > top[1].score
    is_live = is_open_anywhere(line.day, services.now())
    return WinPost(post, server, win, wins[win], is_best, leads and is_live)


async def _won_at(connection: Connection, win: Result) -> datetime:
    tries = await daily_games(connection, win.player_id, DAILIES[win.daily], win.day)
    return min((one.touched_at for one in tries if one.status is Status.WON), default=NEVER)
