"""Recording results, and reading leaderboards."""

from dataclasses import dataclass, replace
from datetime import date

from winery.data.installation import read_fact, write_fact
from winery.data.modes import daily as stored
from winery.data.modes.daily import DAILIES, GLOBAL, Board, Daily, Result
from winery.data.players.settings import lock_player
from winery.data.server.activity import winners_among
from winery.data.server.moderation import excluded_from, voided_results
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.play.calendar.days import DAY, Period, day_of, is_open_anywhere, last_closed_everywhere
from winery.play.game.actions import Ability
from winery.play.game.fair_play import gate
from winery.play.game.seats import spectators_seat
from winery.play.modes.base import Seat
from winery.play.modes.daily.scoring import Entry, day_score, total_score
from winery.play.runtime.services import Caller, Services
from winery.words import tr

PAGE = 10
OVERALL = "both"
"""Used in place of a daily's id, for the board of the one score."""
DAYS_KEPT = 14
"""How long a day's own board is kept."""
PRUNED_ON = "boards pruned on"


@dataclass(frozen=True)
class Page:
    number: int
    pages: int
    players: int
    entries: list[Entry]
    own: Entry | None
    has_outsiders: bool = False
    """Whether the global board has someone who is not on this one. `leaderboard` sets it."""


async def record(connection: Connection, result: Result) -> None:
    """Store a result, and update its player's score on every board that it counts for."""
    await lock_player(connection, result.player_id)
    await stored.save_result(connection, result)
    await _rescore(connection, result.player_id, {(period, result.day) for period in Period})


async def rescore(connection: Connection, player_id: int, today: date) -> None:
    """Work out afresh the player's place on every board that is kept."""
    recent = [today + n * DAY for n in range(-DAYS_KEPT, 2)]
    wanted = {(period, day) for period in Period for day in recent}
    await lock_player(connection, player_id)
    # On a month's first two days, the previous month may still be open in some time zone.
    months = {(Period.MONTH, Period.MONTH.before(day)) for day in (today, today - 2 * DAY)}
    await _rescore(connection, player_id, wanted | months)


async def _rescore(
    connection: Connection, player_id: int, periods: set[tuple[Period, date]]
) -> None:
    results = await stored.player_results(connection, player_id)
    void = await voided_results(connection, player_id)
    excluded = await excluded_from(connection, player_id)
    spans = {period.key(day): (period, *period.span(day)) for period, day in periods}
    unmoderated = _totals(results, spans)
    scores: dict[Board, int] = {}
    joined = await stored.joined_on(connection, player_id)
    for server_id in joined.keys() - excluded:
        totals = unmoderated
        if voided_here := {(daily, day) for server, daily, day in void if server == server_id}:
            totals = _totals(
                [one for one in results if (one.daily, one.day) not in voided_here], spans
            )
        for (key, game), total in totals.items():
            *_, last_day = spans[key]
            if game != OVERALL or joined[server_id] <= last_day:  # A table is of members only.
                scores[Board(key, game, server_id)] = total
    await stored.replace_scores(connection, player_id, list(spans), scores)


def _totals(
    results: list[Result], spans: dict[str, tuple[Period, date, date]]
) -> dict[tuple[str, str], int]:
    """Return a player's scores, by period and daily."""
    totals = {}
    for key, (period, first, last) in spans.items():
        within = [one for one in results if first <= one.day <= last]
        for game in {one.daily for one in within}:
            own = [one for one in within if one.daily == game]
            is_a_day = period is Period.TODAY
            totals[key, game] = day_score(own[0]) if is_a_day else sum(one.points for one in own)
        if score := total_score(within):
            totals[key, OVERALL] = score
    return totals


async def rebuild_boards_if_needed(services: Services) -> None:
    """Rebuild every leaderboard from the stored results, if some may be missing.

    An old database lacks some boards, and a clock that was set ahead has deleted
    boards that are still wanted.
    """
    today = day_of(services.now())
    async with services.database.read() as connection:
        pruned_on = await read_fact(connection, PRUNED_ON)
        if pruned_on and date.fromisoformat(pruned_on) <= today:
            return
        players = await stored.players_with_results(connection)
    for start in range(0, len(players), 50):
        async with services.database.write() as connection:
            for player_id in players[start : start + 50]:
                if await stored.player_results(connection, player_id):  # They may have been erased.
                    await rescore(connection, player_id, today)
    async with services.database.write() as connection:
        await write_fact(connection, PRUNED_ON, str(today))


async def read_page(
    connection: Connection,
    daily: Daily | None,
    period: Period,
    day: date,
    server_id: int,
    viewer: int = 0,
    number: int = 1,
    size: int = PAGE,
) -> Page:
    """Read a page of a daily's board, or else of the one score's. Past the end is the last page."""
    board = Board(period.key(day), daily.id if daily else OVERALL, server_id)
    players = await stored.count_above(connection, board)
    pages = max(1, -(-players // size))
    number = min(max(number, 1), pages)
    skip = (number - 1) * size
    rows = await stored.top_scores(connection, board, skip, size)
    own_score = await stored.score_of(connection, board, viewer)
    ranks: dict[int, int] = {}
    for place, (_, score) in enumerate(rows, skip + 1):
        ranks.setdefault(score, place)
    # The first row may tie with an earlier page's, and the viewer may be on another page.
    for edge in {rows[0][1] if rows else None, None if own_score in ranks else own_score}:
        if edge is not None:
            ranks[edge] = 1 + await stored.count_above(connection, board, edge)
    listed = [viewer, *(id_ for id_, _ in rows)]
    names = await stored.names_on(connection, board, listed)
    games = [daily.id] if daily else list(DAILIES)
    winners = await winners_among(connection, listed, games, period.span(day), server_id)
    results = {}
    if daily and period is Period.TODAY:
        results = await stored.results_of(connection, listed, daily.id, day)

    def entry(id_: int, score: int) -> Entry:
        return Entry(ranks[score], id_, names.get(id_), score, results.get(id_), id_ in winners)

    own = None if own_score is None else entry(viewer, own_score)
    return Page(number, pages, players, [entry(*row) for row in rows], own)


async def read_table(
    connection: Connection, server_id: int, period: Period, day: date, limit: int = 50
) -> list[Entry]:
    """Return the top of a server's table for the period around a day, by the one score."""
    return (await read_page(connection, None, period, day, server_id, size=limit)).entries


async def leaderboard(
    services: Services,
    caller: Caller,
    daily: Daily | None,
    period: Period,
    day: date,
    server_id: int,
    number: int = 1,
) -> Page:
    await rebuild_boards_if_needed(services)
    async with services.database.read() as connection:
        page = await read_page(connection, daily, period, day, server_id, caller.id, number)
        everyone = Board(period.key(day), daily.id if daily else OVERALL, GLOBAL)
        if server_id != GLOBAL and await stored.top_scores(connection, everyone, page.players, 1):
            return replace(page, has_outsiders=True)
        return page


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


async def prune_boards(services: Services) -> None:
    """Delete old boards. Two weeks and last month are kept, as a ruling may change who won."""
    await rebuild_boards_if_needed(services)
    now = services.now()
    day = last_closed_everywhere(now)
    async with services.database.write() as connection:
        for period in (Period.TODAY, Period.WEEK):
            await stored.forget_periods(connection, period, period.key(day - DAYS_KEPT * DAY))
        last_month = Period.MONTH.key(Period.MONTH.before(day))
        await stored.forget_periods(connection, Period.MONTH, last_month)
        await write_fact(connection, PRUNED_ON, str(day_of(now)))
