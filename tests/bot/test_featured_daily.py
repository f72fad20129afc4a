"""Which daily `/winery daily` opens."""

import pytest

from tests.dailies import begin, win, win_gentle
from tests.organising import MONDAY, manager, score, setting
from tests.room import RoomPerson
from tests.stocked import made_deals, spare_deals
from winery.data.modes.daily import GENTLE_DAILY, MAIN_DAILIES, save_daily_once
from winery.engine.rules import WINERY
from winery.play.calendar.days import DAY


@pytest.fixture(autouse=True)
async def _stored_deals(room):
    async with room.services.database.write() as connection:
        for n in range(2):
            day = MONDAY + n * DAY
            await save_daily_once(connection, GENTLE_DAILY, day, made_deals(WINERY, 1)[n])
            for daily in MAIN_DAILIES:
                await save_daily_once(connection, daily, day, spare_deals(daily.rules)[n])


async def opened(person):
    return (await person.slash("daily")).text.split("**")[1].split()[0]


async def played(person, days):
    """A letter for each day back from yesterday: a Main win, a Gentle win, a Loss, or nothing."""
    for ago, letter in enumerate(days, 1):
        if letter != " ":
            daily = "gentle" if letter == "G" else "fortress"
            await score(person, MONDAY - ago * DAY, 80, daily, won=letter != "L")


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("friends", "featured"),
    [
        (["MMM"], "Gentle"),
        (["MMM", "MM", "G", "L"], "Gentle"),
        (["MMM", "MG", "G"], "Winery"),
        (["MMM", "MGL", "G"], "Gentle"),
        (["M", " " * 13 + "M"], "Winery"),
        (["M", " " * 14 + "M"], "Gentle"),
    ],
)
async def test_everyone_gets_the_daily_that_suits_most(room, one, friends, featured):
    people = [room.join(f"p{n}") for n in range(len(friends))]
    for person, days in zip(people, friends, strict=True):
        await played(person, days)
    assert [await opened(person) for person in (people[0], one)] == [featured] * 2


async def test_an_excluded_player_has_no_say(room, one, two):
    admin = await manager(room)
    for person in (one, two):
        await played(person, "M")
    await admin.press(await admin.slash("moderate", player=two.actor), "Exclude")
    assert await opened(one) == "Gentle"


@pytest.mark.both_databases
@pytest.mark.slow
async def test_nothing_changes_it_in_the_course_of_a_day(room, one, two):
    admin = await manager(room)
    assert await opened(one) == "Gentle"
    for person in (one, two):
        await played(person, "MM")
    shown = await admin.choose(await setting(admin, "Featured daily"), "Fortress daily")
    assert "**Featured daily** · Fortress" in shown.text.splitlines()
    await room.restart()
    assert await opened(two) == "Gentle"
    await room.wait(days=1)
    assert await opened(two) == "Fortress"


async def test_a_managers_choice_holds_at_once_if_nobody_has_played_and_can_be_undone(room, one):
    admin = await manager(room)
    await admin.choose(await setting(admin, "Featured daily"), "Fortress daily")
    assert await opened(one) == "Fortress"
    await admin.choose(await setting(admin, "Featured daily"), "Automatic")
    await room.wait(days=1)
    assert await opened(one) == "Gentle"


async def test_outside_a_server_a_players_own_results_decide(room, one, two):
    await played(one, "MG")
    await played(two, "MGG")
    in_dms = [RoomPerson(room, person.actor.user, None) for person in (one, two)]
    assert [await opened(person) for person in in_dms] == ["Winery", "Gentle"]
    assert await opened(one) == "Gentle"


@pytest.mark.slow
async def test_the_others_follow_it(one):
    await win(one)
    order = []
    for _ in range(2):
        order.append(await opened(one))
        await one.play_par()
    assert [*order, await opened(one)] == ["Gentle", "Winery", "Gentle"]


@pytest.mark.slow
async def test_another_attempt_under_way_is_offered_beside_it(room, one):
    _, line = await begin(one)
    moved = await one.slash("move", moves=line.split()[0])
    offer = await one.slash("daily")
    assert offer.rows == [["Finish it", "Gentle daily"]]
    assert (await one.press(offer, "Finish it")).alt == moved.alt
    await one.press(await one.slash("daily"), "Gentle daily")
    await one.play_par()
    assert (await one.slash("daily")).alt == moved.alt
    await room.wait(hours=13)
    offer = await one.slash("daily")
    assert offer.rows == [["Finish it", "Start today's"]]
    assert "**Gentle daily, 3 Mar**" in (await one.press(offer, "Start today's")).text
    assert await opened(one) == "Gentle"


async def test_the_gentle_dailys_proved_par_is_shown_once_it_is_won(one):
    assert "par" not in (await one.slash("daily")).text
    finish = await win_gentle(one)
    assert "Right on par, the shortest win." in finish.text.splitlines()
