"""A player gets their answer though Discord refuses it at first, and holds up nobody meanwhile."""

from contextlib import ExitStack
from dataclasses import replace
from itertools import count

import pytest

from tests.loopback.discord import BAD_EMOJI, EDITED_TOO_OFTEN, PAGE
from tests.loopback.people import Person, answer
from tests.loopback.process import until
from tests.shown import BUTTON
from winery.bot.display import screen
from winery.bot.hosting.card_emoji import load_card_emoji

FOLLOW_UP = r"POST /webhooks/"


@pytest.fixture
async def faces(host):
    await load_card_emoji(host.bot, upload=False)
    yield
    screen.use({})


@pytest.fixture
def deferring(host, monkeypatch):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", 0)


def looks(shown):
    """How many pictures it has, and how many card faces."""
    return len(shown.files), sum("emoji" in button for button in shown.all(BUTTON))


async def finished(host, exchange):
    await until(lambda: exchange.answer.done() and not host.bot.admission.in_flight)
    return await answer(exchange)


@pytest.mark.parametrize("code", [50035, 10014, BAD_EMOJI])
@pytest.mark.parametrize(("times", "expected"), [(1, (1, 12)), (2, (1, 0)), (3, (0, 0))])
async def test_an_invalid_board_is_retried_then_has_labels_then_is_text_and_no_other_changes(
    host, faces, caplog, code, times, expected
):
    board = await host.person(1).slash("new", deal=1)
    host.discord.fail("callback", 400, code, times)
    moved = await host.person(1).press(board, "8♦")
    assert (moved.id, looks(moved)) == (board.id, expected)
    assert looks(await host.person(2).slash("new", deal=1)) == (1, 12)
    errors = [record for record in caplog.records if record.levelname == "ERROR"]
    assert len(errors) == (times == 3 and code != 10014)
    caplog.clear()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "rejections", "faces_left"),
    [(BAD_EMOJI, [2] * 10, 0), (BAD_EMOJI, [2] * 9 + [1, 2], 12), (50035, [2] * 10, 12)],
)
async def test_only_a_long_run_of_errors_about_emoji_turns_the_faces_off(
    host, faces, code, rejections, faces_left
):
    await host.person(1).slash("new", deal=1)
    for times in rejections:
        host.discord.fail("callback", 400, code, times)
        await finished(host, await host.person(1).start("show"))
    assert looks(await host.person(2).slash("new", deal=1)) == (1, faces_left)


@pytest.mark.parametrize("code", [40333, PAGE])
@pytest.mark.parametrize("defer_after", [0, 600])
async def test_a_blocked_reply_is_sent_again_with_its_picture(host, monkeypatch, code, defer_after):
    monkeypatch.setattr("winery.bot.core.reply.DEFER_AFTER", defer_after)
    host.discord.fail("callback", 403, code)
    assert len((await host.person(1).slash("new", deal=1)).files) == 1


async def test_a_slow_public_answer_finishes_its_deferral_follows_up_and_then_deletes(
    host, deferring
):
    host.discord.requests.clear()
    board = await finished(host, await host.person(1).start("new", deal=1, private=False))
    methods = [line.split()[0] for line in host.discord.requests]
    assert methods == ["POST", "PATCH", "POST", "DELETE"]
    assert (board.private, list(host.discord.messages.values())) == (False, [board])


@pytest.mark.parametrize(
    "fault", [(FOLLOW_UP, 404, 10008), (FOLLOW_UP, 429, PAGE), ("PATCH", 400, 0)]
)
async def test_a_slow_answer_that_cannot_be_made_public_is_kept_in_private(host, deferring, fault):
    host.discord.fail(*fault)
    board = await finished(host, await host.person(1).start("new", deal=1, private=False))
    assert (board.private, len(board.files)) == (True, 1)
    assert list(host.discord.messages.values()) == [board]


@pytest.mark.parametrize("code", [0, 50035])
async def test_a_deferred_board_whose_upload_is_refused_arrives_as_text(
    host, faces, deferring, caplog, code
):
    host.discord.fail("PATCH /webhooks/", 400, code, times=99, only_files=True)
    board = await host.person(1).slash("new", deal=1, private=True)
    moved = await host.person(1).press(board, "8♦")
    assert (moved.id, looks(moved)) == (board.id, (0, 0))
    assert " 1: J♦ 9♠ J♠ 4♦ 6♦" in board.text
    caplog.clear()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trouble", "place"),
    [
        ("429", {}),
        ("500", {"user_install": True}),
        ("never", {}),
        ("never", {"user_install": True, "guild": None}),
    ],
)
async def test_replies_that_are_stuck_in_one_place_make_the_bot_busy_only_there(
    host, place, trouble
):
    crowd = [replace(host.person(n), **place) for n in range(100, 141)]
    start = next(host.discord.ids)
    stuck = "|".join(f"/{number}/" for number in range(start, start + 201))
    if trouble == "never":
        host.discord.hold(stuck)
    else:
        host.discord.fail(stuck, int(trouble), EDITED_TOO_OFTEN, times=2000)
    for person in crowd[:40] * 5:
        await person.start("help")
    await until(lambda: host.bot.admission.in_flight == 200)
    others = host.person(1, 2), Person(host.discord, 2, channel=3, guild=None)
    assert [len((await other.slash("new", deal=1)).files) for other in others] == [1, 1]
    assert "very busy" in (await crowd[40].slash("help")).text


def test_stuck_places_share_a_bounded_total_and_each_leaves_room_for_the_next(host):
    door, players, held = host.bot.admission, count(), []
    with ExitStack() as visits:
        for place in range(10):
            before = door.in_flight
            while not door.why_not(player := next(players), place, 0):
                visits.enter_context(door.answering(player, place))
            held.append(door.in_flight - before)
    assert held == [200, 100, 50, 25, 13, 6, 3, 2, 1, 0]


async def test_a_reply_that_discord_never_takes_is_given_up(host, monkeypatch):
    monkeypatch.setattr("winery.bot.core.reply._LONGEST_DELIVERY", 0.2)
    held = host.discord.hold("callback", times=1)
    await host.person(1).start("new", deal=1)
    await until(lambda: held.waiting and not host.bot.admission.in_flight)
    monkeypatch.setattr("winery.bot.core.reply._LONGEST_DELIVERY", 600)
    assert len((await host.person(1).slash("show")).files) == 1
