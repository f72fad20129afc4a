"""A race among friends: its level, its lobby, and what its result says."""

import asyncio

import pytest

from tests.bot.test_race import lobby_of, play, race_of, with_terms
from tests.bot.test_race_night import start, win
from tests.stocked import earn_level, made_deals
from winery.bot.display.controls import Act, Control
from winery.data.game.dealing import add_stock
from winery.data.modes.race import load_race, load_race_deal
from winery.engine.rules import FORTRESS
from winery.play.modes.race import lobby as lobbies
from winery.play.players.levels import own_level
from winery.play.runtime.services import Caller


def race_id(lobby):
    return Control.read(lobby.button("Join")["custom_id"]).subject


def terms(shown):
    return shown.text.splitlines()[1].split(" · ")[1]


async def at_levels(room, levels):
    """Give players their levels, and stock those levels and the first, to spare the solver."""
    async with room.services.database.write() as connection:
        for player_id, level in levels.items():
            await earn_level(connection, player_id, FORTRESS, level)
        for level in {1, *levels.values()}:
            for deal in made_deals(FORTRESS, level)[:4]:
                await add_stock(connection, room.services.new_id(), deal)


async def level_of_cards(room, lobby):
    async with room.services.database.read() as connection:
        deal = await load_race_deal(connection, await load_race(connection, race_id(lobby)))
    return deal and deal.rating.level


async def test_two_newcomers_race_at_level_one_from_a_lobby_of_three_buttons(room, one, two):
    await at_levels(room, {})
    lobby = await two.press(await one.slash("race", game="fortress"), "Join", "Join")
    assert lobby.text.splitlines()[1:4] == [
        "-# First to finish · level 1, to suit the racers · no hints",
        "1. one (host)",
        "2. two",
    ]
    assert lobby.rows == [["Join", "Start", "More"]]
    assert (terms(await start(one, lobby)), await level_of_cards(room, lobby)) == ("level 1", 1)


@pytest.mark.both_databases
async def test_the_level_and_the_cards_follow_the_weakest_unless_the_host_chooses(room, one, two):
    await at_levels(room, {one.id: 5, two.id: 2})
    lobby = await one.slash("race", game="fortress")

    async def now():
        cards = await level_of_cards(room, lobby)
        return terms(await room.tick(lobby)), cards

    assert await now() == ("level 5, to suit the racers", 5)
    await two.press(lobby, "Join")
    assert await now() == ("level 2, to suit the racers", 2)
    await two.press(lobby, "More", "Leave")
    assert await now() == ("level 5, to suit the racers", 5)
    await with_terms(one, lobby, "Level 1")
    await two.press(lobby, "Join")
    assert await now() == ("level 1", 1)
    await with_terms(one, lobby, "To suit the racers")
    assert await now() == ("level 2, to suit the racers", 2)


@pytest.mark.slow
async def test_a_latecomer_changes_the_next_rounds_level_and_a_rematch_begins_again(room, one, two):
    await at_levels(room, {one.id: 5, two.id: 3})
    lobby = await two.press(await one.slash("race", game="fortress"), "Join")
    post = await start(one, await with_terms(one, lobby, "A series of 3"))
    await (late := room.join("late")).press(post, "Join")
    assert terms(await room.tick(post)) == "level 3"
    await win(one, two, late)
    post = await start(one, post)
    assert (terms(post), await level_of_cards(room, post)) == ("level 1", 1)
    post = await room.tick(post, seconds=20 * 60)
    assert terms(await one.press(post, "Rematch")) == "level 5, to suit the racers"


async def test_one_newcomer_does_not_set_the_level_of_ten(room):
    await at_levels(room, dict.fromkeys(range(1, 10), 4))
    state = await lobbies.open_lobby(room.services, Caller(10, "new"), FORTRESS, None)
    levels = [
        (await lobbies.join(room.services, Caller(n, "old"), state.race.id)).race.level
        for n in range(1, 10)
    ]
    assert levels == [1] * 8 + [4]


async def test_cards_that_come_after_the_level_has_changed_are_not_dealt(room, one, monkeypatch):
    await at_levels(room, {})
    lobby, asked, found = await one.slash("race", game="fortress"), asyncio.Event(), asyncio.Event()

    async def search(*_):
        asked.set()
        await found.wait()
        return made_deals(FORTRESS, 6)[0]

    monkeypatch.setattr("winery.play.game.dealing.Deals.search", search)
    host = room.services, Caller(one.id, "one"), race_id(lobby)
    slow = asyncio.create_task(lobbies.set_level(*host, 6))
    await asked.wait()
    monkeypatch.setattr(
        "winery.play.modes.race.cards.look_again_if_changed", lambda *_: asyncio.sleep(0)
    )
    await lobbies.set_level(*host, 2)
    found.set()
    await slow
    assert await level_of_cards(room, lobby) is None


async def test_more_is_private_and_offers_each_person_what_they_may_do(room, one, two):
    lobby = await lobby_of(one, two)
    shown = [await person.press(lobby, "More") for person in (one, two, room.join("three"))]
    assert [(each.private, each.enabled) for each in shown] == [
        (True, ["Leave", "Schedule", "Cancel"]),
        (True, ["Leave"]),
        (True, []),
    ]


async def test_the_controls_of_a_lobby_from_the_last_release_redraw_it(room, one, two):
    lobby = await lobby_of(one, two)
    menu = Control(Act.RACE_FORMAT, race_id(lobby))
    leave = Control(Act.LEAVE, race_id(lobby))
    stored = room.env.backend.get_message(room.channel.id, lobby.id)
    options = await one.press(lobby, "More")
    for press in (lambda: one.select(lobby, menu.id, "10"), lambda: two.click(lobby, leave.id)):
        stored.components = options.handle.components
        shown = await press()
        assert shown.id == lobby.id
    assert shown.text.splitlines()[1:-1] == [
        "-# Fewest moves in 10 minutes · level 7 · no hints",
        "1. one (host)",
    ]


@pytest.mark.parametrize(
    ("both_give_up", "rule", "leader"),
    [
        (True, "**Nobody finished,** so cards home decide.", "🥇 one"),
        (
            False,
            "**Nobody finished.** Playing on beats giving up, and then cards home decide.",
            "🥇 two",
        ),
    ],
)
async def test_with_no_finisher_the_leader_and_the_rule_are_named(
    room, one, two, both_give_up, rule, leader
):
    post, line = await race_of(one, two, minutes=10)
    last_aside = max(index for index, move in enumerate(line) if not move.endswith(">f"))
    await one.press(await play(one, line[:last_aside]), "More", "Give up", "Give up")
    board = await play(two, line[:1])
    if both_give_up:
        await two.press(board, "More", "Give up", "Give up")
    lines = (await room.tick(post, seconds=600)).text.splitlines()
    assert [lines[2], lines[3].split(" · ")[0], *lines[4:]] == [rule, leader, "-# 1 more raced."]


@pytest.mark.slow
async def test_a_rematch_from_a_private_board_keeps_the_score_until_it_is_a_series(room, one, two):
    await race_of(one, two)
    lobby = await two.press(await win(one, two), "Rematch")
    score = ["**Score so far**", "🥇 one · 2 points", "🥈 two · 1 point"]
    assert (lobby.private, lobby.text.splitlines()[2:-1]) == (False, ["1. two (host)", *score])
    await with_terms(two, lobby, "A series of 3")
    assert (await room.tick(lobby)).text.splitlines()[2:-1] == ["1. two (host)"]


@pytest.mark.slow
@pytest.mark.parametrize("way_out", [["Leave"], ["Cancel", "Cancel the race"]])
async def test_a_series_that_is_cut_short_ends_with_a_podium(room, one, two, way_out):
    post = await with_terms(one, await lobby_of(one, two), "A series of 3")
    for _ in range(2):
        post = await start(one, post)
        await win(one, two)
    await one.press(await room.tick(post), "More", *way_out)
    post = await room.tick(post, seconds=58)
    assert post.text.splitlines()[2:] == [
        "The series ended early.",
        "**Final score**",
        "🥇 one · 4 points",
        "🥈 two · 2 points",
    ]
    assert ([name.split("-")[0] for name in post.files], post.rows) == (["podium"], [["Rematch"]])


async def test_a_level_that_was_only_chosen_does_not_set_a_races(room, one):
    await at_levels(room, {one.id: 2})
    await one.slash("new", game="fortress", difficulty="easy")
    assert terms(await one.slash("race", game="fortress")) == "level 3, to suit the racers"


async def test_a_race_for_fewest_moves_gives_one_win_and_giving_up_costs_no_level(room, one, two):
    await at_levels(room, {one.id: 2, two.id: 2})
    lobby = await two.press(await one.slash("race", game="fortress"), "Join")
    post = await start(one, await with_terms(one, lobby, "Fewest moves in 30"))
    board = await two.press(post, "My board")
    assert "Your first win is final." in board.text.splitlines()
    await two.press(board, "More", "Give up", "Give up")
    assert await own_level(room.services, Caller(two.id, "two"), FORTRESS) == 2
