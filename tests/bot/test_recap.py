import discord
import pytest

from tests.dailies import win
from tests.room import Person

MANAGER = discord.Permissions(manage_guild=True)

pytestmark = pytest.mark.both_databases


@pytest.fixture
async def admin(room):
    return room.join("admin", roles=[room.guild.create_role("boss", permissions=MANAGER)])


async def turn_on(person):
    return await person.press(await person.slash("setup"), "Use this channel")


async def test_one_recap_a_day_across_restarts_with_podium_streak_and_buttons(
    room, admin, one, two
):
    assert f"<#{room.channel.id}>" in (await turn_on(admin)).text
    await win(one)
    await room.wait(days=1)
    assert len(await room.recaps()) == 1
    await win(two)
    await win(one, undos=1)
    await room.wait(hours=17, minutes=59)
    assert len(await room.recaps()) == 1
    await room.wait(minutes=1)
    for _ in range(2):
        await room.restart()
        await turn_on(admin)
        *_, recap = recaps = await room.recaps()
        assert len(recaps) == 2
    assert "3 March 2026" in recap.text
    assert recap.text.index("🥇 two") < recap.text.index("🥈 one")
    assert "2-day streak" in recap.text
    assert "daily, 4 Mar" in (await one.press(recap, "Today's Fortress")).text


async def test_it_is_quiet_when_nobody_played_and_does_not_catch_up_after_an_outage(
    room, admin, one
):
    await turn_on(admin)
    for _ in range(3):
        await win(one)
        await room.wait(days=1)
    assert len(await room.recaps()) == 1
    await room.wait(days=1)
    assert len(await room.recaps()) == 1


async def test_when_the_first_of_three_channels_refuses_the_others_get_one_each(room, one):
    admins = []
    for _ in range(3):
        guild = room.env.create_guild()
        member = guild.add_member(
            one.actor.user, roles=[guild.create_role("boss", permissions=MANAGER)]
        )
        admins.append(Person(room, member, guild.create_text_channel("news")))
        await turn_on(admins[-1])
    await win(one)
    await room.wait(days=1)
    room.env.inject_error(
        "POST", f"/channels/{admins[0].channel.id}/messages", status=403, code=50013
    )
    for _ in range(2):
        await room.recaps()
        await room.restart()
    assert [len(admin.channel.history()) for admin in admins] == [0, 1, 1]
    assert "refused the last one" in (await admins[0].slash("setup")).text


async def test_a_recap_that_meets_an_outage_is_tried_again(room, admin, one):
    await turn_on(admin)
    await win(one)
    await room.wait(days=1)
    room.env.inject_error("POST", "/channels/*/messages", status=503)
    assert [len(await room.recaps()) for _ in range(3)] == [0, 1, 1]


async def test_manage_server_is_checked_on_every_use(room, admin, one):
    assert "needs the Manage Server" in (await one.slash("setup")).text
    screen = await admin.slash("setup")
    other = room.guild.create_text_channel("other")
    await admin.actor.select(screen.handle, [other], custom_id=screen.all(8)[0]["custom_id"])
    screen = room.see(screen.handle)
    assert f"<#{other.id}>" in screen.text
    assert "It is off" in (await admin.press(screen, "Turn off")).text
    room.env.backend.get_guild(room.guild.id).members[admin.id].role_ids.clear()
    assert "needs the Manage Server" in (await admin.press(screen, "Use this channel")).text
