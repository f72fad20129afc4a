"""Where one mode, or one feature, meets another."""

import json
import re
from datetime import timedelta

import pytest
import sqlalchemy as sa

from tests.bot.test_race import lobby_of, play, race_of, with_terms
from tests.bot.test_race_night import erase, start, win
from tests.dailies import win as win_daily
from tests.known import winning_line
from tests.organising import MONDAY, champions_role, holders, manager, score
from winery.data import tables


async def my_data(person):
    return json.loads((await person.slash("mydata")).files["winery-data.json"])


async def test_a_challenge_made_from_a_race_ranks_nobody_as_unassisted(room, one, two):
    _, line = await race_of(one, two)
    await win(two, one)
    post = await two.press(await two.slash("show"), "Challenge")
    copier = room.join("copier")
    await copier.press(post, "Beat it")
    await play(copier, line)
    assert (await room.tick(post)).text.splitlines()[-3:] == [
        "-# A race's replay shows this win, so every result counts as assisted.",
        f"🥇 two · {len(line)} moves · assisted",
        f"🥇 copier · {len(line)} moves · assisted",
    ]


async def test_so_does_one_made_from_a_second_game_at_the_races_cards(one, two):
    _, line = await race_of(one, two)
    await two.press(await win(one, two), "More", "Retry")
    post = await two.press(await play(two, line), "Challenge")
    assert post.text.splitlines()[-1] == f"🥇 two · {len(line)} moves · assisted"


@pytest.mark.parametrize("vote", [False, True])
async def test_a_taker_cannot_join_a_shared_game_of_the_challenges_cards(room, one, two, vote):
    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    await two.press(await one.press(won, "Challenge"), "Beat it")
    board = await room.join("friend").slash("coop", game="fortress", deal=3, vote=vote)
    assert (await two.press(board, board.enabled[0])).text == (
        "Those cards are a Fortress challenge that you have open. You cannot join in here for now. "
        "Try again when you have won that challenge or given up."
    )


async def finished_coop(starter):
    await starter.slash("coop", game="fortress", deal=3)
    return await starter.slash("move", moves=winning_line("fortress", 3))


async def test_new_deal_refused_for_one_player_still_deals_for_the_next(one, two, monkeypatch):
    finish = await finished_coop(one)
    for deal in (1, 2):
        await two.slash("new", deal=deal)
    monkeypatch.setattr("winery.play.game.creating.MOST_OPEN", 2)
    assert (await two.press(finish, "New deal")).text == (
        "You have left 2 games unfinished since yesterday; "
        "finish or give up one before dealing more."
    )
    assert (await one.press(finish, "New deal")).text.splitlines()[0].startswith("**Fortress co-op")
    assert (await one.press(finish, "New deal")).text == (
        "The next game is on the table already, below."
    )


async def test_new_deal_pressed_in_mid_game_does_not_use_up_the_finishs(one, two):
    board = await one.slash("coop", game="fortress", deal=3)
    await two.press(board, "More", "New deal")
    finish = await one.slash("move", moves=winning_line("fortress", 3))
    assert not (await one.press(finish, "New deal")).private


@pytest.mark.slow
async def test_a_sprint_that_nobody_solves_is_a_tie_and_its_series_goes_on(room, one, two):
    absent = room.join("absent")
    lobby = await with_terms(one, await lobby_of(one, two, absent), "Sprint")
    post = await start(one, await with_terms(one, lobby, "A series of 3"))
    await one.press(await one.slash("show"), "Skip", "Skip")
    board = await two.slash("show")
    await two.press(board, board.enabled[0])
    assert [game["status"] for game in (await my_data(one))["games"]].count("playing") == 1
    await room.wait(minutes=3)
    assert (await one.press(post, "Refresh")).text.splitlines()[3:9] == [
        "Round 1 went to one, two.",
        "In this round: one, two, absent",
        "**Score so far**",
        "🥇 one · 2 points",
        "🥇 two · 2 points",
        "`#3` absent · 0 points",
    ]
    assert (
        "**Sprints** · won 0 of 1 · best 0 solved" in (await one.slash("stats")).text.splitlines()
    )


async def test_a_single_sprint_that_nobody_solves_says_that_it_is_a_tie(room, one, two):
    post = await start(one, await with_terms(one, await lobby_of(one, two), "Sprint"))
    for racer in (one, two):
        await racer.press(await racer.slash("show"), "Skip")
    assert (await room.tick(post, seconds=180)).text.splitlines()[2:] == [
        "**Nobody solved a puzzle,** so it is a tie.",
        "-# 2 raced.",
    ]


async def test_a_scheduled_race_with_one_racer_waits_and_starts_when_a_second_joins(room, one, two):
    lobby = await room.tick(await one.slash("race", game="fortress", start="in 1 hour"), 3900)
    lapse = f"<t:{int(room.clock().timestamp()) + 600}:t>"
    assert lobby.text.splitlines()[3] == f"-# It lapses at {lapse} unless someone else has joined."
    await two.press(lobby, "Join")
    await room.tick(seconds=1)
    assert (await room.tick(lobby, seconds=5)).text.splitlines()[2] == "**Go!** Press My board."


async def test_a_scheduled_race_that_nobody_joins_lapses_and_is_no_win(room, one):
    lobby = await room.tick(await one.slash("race", game="fortress", start="in 1 hour"), 4500)
    assert (lobby.text.splitlines()[2:], lobby.rows) == (
        ["This one lapsed, as it did not have two players."],
        [["New race"]],
    )
    assert "**Races**" not in (await one.slash("stats")).text


async def in_a_break(room, one, two):
    post = await start(one, await with_terms(one, await lobby_of(one, two), "A series of 3"))
    await win(one, two)
    return await room.tick(post)


def pinged(room):
    calls = (message.content for message in room.channel.history())
    return [list(map(int, re.findall(r"<@(\d+)>", call))) for call in calls if call]


async def test_joining_and_leaving_in_a_break_show_on_the_post(room, one, two):
    post = await room.join("late").press(await in_a_break(room, one, two), "Join")
    assert post.text.splitlines()[4] == "In this round: one, two, late"
    assert (await two.press(post, "More", "Leave")).text.splitlines()[
        4
    ] == "In this round: one, late"


@pytest.mark.parametrize(
    ("when", "seconds"), [(None, 55), ("in 1 minute", 57), ("in 1 hour", 3597)]
)
async def test_a_round_that_was_put_off_pings_its_racers(room, one, two, when, seconds):
    post = await in_a_break(room, one, two)
    if when:
        await one.submit(await one.press(post, "More", "Schedule"), when)
    assert "My board" in (await room.tick(post, seconds)).enabled
    assert pinged(room) == ([[one.id, two.id]] if when else [])


async def test_a_winners_board_becomes_the_full_finish_when_the_race_ends(room, one, two):
    await race_of(one, two)
    finish = await win(one)
    assert finish.rows == [["Standings"]]
    finish = await room.tick(finish, seconds=180)
    lines = finish.text.splitlines()
    assert (lines[0], lines[-1]) == ("**Fortress race** · one", "🏁 one won the race · #1 of 2")
    assert finish.rows == [["Rematch", "Standings"], ["Review", "Challenge", "More"]]


async def test_a_board_that_cannot_be_redrawn_counts_down_to_nothing_and_leads_on(room, one, two):
    await race_of(one, two, minutes=30)
    finish = await win(one)
    assert re.fullmatch(r"🏁 #1 of 2 · closing time <t:\d+:t>", finish.text.splitlines()[-1])
    await room.tick(seconds=1800)
    assert "Review" in (await one.press(finish, "Standings", "My board")).enabled


def run_and_length(board):
    heading, goal, *_ = board.text.splitlines()
    return heading.partition(" · ")[2], int(re.search(r"in (\d+) taps", goal)[1])


async def with_a_run_of_two(person):
    await person.slash("puzzle")
    await person.press(await person.play_par(), "Next puzzle")
    return await person.play_par()


@pytest.mark.both_databases
async def test_a_run_goes_on_through_the_command_another_game_and_the_days_puzzle(one):
    solved = await with_a_run_of_two(one)
    await one.slash("new", deal=1)
    assert run_and_length(await one.slash("puzzle")) == ("2 in a row", 5)
    await one.press(solved, "Today's puzzle")
    assert run_and_length(await one.press(await one.play_par(), "Next puzzle")) == ("3 in a row", 5)


async def test_skip_asks_before_it_ends_a_run(one):
    board = await one.press(await with_a_run_of_two(one), "Next puzzle")
    question = await one.press(board, "More", "Skip")
    assert question.text.splitlines()[-2:] == [
        "**Skip this puzzle?**",
        "Your count of puzzles in a row goes from 2 back to 0.",
    ]
    kept = await one.press(question, "Keep playing")
    assert (run_and_length(kept), kept.alt) == (("2 in a row", 5), board.alt)
    assert run_and_length(await one.press(kept, "More", "Skip", "Skip it")) == ("", 5)
    statuses = [game["status"] for game in (await my_data(one))["games"]]
    assert sorted(statuses) == ["given-up", "playing", "solved", "solved"]


@pytest.mark.parametrize(
    ("options", "taps"), [({"difficulty": "medium"}, 6), ({"game": "fortress"}, 3)], ids=str
)
async def test_leaving_a_puzzle_for_another_grade_or_game_is_a_skip(one, options, taps):
    await one.press(await with_a_run_of_two(one), "Next puzzle")
    question = await one.slash("puzzle", **options)
    assert (question.private, question.rows) == (True, [["Keep playing", "Skip it"]])
    assert run_and_length(await one.slash("puzzle")) == ("2 in a row", 5)
    assert run_and_length(await one.press(question, "Skip it")) == ("", taps)


async def test_puzzles_cannot_be_stocked_up_to_choose_from(one):
    await one.slash("puzzle", game="fortress")
    await one.slash("puzzle", game="fortress", difficulty="easy")
    await one.press(await one.slash("puzzle", kind="today"), "More", "Skip")
    statuses = [game["status"] for game in (await my_data(one))["games"]]
    assert sorted(statuses) == ["given-up", "playing", "playing"]


async def tables_naming(room, player_id):
    async with room.services.database.read() as connection:
        return [
            table.name
            for table in tables.metadata.sorted_tables
            if str(player_id) in repr((await connection.execute(sa.select(table))).all())
        ]


@pytest.mark.both_databases
@pytest.mark.parametrize("discord_refuses", [False, True])
async def test_an_erased_champion_leaves_no_id_whether_or_not_the_role_comes_back(
    room, one, discord_refuses
):
    role = await champions_role(await manager(room))
    await score(one, MONDAY, 90)
    await room.wait(days=7, hours=6)
    await room.recaps()
    assert (await my_data(one))["role_holders"] == [
        {"player_id": one.id, "server_id": room.guild.id, "role_id": role.id}
    ]
    if discord_refuses:
        room.env.inject_error("DELETE", "/guilds/*", status=403, code=50013, times=None)
    await erase(one)
    assert await tables_naming(room, one.id) == ["outbox"]
    await room.recaps()
    assert holders(room, role) == ({one.id} if discord_refuses else set())
    assert await tables_naming(room, one.id) == []


async def test_erasing_after_ones_own_midnight_redraws_the_post_that_is_still_current(room, one):
    await manager(room)
    await room.wait(days=1)
    await room.recaps()
    await win_daily(one)
    await room.wait(days=1)
    *_, post = await room.recaps()
    assert post.text.splitlines()[-3:-1] == ["### Yesterday", "one (Fortress)"]
    room.clock.time += timedelta(hours=13)
    await erase(one)
    assert (await room.tick(post, seconds=10)).text.splitlines()[1:] == ["Today · Gentle daily"]


async def test_a_races_end_leaves_alone_a_message_that_now_shows_another_game(room, one, two):
    await one.slash("daily", game="fortress")
    await race_of(one, two)
    await win(one)
    daily = await one.choose(await one.slash("show"), "Fortress daily")
    assert (await room.tick(daily, seconds=180)).components == daily.components


async def test_a_winner_who_erases_leaves_no_board_and_the_cards_stay_shown(room, one, two):
    _, line = await race_of(one, two)
    await win(one)
    assert len((await my_data(one))["board_messages"]) == 1
    await room.tick(seconds=180)
    await erase(one)
    async with room.services.database.read() as connection:
        assert list(await connection.scalars(sa.select(tables.posts.c.kind))) == ["race"]
    post = await two.press(await play(two, line), "Challenge")
    assert post.text.splitlines()[-1] == f"🥇 two · {len(line)} moves · assisted"


async def test_a_new_start_time_reaches_a_racers_private_copy(room, one, two):
    lobby = await one.slash("race", game="fortress", start="in 1 hour")
    copy = await two.elsewhere().slash("join", code=re.search(r"join (\w+)", lobby.text)[1])
    lobby = await one.submit(await one.press(lobby, "More", "Schedule"), "in 5 minutes")
    assert (await room.tick(copy)).text.splitlines()[2] == lobby.text.splitlines()[2]
