from datetime import date, timedelta

import pytest

from tests.dailies import win
from tests.organising import MONDAY, announcements, board, manager, score
from winery.data.modes.daily import FORTRESS_DAILY
from winery.engine.errors import Refusal
from winery.play.modes.daily.compare import podium_game
from winery.play.runtime.services import Caller

DAY = timedelta(days=1)


@pytest.mark.both_databases
async def test_a_week_is_announced_once_across_an_outage_and_restarts(room, one, two):
    await manager(room)
    for n in range(7):
        await score(one, MONDAY + n * DAY, 90 + n)
    for n in range(3):
        await score(two, MONDAY + n * DAY, 80)
        await score(two, MONDAY + n * DAY, 80, "winery")
    await room.wait(days=7, hours=5, minutes=59)
    assert await announcements(room) == []
    await room.wait(minutes=1)
    room.env.inject_error("POST", "/channels/*/messages", status=503)
    assert await announcements(room) == []
    for _ in range(2):
        await room.wait(seconds=2)
        await room.restart()
        (told,) = await announcements(room)
    assert told.text.splitlines() == [
        "## 🏆 one wins the week!",
        "-# Week of 2 March",
        "🥇 one · 470 points",
        "🥈 two · 300 points",
    ]
    await room.wait(days=23)
    assert "one wins the month" in (await announcements(room))[-1].text
    assert (await one.press(told, "Champions")).text.splitlines()[1:] == [
        "👑 one",
        "-# March 2026 · 470 points",
        "🏆 one",
        "-# Week of 2 March · 470 points",
    ]


@pytest.mark.parametrize(("tied", "says"), [(2, "p1 and p0 share"), (12, "12 players share")])
async def test_everyone_who_ties_is_a_champion(room, tied, says):
    admin = await manager(room)
    for n in range(tied):
        await score(room.join(f"p{n}"), MONDAY, 100)
    await score(admin, MONDAY, 20, won=False)
    await room.wait(days=7, hours=6)
    (told,) = await announcements(room)
    assert says in told.text
    assert all(f"p{n}" in told.text for n in range(tied))
    assert "admin" not in told.text
    pages = [await admin.press(told, "Champions")]
    if tied > 10:
        pages.append(await admin.press(pages[0], "Earlier"))
    assert sum(page.text.count("🏆") for page in pages) == tied


async def test_a_podium_game_is_shown_only_once_its_day_has_closed_everywhere(room, one, two):
    await win(one)
    await room.wait(days=1, hours=5, minutes=59)
    assert (await two.press(await two.slash("leaderboard"), "Champions")).all(3) == []
    await room.wait(minutes=1)
    hall = await two.press(await two.slash("leaderboard"), "Champions")
    replay = await two.choose(hall, "🥇 Fortress: one")
    assert "Fortress daily, 2 March 2026" in replay.text
    assert (len(replay.files), replay.enabled) == (1, ["Fortress daily", "Champions"])
    with pytest.raises(Refusal, match="stay private"):
        await podium_game(
            room.services, Caller(two.id, ""), FORTRESS_DAILY, MONDAY + DAY, room.guild.id, 0
        )


@pytest.mark.both_databases
async def test_past_periods_and_both_games(room, one):
    for day, points in ((date(2026, 2, 16), 51), (date(2026, 2, 28), 60), (date(2026, 3, 1), 70)):
        await score(one, day, points)
    await score(one, date(2026, 3, 1), 55, "winery")
    await score(one, MONDAY, 99, "winery")
    totals = {"today": 99, "yesterday": 90, "week": 99, "last-week": 150}
    for period, total in (totals | {"month": 189, "last-month": 111, "all": 300}).items():
        assert await board(one, game="both", period=period) == [f"🥇 one · {total} points"]
    assert await board(one, game="fortress", period="last-week") == ["🥇 one · 130 points"]
    assert await board(one, game="winery", period="yesterday") == [
        "🥇 one · 145 moves · 1 min 30 s"
    ]
    assert await board(one, game="winery", period="last-month") == ["Nobody played."]
