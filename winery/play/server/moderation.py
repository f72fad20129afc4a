"""Voiding a result or excluding a player, in one server only. The caller checks permissions."""

from dataclasses import dataclass
from datetime import date

from winery.data.game.games import load_game
from winery.data.modes.daily import Daily, Result, player_results
from winery.data.server import moderation
from winery.data.server.moderation import Membership, Ruling, RulingKind
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY, day_of, last_closed_everywhere, open_days
from winery.play.modes.daily.standings import DAYS_KEPT, rescore
from winery.play.players.zones import today_for
from winery.play.posts import day_changed
from winery.play.runtime.services import Caller, Services
from winery.play.server.champions import follow_ruling
from winery.play.server.divisions import place_player
from winery.words import tr

_MOST_RESULTS = 25
"""It is as many as a menu holds."""
_MOST_RULINGS = 8


@dataclass(frozen=True)
class ReportedResult:
    result: Result
    typed: int
    """The most moves that were typed as one line."""
    voided: bool


@dataclass(frozen=True)
class PlayerReport:
    member: Membership
    results: list[ReportedResult]
    """The latest first."""
    log: list[Ruling]


async def report_on(services: Services, server_id: int, player_id: int) -> PlayerReport:
    since = day_of(services.now()) - (DAYS_KEPT - 2) * DAY
    async with services.database.read() as connection:
        member, found = await _member(connection, server_id, player_id), []
        for result in (await player_results(connection, player_id, since))[::-1][:_MOST_RESULTS]:
            game, voided = await load_game(connection, result.game_id), not member.counted([result])
            found.append(ReportedResult(result, game.typed if game else 0, voided))
        log = await moderation.latest_rulings(connection, server_id, player_id, _MOST_RULINGS)
    return PlayerReport(member, found, log)


async def server_log(services: Services, server_id: int) -> tuple[list[Ruling], list[str]]:
    """Return the latest rulings, and the names of everyone who is excluded."""
    async with services.database.read() as connection:
        log = await moderation.latest_rulings(connection, server_id, None, 2 * _MOST_RULINGS)
        return log, await moderation.excluded_names(connection, server_id)


async def known_players(services: Services, server_id: int) -> list[tuple[int, str]]:
    async with services.database.read() as connection:
        return await moderation.known_players(connection, server_id)


async def _member(connection: Connection, server_id: int, player_id: int) -> Membership:
    if not (member := (await moderation.memberships(connection, player_id)).get(server_id)):
        raise Refusal(tr("They have not played here, so there is nothing to moderate."))
    return member


async def rule(
    services: Services,
    moderator: Caller,
    player_id: int,
    what: RulingKind,
    result: tuple[Daily, date] | None = None,
) -> None:
    """Make a ruling, log it, and bring the boards, titles and posts into line with it."""
    now, server_id = services.now(), moderator.server_id or 0
    about: dict[str, object] = {"server_id": server_id, "player_id": player_id}
    days = {last_closed_everywhere(now), *open_days(now)}
    if result:
        about |= {"daily": result[0].id, "day": result[1]}
        days.add(result[1])
    async with services.database.write() as connection:
        await _member(connection, server_id, player_id)
        if not await moderation.apply(connection, what, **about):
            return
        by = {"id": services.new_id(), "at": now, "moderator_id": moderator.id}
        await moderation.log_ruling(connection, what=what, **about, **by)
        await rescore(connection, player_id, day_of(now))
        await place_player(connection, player_id, await today_for(connection, player_id, now), now)
        await follow_ruling(connection, server_id, player_id, day_of(now))
        for day in sorted(days):
            await day_changed(connection, player_id, day, now)
