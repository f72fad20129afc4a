"""Thirty members in four zones, over February's end and the American clock change of 8 March.

What should be shown is worked out here from the script of who played what, by the rules
in docs/reference.md.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, partial
from itertools import product
from random import Random
from zoneinfo import ZoneInfo

import pytest

from tests.stocked import spare_deals
from winery.data import tables
from winery.data.modes.daily import DAILIES, save_daily_once
from winery.engine.history import History
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.rules import FORTRESS, WINERY
from winery.engine.taps import all_choices
from winery.play.game.actions import GiveUp, Line, Undo
from winery.play.game.seats import act
from winery.play.modes.daily.attempts import open_daily
from winery.play.players.achievements import read_streak
from winery.play.players.membership import record_visit
from winery.play.players.settings import set_preference, set_zone
from winery.play.runtime.services import Caller
from winery.play.runtime.upkeep import delete_expired
from winery.play.server.settings import set_up

DAY = timedelta(days=1)
DAYS = [date(2026, 2, 23) + n * DAY for n in range(15)]
NOBODY_WINS = date(2026, 3, 4)
ZONES = ("America/Los_Angeles", "Europe/London", "Asia/Kolkata", "Pacific/Auckland")
HABITS = (time(0, 1), time(9), time(22, 50))
"""When each sits down. The last finishes a second game after midnight."""
GAMES = (WINERY, FORTRESS)
ANNOUNCEMENTS = {
    datetime(2026, 3, 1, 18, tzinfo=UTC): ("month", "February 2026", DAYS[:6]),
    datetime(2026, 3, 2, 18, tzinfo=UTC): ("week", "Week of 23 February", DAYS[:7]),
    datetime(2026, 3, 9, 18, tzinfo=UTC): ("week", "Week of 2 March", DAYS[7:14]),
}
deals = cache(spare_deals)


@dataclass(frozen=True)
class Play:
    player: int
    rules: object
    day: date
    begins: datetime
    seconds: int
    line: tuple
    home: int
    undos: int
    assisted: bool

    @property
    def name(self):
        return f"p{self.player}"

    @property
    def ends(self):
        return self.begins + timedelta(seconds=self.seconds)

    @property
    def won(self):
        return self.home == 52

    @property
    def points(self):
        if not self.won:
            return 30 * self.home // 52
        par = deals(self.rules)[DAYS.index(self.day)].rating.par
        return 40 if self.assisted else round(100 * par / len(self.line))

    @property
    def order(self):
        if not self.won:
            return (2, -self.home, -self.player)
        return (self.assisted, len(self.line), self.undos)

    @property
    def brief(self):
        return f"{self.name} ({'assisted' if self.assisted else f'{len(self.line)} moves'})"


@cache
def ways_through(rules, day):
    """Par's line, the cards home after each move, and a place to waste two moves if it has one."""
    deal = deals(rules)[DAYS.index(day)]
    line, history = tuple(read_printed_moves(deal.rating.line)), History(deal.cards)
    homes, detour = [0], None
    for index, move in enumerate(line):
        for there in () if detour else all_choices(history.position):
            away = history.play(there, autoplay=False)
            for back in all_choices(away.position):
                if away.play(back, autoplay=False).position == history.position:
                    detour = index, (there, back)
        history = history.play(move, autoplay=False)
        homes.append(history.position.cards_home)
    return line, homes, detour or (0, ())


def script():
    random, plays = Random(8), []
    for player, day in product(range(1, 31), DAYS):
        keen = player <= 6
        if not keen and random.random() < 0.55:
            continue
        sits = datetime.combine(day, HABITS[player % 3], ZoneInfo(ZONES[player % 4]))
        for turn, rules in enumerate(random.sample(GAMES, 1 + (random.random() < 0.2))):
            line, homes, (at, detour) = ways_through(rules, day)
            if day == NOBODY_WINS or random.random() < (0.05 if keen else 0.3):
                line = line[: random.randint(20, 50)]
                home = homes[len(line)]
            else:
                line, home = line[:at] + detour * random.randint(0, 4) + line[at:], 52
            begins = sits.astimezone(UTC) + timedelta(minutes=55 * turn)
            seconds = 60 * random.randint(2, 30) + player
            undos, assisted = int(random.random() < 0.1), random.random() < 0.1
            plays.append(Play(player, rules, day, begins, seconds, line, home, undos, assisted))
    return sorted(plays, key=lambda play: play.ends)


def post_time(day):
    """07:00 in California."""
    return datetime.combine(day, time(15 if day < date(2026, 3, 8) else 14), UTC)


def expected_post(day, done):
    won = {play.day for play in done if play.won}
    last, run = day if day in won else day - DAY, 0
    while last - run * DAY in won:
        run += 1
    lines = [f"## 🍷 {day:%A} {day.day} {day:%b}"]
    lines += [f"🔥 Server streak: {run} day{'s' * (run > 1)}"] * bool(run)
    for word, one in (("Yesterday", day - DAY), ("Today", day)):
        field = [play for play in done if play.day == one]
        winners = ", ".join(play.brief for play in field if play.won and play.rules == WINERY)
        if lost := sum(not play.won and play.rules == WINERY for play in field):
            winners = f"{winners} · {lost} more played" if winners else f"{lost} played"
        others = ", ".join(
            f"{play.name} (Fortress{' · assisted' * play.assisted})"
            for play in field
            if play.won and play.rules == FORTRESS
        )
        if winners or one == day:
            heading = f"### {word} · Winery daily"
            lines += filter(None, (heading, winners, others and f"-# Other wins: {others}"))
        elif others:
            lines += ["### Yesterday", others]
    return lines


def expected_streak(player, today, done):
    """Its length, and whether a saved day is held."""
    won = {play.day for play in done if play.player == player and play.won}
    run, saved = 0, False
    for day in (day for day in DAYS if day < today or day in won):
        if day in won:
            run += 1
            saved |= run in (7, 14)
        elif saved:
            saved = False
        else:
            run = 0
    return run, saved


def day_score(plays):
    further = max(sum(play.won and not play.assisted for play in plays) - 1, 0)
    return max((play.points for play in plays), default=0) + 20 * further


def expected_announcement(period, title, days, plays):
    """Each of these spans lies within one week."""
    totals = {}
    for name in {play.name for play in plays}:
        own = [play for play in plays if play.name == name]
        by_day = [day_score([play for play in own if play.day == day]) for day in days]
        totals[name] = sum(sorted(by_day)[-5:])
    best = sorted(totals, key=totals.get, reverse=True)[:4]
    assert len({totals[name] for name in best}) == 4, "the script should have no tie here"
    return [
        f"## 🏆 {best[0]} wins the {period}!",
        f"-# {title}",
        *(f"{'🥇🥈🥉'[n]} {name} · {totals[name]} points" for n, name in enumerate(best[:3])),
    ]


def lines_of(message):
    """Without the lead, the celebration and the divisions, which have tests of their own."""
    left_out = ("🏆", "🎉", "**Division", "-# ⬆️")
    return [line for line in message.text.splitlines() if not line.startswith(left_out)]


@pytest.mark.slow
async def test_every_post_streak_and_champion_of_a_fortnight(room):
    plays, done, streaks, games, tie_breaks = script(), [], set(), {}, {}
    callers = {n: Caller(n, f"p{n}", room.guild.id) for n in range(1, 31)}
    room.clock.time = datetime(2026, 2, 22, tzinfo=UTC)
    async with room.services.database.write() as connection:
        for rules, (index, day) in product(GAMES, enumerate(DAYS)):
            await save_daily_once(connection, DAILIES[rules.id], day, deals(rules)[index])
    await set_up(room.services, room.guild.id, zone=ZONES[0], hour=7, featured="winery")
    for n, caller in callers.items():
        await record_visit(room.services, caller)
        await set_preference(room.services, caller, "autoplay", False)
        if n % 4:  # The Californians have the server's.
            await set_zone(room.services, caller, ZONES[n % 4])

    async def begin(play):
        game = (await open_daily(room.services, callers[play.player], DAILIES[play.rules.id])).game
        games[play] = game.id
        assert game.day == play.day

    async def finish(play):
        do = partial(act, room.services, callers[play.player])
        if play.assisted:
            async with room.services.database.write() as connection:
                helped = tables.games.update().filter_by(id=games[play])
                await connection.execute(helped.values(assisted=True))
        if play.undos:
            await do(Line(write_moves(play.line[:1])))
            await do(Undo())
        seat = await do(Line(write_moves(play.line)))
        shown = (seat if play.won else await do(GiveUp())).context
        done.append(play)
        tie_breaks[play] = round(seat.game.seconds), seat.game.id
        done.sort(key=lambda one: (one.order, tie_breaks[one]))
        today = play.ends.astimezone(ZoneInfo(ZONES[play.player % 4])).date()
        streak = expected_streak(play.player, today, done)
        async with room.services.database.read() as connection:
            kept = await read_streak(connection, seat.game.owner_id, today)
        assert (shown.result.points, shown.streak, kept.has_saved_day) == (
            play.points,
            *streak,
        ), play
        streaks.add(streak[0])

    async def the_one_new_message():
        """Nothing is posted a second early, and nothing twice."""
        due, before = room.clock(), len(room.channel.history())
        for seconds, new in ((-1, 0), (0, 1), (0, 1)):
            room.clock.time = due + timedelta(seconds=seconds)
            await room.recaps()
            assert len(room.channel.history()) == before + new, due
        return lines_of(room.see_stored(room.channel.history()[-1]))

    async def post(day):
        assert await the_one_new_message() == expected_post(day, done)
        await delete_expired(room.services)

    async def edited(day):
        await room.tick(seconds=10)
        assert lines_of((await room.recaps())[-1]) == expected_post(day, done)

    async def announcement(*which):
        assert await the_one_new_message() == expected_announcement(*which, plays)

    turn_on = partial(
        set_up, room.services, room.guild.id, channel_id=room.channel.id, tells_wins=False
    )
    events = [
        (post_time(DAYS[0]) - timedelta(hours=1), turn_on),
        *((play.begins, partial(begin, play)) for play in plays),
        *((play.ends, partial(finish, play)) for play in plays),
        *((post_time(day), partial(post, day)) for day in DAYS),
        *((post_time(day + DAY) - timedelta(minutes=1), partial(edited, day)) for day in DAYS),
        *((moment, partial(announcement, *which)) for moment, which in ANNOUNCEMENTS.items()),
    ]
    for room.clock.time, event in sorted(events, key=lambda one: one[0]):
        await event()

    assert max(streaks) == 14, "a saved day should have bridged the day that nobody won"
    assert len({play.points for play in plays if play.won}) > 5
    assert len(room.channel.history()) == len(DAYS) + len(ANNOUNCEMENTS)
