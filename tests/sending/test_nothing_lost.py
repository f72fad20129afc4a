"""What is owed survives a kill or a refusal, and arrives once."""

import asyncio

import pytest

from tests.known import winning_line
from tests.loopback.discord import EDITED_TOO_OFTEN, dm_channel
from tests.loopback.people import answer
from tests.loopback.process import until
from tests.sending.events import moves_shown, pings, scheduled_race, vote
from winery.bot.outbox.sender import Sender
from winery.play import outbox
from winery.play.game.seats import find_seat
from winery.play.players.personal_data import erase
from winery.play.players.settings import set_preference
from winery.play.runtime.services import Caller
from winery.play.server.day_post import enqueue_day_posts

pytestmark = pytest.mark.both_databases

ROLE = 77


async def kill_as_it_lands(host, pattern, **span):
    """Discord has acted on the request, and the bot never hears so."""
    held = host.discord.hold(pattern, takes_effect_first=True, times=1)
    await host.tick(**span)
    await until(lambda: held.waiting)
    await host.restart()


async def test_a_kill_after_one_races_ping_loses_no_other_and_doubles_none(host):
    for server in (1, 2):
        await scheduled_race(host, server)
    host.discord.hold("POST /channels/2/", times=1)
    await kill_as_it_lands(host, "POST /channels/1/", minutes=59, seconds=55)
    host.discord.holds[0].times = 0
    assert pings(host, 2) == []
    await host.settle(seconds=15)
    assert (pings(host, 1), pings(host, 2)) == ([["10", "11"]], [["20", "21"]])


@pytest.mark.parametrize("minutes_down", [0.25, 30])
async def test_a_days_post_that_landed_at_a_kill_is_not_doubled_and_is_followed(host, minutes_down):
    await host.set_up(1, featured="fortress")
    await kill_as_it_lands(host, "POST /channels/1/", hours=18)
    if minutes_down > 5:
        host.discord.nonces.clear()
    await host.settle(minutes=minutes_down)
    await lose_the_daily(host, host.person(1))
    await host.settle(seconds=10)
    (post,) = host.texts(1)
    assert post.splitlines()[1:] == ["### Today · Fortress daily", "1 played"]


async def lose_the_daily(host, person):
    await person.slash("daily", game="fortress")
    seat = await find_seat(host.services, Caller(person.id, ""))
    board = await person.slash("move", moves=seat.game.rating.line.split()[0])
    await person.press(board, "More", "Give up", "Give up")


async def test_a_reminder_and_a_ping_that_landed_before_a_long_outage_are_not_doubled(host):
    await host.set_up(1, ping_role=ROLE, hour=20)
    await host.win(1, 3, days_ago=1)
    await set_preference(host.services, Caller(1, ""), "reminders", True)
    await kill_as_it_lands(host, f"POST /channels/{dm_channel(1)}/", hours=8)
    await host.settle(seconds=15)
    await host.set_up(2, ping_role=ROLE, hour=21)
    await host.tick(hours=1)
    await until(lambda: not host.bot.sender.tries)
    await kill_as_it_lands(host, "POST /channels/2/")
    host.discord.nonces.clear()
    await host.settle(minutes=30)
    assert [len(host.texts(channel)) for channel in (1, 2, dm_channel(1))] == [2, 2, 1]
    assert await outbox.due(host.services, 9) == []


@pytest.mark.parametrize(
    ("request_line", "status", "code"),
    [("POST /users/@me/channels", 400, 40003), ("POST /channels/", 503, 0)],
)
async def test_a_reminder_that_is_refused_for_now_is_sent_later(host, request_line, status, code):
    await host.win(1, 1, days_ago=1)
    await set_preference(host.services, Caller(1, ""), "reminders", True)
    host.discord.fail(request_line, status, code)
    await host.settle(hours=8)
    assert host.texts(dm_channel(1)) == []
    await host.settle(minutes=1)
    assert host.texts(dm_channel(1)) == [
        "🔥 Your 1-day streak ends at midnight. A daily win or today's puzzle keeps it."
    ]


async def test_a_reminder_is_dropped_if_the_day_is_kept_before_it_can_be_sent(host):
    await host.win(1, 1, days_ago=1)
    await set_preference(host.services, Caller(1, ""), "reminders", True)
    host.discord.fail("POST /channels/", 503)
    await host.settle(hours=8)
    await host.win(1, 1)
    await host.settle(minutes=1)
    assert (host.texts(dm_channel(1)), await outbox.due(host.services, 9)) == ([], [])


async def test_tries_back_off_and_wait_as_long_as_discord_asks(host):
    await host.set_up(1, 2)
    host.discord.fail("POST /channels/1/", 503, times=4)
    host.discord.fail("POST /channels/2/", 429, EDITED_TOO_OFTEN)
    await host.settle(hours=18)
    tried_at = {1: [], 2: []}
    for second in (*range(1, 32), 599, 600):
        host.discord.requests.clear()
        await host.settle(seconds=second - (host.waited - 18 * 3600))
        for server, times in tried_at.items():
            times += [second] * host.discord.requests.count(f"POST /channels/{server}/messages")
    assert tried_at == {1: [2, 6, 14, 30], 2: [600]}
    assert [len(host.texts(server)) for server in (1, 2)] == [1, 1]


async def board_covered_by_an_old_tally(host):
    """Two voters agree, so the move is played while the first's tally is still in flight."""
    one, two = host.person(1), host.person(2)
    board = await one.slash("coop", deal=1, vote=True)
    for person in (one, two):
        await vote(host, person, board, "8♦")
    await host.settle(seconds=10)
    board = host.now_showing(board)
    await vote(host, one, board, "2♥")
    tally = host.discord.hold("PATCH ", times=1)
    await host.tick(seconds=2)
    await until(lambda: tally.waiting)
    await two.press(board, "2♥")
    await until(lambda: not host.bot.admission.in_flight)
    assert moves_shown(host, board) == 2
    await host.restart()
    tally.release.set()
    await until(lambda: moves_shown(host, board) == 1)
    return host.now_showing(board)


async def test_an_old_edit_that_lands_last_after_a_kill_is_corrected(host):
    board = await board_covered_by_an_old_tally(host)
    await host.settle(seconds=15)
    assert moves_shown(host, board) == 2


async def test_a_press_on_a_stale_board_mends_it_at_once(host):
    board = await board_covered_by_an_old_tally(host)
    host.wait(seconds=3)
    mended = await host.person(1).press(board, "2♥")
    assert (mended.id, moves_shown(host, board)) == (board.id, 2)


async def posted_at_a_kill(host, exchange):
    held = host.discord.hold("POST /interactions/", takes_effect_first=True, times=1)
    board = await answer(await exchange)
    await until(lambda: held.waiting)
    await host.restart()
    return board


async def test_a_voted_games_first_board_that_landed_at_a_kill_is_followed(host):
    one = host.person(1)
    board = await posted_at_a_kill(host, one.start("coop", deal=1, vote=True))
    await one.slash("move", moves="8d")
    await host.settle(seconds=10)
    assert moves_shown(host, board) == 1


async def test_a_board_brought_down_at_a_kill_becomes_the_post_at_its_first_ballot(host):
    one = host.person(1)
    old = await one.slash("coop", deal=1, vote=True)
    await until(lambda: not host.bot.admission.in_flight)
    new = await posted_at_a_kill(host, one.start("show"))
    await vote(host, one, new, "8♦")
    await host.settle(minutes=20)
    assert moves_shown(host, new) == 1
    await until(lambda: host.now_showing(old).text == "-# ⬇️ This board has moved down.")


async def test_the_days_ping_is_a_plain_message_that_no_edit_touches(host):
    await host.set_up(1, ping_role=ROLE, featured="fortress")
    await host.settle(hours=18)
    await lose_the_daily(host, host.person(1))
    await host.settle(seconds=10)
    post, ping = host.discord.history(1)
    assert ping.content == f"🍷 The dailies for Tuesday 3 March are ready. <@&{ROLE}>"
    assert post.text.splitlines()[1:] == ["### Today · Fortress daily", "1 played"]


async def test_a_post_goes_to_the_channel_chosen_while_it_waited(host):
    await host.set_up(1)
    host.wait(hours=18)
    await enqueue_day_posts(host.services)
    await host.set_up(1, channel_id=2)
    await host.settle()
    assert [len(host.texts(channel)) for channel in (1, 2)] == [0, 1]


async def test_after_an_outage_only_the_latest_days_post_is_sent(host):
    await host.set_up(1)
    host.wait(hours=18)
    await enqueue_day_posts(host.services)
    await host.settle(days=2)
    assert [text.splitlines()[0] for text in host.texts(1)] == ["## 🍷 Thursday 5 Mar"]


async def test_a_days_post_found_again_after_a_kill_shows_what_happened_meanwhile(host):
    await host.set_up(1, featured="fortress")
    await kill_as_it_lands(host, "POST /channels/1/", hours=18)
    await lose_the_daily(host, host.person(1))
    for seconds in (15, 2):
        await host.settle(seconds=seconds)
    assert [post.splitlines()[2] for post in host.texts(1)] == ["1 played"]


async def test_a_post_outlasts_a_bot_token_that_was_reset(host):
    await host.set_up(1)
    host.discord.fail("POST /channels/1/", 401)
    await host.settle(hours=18)
    await host.settle(seconds=2)
    assert len(host.texts(1)) == 1


async def test_a_send_that_nothing_delivers_is_logged_and_stops_no_other(host, caplog):
    class Unknown(outbox.Send):
        kind = "unknown"

    await host.set_up(1)
    async with host.services.database.write() as connection:
        await outbox.enqueue(connection, Unknown(), host.clock())
    await host.settle(hours=18)
    assert len(host.texts(1)) == 1
    assert [r.args for r in caplog.records if r.levelname == "ERROR"] == [("unknown",)]
    caplog.clear()


async def test_erasing_twice_still_takes_the_role_back(host):
    await host.set_up(1, champion_role=ROLE)
    await host.win(1, 1)
    await host.settle(days=7, hours=6)
    assert host.discord.roles == {(1, 1, ROLE)}
    for _ in range(2):
        await erase(host.services, Caller(1, ""))
    await host.settle()
    assert host.discord.roles == set()


async def test_two_processes_that_look_at_once_share_the_sends_and_double_none(host):
    await host.set_up(*(servers := range(100, 120)))
    host.wait(hours=18)
    await enqueue_day_posts(host.services)
    senders = [Sender(host.bot, host.services, share=0.5) for _ in range(2)]
    for _ in range(2):
        assert await asyncio.gather(*(sender.start_due() for sender in senders)) == [5, 5]
    await asyncio.gather(*senders[0].tries, *senders[1].tries)
    sent = [host.discord.requests.count(f"POST /channels/{server}/messages") for server in servers]
    assert sent == [1] * 20


async def test_the_tally_is_redrawn_twice_however_many_vote(host):
    board, edited_at = await host.person(1).slash("coop", deal=1, vote=True), []
    for second in range(1, 11):
        await vote(host, host.person(second), board, "8♦")
        host.discord.requests.clear()
        await host.settle(seconds=1)
        edited_at += [second for line in host.discord.requests if line.startswith("PATCH")]
    assert edited_at == [2, 6, 10]


@pytest.mark.parametrize(("command", "label"), [("coop", "New deal"), ("new", "Challenge")])
async def test_a_button_whose_post_was_lost_works_again_and_then_only_once(host, command, label):
    one = host.person(1)
    await one.slash(command, game="fortress", deal=3)
    finish = await one.slash("move", moves=winning_line("fortress", 3))
    await host.settle()
    host.discord.fail("POST /interactions/", 404, 10062)
    await one.start_press(finish, label)
    await until(lambda: not host.discord.faults)
    answers = []
    for seconds in (15, 600):
        await host.settle(seconds=seconds)
        answers.append((await one.press(finish, label)).private)
    assert answers == [False, True]


async def test_a_fresh_token_ends_the_wait_that_an_edit_as_the_bot_was_given(host):
    lobby = await scheduled_race(host, 1)
    host.discord.fail("PATCH /channels/1/", 429, EDITED_TOO_OFTEN)
    await host.settle(minutes=59, seconds=55)
    await host.person(10).press(lobby, "More")
    await host.settle(seconds=15)
    assert host.now_showing(lobby).text.splitlines()[2] == "**Go!** Press My board."
