import re

import pytest

from tests.organising import MONDAY, board, score
from tests.room import RoomPerson
from tests.shown import SELECT
from winery.data.modes.daily import Result
from winery.data.server.settings import save_member
from winery.play.calendar.days import DAY
from winery.play.modes.daily.standings import record

pytestmark = pytest.mark.both_databases


async def enter(room, entrants):
    """Each is an id, a name and the moves they won in."""
    async with room.services.database.write() as connection:
        for player_id, name, moves in entrants:
            await save_member(connection, player_id, room.guild.id, name)
            result = Result(
                player_id, "winery", MONDAY, 1, True, False, 52, moves, 1234, 99_999, 50
            )
            await record(connection, result)


@pytest.mark.parametrize("tied", [0, 1, 26, pytest.param(500, marks=pytest.mark.slow)])
async def test_any_number_of_tied_players_fit_and_my_own_rank_is_shown(room, one, tied):
    await enter(room, [(n, "*" * 32, 80) for n in range(1, tied + 1)] + [(one.id, "one", 90)])
    shown = await one.slash("leaderboard", game="winery")
    assert shown.text.count("🥇") == min(tied, 10) + (tied == 0)
    rank = {0: "🥇", 1: "🥈"}.get(tied, f"`#{tied + 1}`")
    assert shown.text.splitlines()[-1].startswith(f"{rank} one · 90 moves")


async def test_a_tie_keeps_its_rank_across_pages(room, one, two):
    await enter(room, [(n, f"p{n}", 80 + (n > 8) + (n > 12)) for n in range(1, 15)])
    first = await one.slash("leaderboard", game="winery")
    second = await one.press(first, "Next")
    assert second.id == first.id
    assert re.findall(r"`#(\d+)`", second.text) == ["9", "9", "13", "13"]
    assert "Next" not in second.enabled
    copy = await two.press(second, "Previous")
    assert copy.private
    assert "50 points" in (await two.choose(copy, "This month")).text
    assert "Nobody has played" in (await one.choose(second, "Fortress")).text


@pytest.mark.parametrize(
    "name",
    [
        "**b**",
        "`x`",
        "<@1>",
        "@everyone",
        "[a](http://b.co)",
        "b.co/x",
        "# h",
        "||s||",
        ":cat:",
        "a_b_",
    ],
)
async def test_a_name_is_shown_as_written(room, one, name):
    await enter(room, [(1, name, 80)])
    shown = re.search("🥇 (.*?) · 80", (await one.slash("leaderboard", game="winery")).text)[1]
    assert re.sub(r"\\(.)|\u200b", r"\1", shown) == name
    assert not re.search(r"[*`<\[|_#]|@\w|\.co|://|:cat", re.sub(r"\\.", "", shown))


async def test_a_right_to_left_name_cannot_reorder_its_line(room, one):
    await enter(room, [(1, "\u202eשלום", 80)])
    assert "🥇 \u2068שלום\u2069 · 80" in (await one.slash("leaderboard", game="winery")).text


async def test_a_leader_who_has_left_is_still_named(room, one, two):
    await enter(room, [(two.id, "two", 80)])
    room.guild.remove_member(two.actor)
    assert "🥇 two" in (await one.slash("leaderboard", game="winery")).text


async def test_the_global_board_is_private_and_is_what_a_dm_shows(room, one):
    async with room.services.database.write() as connection:
        await record(connection, Result(1, "gentle", MONDAY, 1, True, points=50))
    assert (await one.press(await one.slash("leaderboard"), "Global")).private
    assert "Global" not in (await one.slash("leaderboard", game="winery")).enabled
    alone = RoomPerson(room, room.env.create_user("alone"), None)
    assert "everyone" in (await alone.slash("leaderboard")).text
    assert "not a server" in (await alone.slash("leaderboard", scope="server")).text


async def test_the_menu_names_the_period_of_a_board_opened_by_its_date(room, one):
    await one.press(await one.slash("daily"), "More", "Give up", "Give up")
    for named in (["Today"], ["Yesterday"], []):
        [_, menu] = (await one.press(await one.slash("show"), "Compare", "Leaderboard")).all(SELECT)
        assert [option["label"] for option in menu["options"] if option.get("default")] == named
        await room.wait(days=1)


async def test_it_opens_on_the_weeks_table_with_three_buttons(room, one, two):
    await score(one, MONDAY, 80, "gentle")
    await score(one, MONDAY, 60, "fortress")
    await score(two, MONDAY, 90, "winery")
    await score(room.join("looked"), MONDAY, 0, won=False)
    table = await one.slash("leaderboard")
    assert (table.private, table.text.splitlines()) == (
        False,
        [
            "## Overall leaderboard",
            "-# Week of 2 Mar · this server · 2 players",
            "🥇 one · 100 points",
            "🥈 two · 90 points",
        ],
    )
    assert table.enabled == ["Today's daily", "Scoring", "Champions"]
    assert (await one.slash("leaderboard", game="both")).text == table.text
    assert (await two.press(await two.slash("help"), "Leaderboard")).text.splitlines()[2:] == [
        "🥇 one · 100 points",
        "🥈 **two** (you) · 90 points",
    ]


async def test_a_public_table_only_counts_someone_who_has_not_won(one, two):
    await score(one, MONDAY, 80)
    await score(two, MONDAY, 11, won=False)
    public = await one.slash("leaderboard", game="fortress", period="week")
    assert (public.private, public.text.splitlines()[3:]) == (False, ["-# 1 more played."])
    for table in (await one.slash("leaderboard"), await one.choose(public, "Overall")):
        assert (table.private, table.text.splitlines()[3:]) == (False, ["-# 1 more played."])
    own = await two.slash("leaderboard")
    assert (own.private, own.text.splitlines()[3:]) == (True, ["`#2` **two** (you) · 11 points"])


@pytest.mark.parametrize("game", ["both", "fortress"])
async def test_a_public_page_with_no_winner_counts_the_rest(room, one, game):
    for n in range(13):
        await score(room.join(f"p{n}"), MONDAY, 80 if n < 10 else 11, won=n < 10)
    second = await one.press(await one.slash("leaderboard", game=game), "Next")
    assert (second.private, second.text.splitlines()[2:]) == (False, ["-# 3 more played."])


async def test_a_division_asked_for_by_the_month_says_that_it_is_the_weeks(room, one):
    for n in range(12):
        await score(room.join(f"p{n}"), MONDAY, 80)
    month = (await one.slash("leaderboard", scope="division", period="month")).text.splitlines()
    assert month.pop(2) == "-# Divisions are played by the week, so this is this week's."
    assert month == (await one.slash("leaderboard", scope="division")).text.splitlines()


async def test_a_better_result_replaces_the_first_on_every_board(one):
    await score(one, MONDAY, 70)
    await score(one, MONDAY, 90)
    shown = {
        (await board(one, game=game, period=period, scope=scope))[0].split(" · ")[1]
        for game in ("both", "fortress")
        for period in ("today", "week", "month", "all")
        for scope in ("server", "global")
    }
    assert shown == {"90 points", "110 moves"}


async def test_a_newcomer_brings_this_weeks_score_but_not_last_weeks(room, one, two):
    async with room.services.database.write() as connection:
        for day in (MONDAY - DAY, MONDAY):
            await record(connection, Result(two.id, "gentle", day, 1, True, points=90))
    await score(one, MONDAY - DAY, 60)
    assert await board(two) == ["🥇 two · 90 points"]
    assert await board(one, period="last-week") == ["🥇 one · 60 points"]
