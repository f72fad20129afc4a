"""A daily's finish, Compare, and stepping through a friend's win."""

from dataclasses import replace

import pytest

from tests.dailies import begin, todays_deal, win, win_gentle
from tests.organising import MONDAY, manager, pick, score
from tests.shown import SELECT
from winery.bot.display.controls import Control
from winery.data.modes.daily import FORTRESS_DAILY
from winery.data.players.settings import update_player
from winery.data.server.moderation import RulingKind
from winery.engine.moves import HOME
from winery.engine.notation.descriptions import describe_move, describe_position
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.taps import choices
from winery.play.runtime.services import Caller
from winery.play.server.moderation import rule

USER_MENU = 5
pytestmark = pytest.mark.slow
NO_WIN = "That player has no win on this daily's board here."


async def detour(room):
    """The deal, its par line, a place in that, and two moves there that change nothing."""
    deal = await todays_deal(room)
    par = read_printed_moves(deal.rating.line)
    for at in (at for at in range(3, len(par)) if par[at].to != HOME):
        position = deal.cards.after(par[:at])
        for card in (pile[-1] for pile in position.piles if pile):
            for out in (move for move in choices(position, card) if move != par[at]):
                for back in choices(position.after([out]), card) if out.to != HOME else ():
                    if position.after([out, back]) == position:
                        return deal.cards, par, at, (out, back)
    raise AssertionError


async def win_over_par(person):
    _, par, at, pair = await detour(person.room)
    await begin(person)
    return await person.slash("move", moves=write_moves(par[:at] + pair + par[at:]))


async def give_up(person):
    board, _ = await begin(person)
    return await person.press(board, "More", "Give up", "Give up")


def friends(shown):
    return [option["label"] for menu in shown.all(SELECT) for option in menu["options"]]


async def altered(person, shown, custom_id):
    """Press a button whose id the player has rewritten."""
    stored = person.room.env.backend.get_message(shown.handle.channel_id, shown.id)
    stored.components[-1]["components"][0]["custom_id"] = custom_id
    return await person.click(shown, custom_id)


async def test_a_finish_names_beaten_winners_and_gives_the_week(room, one, two):
    await give_up(room.join("loser"))
    first = await win_over_par(two)
    assert first.rows == [["Compare", "Share"], ["Improve", "Winery daily"], ["More"]]
    assert first.text.splitlines()[5:7] == ["**#1** of 2 here · 98 points", "🔥 1-day streak"]
    finish = await win(one)
    assert finish.text.splitlines()[5:7] == [
        "You beat **two** · 100 points",
        "**#1** of 2 this week",
    ]
    assert {"Review", "Leaderboard"} <= set((await one.press(finish, "More")).enabled)
    for n in range(3):
        await score(room.join(f"p{n}"), MONDAY, 60 - n)
    later = await one.slash("daily", game="fortress")
    assert later.text.splitlines()[5] == "You beat **two**, **p0** and 2 others · 100 points"


async def test_every_finish_says_when_the_next_daily_comes(room, one):
    await win(one)
    await room.wait(days=1)
    assert (await give_up(one)).text.splitlines()[-1] == "-# The next daily comes <t:1772582400:R>."


async def test_the_gentle_daily_shows_its_par_only_once_it_is_won(one):
    assert "par" not in (await one.slash("daily", game="gentle")).text
    assert (await win_gentle(one)).text.splitlines()[2] == "Right on par, the shortest win."


async def test_compare_counts_losers_and_leaves_improve_open(room, one, two):
    await give_up(room.join("loser"))
    await win(room.join("さくら"))
    await two.press((await begin(two))[0], "Hint", "Hint anyway")
    await two.play_par()
    shown = await one.press(await win_over_par(one), "Compare")
    assert shown.alt == (
        "Fortress daily, 2 Mar. 3 of 4 won · par 87. #1 さくら, 87 moves (±0). "
        "#2 one, 89 moves (+2). #3 two, 87 moves (assisted)"
    )
    assert (shown.private, shown.text) == (True, "-# `#1` さくら")
    assert friends(shown) == ["#1 さくら", "#3 two"]
    assert "Improve" in (await one.press(shown, "Back")).enabled
    async with room.services.database.write() as connection:
        await update_player(connection, one.id, text_only=True)
    written = await one.press(await one.slash("daily", game="fortress"), "Compare")
    assert (written.files, written.text.splitlines()[1:]) == (
        {},
        [
            "-# 3 of 4 won · par 87",
            "🥇 さくら · 87 moves (±0)",
            "🥈 **one** (you) · 89 moves (+2)",
            "`#3` two · 87 moves (assisted)",
        ],
    )


async def test_a_friends_win_opens_at_the_fork_once_the_result_is_final(room, one, two):
    cards, par, at, pair = await detour(room)
    await win(two)
    asked = await one.choose(await one.press(await win_over_par(one), "Compare"), "#1 two")
    assert (asked.files, asked.rows) == ({}, [["Improve", "Show me"]])
    page, fork = await one.press(asked, "Show me"), cards.after(par[:at])
    assert page.text.splitlines()[:3] == [
        "**two** · 87 moves",
        f"-# You part at move {at + 1}, where you played `{describe_move(fork, pair[0])}`.",
        f"**Move {at + 1}** of 87",
    ]
    assert (page.private, page.alt) == (True, describe_position(fork))
    assert page.rows == [["Previous", "Next"], [f"To move {at + 1}", "Compare"]]
    await room.restart()
    onward = await one.press(page, "Next")
    assert onward.alt == describe_position(cards.after(par[: at + 1]))
    back = await one.press(onward, "Previous", "Previous", f"To move {at + 1}")
    assert back.text == page.text
    assert "Improve" not in (await one.press(back, "Compare", "Back")).enabled


async def test_an_open_win_follows_its_improvement_and_its_erasure(one, two):
    first = await win_over_par(two)
    page = await one.choose(await one.press(await give_up(one), "Compare"), "#1 two")
    assert page.text.splitlines()[:2] == ["**two** · 89 moves", "**Move 1** of 89"]
    await two.press(first, "Improve")
    await two.play_par()
    page = await one.press(page, "Next")
    assert page.text.splitlines()[:3] == [
        "**two** · 87 moves",
        "They have just improved, so this is their new win.",
        "**Move 1** of 87",
    ]
    await two.press(await two.slash("mydata"), "Erase my data", "Erase for good")
    assert (await one.press(page, "Next")).text == NO_WIN
    assert (await one.press(page, "Compare")).text == "Nobody here has won yet."


async def test_only_this_servers_standing_wins_are_shown_or_opened(room, one, two):
    loser, voided, banned = map(room.join, ("loser", "voided", "banned"))
    stranger, admin = two.elsewhere(), Caller((await manager(room)).id, "admin", room.guild.id)
    await give_up(loser)
    for person in (stranger, voided, banned):
        await win(person)
    await rule(room.services, admin, voided.id, RulingKind.VOIDED, (FORTRESS_DAILY, MONDAY))
    await rule(room.services, admin, banned.id, RulingKind.EXCLUDED)
    finish = await win_over_par(one)
    assert "You beat" not in finish.text
    shown = await one.press(finish, "Compare")
    assert shown.alt == "Fortress daily, 2 Mar. 1 of 2 won · par 87. #1 one, 89 moves (+2)"
    opening = Control.read(finish.button("Compare")["custom_id"])._replace(act="friends-win")
    for person in (stranger, loser, voided, banned):
        assert (
            await altered(one, shown, opening._replace(detail=str(person.id)).id)
        ).text == NO_WIN
    assert "Improve" in (await one.slash("daily", game="fortress")).enabled


async def test_nobody_sees_a_win_through_a_game_that_is_unfinished_or_not_theirs(one, two):
    theirs = Control.read((await win(two)).button("Compare")["custom_id"])
    board, _ = await begin(one)
    own = Control.read(board.button("More")["custom_id"])
    for control in (own, theirs):
        forged = control._replace(act="friends-win", detail=str(two.id))
        answer = await altered(one, board, forged.id)
        assert (answer.private, answer.files, "Next" in answer.enabled) == (True, {}, False)


async def test_a_dm_has_the_leaderboard_in_place_of_compare(one):
    finish = await win(replace(one, actor=one.actor.user, channel=None))
    assert finish.rows[0] == ["Leaderboard", "Share"]


async def test_a_winner_beyond_the_menu_is_found_by_name(room, one, two):
    for n in range(25):
        await score(room.join(f"p{n}"), MONDAY, 113)
    await win_over_par(two)
    shown = await one.press(await give_up(one), "Compare")
    assert "#26 two" not in friends(shown)
    page = await pick(one, shown, USER_MENU, 0, two.actor)
    assert page.text.splitlines()[0] == "**two** · 89 moves"


async def test_agreeing_to_see_a_win_that_has_gone_costs_nothing(room, one, two):
    await win(two)
    asked = await one.choose(await one.press(await win_over_par(one), "Compare"), "#1 two")
    await two.press(await two.slash("mydata"), "Erase my data", "Erase for good")
    assert (await one.press(asked, "Show me")).text == NO_WIN
    assert "Improve" in (await one.slash("show")).enabled


async def test_a_finished_daily_offers_compare_and_improve_from_my_games(one):
    await win_over_par(one)
    listed = await one.press(await one.slash("help"), "My games")
    opened = await one.choose(listed, "")
    assert opened.enabled == ["Review", "Compare", "Improve", "Back"]
    assert (await one.press(opened, "Compare")).files
