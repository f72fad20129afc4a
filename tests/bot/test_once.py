"""What is posted or dealt only once, after a double tap and after a reply that Discord refused."""

import pytest

from tests.bot.test_between_modes import finished_coop
from tests.bot.test_race import race_of
from tests.bot.test_race_night import win as win_race
from tests.dailies import win
from tests.known import winning_line


def refuse_next_reply(room):
    room.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062)


async def won_deal(one, _two):
    await one.slash("new", game="fortress", deal=3)
    return await one.slash("move", moves=winning_line("fortress", 3))


async def finished_race(one, two):
    await race_of(one, two)
    return await win_race(two, one)


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("reach", "label"),
    [
        (lambda one, _: win(one), "Share"),
        (won_deal, "Challenge"),
        (lambda one, _: finished_coop(one), "New deal"),
        pytest.param(finished_race, "Rematch", marks=pytest.mark.slow),
    ],
)
async def test_a_refused_post_can_be_made_at_once_and_then_not_again(room, one, two, reach, label):
    finish = await reach(one, two)
    refuse_next_reply(room)
    await one.actor.click(finish.handle, custom_id=finish.button(label)["custom_id"])
    assert not (await one.press(finish, label)).private
    for seconds in (0, 20):
        refuse_next_reply(room)  # A lost refusal releases nothing.
        await one.actor.click(finish.handle, custom_id=finish.button(label)["custom_id"])
        await room.wait(seconds=seconds)
        assert (await one.press(finish, label)).private


@pytest.mark.slow
async def test_a_refused_duel_is_posted_when_asked_again(room, one, two):
    refuse_next_reply(room)
    await one.actor.slash(room.channel, "winery duel", player=two.actor, game="fortress")
    asked = [await one.slash("duel", player=two.actor, game="fortress") for _ in range(2)]
    assert [shown.private for shown in asked] == [False, True]


async def test_a_double_tap_on_new_deal_deals_one_game(room, one):
    menu = await one.press(await one.slash("new", deal=1), "More")
    first, second = [await one.press(menu, "New deal") for _ in range(2)]
    assert second.text == "The next game is on the table already, below."
    await room.wait(seconds=3)
    assert (await one.press(menu, "New deal")).text.splitlines()[0] == first.text.splitlines()[0]


async def test_two_friends_can_take_up_a_deal_together_and_a_double_tap_deals_once(room, one, two):
    board, friends = await one.slash("new", deal=1), (two, room.join("three"))
    offers = [(friend, await friend.press(board, "More")) for friend in friends]
    dealt = [await friend.press(offer, "Play this deal") for friend, offer in offers * 2]
    assert [shown.text.splitlines()[0] for shown in dealt] == [
        "**Winery #1** · two",
        "**Winery #1** · three",
        *["The next game is on the table already, below."] * 2,
    ]
