"""Past results for the demo's players, to fill its leaderboards, stats and day's post."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from winery.data.playing.dailies import save_daily_once
from winery.data.records import Deal
from winery.engine.deals import deal
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import WINERY
from winery.play.calendar.days import DAY, day_of
from winery.play.game.actions import GiveUp, Line
from winery.play.game.changes import act
from winery.play.game.dealing import rating_of
from winery.play.modes.daily.attempts import open_daily
from winery.play.players.membership import record_visit
from winery.play.runtime.club import Caller, Club
from winery.solver.calibration import calibration

_DAYS = 13
"""Enough to hold the whole of last week."""


async def play_past_week(club: Club, players: Sequence[Caller]) -> None:
    """They play real games, with the clock turned back and spare deals as the dailies."""
    for player in players:
        await record_visit(_at(club, club.now() - _DAYS * DAY), player)
    for ago, (number, solution) in enumerate(calibration(WINERY).spare_deals[:_DAYS], 1):
        then = club.now() - ago * DAY
        async with club.database.write() as connection:
            cards = Deal(deal(WINERY, number), None, rating_of(solution))
            await save_daily_once(connection, day_of(then), cards)
        for index, player in enumerate(players):
            await open_daily(_at(club, then), player, WINERY)
            later = _at(club, then + timedelta(seconds=200 + 37 * ((ago + 3 * index) % 7)))
            wins = (ago + 2 * index) % 5 != 0
            line = write_moves(solution.line if wins else solution.line[:40])
            await act(later, player, Line(line))
            if not wins:
                await act(later, player, GiveUp())


def _at(club: Club, moment: datetime) -> Club:
    return replace(club, now=lambda: moment)
