"""Comparing the wins at a daily, and opening another player's to step through or watch."""

from dataclasses import replace
from datetime import date

from winery.data.game.games import Game, load_game
from winery.data.modes.daily import GLOBAL, Daily, Entry, entries_on
from winery.engine.errors import Refusal
from winery.play.calendar.days import Period, day_of, is_open_anywhere
from winery.play.game.actions import Ability
from winery.play.game.fair_play import gate
from winery.play.game.seats import spectators_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily.attempts import daily_of
from winery.play.modes.daily.standings import DAYS_KEPT, NOT_KEPT, board_of, leaderboard
from winery.play.runtime.services import Caller, Services
from winery.words import tr


async def compare(services: Services, seat: Seat) -> list[Entry]:
    """Return the board of this seat's daily in the caller's server. It gives away no move."""
    game = seat.game
    assert game.day
    board = board_of(daily_of(game).id, Period.TODAY, game.day, seat.caller.server_id or GLOBAL)
    async with services.database.read() as connection:
        entries = await entries_on(connection, board)
    if not entries and (day_of(seat.now) - game.day).days > DAYS_KEPT:
        raise Refusal(NOT_KEPT)
    return entries


async def friends_win(services: Services, seat: Seat, player_id: int) -> tuple[Entry, Game]:
    """Return a winner's place and best game. Asking for a win that is not there costs nothing."""
    wins = {one.player_id: one for one in await compare(services, seat) if one.has_won}
    win = wins.get(player_id)
    async with services.database.read() as connection:
        game = await load_game(connection, win.result.game_id) if win and win.result else None
    if not (win and game):
        raise Refusal(tr("That player has no win on this daily's board here."))
    async with gate(services, seat, Ability.REVIEW):
        return win, game


async def podium_game(
    services: Services, caller: Caller, daily: Daily, day: date, server_id: int, place: int
) -> tuple[Entry, Seat]:
    """Return one of a closed day's first three wins, counting from 0, for anyone to watch."""
    if is_open_anywhere(day, services.now()):
        raise Refusal(tr("That day has not closed everywhere yet, so its games stay private."))
    entries = (await leaderboard(services, caller, daily, Period.TODAY, day, server_id)).entries[:3]
    if place >= len(entries) or not ((result := entries[place].result) and result.won):
        raise Refusal(tr("That game is no longer on the podium."))
    seat = replace(await spectators_seat(services, result.game_id), caller=caller)
    async with gate(services, seat, Ability.REPLAY):
        return entries[place], seat
