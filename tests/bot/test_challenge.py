import pytest

from tests.dailies import win
from tests.known import winning_line
from winery.engine.deals import deal
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import FORTRESS
from winery.solver.kernel.solving import solve

SHORT = winning_line("fortress", 3)

pytestmark = pytest.mark.both_databases


async def test_a_win_is_posted_taken_privately_and_beaten(room, one, two):
    long = solve(deal(FORTRESS, 3)).line
    start = await one.slash("new", game="fortress", deal=3)
    post = await one.press(await one.slash("move", moves=write_moves(long)), "Challenge")
    assert not post.private
    assert f"I did this in {len(long)}: beat it" in post.text
    assert "your own challenge" in (await one.press(post, "Beat it")).text
    board = await two.press(post, "Beat it")
    assert (board.private, board.alt) == (True, start.alt)
    assert "1 playing" in room.see(post.handle).text
    helped = room.join("helped")
    await helped.press(post, "Beat it", "Hint", "Hint anyway")
    assert "once you have won" in (await two.slash("review")).text
    await room.restart()
    await room.wait(days=2)
    for taker in (helped, two):
        finish = await taker.slash("move", moves=SHORT)
    assert "you are #1" in finish.text
    table = (await room.tick(post)).text.splitlines()[2:]
    assert [line.split(" · ")[0] for line in table] == ["🥇 two", "🥈 one", "🥉 helped"]
    assert "Won in" in (await two.press(post, "Beat it")).text


async def test_a_daily_can_be_posted_only_once_it_has_closed(room, one, two):
    assert "Challenge" not in (await one.press(await win(one), "More")).enabled
    await room.wait(hours=30)
    post = await one.press(await one.slash("show"), "More", "Challenge")
    await one.press(await one.slash("mydata"), "Erase my data", "Erase for good")
    assert (await two.press(post, "Beat it")).files
    assert "one" not in room.see(post.handle).text


async def test_a_shared_win_is_posted_for_the_team_and_only_by_one_of_it(room, one, two):
    await one.slash("coop", game="fortress", deal=3)
    finish = await one.slash("move", moves=SHORT)
    assert (await two.press(finish, "Challenge")).private
    post = await one.press(finish, "Challenge")
    await two.press(post, "Beat it")
    await two.slash("move", moves=SHORT)
    table = (await room.tick(post)).text.splitlines()[-2:]
    assert [line.split(" · ")[0] for line in table] == ["🥇 one and friends", "🥇 two"]
