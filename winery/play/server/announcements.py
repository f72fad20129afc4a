"""An announcement of champions once it is posted. Erasing takes a name out, and promotes nobody."""

from itertools import groupby

from winery.data.sending.posts import insert_post
from winery.data.server.announcements import (
    PODIUM,
    Announcement,
    Mention,
    load_announcement,
    save_announcement,
)
from winery.data.server.servers import load_server
from winery.play.calendar.periods import Period
from winery.play.modes.daily.standings import Entry
from winery.play.runtime.club import Club
from winery.play.sending.posts import CHAMPIONS, SeenMessage, record_shown_in
from winery.play.server.champions import PeriodResult
from winery.play.server.divisions.reports import DivisionResult
from winery.play.server.divisions.tables import DivisionEntry


async def record_announced(
    club: Club, result: PeriodResult, message: SeenMessage, *, retried: bool
) -> None:
    """It is edited if it may be an earlier try's, or if someone was erased as it was sent."""
    mentions = [
        Mention(one.player_id, PODIUM, one.rank, one.score, one in result.champions)
        for one in result.podium
    ] + [
        Mention(
            one.player_id, at.number, one.rank, one.score, one in at.winners, one in at.moving_up
        )
        for at in result.divisions
        for one in {*at.winners, *at.moving_up}
    ]
    post_id, subject = (
        club.new_id(),
        Announcement(result.server.id, result.period, result.first_day),
    )
    async with club.database.write() as connection:
        await insert_post(connection, post_id, CHAMPIONS)
        is_whole = await save_announcement(connection, post_id, subject, mentions)
        shown = 0 if is_whole and not retried else None
        await record_shown_in(connection, post_id, shown, message, club.now(), is_new=True)


async def as_announced(club: Club, post_id: int) -> PeriodResult:
    async with club.database.read() as connection:
        subject, names = await load_announcement(connection, post_id)
        server = await load_server(connection, subject.server_id)
    podium = {
        Entry(one.rank, one.player_id, name, one.score, None): one.is_winner
        for one, name in sorted(names.items(), key=lambda one: (one[0].rank, -one[0].player_id))
        if one.division == PODIUM
    }
    divisions = []
    for number, mentions in groupby(names, lambda one: one.division):
        entries = {
            one: DivisionEntry(one.rank, one.player_id, names[one], one.score, one.is_winner)
            for one in mentions
        }
        winners = [entry for one, entry in entries.items() if one.is_winner]
        moving_up = [entry for one, entry in entries.items() if one.moves_up]
        if number != PODIUM:
            divisions.append(DivisionResult(number, winners, moving_up))
    champions = [entry for entry, is_champion in podium.items() if is_champion]
    period = Period(subject.period)
    return PeriodResult(server, period, subject.first_day, list(podium), champions, divisions)
