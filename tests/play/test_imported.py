"""Only a board that a player brought is imported, however its cards are played again."""

import pytest

from tests.players import ONE, TWO, posted_challenge, running_race, win_at_par
from winery.data.game.games import ModeName, Status
from winery.engine.deals import deal
from winery.engine.notation.board_text import write_board
from winery.engine.rules import FORTRESS
from winery.play.game.actions import GiveUp
from winery.play.game.dealing import rate
from winery.play.game.seats import act
from winery.play.modes import challenge, solo
from winery.play.players.stats import read_stats


async def give_up_a_challenge(services):
    await challenge.take_challenge(services, TWO, (await posted_challenge(services)).id)
    return await act(services, TWO, GiveUp())


async def give_up_a_race(services):
    await running_race(services, ONE, TWO)
    await win_at_par(services, ONE)
    return await act(services, TWO, GiveUp())


@pytest.mark.parametrize("give_up", [give_up_a_challenge, give_up_a_race])
async def test_a_retry_is_the_game_that_it_was(services, give_up):
    entry = (await give_up(services)).game
    retry = (await solo.same_deal(services, TWO, entry.id)).game
    assert (retry.mode, retry.imported, retry.deal) == (ModeName.SOLO, False, entry.deal)
    await rate(services, retry)
    await win_at_par(services, TWO)
    stats = await read_stats(services, TWO, TWO.id)
    assert (stats.imported, stats.retries) == ({}, {Status.WON: 1})


async def test_a_retry_of_an_imported_board_is_imported(services):
    await solo.import_game(services, ONE, write_board(deal(FORTRESS, 3)), FORTRESS)
    first = (await act(services, ONE, GiveUp())).game
    retry = (await solo.same_deal(services, ONE, first.id)).game
    assert (first.imported, retry.imported, retry.status) == (True, True, Status.PLAYING)
