"""A race night that repeats every week. The room's clock starts on Monday 2 March at noon."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import discord
import pytest

from tests.bot.test_race import with_terms
from tests.bot.test_race_night import erase, win
from tests.organising import manager
from tests.room import RoomPerson
from winery.data.modes.race import lock_race_night, next_race_night
from winery.play.calendar.days import next_weekly_time
from winery.play.modes.race.nights import advance_race_nights


def march(day, hour=20, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=UTC)


async def coming(room):
    await room.tick(seconds=0)
    await advance_race_nights(room.services)
    async with room.services.database.read() as connection:
        return await next_race_night(connection, room.guild.id)


async def posts_at(room, moment):
    """The race nights in the channel, once the bot has done what is due then."""
    await room.wait(seconds=max((moment - room.clock()).total_seconds(), 0))
    room.clock.time = moment
    await coming(room)
    await room.tick(seconds=0)
    shown = map(room.see_stored, room.channel.history())
    return [one for one in shown if "race night\n" in one.text and not one.private]


async def weekly(room, when="friday 8pm UTC"):
    """The manager, and a panel. It is Fortress, whose deals are found quickly."""
    admin = await manager(room)
    lobby = await admin.slash("race", game="fortress", difficulty="easy", start=when)
    await admin.press(lobby, "More", "Every week", "Leave", "Leave")
    return admin, lobby, await admin.press(await admin.slash("setup"), "Post a panel to pin")


async def from_set_up(room):
    admin = await manager(room)
    form = await admin.press(await admin.slash("setup"), "Start a race night")
    return admin, await admin.submit(form, "friday 8pm UTC")


@pytest.mark.slow
@pytest.mark.both_databases
async def test_a_night_is_raced_and_comes_again_with_its_terms_and_local_time(room, one, two):
    admin = await manager(room)
    await admin.slash("settings", timezone="New York")
    lobby = await admin.slash("race", game="fortress", difficulty="easy", start="friday 3pm")
    await with_terms(admin, lobby, "Fewest moves in 10", "A series of 3")
    powers = discord.Permissions(manage_messages=True)
    moderator = room.join("mod", roles=[room.guild.create_role("mod", permissions=powers)])
    refusal = await moderator.press(lobby, "More", "Every week")
    assert refusal.text == "Setting up needs the Manage Server permission."
    assert "Every week" not in (await admin.press(lobby, "More", "Every week")).enabled
    await erase(admin)
    for person in one, two:
        await person.press(lobby, "Join")
    assert len(await posts_at(room, march(6))) == 1
    for round_ in (1, 2, 3):
        await room.tick(seconds=5)
        assert (await coming(room)).round == round_
        await win(one, two)
        await room.tick(seconds=60)
    race = await coming(room)
    terms = race.rules, race.level, race.minutes, race.rounds, race.round, race.score_id
    assert (terms, race.scheduled_at) == (("fortress", 7, 10, 3, 1, None), march(13, 19))


@pytest.mark.both_databases
async def test_set_up_starts_one_that_is_posted_once_three_hours_ahead(room, one, two):
    _, screen = await from_set_up(room)
    when = f"<t:{int(march(6).timestamp())}:F>"
    assert f"**Race night** · Weekly in <#{room.channel.id}>. The next is {when}." in screen.text
    assert await posts_at(room, march(6, 16, 59)) == []
    await room.wait(minutes=1)
    await advance_race_nights(room.services)
    await room.restart()
    (post,) = await posts_at(room, march(6, 17))
    await two.press(await one.press(post, "Join"), "Join")
    (post,) = await posts_at(room, march(6))
    assert "**Go!**" in (await room.tick(post, seconds=5)).text
    assert room.channel.history()[-1].content.endswith(f"<@{one.id}> <@{two.id}>")


async def test_the_panel_leads_to_a_lobby_with_no_host_that_stays_open_when_empty(room, one, two):
    _, _, panel = await weekly(room)
    lobby = await one.press(panel, "Race night", "Join")
    assert (lobby.private, lobby.text.splitlines()[4]) == (True, "1. one")
    await two.press(panel, "Race night", "Join", "More", "Leave")
    assert (await one.press(lobby, "Start")).text == (
        "A race night starts by itself, and only a moderator can change it."
    )
    assert (await one.press(lobby, "More")).rows == [["Leave"]]
    race = await coming(room)
    await one.press(lobby, "More", "Leave")
    await room.wait(days=2)
    assert (await coming(room)).id == race.id


async def test_with_no_race_night_the_panel_offers_a_race_now(room, one):
    admin = await manager(room)
    panel = await admin.press(await admin.slash("setup"), "Post a panel to pin")
    none = await one.press(panel, "Race night")
    assert (none.private, none.enabled) == (True, ["Race now"])
    assert "1. one (host)" in (await one.press(none, "Race now")).text


@pytest.mark.slow
async def test_cancelling_skips_a_week_and_stopping_ends_it(room, one):
    admin, lobby, panel = await weekly(room)
    await admin.press(lobby, "More", "Cancel", "Cancel the race")
    assert f"<t:{int(march(13).timestamp())}:F>" in (await one.press(panel, "Race night")).text
    other = await admin.slash("race", game="fortress", start="sunday 8pm UTC")
    assert "already has a race night" in (await admin.press(other, "More", "Every week")).text
    *_, post = await posts_at(room, march(13, 17))
    screen = await admin.press(await admin.slash("setup"), "Stop race night", "Stop it")
    assert "**Race night** · none" in screen.text
    assert "This one was called off." in (await room.tick(post)).text
    assert (len(await posts_at(room, march(20, 18))), await coming(room)) == (2, None)


@pytest.mark.slow
async def test_after_weeks_of_outage_only_the_coming_night_is_posted(room):
    admin, lobby, _ = await weekly(room)
    await admin.press(lobby, "More", "Cancel", "Cancel the race")
    await coming(room)
    await room.wait(days=11, hours=6)
    await advance_race_nights(room.services)  # It is queued, and the bot is killed.
    assert len(await posts_at(room, march(27, 12))) == 1
    assert len(await posts_at(room, march(27, 18))) == 2
    assert (await coming(room)).scheduled_at == march(27)


@pytest.mark.both_databases
@pytest.mark.slow
async def test_a_clock_that_was_a_year_ahead_loses_no_night(room):
    await weekly(room)
    room.clock.time = datetime(2027, 3, 2, tzinfo=UTC)
    assert (await coming(room)).scheduled_at == datetime(2027, 3, 5, 20, tzinfo=UTC)
    counts = [len(await posts_at(room, one)) for one in (march(3), march(6, 17), march(6, 18))]
    assert (counts, (await coming(room)).scheduled_at) == ([1, 2, 2], march(6))


@pytest.mark.slow
async def test_a_deleted_channel_stops_it(room):
    admin, lobby, _ = await weekly(room)
    await admin.press(lobby, "More", "Cancel", "Cancel the race")
    away = RoomPerson(room, admin.actor, room.guild.create_text_channel("other"))
    room.env.backend.delete_channel(room.channel.id)
    assert "race night's channel has been deleted" in (await away.slash("setup")).text
    await room.wait(days=11, hours=6)
    assert await coming(room)
    assert await coming(room) is None


@pytest.mark.parametrize(
    ("minute", "after", "expected"),
    [
        (6 * 1440 + 150, "2026-03-01 07:30", "2026-03-08 07:30"),
        (6 * 1440 + 150, "2026-03-08 07:30", "2026-03-15 06:30"),
        (6 * 1440 + 90, "2026-11-01 05:30", "2026-11-08 06:30"),
    ],
)
def test_a_time_that_the_clocks_skip_or_repeat_comes_once(minute, after, expected):
    moment = datetime.fromisoformat(after).replace(tzinfo=UTC)
    start = next_weekly_time(minute, ZoneInfo("America/New_York"), moment)
    assert f"{start:%Y-%m-%d %H:%M}" == expected


async def test_a_night_keeps_to_the_clocks_of_a_zone_that_was_typed_with_it(room):
    admin = await manager(room)
    form = await admin.press(await admin.slash("setup"), "Start a race night")
    await admin.submit(form, "every friday 3pm Eastern")
    async with room.services.database.write() as connection:
        night = await lock_race_night(connection, room.guild.id)
    assert (night.zone, night.planned_at) == ("America/New_York", march(6))


async def test_picking_a_zone_moves_a_night_that_was_started_without_one_for_every_week(room):
    admin = await manager(room)
    form = await admin.press(await admin.slash("setup"), "Start a race night")
    notice = await admin.choose(await admin.submit(form, "every friday 8pm"), "Mon 13:00 · Berlin")
    await admin.choose(notice, "Mon 07:00 · New York")
    lobby = await admin.press(await admin.slash("setup"), "Race night")
    assert (await coming(room)).scheduled_at == march(7, 1)
    await admin.press(lobby, "More", "Cancel", "Cancel the race")
    assert (await coming(room)).scheduled_at == march(14, 0)  # The clocks have gone forward.


async def test_picking_a_zone_after_moving_one_night_moves_that_night_alone(room):
    admin, lobby, _ = await weekly(room)
    notice = await admin.submit(await admin.press(lobby, "More", "Schedule"), "thursday 6pm")
    await admin.choose(notice, "Mon 07:00 · New York")
    assert (await coming(room)).scheduled_at == march(5, 23)
    await admin.press(lobby, "More", "Cancel", "Cancel the race")
    assert (await coming(room)).scheduled_at == march(13)
