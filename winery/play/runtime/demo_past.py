"""The week so far of the demo's six friends."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from winery.data.modes.daily import GENTLE_DAILY, save_daily_once
from winery.engine.history import History
from winery.engine.moves import HOME, Move
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.position import Position
from winery.engine.rules import WINERY
from winery.engine.taps import all_choices
from winery.play.calendar.days import DAY, day_of
from winery.play.game.actions import GiveUp, Line
from winery.play.game.dealing import choose_deal
from winery.play.game.seats import act
from winery.play.modes.daily.attempts import open_daily
from winery.play.modes.daily.deals import GENTLE_WEEK
from winery.play.players.membership import record_visit
from winery.play.runtime.services import Caller, Services

_THURSDAY = 3
_DAYS = 10
"""From the Monday of last week."""
_MOST_DETOURS = 12


def in_mid_week(services: Services) -> Services:
    """Return the services with their clock turned back to the last Thursday afternoon."""
    now = services.now()
    thursday = (now - ((now.weekday() - _THURSDAY - 1) % 7 + 1) * DAY).replace(hour=16)
    return replace(services, now=lambda: services.now() - (now - thursday))


async def play_past_days(services: Services, players: Sequence[Caller]) -> None:
    """Play real games for the players, with the clock turned back and spare deals as the dailies.

    Those later in the list come less often, lose more and take more moves.
    """
    random = Random(1)
    for player in players:
        await record_visit(_at(services, services.now() - _DAYS * DAY), player)
    for ago in range(_DAYS, -1, -1):
        past = _at(services, services.now() - ago * DAY)
        day = day_of(past.now())
        deal = await choose_deal(past, WINERY, None, GENTLE_WEEK[day.weekday()])
        async with services.database.write() as connection:
            await save_daily_once(connection, GENTLE_DAILY, day, deal)
        for index, player in enumerate(players if ago else ()):
            weakness = index / len(players)
            if random.random() > 0.15 + weakness / 3:
                await _play(past, player, weakness, random, wins=random.random() > weakness / 4)


async def win_today(services: Services, players: Sequence[Caller]) -> None:
    """Win today's gentle daily for each player, a few minutes ago."""
    random, earlier = Random(2), _at(services, services.now() - timedelta(minutes=12))
    for index, player in enumerate(players, 1):
        await _play(earlier, player, index / len(players), random, wins=True)


async def _play(
    services: Services, player: Caller, weakness: float, random: Random, *, wins: bool
) -> None:
    await record_visit(services, player)
    game = (await open_daily(services, player, GENTLE_DAILY)).game
    assert game.rating
    line = read_printed_moves(game.rating.line)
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
