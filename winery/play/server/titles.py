"""The titles of excluded players, which are kept out of sight until they are let back in."""

from datetime import date

from winery.data.playing.dailies import player_results
from winery.data.server import champions
from winery.data.server.moderation import voided_results
from winery.data.storage.database import Connection
from winery.play.calendar.periods import Period
from winery.play.modes.daily.scoring import combined_points


async def rescore_hidden_titles(
    connection: Connection, server_id: int, period: Period, first: date
) -> None:
    """One of their results may have been voided or restored. Without a win they have no points."""
    last = period.span(first)[1]
    for player_id in await champions.excluded_champions(connection, server_id, period, first):
        void = await voided_results(connection, player_id)
        counted = [
            one
            for one in await player_results(connection, player_id)
            if first <= one.day <= last
            and one.is_main
            and (server_id, one.rules, one.day) not in void
        ]
        points = combined_points(counted) if any(one.won for one in counted) else 0
        await champions.set_points(connection, server_id, period, first, player_id, points)
