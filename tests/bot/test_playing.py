from io import BytesIO

import discord
import pytest
from PIL import Image

from tests.known import endgame, moves, winning_line
from tests.room import RoomPerson
from winery.engine.deals import deal
from winery.engine.history import History
from winery.engine.notation.descriptions import describe_position, describe_target
from winery.engine.rules import FORTRESS, GAMES, WINERY

GREEN, BLUE, GREY = 3, 1, 2


async def test_a_new_board_says_how_to_play_and_shows_the_keypad(one):
    board = await one.slash("new", deal=1)
    assert not board.private
    assert board.text.splitlines()[-1] == (
        "-# Send all 52 cards home, in suit from ace to king. "
        "An uncovered card goes on one that is one rank higher and of the other colour."
    )
    assert board.alt == describe_position(deal(WINERY, 1))
    assert board.rows == [
        ["2♥", "6♥", "6♦", "8♠"],
        ["8♦", "Q♠", "6♣", "3♦"],
        ["8♣", "10♣", "6♠", "9♣"],
        ["Undo", "Hint", "More"],
        ["Rules"],
    ]
    assert board.enabled == ["8♦", "Hint", "More", "Rules"]
    (picture,) = board.files.values()
    assert Image.open(BytesIO(picture)).size == (1100, 700)


@pytest.mark.parametrize(("game", "number"), [("winery", 3), ("fortress", 3)])
async def test_a_game_is_won_by_thumb_alone(room, one, game, number):
    board = await one.slash("new", game=game, deal=number)
    shape, history = [len(row) for row in board.rows[:-1]], History(deal(GAMES[game], number))
    line = moves(winning_line(game, number))
    for move in line:
        if history.position.is_home(move.card):
            continue
        assert [len(row) for row in board.rows[:-1]] == shape
        wanted, requests = describe_target(history.position, move), len(room.env.http_requests)
        await room.wait(seconds=5)
        after = await one.press(board, str(move.card))
        par_comes_late = "Won in" in after.text
        assert (after.id, len(room.env.http_requests)) == (board.id, requests + 1 + par_comes_late)
        instead = f"{wanted} instead"
        board = await one.press(after, instead) if instead in after.enabled else after
        chosen = [
            m for m in history.choices(move.card) if describe_target(history.position, m) == wanted
        ]
        history = history.play(chosen[0], autoplay=True)
        assert board.alt == describe_position(history.position)
    minutes, seconds = divmod(5 * len(history.turns), 60)
    assert board.text.splitlines()[1:4:2] == [
        f"### 🍷 Won in {len(line)} moves!",
        f"⏱️ {minutes} min {seconds} s",
    ]
    again = await one.press(board, "New deal")
    assert again.id != board.id
    assert GAMES[game].name in again.text
    assert "0 moves" in again.text


async def test_colour_shows_home_build_or_parking(one):
    board = await one.paste(endgame(WINERY, "4H 3H", "2S 7H", "2C 8S"))
    assert [board.button(card)["style"] for card in ("3♥", "7♥", "8♠")] == [GREEN, BLUE, GREY]


async def test_an_alternative_replaces_the_move_and_is_not_an_undo(one):
    board = await one.press(await one.paste(endgame(WINERY, "AH 5H", "AS 6S")), "5♥")
    assert board.rows[-1] == ["→ empty instead", "→ cell instead"]
    board = await one.press(board, "→ cell instead")
    assert board.alt.startswith("Cell a: 5♥.")
    assert board.rows[-1] == ["Finish", "→ 6♠ instead"]
    assert "3 moves" in board.text
    assert "Redo" not in board.enabled


async def test_undo_after_three_cards_went_home_restores_the_position_exactly(one):
    start = await one.paste(endgame(FORTRESS, "5H 4H 3H KH", "6H 9H"))
    moved = await one.press(start, "K♥")
    assert "then 3 cards home" in moved.text
    undone = await one.press(moved, "Undo")
    assert undone.alt == start.alt
    assert (await one.press(undone, "Redo")).alt == moved.alt


async def test_restarting_twice_after_the_bot_restarts_gives_the_same_cards(room, one):
    start = await one.slash("new", deal=3)
    board = await one.press(start, "A♥")
    await room.restart()
    for _ in range(2):
        board = await one.press(board, "More", "Restart")
        assert board.alt == start.alt
        board = await one.press(board, "A♥")


async def test_a_win_is_final(room, one):
    await one.slash("new", deal=1)
    old = await one.slash("move", moves="8d")
    await one.slash("show")
    won = await one.slash("move", moves=winning_line("winery", 1).split(" ", 1)[1])
    assert "Won in 84 moves" in won.text
    assert "You have won that game" in (await one.slash("undo")).text
    await room.restart()
    assert (await one.press(old, "Undo")).text == won.text


async def test_a_card_is_taken_back_from_more(one):
    board = await one.paste(endgame(FORTRESS, "5H 9H 6H", "KH"))
    board = await one.choose(await one.press(board, "More"), "4♥ → empty")
    assert "Pile 3: 4♥." in board.alt
    assert "4♥" in board.enabled


async def test_a_position_with_no_move_says_so_and_offers_ways_out(one):
    await one.slash("new", game="fortress", deal=6)
    history = History(deal(FORTRESS, 6))
    while legal := history.position.legal_moves():
        history = history.play(legal[0], autoplay=True)
    board = await one.slash("move", moves=" ".join(move.code for move in history.moves))
    assert "No moves left" in board.text
    assert {"Undo", "Restart", "New deal"} <= set(board.enabled)
    assert len(board.rows) == 5
    assert "No moves left" not in (await one.press(board, "Restart")).text


async def test_giving_up_asks_first(one):
    board = await one.press(await one.slash("new", deal=1), "More", "Give up", "Keep playing")
    ended = await one.press(board, "8♦", "More", "Give up", "Give up")
    assert "Given up with 0 of 52 cards home in 1 move" in ended.text
    assert (await one.press(ended, "Retry")).alt == board.alt


async def test_a_break_does_not_count_as_play(room, one):
    await one.slash("new", deal=1)
    await room.wait(days=30)
    assert "5 min 0 s" in (await one.slash("move", moves=winning_line("winery", 1))).text


async def test_new_games_leave_the_others_and_commands_follow_the_last_touched(one):
    first = await one.slash("new", deal=1)
    await one.slash("new", game="fortress", deal=3)
    assert "Fortress #3" in (await one.slash("show")).text
    await one.press(first, "8♦")
    assert "Winery #1** · one\n2 moves" in (await one.slash("move", moves="2h")).text
    assert "Fortress #3" in (await one.choose(await one.slash("show"), "Fortress #3")).text
    assert "no move to undo" in (await one.slash("undo")).text


async def test_a_private_game_stays_private(one):
    assert (await one.slash("new", deal=3, private=True)).private
    assert (await one.slash("move", moves="ah")).private
    assert (await one.press(await one.slash("show"), "More", "New deal")).private
    assert not (await one.slash("new", deal=1)).private
    public = await one.slash("show")
    assert "#3" not in str(public.components)
    private = await one.choose(public, "My private games")
    assert private.private
    assert "Winery #3" in str(private.components)


@pytest.mark.parametrize("command", ["show", "undo", "export"])
async def test_a_command_with_no_game_offers_one(one, command):
    refusal = await one.slash(command)
    assert refusal.private
    assert "0 moves" in (await one.press(refusal, "New deal")).text


async def test_it_plays_in_a_dm_and_in_a_thread(room, one):
    parent = await room.env.bot.fetch_channel(room.channel.id)
    await parent.create_thread(name="corner", type=discord.ChannelType.public_thread)
    for person in (
        RoomPerson(room, room.env.create_user("alone"), None),
        room.join("threaded", room.channel.threads[0]),
    ):
        board = await person.press(await person.slash("new", deal=1), "8♦")
        assert "Pile 10: K♣ Q♦ A♣ 7♦ 9♣ 8♦." in board.alt


async def test_no_alternative_is_offered_that_autoplay_would_only_undo(one):
    assert (await one.press(await one.slash("new", deal=3), "A♥")).rows[-1] == ["Rules"]
    await one.choose(await one.slash("settings"), "Autoplay")
    assert (await one.press(await one.slash("new", deal=3), "A♥")).rows[-1] == [
        "Home (2)",
        "→ 2♣ instead",
    ]
