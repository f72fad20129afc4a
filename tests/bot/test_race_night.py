"""Races and co-op when people are sloppy, absent or ill-meaning."""

import json
import re

import pytest

from tests.bot.test_coop import opened
from tests.bot.test_race import all_places, lobby_of, play, race_of, with_terms
from winery.bot.display.controls import Control
from winery.data.modes.race import load_race, load_race_deal
from winery.play.modes.race import lobby


async def win(*racers):
    for racer in racers:
        finish = await play(racer, (await racer.par_line()).split())
    return finish


async def erase(person):
    await person.press(await person.slash("mydata"), "Erase my data", "Erase for good")


async def start(host, post):
    await host.press(await host.room.tick(post), "Start")
    return await host.room.tick(post, seconds=5)


@pytest.mark.slow
async def test_an_old_rematch_button_leads_to_the_newest_lobby(room, one, two):
    first, _ = await race_of(one, two)
    await win(one, two)
    first = await room.tick(first)
    second = await start(one, await two.press(await one.press(first, "Rematch"), "Join"))
    await win(one, two)
    await one.press(await room.tick(second), "Rematch")
    joined = await two.press(first, "Rematch")
    assert (joined.private, joined.text.splitlines()[2:4]) == (True, ["1. one (host)", "2. two"])


async def test_opening_a_board_does_not_redraw_a_post_that_the_bot_keeps_up(room, one, two):
    post, _ = await race_of(one, two)
    result = await two.actor.click(post.handle, custom_id=post.button("My board")["custom_id"])
    assert (result.response.ephemeral, result.followups) == (True, [])


async def test_a_race_ends_when_the_last_one_playing_erases_their_data(room, one, two):
    post, _ = await race_of(one, two, minutes=30)
    await win(one)
    await erase(two)
    assert (await room.tick(post)).rows == [["Rematch"]]


async def test_whoever_tried_and_gave_up_is_placed_above_whoever_never_came(room, one, two):
    post, line = await race_of(one, two, minutes=10)
    await two.press(await play(two, line[:1]), "More", "Give up", "Give up")
    public = (await room.tick(post, seconds=600)).text.splitlines()[3:]
    places = await all_places(two)
    assert public == [places[0], "-# 1 more raced."]
    assert [place.split(" · ")[::2] for place in places] == [["🥇 two", "gave up"], ["`#2` one"]]
    assert "**Races**" not in (await one.slash("stats")).text


async def test_a_break_says_what_comes_next_and_forgets_a_latecomer_who_erases(room, one, two):
    late = room.join("late")
    post = await start(one, await with_terms(one, await lobby_of(one, two), "A series of 3"))
    finish = await win(one, two)
    assert re.fullmatch(r"Round 2 starts <t:\d+:R>\.", (await two.press(finish, "Next round")).text)
    assert (await two.press(finish, "Standings")).text.splitlines()[-1] == "You: #2 with 1 point"
    race_id = await lobby.current_round(
        room.services, Control.read(post.button("Join")["custom_id"]).subject
    )
    await room.find_race_cards()
    async with room.services.database.read() as connection:
        assert await load_race_deal(connection, await load_race(connection, race_id))
    await start(one, await late.press(await room.tick(post), "Join"))
    await win(late, one, two)
    await late.press(await room.tick(post), "More", "Leave")
    assert "late · 3 points" in (await room.tick(post)).text
    await erase(late)
    assert "late" not in (await room.tick(post)).text


async def scheduled_where_the_bot_may_not_post(room, host, *others):
    post = await host.slash("race", game="fortress", start="in 1 hour")
    for other in others:
        await other.press(post, "Join")
    path = f"/channels/{room.channel.id}/messages"
    room.env.inject_error("POST", path, status=403, code=50013, times=None)


def dms_opened(room):
    return [int(r.json["recipient_id"]) for r in room.env.http_requests if "@me/channels" in r.path]


async def test_where_the_bot_may_not_post_a_scheduled_race_calls_by_dm(room, one, two, monkeypatch):
    monkeypatch.setattr("winery.play.modes.race.starting.MOST_DMS", 2)
    await scheduled_where_the_bot_may_not_post(room, one, two, room.join("third"))
    await room.tick(seconds=3595)
    assert dms_opened(room) == [one.id, two.id]
    (call,) = map(room.see_stored, two.actor.user.dm_channel.history())
    assert re.fullmatch(r"🏁 Your race starts <t:\d+:R>\.", call.content)
    await room.tick(seconds=10)
    board = room.see((await two.actor.user.click(call.handle, label="My board")).response)
    assert board.id != call.id
    assert board.alt == (await one.slash("show")).alt


async def test_no_more_dms_are_opened_once_discord_says_too_fast(room, one, two):
    await scheduled_where_the_bot_may_not_post(room, one, two)
    room.env.inject_error("POST", "/users/@me/channels", status=400, code=40003)
    await room.tick(seconds=3595)
    assert dms_opened(room) == [one.id]


async def test_undoing_moves_and_playing_them_again_does_not_take_the_credit(one, two):
    board = await two.press(await opened(one, one, one, one), "Undo", "Undo", "2♥", "8♠")
    assert "Last move by **one**" in board.text


async def test_nobody_can_keep_the_others_buttons_stale_by_asking_again(room, one, two):
    board = await opened(one, one, two)
    await two.press(board, "More", "Restart")
    await two.press(await room.tick(board), "Hint", "Hint anyway")
    await two.slash("hint")
    board = await two.slash("hint")
    assert "as far as a hint goes" in (await two.slash("hint")).text
    assert "voted for that already" in (await two.press(board, "More", "Restart")).text
    assert "3 moves" in (await one.press(board, "8♠")).text


async def test_by_vote_a_counted_move_shows_at_once_and_nobody_restarts_alone(room, one, two):
    board = await one.slash("coop", deal=1, vote=True)
    await two.vote(board, "8♦")
    await room.tick(seconds=3)
    board = await room.tick(board, seconds=7)
    assert board.text.splitlines()[1].startswith("1 move")
    await two.press(board, "More", "Restart")
    assert "1 of 2 votes to restart" in (await room.tick(board)).text
    data = json.loads((await two.slash("mydata")).files["winery-data.json"])
    assert [ballot["choice"] for ballot in data["ballots"]] == ["tap 8D>10"]
    await erase(two)
    assert json.loads((await two.slash("mydata")).files["winery-data.json"])["ballots"] == []


async def test_a_vote_counted_later_does_not_take_over_a_voters_own_game(room, one, two):
    await two.vote(await one.slash("coop", deal=1, vote=True), "8♦")
    own = await two.slash("new", deal=3)
    await room.tick(seconds=11)
    assert (await two.slash("show")).alt == own.alt
