from dataclasses import replace
from datetime import timedelta

import pytest

from tests.dailies import begin, win, win_gentle
from tests.organising import MONDAY, announcements, board, manager
from winery.data.modes.daily import GENTLE_DAILY
from winery.play.modes.daily.deals import daily_deal

pytestmark = pytest.mark.both_databases


def title(shown):
    return shown.text.split("**")[1]


async def test_it_is_the_daily_of_a_new_server(room, one, two):
    first = await one.slash("daily")
    assert (title(first), first.private) == ("Gentle daily, 2 Mar", True)
    assert first.text.splitlines()[1].endswith(" · level 1")
    assert first.rows[-1] == ["Winery daily", "Fortress daily"]
    assert (await two.press(await two.slash("help"), "Daily")).alt == first.alt


async def test_a_days_leaderboard_opens_on_it_and_the_weeks_on_the_one_score(room, one):
    await manager(room)
    await room.wait(days=1)
    (post,) = await room.recaps()
    shown = [await one.slash("leaderboard", period="today"), await one.press(post, "Leaderboard")]
    titles = [board.text.splitlines()[0] for board in shown]
    assert titles == ["## Gentle leaderboard", "## Overall leaderboard"]


async def test_a_lost_main_daily_offers_it_until_it_is_played(one):
    lost = await one.press((await begin(one))[0], "More", "Give up", "Give up")
    assert lost.rows[0] == ["Gentle daily", "Compare"]
    assert title(await one.press(lost, "Gentle daily")) == "Gentle daily, 2 Mar"
    finish = await one.play_par()
    assert finish.rows == [["Compare", "Share"], ["Review", "Winery daily"], ["More"]]
    assert "Gentle daily" not in (await one.slash("daily", game="fortress")).enabled


async def test_it_has_its_own_board_and_counts_for_the_streak_and_the_title(room, one, two):
    await manager(room)
    await win(two)
    for _ in range(2):
        finish = await win_gentle(one)
        await room.wait(days=1)
    assert finish.text.splitlines()[-2] == "🔥 2-day streak"
    stats = await one.slash("stats")
    assert stats.text.splitlines()[-1] == "-# Play on 5 more days this month for a bronze badge."
    assert await board(two, game="gentle", period="week") == ["🥇 one · 200 points"]
    table = ["🥇 one · 200 points", "🥈 two · 100 points"]
    assert await board(two, game="both", period="week") == table
    assert await board(two, game="winery", period="all") == [
        "Nobody has played yet. The top spot is free."
    ]
    await room.wait(days=5, hours=6)
    (told,) = await announcements(room)
    assert told.text.splitlines()[2:4] == table


async def test_importing_it_with_bottom_cards_moved_opens_it_in_private(room, one):
    cards = (await daily_deal(room.services, GENTLE_DAILY, MONDAY)).cards
    piles = list(cards.piles)
    for slot in range(5):
        piles[slot], piles[slot + 5] = piles[slot][1:], piles[slot][:1] + piles[slot + 5]
    pasted = await one.paste(replace(cards, piles=tuple(piles)))
    assert pasted.text.splitlines()[2] == "Those cards are today's Gentle daily."
    assert pasted.private


async def test_it_goes_through_the_fair_play_gate(room, one, two):
    cards = (await daily_deal(room.services, GENTLE_DAILY, MONDAY)).cards
    pasted = await one.paste(replace(cards, piles=cards.piles[::-1]))
    assert pasted.text.splitlines()[2] == "Those cards are today's Gentle daily."
    assert (await one.press(pasted, "Hint")).rows == [["Keep playing", "Hint anyway"]]
    assert "once your result is final" in (await one.slash("review")).text
    await win_gentle(two)
    await two.press(await two.slash("mydata"), "Erase my data", "Erase for good")
    assert title(await two.slash("daily")) == "Gentle practice, 2 Mar 2026"
    assert title(await two.slash("daily", game="winery")) == "Winery daily, 2 Mar"


async def test_a_moderator_can_void_it(room, one):
    admin = await manager(room)
    await win_gentle(one)
    await admin.choose(await admin.slash("moderate", player=one.actor), "Void Gentle, 2 Mar")
    assert await board(admin, game="gentle") == ["Nobody has played yet. The top spot is free."]


@pytest.mark.slow
async def test_the_weekend_has_level_2(room):
    days = [MONDAY + timedelta(days=n) for n in (4, 5)]
    assert [(await daily_deal(room.services, GENTLE_DAILY, day)).rating.level for day in days] == [
        1,
        2,
    ]
