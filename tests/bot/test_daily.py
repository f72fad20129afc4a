import asyncio
import json
import re
import time
from dataclasses import replace
from datetime import date

import pytest

from tests.dailies import begin, todays_deal, win
from winery.data import tables
from winery.data.modes.daily import FORTRESS_DAILY
from winery.data.players.personal_data import OWNED
from winery.data.storage.database import open_database
from winery.engine.notation.descriptions import describe_position
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.rules import FORTRESS
from winery.play.calendar.days import DAY
from winery.play.modes.daily import deals
from winery.play.modes.daily.attempts import open_daily
from winery.play.players import fingerprints
from winery.play.runtime.services import Caller
from winery.solver.answers import Difficulty

MONDAY = date(2026, 3, 2)

pytestmark = pytest.mark.both_databases


async def board_of(person, **options):
    return (await person.slash("leaderboard", game="fortress", **options)).plain


async def test_everyone_gets_the_same_private_deal_and_one_attempt_across_servers(one, two):
    board, line = await begin(one)
    assert board.private
    assert "Fortress daily, 2 Mar" in board.text
    assert board.text.splitlines()[1].endswith(" · level 7")
    assert (await begin(two.elsewhere()))[0].alt == board.alt
    moved = await one.slash("move", moves=line.split()[0])
    assert moved.private
    assert (await begin(one.elsewhere()))[0].alt == moved.alt != board.alt


async def test_asking_five_times_at_once_makes_one_attempt(room):
    seats = await asyncio.gather(
        *(open_daily(room.services, Caller(1, "a"), FORTRESS_DAILY) for _ in range(2))
    )
    seats += await asyncio.gather(
        *(open_daily(room.services, Caller(2, "b"), FORTRESS_DAILY) for _ in range(5))
    )
    assert len({seat.game.id for seat in seats}) == 2
    assert len({seat.game.history.start for seat in seats}) == 1


async def test_the_week_rises_from_easy_to_expert(room):
    week = [
        await deals.daily_deal(room.services, FORTRESS_DAILY, MONDAY + n * DAY) for n in range(7)
    ]
    assert [d.rating.level for d in week] == [7, 7, 8, 8, 9, 9, 10]


@pytest.mark.slow
async def test_the_seed_decides_the_deal_and_each_installation_makes_its_own(room, tmp_path):
    async def deal_of(name, seed):
        async with open_database(f"sqlite:///{tmp_path}/{name}.db") as database:
            services = replace(room.services, database=database, daily_seed=seed)
            return await deals.daily_deal(services, FORTRESS_DAILY, MONDAY)

    assert await deal_of("a", "shared") == await deal_of("b", "shared")
    assert await deal_of("c", "") != await deal_of("d", "")


@pytest.mark.slow
async def test_deals_are_prepared_ahead_and_no_later_solver_changes_them(room, one, monkeypatch):
    await deals.prepare_dailies(room.services)
    for _ in range(6):
        await room.chore()
    today = await todays_deal(room)
    monkeypatch.setattr(room.solver, "submit", None)
    await room.wait(days=1)
    await room.restart()
    assert (await begin(one))[0].alt != describe_position(today.cards)
    past = await one.slash("daily", game="fortress", date="yesterday")
    assert past.alt == describe_position(today.cards)


async def test_the_finish_gives_par_rank_streak_and_the_next_deal(room, one, two):
    await win(two)
    finish = await win(one, undos=1)
    assert "Right on par" in finish.text
    assert "**#2** of 2 here · 100 points" in finish.text
    assert finish.text.splitlines()[-2:] == [
        "🔥 1-day streak",
        "-# The next daily comes <t:1772496000:R>.",
    ]
    shared = await one.press(finish, "Share")
    assert not shared.private
    assert shared.text.splitlines()[1:3] == [
        "🍷 Won in 87 moves, right on par · 1 undo",
        "🟩" * 10 + " 100 points",
    ]
    assert not re.search("[♣♦♥♠#]", shared.text)
    assert not shared.files
    assert "Won in" in (await two.press(shared, "Fortress daily")).text


async def test_the_first_win_is_the_only_result_and_one_streak_step(room, one):
    old, line = await begin(one)
    await one.slash("show")
    await one.slash("move", moves=line)
    await one.slash("undo")
    await one.slash("move", moves=line)
    await room.restart()
    assert "1-day streak" in (await one.press(old, "Hint")).text
    assert "100 points" in await board_of(one, period="all")


async def test_begun_before_midnight_and_won_after_counts_for_the_day_it_was_dealt(room, one):
    await room.wait(hours=11, minutes=59)
    board, line = await begin(one)
    await room.wait(minutes=2)
    offer = await one.slash("daily", game="fortress")
    assert offer.rows == [["Finish it", "Start today's"]]
    assert (await one.press(offer, "Start today's")).alt != board.alt
    assert (await one.press(offer, "Finish it")).alt == board.alt
    finish = await one.slash("move", moves=line)
    assert "daily, 2 Mar" in finish.text
    assert "2 min 0 s" in finish.text
    table = await one.press(finish, "Compare", "Leaderboard")
    assert table.text.splitlines()[1].startswith("-# 2 Mar ")
    assert (await board_of(one)).splitlines()[2] == "`#1` **one** (you) · 0 cards home"
    assert "2-day streak" in (await win(one)).text


async def test_a_win_after_the_day_has_closed_does_not_count(room, one):
    _, line = await begin(one)
    await room.wait(hours=18)
    assert "after its day had closed" in (await one.slash("move", moves=line)).text
    assert re.findall(r"(\d+) points", await board_of(one, period="week")) == ["0"]


async def test_a_past_day_is_unranked(room, one):
    board = await one.slash("daily", game="fortress", date="1 March")
    assert "practice, 1 Mar 2026" in board.text
    line = (await deals.daily_deal(room.services, FORTRESS_DAILY, MONDAY - DAY)).rating.line
    assert "streak" not in (await one.slash("move", moves=line)).text
    assert "Nobody has played" in await board_of(one, period="all")
    assert "in the future" in (await one.slash("daily", date="tomorrow")).text


@pytest.mark.parametrize("zone", ["America/New_York", "Pacific/Auckland"])
async def test_the_hosts_zone_and_its_clock_change_do_not_matter(room, one, monkeypatch, zone):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        await room.wait(days=5, hours=11)
        for step, day in enumerate((7, 8, 9), 1):
            finish = await win(one)
            assert f"daily, {day} Mar" in finish.text
            assert f"{step}-day streak" in finish.text
            await room.wait(days=1)
    time.tzset()


async def test_a_hint_warns_first_and_an_assisted_win_ranks_below(one, two):
    board, line = await begin(one)
    warning = await one.press(board, "Hint")
    assert "marks your result assisted" in warning.text
    assert "assisted" not in (await one.press(warning, "Keep playing")).text
    assert "Winnable" in (await one.press(await one.slash("hint"), "Hint anyway")).text
    assert "40 points" in (await one.slash("move", moves=line)).text
    assert "**#1** of 2" in (await win(two, undos=2)).text


async def test_a_live_daily_is_never_public_and_its_review_waits(one):
    _, line = await begin(one)
    assert "once your result is final" in (await one.slash("review")).text
    export = await one.slash("export")
    assert export.private
    assert "#" not in export.text.removeprefix("## ").replace("-# ", "")
    finish = await one.slash("move", moves=line)
    review = await one.press(finish, "Review")
    for screen in (
        review,
        await one.press(finish, "More", "Replay"),
        await one.press(review, "Solution"),
    ):
        assert screen.private


async def test_dealing_or_importing_the_same_cards_leads_to_the_daily(room, one, two, solver):
    daily = await todays_deal(room)
    secret = await fingerprints.installation_secret(room.services)
    seed = fingerprints.sign(secret, "deal", "fortress", MONDAY)
    number, _ = solver.submit("find_daily", FORTRESS, Difficulty.EASY, seed).result()
    played = daily.cards.after(read_printed_moves(daily.rating.line)[:45])
    for board in (
        await one.slash("new", game="fortress", deal=number),
        await two.paste(replace(played, piles=played.piles[::-1])),
    ):
        assert board.private
        assert "Fortress daily" in board.text
    await room.wait(hours=30)
    assert f"#{number}" in (await one.slash("new", game="fortress", deal=number)).text


async def test_those_who_did_not_win_rank_by_the_most_cards_they_had_home(one, two):
    await begin(two)
    _, line = await begin(one)
    board = await one.slash("move", moves=" ".join(line.split()[:45]))
    finish = await one.press(board, "More", "Restart", "More", "Give up", "Give up")
    best = re.search(
        r"Your best was (\d+) cards home, and that counts.\n\*\*#1\*\* of 2 here", finish.text
    )[1]
    assert f"{best} of 52 cards home" in (await one.press(finish, "Share")).text
    assert re.search(
        r"`#1` \*\*one\*\* \(you\) · [1-9]\d* cards home\n`#2` two · 0 cards home",
        await board_of(one),
    )


async def test_a_name_is_global_only_by_choice_which_the_global_board_offers(one, two):
    await win(one)
    assert "Anonymous" in await board_of(two, scope="global")
    named = await one.press(
        await one.slash("leaderboard", game="fortress", scope="global"), "Name me"
    )
    assert (named.text.splitlines()[2], "Name me" in named.enabled) == (
        "🥇 **one** (you) · 87 moves · 0 s",
        False,
    )
    assert "🥇 one" in await board_of(two, scope="global")


async def test_a_player_is_on_a_servers_board_once_they_have_used_the_bot_there(one, two):
    await win(one.elsewhere())
    assert "Nobody has played" in await board_of(two)
    await one.slash("rules")
    assert "🥇 one" in await board_of(two)


async def test_points_add_up_over_weeks_months_and_all_time(room, one):
    for wait in (0, 1, 6, 28):
        await room.wait(days=wait)
        await win(one)
        if wait == 6:
            totals = [await board_of(one, period=period) for period in ("week", "month")]
    totals += [await board_of(one, period=period) for period in ("month", "all")]
    assert [re.search(r"(\d+) points", text)[1] for text in totals] == ["100", "300", "100", "400"]


async def test_stats_count_games_streaks_and_moves_over_par(room, one, two):
    for _ in range(2):
        await win(one)
        await room.wait(days=1)
    await one.press(await one.slash("new", deal=1), "8♦")
    stats = await two.slash("stats", player=one.actor)
    assert stats.text.splitlines()[1:4] == [
        "**Winery** · won 0 of 1 · now level 1",
        "**Fortress** · won 2 of 2 · now level 6",
        "**Dailies** · won 2 of 2 · best streak 2 days",
    ]
    assert stats.alt == (
        "A calendar of dailies won. Games won in a row: 2. Daily streak: 2 days. "
        "A win takes 0.0 moves more than par, on average."
    )
    assert "not played here" in (await one.slash("stats", player=room.join("three").actor)).text


async def test_my_data_is_downloaded_then_erased_without_buying_a_second_attempt(room, one, two):
    await win(one)
    await one.choose(await one.slash("settings"), "Name on the global board")
    await win(two)
    screen = await one.slash("mydata")
    kept = json.loads(screen.files["winery-data.json"])
    assert kept["results"][0]["points"] == 100
    assert kept["games"][0]["rating"]["verdict"] == "winnable"
    assert str(two.id) not in json.dumps(kept)
    screen = await one.press(
        screen, "Erase my data", "Keep my data", "Erase my data", "Erase for good"
    )
    assert "erased" in screen.text
    assert not any(json.loads((await one.slash("mydata")).files["winery-data.json"]).values())
    for scope in ("server", "global"):
        assert "1 player\n" in await board_of(two, scope=scope)
    assert "Unranked" in (await begin(one))[0].text
    await room.wait(days=1)
    assert "1-day streak" in (await win(one)).text


def test_every_table_is_either_erased_with_its_owner_or_about_nobody():
    about_nobody = {
        "facts",
        "race_cards",
        "race_puzzles",
        "day_posts",
        "crownings",
        "announcements",
        "race_keys",
        "featured_dailies",
        "outages",
        "division_weeks",
        "puzzle_stock",
        "daily_puzzles",
        "done_once",
        "stock",
        "dailies",
        "servers",
        "fingerprints",
        "races",
        "race_nights",
        "challenges",
        "posts",
    }
    assert {column.table.name for column in OWNED} == set(tables.metadata.tables) - about_nobody


async def test_the_time_zone_is_asked_for_once_and_can_be_typed(room, one, two):
    finish = await one.choose(await win(one), "Mon 04:00")
    assert finish.text.splitlines()[1] == "Your days now turn at midnight in Los Angeles."
    assert (finish.all(3), len((await win(two)).all(3))) == ([], 1)
    await room.wait(days=1)
    assert (await win(two)).all(3) == []
    assert (
        "**Time zone** · Tue 17:30 · Kolkata"
        in (await two.slash("settings", timezone="mumbai")).text
    )
    suggested = await two.actor.autocomplete(two.channel, "winery settings", "timezone", "toron")
    assert [choice["value"] for choice in suggested] == ["America/Toronto"]


async def test_a_public_leaderboard_reads_right_to_everyone(one, two):
    await win(one)
    assert [(await board_of(who)).splitlines()[2:] for who in (one, two)] == [
        ["🥇 one · 87 moves · 0 s"]
    ] * 2
