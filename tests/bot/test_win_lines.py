"""Word of a win, in a small server's channel."""

import json

import discord
import pytest

from tests.dailies import begin, todays_deal, win, win_gentle, win_over_par
from tests.organising import MONDAY, manager, score
from winery.play.server.settings import set_up

REMOVED = "-# This result has been removed."


async def told(room):
    await room.tick(seconds=10)
    shown = map(room.see_stored, room.channel.history())
    return [one.text for one in shown if one.text.startswith(("🍷", REMOVED))]


async def line_of(room, name, extra=0):
    moves = len((await todays_deal(room)).rating.line.split()) + extra
    return f"🍷 **{name}** won the Fortress daily in {moves} moves"


@pytest.mark.both_databases
async def test_each_winner_has_one_line_with_no_ping_and_a_loser_has_none(room, one, two):
    admin = await manager(room)
    await admin.press((await begin(admin))[0], "More", "Give up", "Give up")
    await win_over_par(one, 2)
    first = await line_of(room, "one", extra=2)
    assert await told(room) == [first]
    await room.restart()
    await win(two)
    assert await told(room) == [
        first,
        await line_of(room, "two") + " · best so far · leads the week",
    ]
    sent = [r.json for r in room.env.http_requests if r.path.startswith("/channels") and r.json]
    assert [body["allowed_mentions"] for body in sent] == [{"parse": []}] * 3  # Two, and one edit.
    line = room.see_stored(room.channel.history()[-1])
    assert line.rows == [["Play"]]
    assert "Fortress daily, 2 Mar" in (await room.join("three").press(line, "Play")).text


@pytest.mark.slow
async def test_a_second_win_that_takes_the_lead_edits_the_line(room, one, two):
    await manager(room)
    await score(two, MONDAY, 110, "winery")
    await win(one)
    assert await told(room) == [await line_of(room, "one")]
    await one.slash("daily", game="gentle")
    await one.play_par()
    assert await told(room) == [await line_of(room, "one") + " · leads the week"]


async def test_a_shorter_win_that_takes_the_lead_edits_the_line(room, one, two):
    await manager(room)
    await win_over_par(two, 2)
    await told(room)
    finish = await win_over_par(one)
    first, _ = await told(room)
    await one.press(finish, "Improve")
    await one.play_par()
    ahead = await line_of(room, "one") + " · best so far · leads the week"
    assert await told(room) == [first.partition(" · ")[0], ahead]


async def test_an_assisted_win_says_so(room, one):
    await manager(room)
    board, line = await begin(one)
    await one.press(board, "Hint", "Hint anyway")
    await one.slash("move", moves=line)
    assert await told(room) == [await line_of(room, "one") + " · assisted"]


@pytest.mark.both_databases
async def test_a_line_follows_a_ruling_and_an_erasure(room, one):
    admin = await manager(room)
    await win(one)
    lines = await told(room)
    dossier = await admin.choose(await admin.slash("moderate", player=one.actor), "Void")
    assert await told(room) == [REMOVED]
    await admin.choose(dossier, "Restore")
    assert await told(room) == lines == [await line_of(room, "one")]
    data = await one.slash("mydata")
    assert len(json.loads(data.files["winery-data.json"])["win_lines"]) == 1
    await one.press(data, "Erase my data", "Erase for good")
    assert await told(room) == [REMOVED]


@pytest.mark.parametrize("why", ["stale", "voided", "turned off", "large", "away"])
@pytest.mark.slow
async def test_nothing_is_posted(room, one, why):
    admin = await manager(room)
    await one.slash("stats")
    if why == "large":
        for n in range(11):
            await score(room.join(f"p{n}"), MONDAY, 50)
    elif why == "away":
        await room.wait(days=8)
    await win(one.elsewhere())
    if why == "stale":
        await room.wait(minutes=61)
    elif why == "voided":
        await admin.choose(await admin.slash("moderate", player=one.actor), "Void")
    elif why == "turned off":
        await set_up(room.services, room.guild.id, tells_wins=False)
    assert await told(room) == []


async def test_a_win_elsewhere_is_told_where_the_player_has_lately_been(room, one):
    await manager(room)
    await one.slash("stats")
    await win(one.elsewhere())
    assert await told(room) == [await line_of(room, "one")]


@pytest.mark.parametrize(("status", "posted"), [(503, 2), (403, 0)])
@pytest.mark.slow
async def test_an_outage_delays_a_line_and_a_refusal_stops_them(room, one, two, status, posted):
    await manager(room)
    room.env.inject_error("POST", "/channels/*/messages", status=status)
    await win(one)
    assert await told(room) == []
    await win(two)
    assert len(await told(room)) == posted


async def test_a_manager_chooses_the_channel_from_their_own_finish(room, one, two):
    powers, offer = discord.Permissions(manage_guild=True), "Post results in this channel"
    admin = room.join("admin", roles=[room.guild.create_role("boss", permissions=powers)])
    assert offer not in (await win(one)).enabled
    assert (await admin.press(await win(admin), offer)).private
    assert offer not in (await admin.slash("daily", game="fortress")).enabled
    await win(two)
    assert await told(room) == [await line_of(room, "two")]


@pytest.mark.slow
async def test_a_line_stops_saying_best_once_its_moves_are_beaten_or_tied(room, one, two):
    await manager(room)
    said = []
    for person, extra, undos in (room.join("three"), 2, 0), (two, 0, 0), (one, 0, 1):
        await (win_over_par(person, extra) if extra else win(person, undos))
        said.append([line.count("best so far") for line in await told(room)])
    assert said == [[0], [0, 1], [0, 0, 0]]


@pytest.mark.slow
async def test_a_line_keeps_to_the_daily_that_was_won_first(room, one, two):
    await manager(room)
    await score(two, MONDAY, 50, "gentle")
    await one.slash("daily", game="gentle")
    finish = await win_over_par(one)
    await told(room)
    await win_gentle(one)
    assert await told(room) == [await line_of(room, "one", extra=6) + " · leads the week"]
    await one.press(finish, "Improve")
    await one.play_par()
    assert await told(room) == [await line_of(room, "one") + " · leads the week"]
