import re
from datetime import date

import pytest

from tests.room import RoomPerson
from tests.shown import SELECT
from winery.data.modes.daily import Result
from winery.data.server.settings import save_member
from winery.play.modes.daily.standings import record

TODAY = date(2026, 3, 2)

pytestmark = pytest.mark.both_databases


async def enter(room, entrants):
    """Each is an id, a name and the moves they won in."""
    async with room.services.database.write() as connection:
        for player_id, name, moves in entrants:
            await save_member(connection, player_id, room.guild.id, name)
            result = Result(player_id, "winery", TODAY, 1, True, False, 52, moves, 1234, 99_999, 50)
            await record(connection, result)


@pytest.mark.parametrize("tied", [0, 1, 26, pytest.param(500, marks=pytest.mark.slow)])
async def test_any_number_of_tied_players_fit_and_my_own_rank_is_shown(room, one, tied):
    await enter(room, [(n, "*" * 32, 80) for n in range(1, tied + 1)] + [(one.id, "one", 90)])
    board = await one.slash("leaderboard")
    assert board.text.count("🥇") == min(tied, 10) + (tied == 0)
    rank = {0: "🥇", 1: "🥈"}.get(tied, f"`#{tied + 1}`")
    assert board.text.splitlines()[-1].startswith(f"{rank} one · 90 moves")


async def test_a_tie_keeps_its_rank_across_pages(room, one, two):
    await enter(room, [(n, f"p{n}", 80 + (n > 8) + (n > 12)) for n in range(1, 15)])
    first = await one.slash("leaderboard")
    second = await one.press(first, "Next")
    assert second.id == first.id
    assert re.findall(r"`#(\d+)`", second.text) == ["9", "9", "13", "13"]
    assert "Next" not in second.enabled
    copy = await two.press(second, "Previous")
    assert copy.private
    assert "50 points" in (await two.choose(copy, "This month")).text
    assert "Nobody has played" in (await one.press(second, "Fortress")).text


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
    shown = re.search("🥇 (.*?) · 80", (await one.slash("leaderboard")).text)[1]
    assert re.sub(r"\\(.)|\u200b", r"\1", shown) == name
    assert not re.search(r"[*`<\[|_#]|@\w|\.co|://|:cat", re.sub(r"\\.", "", shown))


async def test_a_right_to_left_name_cannot_reorder_its_line(room, one):
    await enter(room, [(1, "\u202eשלום", 80)])
    assert "🥇 \u2068שלום\u2069 · 80" in (await one.slash("leaderboard")).text


async def test_a_leader_who_has_left_is_still_named(room, one, two):
    await enter(room, [(two.id, "two", 80)])
    room.guild.remove_member(two.actor)
    assert "🥇 two" in (await one.slash("leaderboard")).text


async def test_the_global_board_is_private_and_is_what_a_dm_shows(room, one):
    assert (await one.press(await one.slash("leaderboard"), "Global")).private
    alone = RoomPerson(room, room.env.create_user("alone"), None)
    assert "everyone" in (await alone.slash("leaderboard")).text
    assert "not a server" in (await alone.slash("leaderboard", scope="server")).text


async def test_the_menu_names_the_period_of_a_board_opened_by_its_date(room, one):
    finish = await one.press(await one.slash("daily"), "More", "Give up", "Give up")
    for named in (["Today"], ["Yesterday"], []):
        [menu] = (await one.press(finish, "Leaderboard")).all(SELECT)
        assert [option["label"] for option in menu["options"] if option.get("default")] == named
        await room.wait(days=1)
