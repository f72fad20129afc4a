from dataclasses import replace

import pytest

from tests.players import ONE, TWO, running_race, start_coop, win_at_par
from winery.engine.analysis.dead_ends import is_dead_end
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.engine.taps import all_choices
from winery.play.game.actions import GiveUp, Redo, Tap, Undo
from winery.play.game.advice import give_hint
from winery.play.game.dealing import choose_deal, levels_of
from winery.play.game.seats import act, find_seat, take_seat
from winery.play.modes import solo
from winery.play.players.settings import set_preference


async def deal(services, level=None, rules=FORTRESS, **options):
    return await solo.new_game(services, ONE, rules, level=level, **options)


async def levels_dealt(services, outcomes):
    """W is a win, A an assisted win, G giving up, and L leaving it untouched."""
    dealt = []
    for outcome in outcomes:
        dealt.append((await deal(services)).game.level)
        if outcome == "A":
            await give_hint(services, ONE, None, None)
        if outcome in "WA":
            await win_at_par(services, ONE)
        elif outcome == "G":
            await act(services, ONE, GiveUp())
    return dealt


async def press_ten_times(services):
    await act(services, ONE, Tap(all_choices((await find_seat(services, ONE)).game.position)[0]))
    for action in [Undo(), Redo()] * 4 + [Undo()]:
        await act(services, ONE, action)


@pytest.mark.both_databases
async def test_a_level_rises_after_two_unassisted_wins_and_falls_after_giving_up(services):
    assert await levels_dealt(services, "GWAWWLWWGWGL") == [1, 1, 1, 1, 2, 2, 2, 3, 3, 2, 2, 1]


async def test_it_follows_a_choice_in_that_game_only(services):
    await deal(services, 5)
    assert [(await deal(services, rules=rules)).game.level for rules in (FORTRESS, WINERY)] == [
        5,
        1,
    ]
    await deal(services, 10)
    assert await levels_dealt(services, "WWL") == [10, 10, 10]


async def test_a_game_left_after_a_real_try_counts_once(services):
    left = await deal(services, 5)
    await press_ten_times(services)
    easier = await deal(services)
    assert (easier.game.level, easier.notice) == (
        4,
        "Here is an easier deal. Your last game is saved.",
    )
    await take_seat(services, ONE, left.game.id)
    await act(services, ONE, GiveUp())
    again = await deal(services)
    assert (again.game.level, again.notice) == (4, "")


async def test_a_game_left_stuck_counts_however_soon(services):
    for _ in range(8):
        game = (await deal(services, 9)).game
        while game.revision < 9 and (moves := all_choices(game.position)):
            game = (await act(services, ONE, Tap(moves[0]))).game
        if is_dead_end(game.position):
            break
    assert (is_dead_end(game.position), (await deal(services)).game.level) == (True, 8)


async def test_losing_a_harder_or_a_shared_game_leaves_the_level_alone(services):
    await deal(services, 3)
    await solo.new_game(services, ONE, FORTRESS, 3)
    await act(services, ONE, GiveUp())
    await deal(services, "any")
    await act(services, ONE, GiveUp())
    together = await start_coop(services, ONE, FORTRESS, None, None, False)
    await act(services, ONE, GiveUp())
    assert (together.game.level, (await deal(services)).game.level) == (3, 3)


async def test_someone_who_has_won_one_shuffle_starts_halfway_to_it_and_in_public(services):
    await running_race(services, ONE, TWO)
    await win_at_par(services, ONE)
    seat = await deal(services)
    assert (seat.game.level, seat.private) == (4, False)


@pytest.mark.both_databases
async def test_a_newcomers_boards_stay_private_until_they_choose_otherwise(services):
    await levels_dealt(services, "WW")
    assert [(await deal(services, level)).private for level in (None, 7)] == [True, True]
    await set_preference(services, ONE, "private", False)
    assert [(await deal(services, rules=rules)).private for rules in (FORTRESS, WINERY)] == [
        False
    ] * 2


async def test_a_newcomer_who_asks_for_a_public_board_has_chosen(services):
    assert [(await deal(services, private=one)).private for one in (False, None)] == [False, False]


async def test_a_first_private_game_does_not_use_up_the_newcomers_privacy(services):
    assert [(await deal(services, private=one)).private for one in (True, None)] == [True, True]


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
async def test_every_level_is_dealt_without_the_solver(services, rules, monkeypatch):
    monkeypatch.setattr(services.solver, "submit", None)
    deals = [await choose_deal(services, rules, None, n) for n in levels_of(rules)]
    assert [one.rating.level for one in deals] == levels_of(rules)
    assert rules not in (WINERY, FORTRESS) or len(deals) == 10


@pytest.mark.both_databases
async def test_cards_met_in_someone_elses_shared_game_do_not_count_when_played_alone(services):
    together = (await start_coop(services, TWO, FORTRESS, None, 5, False)).game
    await act(services, ONE, Tap(all_choices(together.position)[0]), together.id)
    await act(services, TWO, GiveUp(), together.id)
    stranger = replace(ONE, id=99)
    for caller in ONE, stranger:
        await solo.same_deal(services, caller, together.id)
    assert [(await win_at_par(services, one)).new_level for one in (ONE, stranger)] == [None, 3]
