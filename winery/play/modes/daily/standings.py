"""Recording results, and reading leaderboards."""

from dataclasses import dataclass
from datetime import date

from winery.data.installation import read_fact, write_fact
from winery.data.modes import daily as stored
from winery.data.modes.daily import GLOBAL, OVERALL, Board, Daily, Entry, Place, Result
from winery.data.players.settings import lock_player
from winery.data.server.moderation import memberships
from winery.data.storage.database import Connection
from winery.play.calendar.days import DAY, Period, day_of, last_closed_everywhere
from winery.play.modes.daily.scoring import day_score, total_score
from winery.play.runtime.services import Caller, Services
from winery.play.server.divisions import place_in_division, week_of
from winery.words import tr_count

PAGE = 10
DAYS_KEPT = 14
"""How long a day's own board is kept."""
NOT_KEPT = tr_count(
    "A day's board is kept for {count} day.", "A day's board is kept for {count} days.", DAYS_KEPT
)
PRUNED_ON = "boards pruned on"


@dataclass(frozen=True)
class Page:
    number: int
    pages: int
    players: int
    entries: list[Entry]
    own: Entry | None
    has_outsiders: bool
    """Whether the global board has someone who is not on this one."""


@dataclass(frozen=True)
class Standing:
    """Where a result stands on its day's board and, in a server, its player in the week."""

    day: Place | None
    week: Place | None = None
    division: int | None = None
    """The division that `week` is a place in, where a rank of 0 means no points yet."""
    beaten: tuple[str, ...] = ()
    """The names of the winners who rank lower, the nearest first."""
    is_void: bool = False


def board_of(daily: str, period: Period, day: date, server_id: int) -> Board:
    return Board(period.key(day), daily, server_id, period.span(day))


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
    tables = {board_of(OVERALL, period, day, GLOBAL) for period, day in periods}
    results = await stored.player_results(connection, player_id)
    worldwide = _scores(results, tables)
    scores = dict(worldwide)
    for server_id, member in (await memberships(connection, player_id)).items():
        here = _scores(member.counted(results), tables) if member.voided else worldwide
        for board, score in here.items():
            came_later = board.daily == OVERALL and member.since > board.span[1]
            if not (member.is_excluded or came_later):  # A table is of members only.
                scores[board._replace(server_id=server_id)] = score
    await stored.replace_scores(connection, player_id, [one.period for one in tables], scores)


def _scores(results: list[Result], tables: set[Board]) -> dict[Board, int]:
    """Return a player's score in each table, and on each daily's own board of the same period."""
    scores = {}
    for table in tables:
        first, last = table.span
        within = [one for one in results if first <= one.day <= last]
        for daily in {one.daily for one in within}:
            own = [one for one in within if one.daily == daily]
            total = day_score(own[0]) if first == last else sum(one.points for one in own)
            scores[table._replace(daily=daily)] = total
        if total := total_score(within):
            scores[table] = total
    return scores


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


async def read_table(
    connection: Connection, server_id: int, period: Period, day: date, limit: int = 50
) -> list[Entry]:
    """Return the top of a server's table for the period around a day, by the one score."""
    return await stored.entries_on(connection, board_of(OVERALL, period, day, server_id), limit)


async def read_standing(
    connection: Connection, result: Result, server_id: int, today: date
) -> Standing:
    player, board = result.player_id, board_of(result.daily, Period.TODAY, result.day, server_id)
    day = await stored.place_on(connection, board, player)
    if server_id == GLOBAL:
        return Standing(day)
    member = None if day else (await memberships(connection, player)).get(server_id)
    if member and (member.is_excluded or not member.counted([result])):
        return Standing(None, is_void=True)
    beaten: tuple[str, ...] = ()
    if result.won and day and day.rank < day.players:
        entries = await stored.entries_on(connection, board)
        beaten = tuple(one.name or "" for one in entries if one.has_won and one.rank > day.rank)
    if found := await place_in_division(connection, week_of(server_id, result.day), player):
        return Standing(day, *found, beaten)
    table = board_of(OVERALL, Period.WEEK, result.day, server_id)
    week = await stored.place_on(connection, table, player) if today <= table.span[1] else None
    return Standing(day, week, None, beaten)


async def leaderboard(
    services: Services,
    caller: Caller,
    daily: Daily | None,
    period: Period,
    day: date,
    server_id: int,
    number: int = 1,
) -> Page:
    """Read a page of a daily's board, or else of the one score's. Past the end is the last page."""
    await rebuild_boards_if_needed(services)
    board = board_of(daily.id if daily else OVERALL, period, day, server_id)
    async with services.database.read() as connection:
        players = await stored.count_on(connection, board)
        pages = max(1, -(-players // PAGE))
        number = min(max(number, 1), pages)
        entries = await stored.entries_on(connection, board, PAGE, (number - 1) * PAGE)
        own = [one for one in entries if one.player_id == caller.id]
        own = own or await stored.entries_on(connection, board, player_id=caller.id)
        everyone = board._replace(server_id=GLOBAL)
        others = board != everyone and await stored.entries_on(connection, everyone, 1, players)
    return Page(number, pages, players, entries, own[0] if own else None, bool(others))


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
