"""Eight weeks of six simulated friends, one of them strong, who play through the real bot.

`FRIENDS_SEEDS=4 pytest -s tests/bot/test_six_friends.py` prints the figures that
docs/measurements.md gives.
"""

import os
from collections import Counter, defaultdict
from random import Random

import pytest

from benchmarks.levels import STRENGTHS, play_deal
from tests.organising import MONDAY, manager
from tests.stocked import made_deals, spare_deals
from tests.timed import run_minute_jobs, send_what_is_due
from winery.data.game.games import load_game
from winery.data.modes.daily import GENTLE_DAILY, MAIN_DAILIES, save_daily_once
from winery.data.players.settings import load_player
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import WINERY
from winery.play.calendar.days import DAY, Period
from winery.play.modes.daily.deals import GENTLE_WEEK, WEEK
from winery.play.modes.daily.standings import read_table
from winery.play.server.champions import hall_of_fame

DAYS = [MONDAY + n * DAY for n in range(8 * 7)]
FRIENDS = {
    "strong": ("expert", 0.85),
    "thoughtful": ("thoughtful", 0.5),
    "patient": ("patient", 0.45),
    "casual": ("casual", 0.45),
    "irregular": ("casual", 0.35),
    "beginner": ("beginner", 0.4),
}
"""Each friend's strength, and the share of days on which they play. The shares add up to three."""
KEEN = 0.25
"""How often someone other than the strong friend improves a win, or goes on to another daily."""


class Friends:
    def __init__(self, room, seed):
        self.room, self.random = room, Random(seed)
        self.people = {name: room.join(name) for name in FRIENDS}
        self.dailies = defaultdict(dict)
        """For each day, the dailies that each friend played."""
        self.won_on = defaultdict(set)
        self.unasked = defaultdict(Counter)
        """For each day, the new messages that nobody asked for, by kind."""

    async def store_deals(self):
        """The shipped spares stand in for the dailies, which would take minutes to make."""
        offset = self.random.randrange(100)
        async with self.room.services.database.write() as connection:
            for number, day in enumerate(DAYS, offset):
                spares = {GENTLE_DAILY: made_deals(WINERY, GENTLE_WEEK[day.weekday()])}
                for daily in MAIN_DAILIES:
                    level = WEEK[day.weekday()]
                    spares[daily] = [d for d in spare_deals(daily.rules) if d.rating.level == level]
                for daily, deals in spares.items():
                    await save_daily_once(connection, daily, day, deals[number % len(deals)])

    async def pass_time(self, **span):
        room = self.room
        await room.wait(**span)
        first = len(room.env.http_requests)
        with room.env.time_context():
            await run_minute_jobs(room.services)
            await send_what_is_due(room.env.bot)
        for request in room.env.http_requests[first:]:
            if request.method == "POST" and request.path.endswith("/messages"):
                text = str(request.json)
                kind = "day" if "## 🍷" in text else "titles" if "## 🏆" in text else "win"
                self.unasked[room.clock().date()][kind] += 1

    async def live_a_day(self, day):
        """From noon to noon, with the friends who come playing in the afternoon."""
        came = [name for name, (_, share) in FRIENDS.items() if self.random.random() < share]
        for name in self.random.sample(came, len(came)):
            await self.visit(name, day)
            await self.pass_time(minutes=30)
        await self.pass_time(hours=7, minutes=-30 * len(came))
        await self.pass_time(hours=17)

    async def visit(self, name, day):
        person, self.dailies[day][name] = self.people[name], []
        for _ in range(3):
            await person.slash("daily")
            daily, won, finish = await self.play(name)
            self.dailies[day][name].append(daily)
            if won:
                self.won_on[name].add(day)
                if "Improve" in finish.enabled and self.is_keen(name):
                    await person.press(finish, "Improve")
                    await self.play(name)
            if not self.is_keen(name):
                return

    def is_keen(self, name):
        return name == "strong" or self.random.random() < KEEN

    async def play(self, name):
        """Play the open game to its end. Gives its daily, whether it was won, and the finish."""
        person = self.people[name]
        async with self.room.services.database.read() as connection:
            game = await load_game(connection, (await load_player(connection, person.id)).game_id)
        history = play_deal(game.history.start, STRENGTHS[FRIENDS[name][0]], self.random)
        if won := history.position.is_won:
            finish = await person.slash("move", moves=write_moves(history.moves))
        else:
            turns = [move for turn in history.turns[:5] for move in turn]
            board = await person.slash("move", moves=write_moves(turns))
            if "Give up" not in board.enabled:
                board = await person.press(board, "More")
            finish = await person.press(board, "Give up", "Give up")
        return game.daily, won, finish

    async def upsets(self, monday):
        """How often one day's play ranks above four days' wins in this week's table."""
        async with self.room.services.database.read() as connection:
            table = await read_table(connection, self.room.guild.id, Period.WEEK, monday)
        week, ranks = {monday + n * DAY for n in range(7)}, {one.name: one.rank for one in table}
        once = [name for name in ranks if sum(name in self.dailies[day] for day in week) == 1]
        steady = [name for name in ranks if len(self.won_on[name] & week) >= 4]
        return sum(ranks[one] <= ranks[other] for one in once for other in steady)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("FRIENDS_SEEDS", "1"))))
async def test_six_friends_play_with_each_other(room, seed):
    await manager(room)
    friends, upsets = Friends(room, seed), 0
    await friends.store_deals()
    for day in DAYS:
        await friends.live_a_day(day)
        if day.weekday() == 6:
            upsets += await friends.upsets(day - 6 * DAY)
    await friends.pass_time(hours=7)

    together = [list(played.values()) for played in friends.dailies.values() if len(played) > 1]
    shared = sum(bool(set.intersection(*map(set, played))) for played in together)
    hall = await hall_of_fame(room.services, room.guild.id, 100)
    titles = Counter(one.name for one in hall if one.period == Period.WEEK)
    lines = {day: kinds["win"] for day, kinds in friends.unasked.items()}
    sent = sum(friends.unasked.values(), Counter())
    visits = sum(map(len, friends.dailies.values()))
    print(
        f"\nSeed {seed}: a shared deal on {shared} of {len(together)} days; weekly titles",
        f"{dict(titles)}; {visits} visits; unasked messages {dict(sent)}",
    )
    assert shared >= 0.9 * len(together)
    assert len(titles) >= 5
    assert upsets == 0
    assert [day for day in DAYS if lines.get(day, 0) > len(friends.dailies[day])] == []
    assert sent["win"] == sum(map(len, friends.won_on.values()))
    assert max(kinds["day"] for kinds in friends.unasked.values()) == 1
    assert sent["titles"] <= 8 + 1  # Each week, and March.
    bodies = [request.json for request in room.env.http_requests if isinstance(request.json, dict)]
    mentions = [(body.get("data") or body).get("allowed_mentions") for body in bodies]
    assert {str(one) for one in mentions if one} == {"{'parse': []}"}
