import asyncio
import json
from datetime import timedelta

import pytest

from tests.dailies import begin, win
from tests.stocked import earn_level, made_deals
from winery.data.game.dealing import add_stock
from winery.data.modes.challenge import open_duels_of
from winery.data.players.personal_data import everything_about
from winery.data.server.moderation import RulingKind, apply
from winery.engine.rules import FORTRESS, WINERY
from winery.play.modes.challenge import find_challenge
from winery.play.modes.duel import MOST_UNANSWERED, ask_to_duel
from winery.play.runtime.services import Caller

pytestmark = [pytest.mark.both_databases, pytest.mark.slow]
USER_MENU = 5
CLOSED = "-# ⚔️ This duel has closed."


@pytest.fixture(autouse=True)
async def stocked(room):
    async with room.services.database.write() as connection:
        for key, deal in enumerate(made_deals(WINERY, 1), 1):
            await add_stock(connection, key, deal)


def pinged(room):
    bodies = [sent.json for sent in room.env.http_requests if isinstance(sent.json, dict)]
    mentions = [(body.get("data") or body).get("allowed_mentions", {}) for body in bodies]
    return [int(user) for one in mentions for user in one.get("users", ())]


def in_public(room):
    shown = map(room.see_stored, room.channel.history())
    return [one for one in shown if not one.private]


async def later(room, **span):
    await room.wait(**span)
    await room.recaps()
    await room.tick()


async def erase(person):
    await person.press(await person.slash("mydata"), "Erase my data", "Erase for good")


async def give_up(person, post):
    return await person.press(post, "Play", "More", "Give up", "Give up")


async def one_beats_two(one, two):
    post = await one.slash("duel", player=two.actor)
    await give_up(two, post)
    await one.press(post, "Play")
    return post, await one.play_par()


async def test_a_duel_is_played_privately_and_its_result_posted_with_a_rematch(room, one, two):
    post = await one.slash("duel", player=two.actor)
    assert post.text.splitlines()[0] == f"### ⚔️ one asks <@{two.id}> to a duel"
    assert (post.private, post.rows, pinged(room)) == (False, [["Play", "Decline"]], [two.id])
    passer = room.join("passer")
    assert "between two others" in (await passer.press(post, "Play")).text
    boards = [await person.press(post, "Play") for person in (one, two)]
    assert [board.private for board in boards] == [True, True]
    assert boards[0].alt == boards[1].alt
    moves = len((await one.par_line()).split())
    await one.play_par()
    assert (await room.tick(post)).text.splitlines()[3:] == ["✅ one has played"]
    await room.restart()
    await two.press(post, "Play", "Hint", "Hint anyway")
    assert "🏆 one wins the duel with two" in (await two.play_par()).text
    await room.tick()
    await room.tick()
    old, result = in_public(room)
    assert (old.text, old.rows) == ("-# ⬇️ This duel's result is below.", [])
    assert result.text.splitlines() == [
        "### 🏆 one wins the duel with two",
        "-# Winery · level 1",
        f"**one** · {moves} moves",
        f"**two** · {moves} moves · assisted",
        "⚔️ one **1–0** two",
        "-# In duels, races and past dailies",
    ]
    assert "between two others" in (await passer.press(result, "Rematch")).text
    again = await two.press(result, "Rematch")
    assert (again.private, (await one.press(result, "Rematch")).private) == (False, True)
    assert (await two.press(again, "Play")).alt != boards[0].alt
    assert pinged(room) == [two.id, one.id]


async def test_the_apps_menu_help_and_a_double_tap_all_lead_to_one_duel(room, one, two):
    for _ in range(2):
        await one.actor.context_menu(room.channel, "Duel", two.actor)
    menu = await two.press(await two.slash("help"), "Duel")
    shown = await two.select(menu, menu.all(USER_MENU)[0]["custom_id"], one.actor)
    assert (shown.private, shown.rows) == (True, [["Play", "Decline"]])
    assert (len(in_public(room)), pinged(room)) == (1, [two.id])


async def test_asked_both_ways_at_once_a_duel_is_posted_once_and_again_only_if_lost(room):
    async def ask(asker, asked):
        duel, to_post = await ask_to_duel(room.services, Caller(asker, "a"), asked, "b", WINERY)
        return duel.id, to_post

    ids, to_post = zip(*await asyncio.gather(ask(1, 2), ask(2, 1), ask(1, 2)), strict=True)
    assert (len(set(ids)), sum(to_post)) == (1, 1)
    await room.wait(seconds=15)
    assert await ask(1, 2) == (ids[0], True)


async def test_the_cards_are_at_the_lower_level(room, one, two):
    async with room.services.database.write() as connection:
        for person, level in ((one, 8), (two, 7)):
            await earn_level(connection, person.id, FORTRESS, level)
    await one.slash("duel", player=two.actor, game="fortress")
    async with room.services.database.read() as connection:
        (duel_id,) = await open_duels_of(connection, two.id)
    assert (await find_challenge(room.services, duel_id)).deal.rating.level == 7


async def test_whoever_finishes_first_cannot_pass_the_cards_on(room, one, two):
    post = await one.slash("duel", player=two.actor)
    await one.press(post, "Play")
    finish = await one.play_par()
    assert not {"Retry", "Challenge", "Export"} & set((await one.press(finish, "More")).enabled)
    assert "stay secret" in (await one.slash("export")).text
    review = await one.slash("review")
    assert (await one.press(review, "Replay")).private
    (file,) = (await one.slash("mydata")).files.values()
    assert [game["deal"] for game in json.loads(file)["games"]] == [None]
    assert (await one.press(review, "Try from here")).text == (
        "Those cards are a duel that you have open. They cannot be played anywhere else for now. "
        "Try again when the duel is over."
    )
    await give_up(two, post)
    finish = await one.press(post, "Play")
    assert {"Retry", "Challenge"} <= set((await one.press(finish, "More")).enabled)


async def test_a_declined_duel_ends_in_silence_and_is_not_asked_again_at_once(room, one, two):
    post = await one.slash("duel", player=two.actor)
    await one.press(post, "Play")
    await one.play_par()
    before = (await room.tick(post)).text
    assert (await two.press(post, "Decline")).private
    assert (await room.tick(post)).text == before
    assert (await one.slash("duel", player=two.actor)).private
    await later(room, days=2)
    assert [(shown.text, shown.rows) for shown in in_public(room)] == [(CLOSED, [])]
    async with room.services.database.read() as connection:
        assert not any((await everything_about(connection, two.id)).values())
    await erase(one)
    await later(room, days=3)
    assert "came to nothing" in (await one.slash("duel", player=two.actor)).text
    await later(room, days=1)
    await one.slash("duel", player=two.actor)
    assert pinged(room) == [two.id, two.id]


async def test_who_cannot_be_asked(room, one, two):
    assert "takes two" in (await one.slash("duel", player=one.actor)).text
    robot = room.guild.add_member(room.env.create_user("robot", bot=True))
    assert "Bots do not play" in (await one.slash("duel", player=robot)).text
    alone = type(one)(room, one.actor.user, None)
    assert "would not see" in (await alone.slash("duel", player=two.actor.user)).text
    await two.press(await one.slash("duel", player=two.actor), "Decline", "Refuse all duels")
    assert "do not take duels" in (await room.join("three").slash("duel", player=two.actor)).text
    for number in range(MOST_UNANSWERED):
        last = await one.slash("duel", player=room.join(f"friend {number}").actor)
    assert "which is the most" in last.text
    assert len(pinged(room)) == MOST_UNANSWERED


@pytest.mark.parametrize(
    ("first_wins", "verdict"),
    [(True, "### 🏆 one wins the duel with two"), (False, "### 🤝 one and two tie their duel")],
)
async def test_time_runs_out_and_a_late_win_changes_nothing(room, one, two, first_wins, verdict):
    post = await one.slash("duel", player=two.actor)
    for person in (one, two):
        await person.press(post, "Play")
    if first_wins:
        await one.play_par()
    await room.wait(days=2)
    await two.play_par()
    await later(room, seconds=30)
    lines = in_public(room)[-1].text.splitlines()
    assert (lines[0], lines[3]) == (verdict, "**two** · did not finish")


@pytest.mark.parametrize("leaver", [0, 1])
async def test_an_erasure_calls_a_duel_off_and_the_other_plays_on(room, one, two, leaver):
    post, people = await one.slash("duel", player=two.actor), [one, two]
    for person in people:
        await person.press(post, "Play")
    await erase(people.pop(leaver))
    assert "Won in" in (await people[0].play_par()).text
    await later(room, days=2)
    assert [shown.text for shown in in_public(room)] == [CLOSED]


async def test_an_erasure_takes_the_names_out_of_a_result(room, one, two):
    await one_beats_two(one, two)
    await room.tick()
    await erase(two)
    await room.tick()
    assert in_public(room)[-1].text == CLOSED


async def test_where_the_bot_may_not_post_both_get_a_dm(room, one, two):
    post, _ = await one_beats_two(one, two)
    room.env.inject_error("POST", f"/channels/{room.channel.id}/messages", status=403, code=50013)
    assert (await room.tick(post)).text.startswith("### 🏆 one wins")
    for person in (one, two):
        (dm,) = map(room.see_stored, person.actor.user.dm_channel.history())
        in_dm = type(one)(room, person.actor.user, None)
        assert (await in_dm.press(dm, "See the result")).text.startswith("### 🏆 one wins")


async def test_rivals_count_duels_races_and_closed_dailies_that_stand_here(room, one, two):
    async def record():
        lines = (await two.slash("stats", player=one.actor)).text.splitlines()
        return [line for line in lines if line.startswith("⚔️")]

    await win(one)
    _, line = await begin(two)
    await two.slash("move", moves=line.split()[0])
    assert await record() == []
    await room.wait(days=2)
    assert await record() == ["⚔️ two **0–1** one"]
    await one_beats_two(one, two)
    await one.press(await two.press(await one.slash("race", game="fortress"), "Join"), "Start")
    await room.tick(seconds=5)
    await one.slash("move", moves=(await one.par_line()).split()[0])
    await two.play_par()
    assert await record() == ["⚔️ two **0–2** one"]
    await room.tick(seconds=180)
    assert await record() == ["⚔️ two **1–2** one"]
    async with room.services.database.write() as connection:
        day = room.clock().date() - timedelta(2)
        await apply(
            connection,
            RulingKind.VOIDED,
            player_id=one.id,
            server_id=room.guild.id,
            daily="fortress",
            day=day,
        )
    assert await record() == ["⚔️ two **1–1** one"]
    async with room.services.database.write() as connection:
        await apply(connection, RulingKind.EXCLUDED, player_id=one.id, server_id=room.guild.id)
    assert await record() == []
