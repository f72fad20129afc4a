"""Past results for the demo's players, to fill its leaderboards, divisions and day's post."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from random import Random

from winery.data.modes.daily import GENTLE_DAILY, WINERY_DAILY, Daily, save_daily_once
from winery.engine.history import History
from winery.engine.moves import HOME, Move
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.position import Position
from winery.engine.taps import all_choices
from winery.play.calendar.days import DAY, day_of
from winery.play.game.actions import GiveUp, Line
from winery.play.game.dealing import choose_deal
from winery.play.game.seats import act
from winery.play.modes.daily.attempts import open_daily
from winery.play.modes.daily.deals import GENTLE_WEEK, WEEK
from winery.play.players.membership import record_visit
from winery.play.runtime.services import Caller, Services

_DAYS = 14
"""Enough to hold the whole of the last week that has closed."""
_STRONG_PLAYERS = 4
_MOST_DETOURS = 12


async def play_past_weeks(services: Services, players: Sequence[Caller]) -> None:
    """Play real games for the players, with the clock turned back and spare deals as the dailies.

    The first few play the Winery daily, and the rest the gentle one. Those later in the list come
    less often, lose more and take more moves.
    """
    random = Random(1)
    for player in players:
        await record_visit(_at(services, services.now() - _DAYS * DAY), player)
    for ago in range(_DAYS, 0, -1):
        past = _at(services, services.now() - ago * DAY)
        for daily in (WINERY_DAILY, GENTLE_DAILY):
            await _store_a_spare(past, daily, day_of(past.now()))
        for index, player in enumerate(players):
            weakness = index / len(players)
            if random.random() > 0.1 + weakness / 2:
                daily = WINERY_DAILY if index < _STRONG_PLAYERS else GENTLE_DAILY
                await _play(past, player, daily, weakness, random)


async def _store_a_spare(services: Services, daily: Daily, day: date) -> None:
    weekday = day.weekday()
    level = GENTLE_WEEK[weekday] if daily == GENTLE_DAILY else WEEK[weekday]
    deal = await choose_deal(services, daily.rules, None, level)
    async with services.database.write() as connection:
        await save_daily_once(connection, daily, day, deal)


async def _play(
    services: Services, player: Caller, daily: Daily, weakness: float, random: Random
) -> None:
    game = (await open_daily(services, player, daily)).game
    assert game.rating
    line, wins = read_printed_moves(game.rating.line), random.random() > 0.1 + weakness / 4
    if wins:
        detours = random.randint(1, 3 + round(_MOST_DETOURS * weakness))
        line = _with_detours(game.history.start, line, detours)
    else:
        line = line[: random.randint(5, 20)]
    later = _at(services, services.now() + timedelta(seconds=random.randint(150, 600)))
    seat = await act(later, player, Line(write_moves(line)))
    if not seat.game.is_over:
        await act(later, player, GiveUp())


def _with_detours(start: Position, line: tuple[Move, ...], count: int) -> tuple[Move, ...]:
    """The line, lengthened at the first place where a card can be moved and moved back."""
    position = start
    for index, move in enumerate(line):
        for there in all_choices(position):
            back = Move(there.card, position.place_of(there.card))
            if there.to != HOME and back.to in position.play(there).destinations(there.card):
                away = History(position).play(there, autoplay=True)
                if len(away.moves) == 1:
                    return line[:index] + (there, back) * count + line[index:]
        position = position.play(move)
    return line


def _at(services: Services, moment: datetime) -> Services:
    return replace(services, now=lambda: moment)
