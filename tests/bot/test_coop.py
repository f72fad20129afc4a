import discord
import pytest

from tests.known import winning_line
from winery.engine.taps import seen_stock_moves
from winery.play.game.seats import find_seat
from winery.play.modes.vote import VoteState
from winery.play.runtime.services import Caller

LINE = winning_line("winery", 1).split()
OPENING = ["8♦", "2♥", "8♠", "7♠", "6♥", "5♠"]

pytestmark = pytest.mark.both_databases


async def opened(starter, *movers, **options):
    """A co-op game of deal 1, in which each of these has moved in turn."""
    board = await starter.slash("coop", deal=1, **options)
    for mover, card in zip(movers, OPENING, strict=False):
        board = await mover.press(board, card)
    return board


@pytest.fixture
def crowd(room):
    return [room.join(name) for name in ("two", "three", "four")]


async def test_anyone_may_move_and_the_finish_credits_everyone(room, one, two):
    board = await opened(one, one, two, two, two)
    assert not board.private
    assert "Last move by **two**" in board.text
    await one.press(board, "Undo", "Undo", "Redo", "Redo")
    finish = await one.slash("move", moves=" ".join(LINE[4:]))
    assert "Won in 84" in finish.text
    assert "- two · 3 moves · 1 card home" in finish.text
    assert "someone who played" in (await room.join("passer").press(finish, "Challenge")).text
    assert "51 cards home\n- two" in finish.text
    assert "has moved down" in room.see(board.handle).text
    assert "**Co-op** · won 1 of 1" in (await two.slash("stats")).text
    assert "Anyone may move" in (await two.press(finish, "New deal")).text


async def test_the_starter_may_ask_for_no_two_moves_in_a_row(one, two):
    board = await opened(one, one, take_turns=True)
    assert "twice in a row" in (await one.press(board, "2♥")).text
    board = await two.press(board, "2♥")
    assert "twice in a row" in (await one.slash("move", moves="8s 7s")).text
    board = await one.press(board, "8♠")
    assert "Last move by **one**" in board.text


@pytest.mark.parametrize(
    ("buttons", "done"), [(("Restart",), "0 moves"), (("Give up", "Give up"), "Given up")]
)
async def test_restart_and_give_up_need_the_starter_a_moderator_or_a_majority(
    room, one, crowd, buttons, done
):
    two, three, four = crowd
    role = room.guild.create_role("mod", permissions=discord.Permissions(manage_messages=True))
    for boss in (one, room.join("mod", roles=[role])):
        board = await opened(one, two, three, four)
        assert (
            "It takes the starter"
            in (await room.join("passer").press(board, "More", *buttons)).text
        )
        await boss.press(board, "More", *buttons)
        assert done in (await room.tick(board)).text
    board = await opened(one, two, three, four)
    for _ in range(2):
        await two.press(board, "More", *buttons)
        board = await room.tick(board)
        assert "3 moves · may be impossible\n🗳️ 1 of 3 votes" in board.text
    for voter in (three, four):
        await voter.press(board, f"Vote: {buttons[0].lower()}", *buttons[1:])
        board = await room.tick(board)
    assert done in board.text


async def test_a_vote_lapses(room, one, crowd):
    two, three, four = crowd
    board = await opened(one, two, three, four)
    await two.press(board, "More", "Restart")
    await room.wait(minutes=6)
    assert "1 of 3 votes" in (await three.press(board, "More", "Restart")).text


async def test_one_person_can_undo_only_the_last_few_moves_however_they_go_about_it(one, crowd):
    two, three, _ = crowd
    board = await two.press(
        await opened(one, two, three, two, three, two, three), "Undo", "Undo", "Undo"
    )
    board = await two.press(board, "Undo")
    assert "3 moves · may be impossible\n🗳️ 1 of 2 votes to undo to move 2" in board.text
    board = await two.press(board, "7♠", "Undo", "Undo")
    assert "3 moves" in board.text
    assert "2 moves" in (await three.press(board, "Vote: undo further")).text


async def test_menus_are_private_and_a_buried_board_comes_down(room, one, two):
    board = await opened(one, one)
    menu = await two.press(board, "More")
    assert menu.private
    assert room.see(board.handle).components == board.components
    lower = await two.press(menu, "Bring the board down")
    assert not lower.private
    assert room.see(board.handle).rows == []
    await two.submit(await two.press(menu, "Type moves"), "2h")
    assert "2 moves" in (await room.tick(lower)).text


async def test_a_board_whose_edit_failed_catches_up(room, one, two):
    board = await opened(one)
    room.env.inject_error("POST", "/interactions/*/callback", status=500)
    await two.actor.click(board.handle, custom_id=board.button("8♦")["custom_id"])
    assert "1 move" in (await room.tick(board)).text


async def test_it_stays_in_its_channel_and_outlives_its_starters_data(room, one, two):
    board = await opened(one, one)
    assert "another channel" in (await one.elsewhere().slash("show")).text
    await two.slash("new", deal=7)
    await two.press(board, "More")
    assert "Winery #7" in (await two.elsewhere().slash("show")).text
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    assert "Last move by **someone**" in (await two.press(board, "2♥", "Undo")).text


async def test_erasing_ones_data_does_not_buy_another_vote(one, crowd):
    two, three, four = crowd
    board = await opened(one, two, three, four)
    await two.press(board, "More", "Restart")
    await two.press(await two.slash("mydata"), "Erase my data", "Erase for good")
    board = await two.press(await three.slash("show"), "7♠", "More", "Restart")
    assert "1 of 3 votes" in board.text


async def test_nobody_can_type_more_than_the_others_may_undo(one, two):
    await two.press(await opened(one, one), "More")
    assert "3 moves at most" in (await two.slash("move", moves=" ".join(LINE[1:9]))).text
    assert (
        "3 moves · may be impossible\n" in (await two.slash("move", moves=" ".join(LINE[1:3]))).text
    )
    assert "won 0 of 1" in (await one.slash("stats", player=two.actor)).text


async def test_a_deleted_board_is_reposted_and_keeps_updating(room, one):
    room.env.backend.delete_message(room.channel.id, (await opened(one, one)).id)
    board = await one.slash("show")
    await one.submit(await one.press(board, "More", "Type moves"), "2h")
    assert "2 moves" in (await room.tick(board)).text


async def test_a_passer_by_can_neither_type_the_win_nor_take_help(room, one, two):
    board = await opened(one, one)
    refusal = "Help marks this game assisted for all, so only its players may ask."
    more = await two.press(board, "More")
    assert ((await two.press(board, "Hint")).text, "Review" in more.enabled) == (refusal, False)
    board = await two.press(more, "Bring the board down")
    assert "Hint" in board.enabled
    assert (await two.slash("review")).text == refusal
    assert "3 moves at most" in (await two.slash("move", moves=" ".join(LINE[1:]))).text
    assert "assisted" not in (await room.tick(board)).text


async def test_a_players_help_is_warned_of_and_shown_to_all_at_once(room, one, two):
    board = await room.tick(await opened(one, two))
    for label, screen in (("Hint", board), ("Review", await two.press(board, "More"))):
        question = await two.press(screen, label)
        assert (question.private, question.rows) == (True, [["Keep playing", f"{label} anyway"]])
    assert "assisted" not in (await room.tick(board)).text
    await two.press(question, "Review anyway")
    assert "assisted" in (await room.tick(board)).text


async def test_a_vote_lapses_when_play_goes_on(one, crowd):
    two, three, _ = crowd
    board = await two.press(await opened(one, *[two, three] * 3), "Undo", "Undo", "Undo", "Undo")
    assert board.rows[-1][0] == "Vote: undo further"
    assert "Vote: undo further" not in (await three.press(board, "7♠")).enabled


async def test_the_deciding_vote_to_give_up_asks_first(room, one, crowd):
    two, three, _ = crowd
    board = await opened(one, two, three)
    await two.press(board, "More", "Give up", "Give up")
    question = await three.press(await room.tick(board), "Vote: give up")
    assert (question.private, question.rows) == (True, [["Keep playing", "Give up"]])
    await three.press(question, "Give up")
    assert (await room.tick(board)).rows[0] == ["New deal"]


async def test_giving_up_is_confirmed_by_the_starter_who_counts_in_the_vote(room, one, two):
    board = await opened(one, two)
    await two.press(board, "More", "Give up", "Give up")
    board = await room.tick(board)
    assert "1 of 2 votes to give up" in board.text
    assert (await one.press(board, "Vote: give up")).rows == [["Keep playing", "Give up"]]
    await room.wait(minutes=6)
    assert (await one.press(board, "Vote: give up")).text == "That vote has lapsed."


async def test_a_card_counts_once_and_an_arrow_makes_a_move_its_pressers(room, one, two):
    board = await two.press(await one.press(await one.slash("coop", deal=3), "3♥"), "→ 4♠ instead")
    assert "Last move by **two**" in board.text
    await two.press(await two.press(board, "More"), "Back")
    await one.slash("move", moves="3h>f")
    for _ in range(3):
        await two.slash("move", moves="3h>4s 3h>f")
    seat = await find_seat(room.services, Caller(two.id, "", channel_id=room.channel.id))
    assert [(m.name, m.cards_home) for m in seat.context.credits(seat.game)] == [
        ("two", 2),
        ("one", 1),
    ]


async def test_it_is_listed_among_ones_games_and_two_who_play_again_get_one_board(room, one, two):
    board = await opened(one, two)
    await two.slash("new", deal=7)
    assert (await two.choose(await two.slash("show"), "Winery co-op")).alt == board.alt
    finish = await one.slash("move", moves=" ".join(LINE[1:]))
    assert [(await who.press(finish, "New deal")).private for who in (one, two)] == [False, True]


async def test_by_vote_the_leader_is_played_after_the_window_even_across_a_restart(
    room, one, crowd
):
    two, three, four = crowd
    board = await one.slash("coop", deal=3, vote=True)
    for voter, card in ((one, "4♣"), (two, "2♣"), (three, "4♣"), (three, "2♣"), (four, "2♣")):
        await voter.vote(board, card)
    tally = (await room.tick(board)).text
    assert "🗳️ `2♣ → 3♥` 3 · `4♣ → 5♥` 1\n-# 4 votes · closes <t:" in tally
    await room.restart()
    await room.tick(seconds=8)
    board = await room.tick(board)
    assert board.text.splitlines()[2:] == [
        "🗳️ Tap to vote for the next move.",
        "-# The leader is played after 10 seconds.",
        "-# `2♣ → 3♥`, then 2 cards home",
    ]
    edits = len(room.env.http_requests)
    await room.tick(seconds=600)
    assert len(room.env.http_requests) == edits


async def test_by_vote_agreement_plays_at_once_undo_is_voted_and_backers_are_credited(
    room, one, two
):
    board = await one.slash("coop", deal=1, vote=True)
    await one.vote(board, "8♦")
    await two.vote(board, "8♦")
    await room.tick(seconds=10)
    board = await room.tick(board)
    for label, moves in (("2♥", 2), ("Undo", 1)):
        await one.vote(board, label)
        board = await two.press(board, label)
        assert board.text.splitlines()[1].startswith(f"{moves} move")
    await room.wait(minutes=2)
    await two.vote(board, "2♥")
    await room.tick(seconds=10)
    finish = await one.press(await room.tick(board), "More", "Give up", "Give up")
    assert finish.text.splitlines()[-1] == "**Moves backed:** two (2), one (1)"


async def test_those_who_are_playing_decide_but_never_one_alone(room, one, crowd):
    two, three, spoiler = crowd
    board = await opened(one, one)
    await room.wait(minutes=11)
    for mover, card in zip([two, three, *[spoiler] * 3], OPENING[1:], strict=True):
        board = await mover.press(board, card)
    board = await two.press(board, "Undo", "Undo", "Undo", "Undo")
    assert "1 of 2 votes to undo to move 2" in board.text
    board = await three.press(board, "Vote: undo further")
    assert "2 moves" in board.text
    await room.wait(minutes=11)
    await spoiler.press(board, "More", "Give up", "Give up")
    assert "1 of 2 votes to give up" in (await room.tick(board)).text


async def stored_game(person):
    caller = Caller(person.id, "", channel_id=person.channel.id)
    return (await find_seat(person.room.services, caller)).game


@pytest.mark.slow
async def test_by_vote_a_typed_card_of_the_stock_is_one_ballot(room, one):
    board = await one.slash("coop", game="klondike", deal=1, vote=True)
    while (position := (await stored_game(one)).position).unseen & set(position.stock):
        await one.slash("move", moves="draw")
        await room.tick(seconds=10)
    moves = seen_stock_moves(position)
    await room.wait(minutes=2)
    board = await one.slash("show")
    assert "Your vote is in" in (await one.slash("move", moves=moves[0].code)).text
    assert f"🗳️ `{moves[0].card} →" in (await room.tick(board)).text
    await room.tick(seconds=10)
    game = await stored_game(one)
    assert game.history.turns[-1][0] == moves[0]
    assert len(VoteState.of(game).backers) == len(game.history.turns)


@pytest.mark.slow
async def test_by_vote_a_hint_that_is_played_goes_on_to_its_next_move(room, one):
    board = await one.slash("coop", game="fortress", deal=3, vote=True)
    await one.press(board, "Hint", "Hint anyway")
    while "Play it" not in (board := await room.tick(board)).enabled:
        await one.press(board, "Hint")
    await one.vote(board, "Play it")
    board = await room.tick(board, seconds=10)
    assert len((await stored_game(one)).history.turns) == 1
    assert "Play it" in board.enabled
