"""Opening a daily: the one ranked attempt, or practice."""

from datetime import date

from winery.data.dailies import Result, is_spent, load_result
from winery.data.games import Mode, find_game, insert_game
from winery.data.players import lock_player
from winery.engine.errors import Refusal
from winery.engine.rules import Rules
from winery.engine.text import listed
from winery.play.club import Caller, Club
from winery.play.daily.days import day_of, is_live
from winery.play.daily.deals import DAILY_GAMES, daily_deal, installation_secret, sign
from winery.play.daily.standings import record
from winery.play.policy import Seat
from winery.play.seats import blank_game, take_seat


def check_has_daily(rules: Rules) -> None:
    if rules not in DAILY_GAMES:
        raise Refusal(f"Only {listed(game.name for game in DAILY_GAMES)} have a daily.")


async def attempt_mark(club: Club, player_id: int, rules: str, day: date) -> str:
    """Stands for an attempt without naming its player, for after they erase their data."""
    return sign(await installation_secret(club), "attempt", player_id, rules, day)


async def open_daily(club: Club, caller: Caller, rules: Rules, day: date | None = None) -> Seat:
    """Resume or begin. Only a game begun on its own day is ranked."""
    check_has_daily(rules)
    today = day_of(club.now())
    day = day or today
    deal = await daily_deal(club, rules, day, caller.id)
    mark = await attempt_mark(club, caller.id, rules.id, day)
    async with club.database.write() as connection:
        await lock_player(connection, caller.id)
        result = await load_result(connection, caller.id, rules.id, day)
        if result and is_live(day, club.now()):
            game_id = result.game_id
        elif not (game_id := await find_game(connection, caller.id, rules, day)):
            ranked = day == today and not await is_spent(connection, day, mark)
            mode = Mode.DAILY if ranked else Mode.SOLO
            game = blank_game(club, caller.id, deal, private=True, mode=mode, day=day)
            await insert_game(connection, game)
            if ranked:
                await record(connection, Result(caller.id, rules.id, day, game.id))
            game_id = game.id
    return await take_seat(club, caller, game_id)
