"""What a newcomer is spared, and sentences that must say what happened."""

import re

import pytest

from tests.known import winning_line
from winery.bot.pages.rules import key_to_markings
from winery.data.players.settings import Player
from winery.engine.rules import GAMES


@pytest.mark.slow
async def test_the_low_levels_show_no_par_star_export_or_import(one):
    screens = [await one.slash("help"), await one.slash("new")]
    screens.append(await one.press(screens[-1], "More"))
    won = await one.play_par()
    screens += [won, await one.press(won, "More")]
    screens.append(await one.press(screens[-1], "Challenge"))
    screens.append(await one.slash("daily"))
    finish = await one.play_par()
    assert finish.text.splitlines()[2] == "Right on par, the shortest win."
    screens += [await one.press(finish, "Share"), await one.slash("stats")]
    for screen in screens:
        assert re.findall(r"(?i)\bpar\b|★|export|import", f"{screen.text} {screen.rows}") == []
    assert won.text.splitlines()[2:] == ["⏱️ 0 s"]
    assert won.rows == [["New deal", "Harder deal"], ["Review", "More"]]
    hard = await one.press(await one.slash("new", difficulty="easy"), "More")
    assert ("par" in hard.text, "Export" in hard.enabled) == (True, True)


async def test_play_deals_at_once_and_offers_the_other_games(one):
    board = await one.press(await one.slash("help"), "Play")
    options = board.all(3)[0]["options"]
    assert [option["label"] for option in options[:2]] == ["Winery", "Fortress"]
    assert [o["description"] for o in options[:-1]] == [
        GAMES[o["value"]].summary for o in options[:-1]
    ]
    fortress = await one.choose(board, "Fortress")
    assert fortress.text.splitlines()[:2] == ["**Fortress** · one", "0 moves · level 1"]
    assert fortress.private


async def test_coach_me_leaves_the_rules_on_a_first_board(one):
    board = await one.slash("new")
    assert (await one.press(board, "Coach me")).text.splitlines()[2:] == [
        "🧭 I will tell you if a move loses the game.",
        board.text.splitlines()[-1],
    ]


async def test_undo_names_the_move_that_it_took_back(one):
    board = await one.press(await one.slash("new", deal=1), "8♦", "2♥", "Undo")
    assert board.text.splitlines()[-1] == "-# Undone: `2♥ → 3♠`"
    assert (await one.press(board, "Undo")).text.splitlines()[-1] == "-# Undone: `8♦ → 9♣`"


async def test_a_chosen_deal_won_in_one_paste_shows_its_par(one):
    await one.slash("new", game="fortress", deal=3)
    won = await one.slash("move", moves=winning_line("fortress", 3))
    assert won.text.splitlines()[2] == "Right on par, the shortest win."


async def test_my_data_has_a_way_back_to_help(one):
    help_screen = await one.slash("help")
    back = await one.press(help_screen, "My data", "Back to help")
    assert (back.id, back.text) == (help_screen.id, help_screen.text)


async def test_a_tally_names_an_undo_in_words(room, one, two):
    board = await one.slash("coop", deal=1, vote=True)
    await one.vote(board, "8♦")
    await two.vote(await room.tick(board, seconds=10), "Undo")
    assert "🗳️ `Undo` 1" in (await room.tick(board)).text.splitlines()


async def test_the_rules_have_a_key_to_the_markings(one):
    page = await one.press(await one.slash("rules"), "Key and tips")
    assert page.text.splitlines()[1:10] == [f"-# {one}" for one in key_to_markings(Player(one.id))]
    assert (await one.press(page, "Rules")).text.splitlines()[0] == "### How to play Winery"


async def test_more_keeps_give_up_away_from_back_and_no_button_alone(one):
    menu = await one.press(await one.slash("new", deal=1), "8♦", "More")
    assert menu.rows[-3:] == [
        ["Give up", "Restart", "New deal"],
        ["Type moves", "Back", "Export"],
        ["Rules", "Settings", "My games"],
    ]
