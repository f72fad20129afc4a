"""`/winery daily`, `leaderboard` and `stats`, and sharing a result."""

import discord

from winery.bot.call import Call
from winery.bot.controls import UnknownControl
from winery.bot.screen import Screen, Where
from winery.bot.screens.board import board_screen
from winery.bot.screens.daily import share_screen
from winery.bot.screens.leaderboard import GLOBAL, SCOPES, SERVER, leaderboard_screen
from winery.bot.screens.stats import stats_screen
from winery.engine.errors import Refusal
from winery.engine.rules import find_rules
from winery.play.daily.attempts import check_has_daily, open_daily
from winery.play.daily.days import day_of, read_day
from winery.play.daily.policy import DailyFinish
from winery.play.daily.standings import Period, read_page
from winery.play.people import preferences, set_preference
from winery.play.seats import find_seat
from winery.play.stats import read_stats


async def daily(call: Call, game: str, date: str | None = None) -> Screen:
    day = read_day(date, day_of(call.club.now())) if date else None
    return board_screen(await open_daily(call.club, call.caller, find_rules(game), day))


async def play_today(call: Call) -> Screen:
    return await daily(call, call.chosen)


async def share(call: Call) -> Screen:
    seat = await find_seat(call.club, call.caller, call.game_id)
    if not isinstance(seat.context, DailyFinish):
        raise UnknownControl
    return share_screen(seat, seat.context)


async def be_named(call: Call) -> Screen:
    await set_preference(call.club, call.caller, "public_name", True)
    return board_screen(await find_seat(call.club, call.caller, call.game_id), Where.HERE)


async def leaderboard(
    call: Call,
    game: str,
    period: str,
    scope: str | None,
    number: int = 1,
    where: Where = Where.PUBLIC,
) -> Screen:
    caller, rules, day = call.caller, find_rules(game), day_of(call.club.now())
    check_has_daily(rules)
    if scope == SERVER and not caller.server_id:
        raise Refusal("This is not a server, so only the global board can be shown here.")
    server_id = 0 if scope == GLOBAL else caller.server_id or 0
    async with call.club.database.read() as connection:
        page = await read_page(connection, rules, Period(period), day, server_id, caller.id, number)
    if not server_id and where is Where.PUBLIC:
        where = Where.PRIVATE  # Its "you" would show who an anonymous row is.
    scope = SERVER if server_id else GLOBAL
    return leaderboard_screen(caller, rules, Period(period), scope, day, page, where)


async def turn_leaderboard(call: Call) -> Screen:
    """A board shows its asker's own row, so anyone else who presses gets a copy of their own."""
    match call.chosen.split():
        case [game, period, scope, number, *_] if period in set(Period) and number.isdecimal():
            own = call.control.game == call.caller.id
            stays = own and (scope != GLOBAL or call.on_private_message)
            within = scope if scope in SCOPES else None
            where = Where.HERE if stays else Where.PRIVATE
            return await leaderboard(call, game, period, within, int(number), where)
    raise UnknownControl


async def stats(call: Call, player: discord.User | discord.Member | None) -> Screen:
    whose = player or call.interaction.user
    record = await read_stats(call.club, call.caller, whose.id)
    return stats_screen(whose.display_name, record, await preferences(call.club, call.caller))
