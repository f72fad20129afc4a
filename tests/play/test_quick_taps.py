import asyncio

import pytest

from tests.known import endgame
from tests.players import ONE, TWO, start_coop, tap
from winery.engine.history import write_turns
from winery.engine.notation.board_text import write_board
from winery.engine.rules import WINERY
from winery.play.game.actions import Line, Undo
from winery.play.game.seats import Stale, act, find_seat
from winery.play.modes import solo
from winery.play.players.settings import set_preference

pytestmark = pytest.mark.both_databases


@pytest.fixture
async def game_id(services):
    await set_preference(services, ONE, "autoplay", False)
    return (await solo.new_game(services, ONE, WINERY, 3)).game.id


async def test_taps_one_or_two_behind_are_played_and_three_behind_is_not(services, game_id):
    for move in ("4C>8", "2C>3", "AH>f"):
        seat = await act(services, ONE, tap(move), game_id, 0)
    assert [turn[0].code for turn in seat.game.history.turns] == ["4C>8", "2C>3", "AH>f"]
    with pytest.raises(Stale):
        await act(services, ONE, tap(seat.game.position.legal_moves()[-1].code), game_id, 0)


async def test_two_different_taps_at_once_both_land_and_the_same_twice_lands_once(
    services, game_id
):
    taps = (act(services, ONE, tap(move), game_id, 0) for move in ["4C>8", "2C>3"] * 2)
    outcomes = await asyncio.gather(*taps, return_exceptions=True)
    assert sum(isinstance(outcome, Stale) for outcome in outcomes) == 2
    assert sorted(write_turns((await find_seat(services, ONE)).game.history.turns).split()) == [
        "2C>3",
        "4C>8",
    ]


@pytest.mark.parametrize(
    ("meanwhile", "late"),
    [([tap("4C>8"), Undo()], "4C>8"), ([tap("2C>3")], "3H>10"), ([Line("4s>8")], "4C>8")],
    ids=["it has moved", "it is covered", "its place is taken"],
)
async def test_a_late_tap_that_no_longer_does_what_it_showed_is_dropped(
    services, game_id, meanwhile, late
):
    for action in meanwhile:
        await act(services, ONE, action)
    with pytest.raises(Stale):
        await act(services, ONE, tap(late), game_id, 0)


async def test_a_shared_game_stays_strict(services):
    game_id = (await start_coop(services, ONE, WINERY, 3, None, False)).game.id
    await act(services, ONE, tap("4C>8"), game_id, 0)
    with pytest.raises(Stale):
        await act(services, TWO, tap("2C>3"), game_id, 0)


@pytest.mark.parametrize(("place", "other"), [("a", "b"), ("5", "3")])
async def test_two_cards_parked_at_once_each_get_a_space(services, place, other):
    cards = endgame(WINERY, "AH 9C", "AS 9S", "AC KH", "AD KS")
    game = (await solo.import_game(services, ONE, write_board(cards), WINERY)).game
    for card in ("KH", "KS"):
        seat = await act(services, ONE, tap(f"{card}>{place}"), game.id, 0)
    assert [turn[0].code for turn in seat.game.history.turns] == [f"KH>{place}", f"KS>{other}"]
