"""The monkey's check of a second press, along paths that random play seldom takes."""

import pytest

from tests.bot.test_race import with_terms
from tests.dailies import win
from tests.known import winning_line
from tests.losing import lose_a_game, wait_for_second_chances
from tests.monkey.second_press import press_and_try_twice, under
from tests.organising import manager
from tests.shown import BUTTON
from winery.bot.core.reply import Reply
from winery.bot.display.controls import Control
from winery.engine.rules import GAMES

pytestmark = pytest.mark.slow


def control_for(shown, act):
    """The first button with this act, whether or not it asks first."""
    for button in shown.all(BUTTON):
        found = Control.read(button["custom_id"])
        meant = found.detail.split()[0] if found.act == "ask-first" else found.act
        if meant == act and not button.get("disabled"):
            return found.id
    raise AssertionError(f"no {act} under {shown.text} {shown.rows}")


class Walk:
    """Presses by act, so that a path is the same in any language, and keeps the faults."""

    def __init__(self, room):
        self.room, self.faults = room, {}

    async def __call__(self, person, shown, acts):
        for act in acts.split():
            custom_id = control_for(shown, act)
            press = person.actor.click(shown.handle, custom_id=custom_id)
            result, faults = await press_and_try_twice(self.room, shown, press)
            self.faults.update(faults)
            shown = person._answer(result)
            answers = shown.all(BUTTON)
            if ":ask-first:" in custom_id and len(answers) == 2 and act != "review":
                shown = await self(person, shown, act)
        return shown


@pytest.fixture(params=["en-US", "de"])
async def walk(request, room, locales):
    made = Walk(room)
    made.admin = await manager(room)  # It sets the server up by the English labels.
    locales.clear()
    locales.default_factory = lambda: request.param
    yield made
    assert made.faults == {}


async def test_the_menus_and_questions_of_every_game(one, walk):
    for game in GAMES:
        board = await one.slash("new", game=game, deal=1)
        board = await walk(one, board, "more board more ask-give-up board")
        await walk(one, board, "more ask-give-up give-up after-game board same-deal")


async def test_puzzles_sprints_and_second_chances(room, one, walk):
    await lose_a_game(one, give_up=False)
    await wait_for_second_chances(room, days=1)
    asked = await one.slash("puzzle", kind="second-chance")
    await walk(one, asked, "second-chance more board answer puzzle tap restart answer")
    await walk(one, await one.play_par(), "next-puzzle more next-puzzle more solo-sprint")
    await walk(one, await one.play_par(), "next-in-sprint next-in-sprint tap restart")
    await one.slash("puzzle")
    await walk(one, await one.play_par(), "next-puzzle answer board")
    await walk(one, await one.slash("puzzle", difficulty="medium"), "next-puzzle")


async def test_races_dailies_and_what_a_manager_or_a_player_can_end(room, one, two, walk):
    lobby = await walk(two, await one.slash("race", game="fortress"), "join")
    await walk(two, lobby, "race-options leave")
    await walk(one, room.see(lobby.handle), "race-options ask-cancel cancel")
    await walk(two, await two.slash("daily", game="fortress"), "hint board hint hint")
    await walk(one, await win(one), "after-game review")
    await walk(walk.admin, await walk.admin.slash("moderate", player=one.actor), "exclude exclude")
    await walk(two, await two.slash("mydata"), "ask-erase erase")


async def test_without_the_guard_the_check_finds_each_kind_of_loss(room, one, monkeypatch):
    monkeypatch.setattr("winery.bot.core.reply.guard", lambda *_: None)
    walk, admin = Walk(room), await manager(room)
    await one.slash("puzzle", kind="sprint")
    await walk(one, await one.play_par(), "next-in-sprint")
    await walk(one, await one.slash("puzzle"), "tap restart")
    await walk(admin, await admin.slash("moderate", player=one.actor), "exclude exclude")
    assert sorted(walk.faults) == [
        "a second press: a game is given up, skipped or erased",
        "a second press: a game is helped",
        "a second press: a player is excluded",
    ]


async def test_retry_twice_asks_before_it_shows_the_answer(one):
    board = await one.slash("puzzle")
    tapped = await one.click(board, control_for(board, "tap"))
    retried = await one.press(tapped, "Retry")
    answer = retried.button("Answer")
    assert answer in under(tapped, tapped.button("Retry")["custom_id"], retried)
    asked = await one.press(retried, "Answer")
    assert asked.text.endswith("**See the answer?**")
    assert "💡" in (await one.press(asked, "Show it")).text


@pytest.mark.parametrize("opens_more", [True, False])
async def test_a_late_par_leaves_a_newer_screen_alone(room, one, monkeypatch, opens_more):
    waiting, follow_up = [], Reply.follow_up

    async def put_off(reply):
        waiting.append(reply)

    monkeypatch.setattr(Reply, "follow_up", put_off)
    await one.slash("new", game="fortress", deal=3)
    shown = await one.slash("move", moves=winning_line("fortress", 3))
    if opens_more:
        shown = await one.press(shown, "More")
    with room.env.time_context():
        for reply in waiting:
            await follow_up(reply)
    now = room.see(shown.handle)
    assert (now.components == shown.components, "par" in now.text.lower()) == (
        opens_more,
        not opens_more,
    )


async def test_a_series_next_round_leaves_an_open_menu_alone(room, one, two):
    lobby = await one.slash("race", game="fortress", difficulty="easy")
    await two.press(lobby, "Join")
    await with_terms(one, lobby, "A series of 3")
    await one.press(room.see(lobby.handle), "Start")
    await room.tick(seconds=5)
    finish = await two.press(await two.slash("show"), "More", "Give up", "Give up")
    await one.play_par()
    menu = await two.press(await room.tick(finish), "More")
    for seconds in (120, 120, 6, 2):
        assert (await room.tick(menu, seconds)).components == menu.components
    assert "round 2 of 3" in room.see(lobby.handle).text


async def test_a_hint_under_the_finger_asks_once_whether_or_not_it_is_the_first(one):
    for deal in (3, 4):
        board = await one.slash("new", game="fortress", deal=deal)
        board = await one.press(board, "More", "Back")
        assert ":ask-first:" in board.button("Hint")["custom_id"]
        assert "Undo" in (await one.press(board, "Hint", "Hint anyway")).rows[-2]
