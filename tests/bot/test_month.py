"""Four weeks of 60 simulated members of mixed strength, who play real deals in four time zones.

What the divisions should show is worked out here from the games, by docs/reference.md. With `-s`,
the test prints the figures that docs/measurements.md gives.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import combinations
from random import Random
from zoneinfo import ZoneInfo

import pytest

from benchmarks.levels import STRENGTHS, play_deal
from tests.organising import announcements
from tests.stocked import made_deals, spare_deals
from winery.data import tables
from winery.data.modes.daily import (
    FORTRESS_DAILY,
    GENTLE_DAILY,
    MAIN_DAILIES,
    WINERY_DAILY,
    save_daily_once,
)
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import WINERY
from winery.play import outbox
from winery.play.game.actions import GiveUp, Line
from winery.play.game.seats import act
from winery.play.modes.daily.attempts import open_daily
from winery.play.modes.daily.featured import settle_featured
from winery.play.players.membership import record_visit
from winery.play.players.settings import set_preference, set_zone
from winery.play.posts import EditPost
from winery.play.runtime.services import Caller
from winery.play.server.settings import set_up

DAY, WEEK = timedelta(days=1), timedelta(days=7)
MONDAYS = [date(2026, 3, 2) + n * WEEK for n in range(4)]
DAYS = [MONDAYS[0] + n * DAY for n in range(28)]
ZONES = ("America/Los_Angeles", "Europe/London", "Asia/Kolkata", "Pacific/Auckland")
MAIN_LEVELS = (7, 7, 8, 8, 9, 9, 10)
CASUAL, STRONG = ("beginner", "casual"), ("strong", "expert")
KINDS = [
    *[("expert", 0.9)] * 2,
    *[("strong", 0.9)] * 3,
    *[("thoughtful", 0.6), ("patient", 0.6), ("patient", 0.4)] * 5,
    *[("casual", 0.7), ("beginner", 0.6), ("casual", 0.3), ("beginner", 0.2)] * 10,
]
"""Each member's strength, and the share of days on which they come."""
DAYS_OF_A_REGULAR = 12


@dataclass(frozen=True)
class Played:
    player: int
    day: date
    won: bool
    points: int


def monday_of(day):
    return day - day.weekday() * DAY


def points_for(history, par):
    if not history.position.is_won:
        return 30 * max(one.cards_home for one in history.positions()) // 52
    return max(50, round(100 * par / len(history.moves)))


class Month:
    def __init__(self, room):
        self.room, self.random, self.played = room, Random(21), []
        self.podiums = []

    def score(self, player, monday):
        days = defaultdict(list)
        for one in self.played:
            if one.player == player and monday_of(one.day) == monday:
                days[one.day].append(one)
        scores = [
            max(one.points for one in day) + 20 * max(sum(one.won for one in day) - 1, 0)
            for day in days.values()
        ]
        return sum(min(score, 150) for score in sorted(scores)[-5:])

    def strength(self, player, monday):
        scores = [score for n in (1, 2, 3, 4) if (score := self.score(player, monday - n * WEEK))]
        return round(sum(scores) / len(scores)) if scores else 0

    def players_in(self, monday, *, won=False):
        week = (one for one in self.played if monday_of(one.day) == monday)
        return {one.player for one in week if one.won or not won}

    def rank(self, player, rivals, monday):
        return 1 + sum(self.score(one, monday) > self.score(player, monday) for one in rivals)

    async def divisions(self, monday):
        """Each one's players, as stored."""
        found = defaultdict(list)
        async with self.room.services.database.read() as connection:
            rows = await connection.execute(
                tables.division_places.select().filter_by(monday=monday)
            )
            for row in sorted(rows):
                found[row.division].append(row.player_id)
        return dict(sorted(found.items()))

    async def store_deals(self):
        async with self.room.services.database.write() as connection:
            for day in DAYS:
                gentle = made_deals(WINERY, 1 + (day.weekday() >= 5))
                await save_daily_once(
                    connection, GENTLE_DAILY, day, gentle[DAYS.index(day) % len(gentle)]
                )
                for daily in MAIN_DAILIES:
                    level = MAIN_LEVELS[day.weekday()]
                    graded = [d for d in spare_deals(daily.rules) if d.rating.level == level]
                    await save_daily_once(connection, daily, day, self.random.choice(graded))

    async def visit(self, player, day):
        """They take the daily that they are given, and often the one that its finish offers."""
        services, caller = self.room.services, Caller(player, f"p{player}", self.room.guild.id)
        if not any(one.player == player for one in self.played):
            await set_zone(services, caller, ZONES[player % 4])
            await set_preference(services, caller, "autoplay", False)
            await record_visit(services, caller)
        daily = await settle_featured(services, caller.server_id, day)
        won, is_strong = await self.play(caller, daily, day), KINDS[player - 1][0] in STRONG
        if daily == WINERY_DAILY and not won and self.random.random() < 0.8:
            await self.play(caller, GENTLE_DAILY, day)
        if daily == GENTLE_DAILY and won and (is_strong or self.random.random() < 0.3):
            await self.play(caller, WINERY_DAILY, day)
        if is_strong:
            await self.play(caller, FORTRESS_DAILY, day)
        if any(one.kind != EditPost.kind for one in await outbox.due(services, 99)):
            await self.room.tick()

    async def play(self, caller, daily, day):
        services = self.room.services
        seat = await open_daily(services, caller, daily)
        start, par = seat.game.history.start, seat.game.rating.par
        history = play_deal(start, STRENGTHS[KINDS[caller.id - 1][0]], self.random)
        won = history.position.is_won
        if history.moves:
            seat = await act(services, caller, Line(write_moves(history.moves)))
        if not won:
            seat = await act(services, caller, GiveUp())
        self.played.append(Played(caller.id, day, won, points_for(history, par)))

        monday, shown = monday_of(day), seat.context.standing
        divisions = await self.divisions(monday)
        assert (shown.division is not None) == (len(divisions) > 1)
        if shown.division:
            assert all(6 <= len(players) <= 12 for players in divisions.values())
            rivals = divisions[shown.division]
            rank = self.score(caller.id, monday) and self.rank(caller.id, rivals, monday)
            assert shown.week == (rank, len(rivals))
        return won

    async def announce(self, monday):
        told = (await announcements(self.room))[-1].text.splitlines()
        before, after = await self.divisions(monday), await self.divisions(monday + WEEK)
        now_in = {player: number for number, players in after.items() for player in players}
        expected, all_winners = [], set()
        for number, players in before.items():
            rank = partial(self.rank, rivals=players, monday=monday)
            have_won = [one for one in players if one in self.players_in(monday, won=True)]
            winners = [one for one in have_won if rank(one) == min(map(rank, have_won))]
            was = min(number, len(after))
            up = [one for one in sorted(players, key=rank) if now_in.get(one, was) < was]
            assert number == 1 or set(winners[:2]) <= set(up)
            points = self.score(winners[0], monday)
            expected.append(f"**Division {number}** · 🥇 {listed(winners)} · {points} points")
            expected += [f"-# ⬆️ Moving up: {listed(up)}"] if up else []
            all_winners |= set(winners)
            self.podiums += [one for one in have_won if rank(one) <= 3]
        champion = max(self.players_in(monday), key=partial(self.score, monday=monday))
        assert f"🥇 p{champion} · {self.score(champion, monday)} points" in told[2:5]
        assert told[-len(expected) :] == expected
        assert self.players_in(monday) <= now_in.keys()
        drawn = {one: self.strength(one, monday + WEEK) for one in now_in.keys() - all_winners}
        for weaker, stronger in combinations(sorted(drawn, key=drawn.get), 2):
            assert drawn[weaker] == drawn[stronger] or now_in[stronger] <= now_in[weaker]


def listed(players):
    *others, last = (f"p{player}" for player in players)
    return f"{', '.join(others)} and {last}" if others else last


@pytest.mark.slow
async def test_nearly_everyone_wins_something_and_most_casual_regulars_reach_a_podium(room):
    month, random, events = Month(room), Random(1), []
    room.clock.time = datetime(2026, 2, 28, tzinfo=UTC)
    await month.store_deals()
    await set_up(room.services, room.guild.id, channel_id=room.channel.id)
    for player, (_, attendance) in enumerate(KINDS, 1):
        first_day = random.randrange(21) if player % 5 == 1 and player > 5 else 0
        for day in DAYS[first_day:]:
            if random.random() < attendance:
                at = datetime.combine(day, time(random.randrange(24)), ZoneInfo(ZONES[player % 4]))
                events.append((at.astimezone(UTC), partial(month.visit, player, day)))
    events += [(datetime.combine(day, time(6), UTC), room.recaps) for day in DAYS]
    for monday in MONDAYS:
        settled = datetime.combine(monday + WEEK, time(18), UTC)
        events.insert(0, (settled, partial(month.announce, monday)))
    for room.clock.time, event in sorted(events, key=lambda one: one[0]):
        await event()

    weeks = [len(month.players_in(m, won=True)) / len(month.players_in(m)) for m in MONDAYS]
    days = Counter(player for player, _ in {(one.player, one.day) for one in month.played})
    casual = {n for n, (kind, _) in enumerate(KINDS, 1) if kind in CASUAL}
    regulars = {player for player in casual if days[player] >= DAYS_OF_A_REGULAR}
    placed = regulars & set(month.podiums)
    strongest = sum(KINDS[player - 1][0] in STRONG for player in month.podiums)
    print(f"\n{len(month.played)} games. Won something, by week:", *(f"{n:.0%}" for n in weeks))
    print(f"Regular casual players on a podium: {len(placed)} of {len(regulars)}")
    print(f"Podium places of the strongest five: {strongest} of {len(month.podiums)}")
    sent = Counter(room.see_stored(message).text[:4] for message in room.channel.history())
    assert (sent.pop("## 🍷"), sent.pop("## 🏆")) == (len(DAYS) + 1, len(MONDAYS))
    assert sent.total() < 12, "a win is told only until twelve have played"
    assert sum(weeks) / len(weeks) >= 0.96
    assert len(placed) >= 17 / 19 * len(regulars) > 10
    assert strongest <= 0.18 * len(month.podiums)
