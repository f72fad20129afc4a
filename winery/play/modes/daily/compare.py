"""Where a daily's result stands among a server's, and a friend's win to step through."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from winery.data.game.games import Game, load_game
from winery.data.modes.daily import DAILIES, GLOBAL, Board, Result, count_above, score_of
from winery.data.server.moderation import voided_results
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.calendar.days import Period, day_of
from winery.play.game.actions import Ability
from winery.play.game.fair_play import gate
from winery.play.modes.base import Seat
from winery.play.modes.daily.attempts import daily_of
from winery.play.modes.daily.scoring import Entry
from winery.play.modes.daily.standings import DAYS_KEPT, OVERALL, read_page
from winery.play.runtime.services import Services
from winery.words import tr, tr_count

_EVERYONE = 10_000


@dataclass(frozen=True)
class Comparison:
    wins: list[Entry]
    """The best first. Each has its result."""
    players: int
    """Everyone on the day's board. Those without a win are only counted."""

    def win_of(self, player_id: int) -> Entry | None:
        return next((win for win in self.wins if win.player_id == player_id), None)


class Place(NamedTuple):
    rank: int
    players: int


class Standing(NamedTuple):
    day: Place | None
    week: Place | None = None
    beaten: tuple[str, ...] = ()
    """The names of the winners who rank lower, the nearest first."""
    is_void: bool = False


async def read_standing(
    connection: Connection, result: Result, server_id: int, today: date
) -> Standing:
    """Return a result's place on its day's board and, in a server, its player's in this week."""
    player, week = result.player_id, Period.WEEK.key(result.day)
    board = Board(Period.TODAY.key(result.day), result.daily, server_id)
    standing = Standing(await _place(connection, board, player))
    if server_id != GLOBAL and not standing.day:
        void = await voided_results(connection, player)
        standing = standing._replace(is_void=(server_id, result.daily, result.day) in void)
    if server_id != GLOBAL and week == Period.WEEK.key(today):
        place = await _place(connection, Board(week, OVERALL, server_id), player)
        standing = standing._replace(week=place)
    if server_id != GLOBAL and result.won and (own := standing.day) and own.rank < own.players:
        wins = (await _read_comparison(connection, result.daily, result.day, server_id)).wins
        beaten = tuple(win.name or "" for win in wins if win.rank > own.rank)
        standing = standing._replace(beaten=beaten)
    return standing


async def _place(connection: Connection, board: Board, player_id: int) -> Place | None:
    if (score := await score_of(connection, board, player_id)) is None:
        return None
    return Place(
        1 + await count_above(connection, board, score), await count_above(connection, board)
    )


async def _read_comparison(
    connection: Connection, daily: str, day: date, server_id: int
) -> Comparison:
    page = await read_page(connection, DAILIES[daily], Period.TODAY, day, server_id, size=_EVERYONE)
    return Comparison([entry for entry in page.entries if entry.has_won], page.players)


async def compare(services: Services, seat: Seat) -> Comparison:
    """Return the wins at this seat's daily, in the caller's server. It gives away no move."""
    game, server_id = seat.game, seat.caller.server_id or GLOBAL
    assert game.day
    async with services.database.read() as connection:
        found = await _read_comparison(connection, daily_of(game).id, game.day, server_id)
    if not found.players and (day_of(seat.now) - game.day).days > DAYS_KEPT:
        raise Refusal(
            tr_count(
                "A day's board is kept for {count} day.",
                "A day's board is kept for {count} days.",
                DAYS_KEPT,
            )
        )
    return found


async def friends_win(services: Services, seat: Seat, player_id: int) -> tuple[Entry, Game]:
    """Return a winner's place and best game. Asking for a win that is not there costs nothing."""
    win = (await compare(services, seat)).win_of(player_id)
    async with services.database.read() as connection:
        game = await load_game(connection, win.result.game_id) if win and win.result else None
    if not (win and game):
        raise Refusal(tr("That player has no win on this daily's board here."))
    async with gate(services, seat, Ability.REVIEW):
        return win, game
