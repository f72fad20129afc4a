"""Controls that are old, someone else's, or answered by a failing Discord."""

import discord
import pytest

from tests.known import endgame, winning_line
from winery.bot.display.controls import MOST_OPTIONS
from winery.engine.deals import deal
from winery.engine.notation.board_text import write_board
from winery.engine.rules import WINERY

CALLBACK = "/interactions/*/callback"


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("minutes", [0, 16, 60 * 24 * 31])
async def test_buttons_and_open_forms_outlive_a_restart_and_time(room, one, minutes, private):
    board = await one.slash("new", deal=1, private=private)
    typing = await one.press(await one.slash("show"), "More", "Type moves")
    importing = await one.slash("import")
    await room.wait(minutes=minutes)
    await room.restart()
    assert "1 move" in (await one.submit(typing, "8d")).text
    assert "2 moves" in (await one.press(board, "8♦", "2♥")).text
    assert "imported" in (await one.submit(importing, write_board(deal(WINERY, 2)))).text


async def test_a_stale_button_or_form_changes_nothing_and_redraws(one):
    old = await one.slash("new", deal=1)
    form = await one.press(await one.slash("show"), "More", "Type moves")
    current = await one.slash("move", moves="8d")
    for answer in (await one.press(old, "8♦"), await one.submit(form, "2h")):
        assert "had moved on" in answer.text
        assert answer.alt == current.alt


async def test_nobody_else_can_use_any_control(room, one, two):
    await one.slash("new", deal=2)
    await one.paste(endgame(WINERY, "2H 5H", "2S 6S", "3C 9C", cells="KD"))
    await one.slash("move", moves="9c>cell 5h kd>empty")
    board = await one.slash("undo")
    screens = [
        board,
        await one.press(await one.slash("show"), "More"),
        await one.press(await one.slash("show"), "More", "Give up"),
    ]
    await one.slash("new", deal=1)
    screens.append(await one.slash("move", moves=winning_line("winery", 1)))
    for screen in screens:
        labels = set(screen.enabled) - {"Rules", "Settings", "Learn", "My games"}
        answers = [await two.press(screen, label) for label in labels]
        answers += [await two.choose(screen, m["options"][0]["label"]) for m in screen.all(3)]
        for answer in answers:
            assert answer.private
            assert "someone else's game" in answer.text
        assert room.see(screen.handle).components == screen.components
    assert (await one.press(screens[1], "Back")).alt == board.alt
    assert "Winery #1** · two\n0 moves" in (await two.press(answer, "Play this deal")).text
    assert "two" in (await two.press(await two.press(board, "Undo"), "Show my game")).text


async def test_there_is_always_one_current_picture_under_a_new_name(room, one):
    start = await one.slash("new", deal=1)
    moved = await one.press(start, "8♦")
    await one.slash("move", moves="9s")
    assert room.see(moved.handle).files == moved.files
    undone = await one.press(moved, "Undo")
    names = [name for board in (start, moved, undone) for name in board.files]
    assert len(names) == len(set(names)) == 3
    assert list(undone.files.values()) == list(start.files.values()) != list(moved.files.values())


@pytest.mark.parametrize(("status", "code"), [(500, 0), (404, 10062)])
async def test_a_move_whose_reply_fails_is_applied_once(room, one, status, code):
    board = await one.slash("new", deal=1)
    room.env.inject_error("POST", CALLBACK, status=status, code=code)
    assert not (
        await one.actor.click(board.handle, custom_id=board.button("8♦")["custom_id"])
    ).acknowledged
    assert "1 move" in (await one.press(board, "8♦")).text
    assert "1 move" in (await one.slash("show")).text


async def test_a_move_on_a_board_just_deleted_is_shown_anew(room, one):
    board = await one.slash("new", deal=1)
    room.env.inject_error("POST", CALLBACK, status=404, code=10008)
    shown = await one.press(board, "8♦")
    assert shown.id != board.id
    assert "1 move" in shown.text


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (413, 40005), (400, 400001)])
async def test_a_refused_picture_falls_back_to_text(room, one, status, code):
    board = await one.slash("new", deal=1)
    room.env.inject_error("POST", CALLBACK, status=status, code=code)
    board = await one.press(board, "8♦")
    assert not board.files
    assert "9♣ [8♦]" in board.text


async def test_without_attach_files_the_board_is_text(room):
    overwrites = {room.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    person = room.join("plain", room.guild.create_text_channel("bare", overwrites=overwrites))
    board = await person.slash("new", deal=1)
    assert not board.files
    assert " 1: J♦ 9♠ J♠ 4♦ 6♦" in board.text


async def test_where_the_bot_itself_may_not_write_a_reply_still_has_its_picture(room):
    member = room.guild.create_role("member")
    overwrites = {
        room.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        member: discord.PermissionOverwrite(view_channel=True),
    }
    channel = room.guild.create_text_channel("inner", overwrites=overwrites)
    assert (await room.join("insider", channel, roles=[member]).slash("new", deal=1)).files


async def test_an_answer_that_automod_blocks_becomes_a_private_sentence(room, one):
    board = await one.slash("new", deal=1)
    room.env.inject_error("POST", CALLBACK, status=400, code=200000, times=2)
    answer = await one.press(board, "8♦")
    assert answer.private
    assert "AutoMod" in answer.text


async def test_no_view_or_form_is_kept_in_memory(room, one):
    await one.press(await one.slash("new", deal=1, private=True), "8♦", "More", "Type moves")
    store = room.env.bot._connection._view_store
    assert (store._views, store._synced_message_views, store._modals) == ({}, {}, {})


async def test_a_crash_is_logged_under_a_reference_that_the_player_sees(one, monkeypatch, caplog):
    monkeypatch.setattr("winery.play.game.dealing.deal", lambda *_: 1 / 0)
    apology = await one.slash("new", deal=1)
    assert apology.private
    assert f"Error {apology.text.split('`')[1]}" in caplog.text
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


@pytest.mark.slow
async def test_back_from_a_finished_game_returns_to_its_page_of_my_games(room, one):
    for _ in range(MOST_OPTIONS + 1):
        await one.press(await one.slash("new", deal=1), "8♦", "More", "Give up", "Give up")
        await room.wait(seconds=1)
    second = await one.press(await one.slash("help"), "My games", "Next")
    (oldest,) = second.all(3)[0]["options"]
    back = await one.press(await one.choose(second, oldest["label"]), "Back")
    assert back.components == second.components
