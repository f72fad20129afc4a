"""An excluded champion's titles come back with them, however long they were away."""

import pytest

from tests.bot.test_moderation import look_at
from tests.organising import MONDAY, manager, score
from winery.play.modes.daily.standings import prune_boards
from winery.play.server.champions import hall_of_fame


async def titles(room):
    hall = await hall_of_fame(room.services, room.guild.id, 70)
    return [(one.period, one.name, one.points) for one in hall if not one.rise]


async def crowned(room, *points):
    admin = await manager(room)
    for person, scored in points:
        await score(person, MONDAY, scored)
    await room.wait(days=8)
    await room.recaps()
    return admin


async def wait(room, days):
    await room.wait(days=days)
    await prune_boards(room.services)


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("days", "second", "restored"),
    [(12, 90, ["one"]), (400, 100, ["one", "two"])],
)
async def test_a_title_returns(room, one, two, days, second, restored):
    admin = await crowned(room, (one, 100), (two, second))
    await admin.press(await look_at(admin, one), "Exclude")
    assert await titles(room) == [("week", "two", second)]
    await wait(room, days)
    await admin.press(await look_at(admin, one), "Let them back in")
    assert await titles(room) == [("week", name, 100) for name in restored]


@pytest.mark.slow
async def test_the_best_of_those_let_back_in_has_the_title(room, one, two):
    admin = await crowned(room, (one, 100), (two, 90), (room.join("three"), 80))
    for person in one, two:
        await admin.press(await look_at(admin, person), "Exclude")
    await wait(room, 60)
    held = [await titles(room)]
    for person in two, one:
        await admin.press(await look_at(admin, person), "Let them back in")
        held.append(await titles(room))
    assert held == [[("week", "three", 80)], [("week", "two", 90)], [("week", "one", 100)]]


@pytest.mark.slow
async def test_a_title_whose_win_was_voided_meanwhile_does_not_return(room, one):
    admin = await crowned(room, (one, 100))
    await admin.choose(await admin.press(await look_at(admin, one), "Exclude"), "Void")
    await wait(room, 60)
    await admin.press(await look_at(admin, one), "Let them back in")
    assert await titles(room) == []
