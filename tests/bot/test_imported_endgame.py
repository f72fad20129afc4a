"""An endgame has too little of its deal to be recognised, yet help with it is never free."""

import pytest

from tests.dailies import todays_deal, win_over_par
from tests.stocked import spare_deals
from winery.data.modes.daily import WINERY_DAILY, load_result, player_results, save_daily_once
from winery.data.tables import games
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.analysis.finishing import finishing_moves
from winery.engine.autoplay import safe_moves
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.rules import WINERY

pytestmark = [pytest.mark.both_databases, pytest.mark.slow]
HELPED = "You had help with this ending on an imported board, so this is assisted."


@pytest.fixture
async def daily(room, one):
    """Today's winning line, and the moves and position of an endgame that Finish cannot win."""
    deal, line, played, endgame = next(
        (deal, line, line[:n], position)
        for deal in spare_deals(WINERY)
        for line in [read_printed_moves(deal.rating.line)]
        for n in range(50, len(line))
        if not same_cards(deal.cards, position := deal.cards.after(line[:n]))
        if not (safe_moves(position) or finishing_moves(position))
    )
    async with room.services.database.write() as connection:
        await save_daily_once(connection, WINERY_DAILY, room.clock().date(), deal)
    await one.slash("daily", game="winery")
    return write_moves(line), write_moves(played), endgame


async def win(person, line):
    await person.slash("daily", game="winery")
    finish = await person.slash("move", moves=line)
    room = person.room
    async with room.services.database.read() as connection:
        result = await load_result(connection, person.id, WINERY_DAILY.id, room.clock().date())
    return HELPED in finish.text.splitlines(), result.won, result.assisted


async def test_an_endgame_that_was_undone_leads_back_to_the_daily(one, daily):
    _, played, endgame = daily
    await one.press(await one.slash("move", moves=played), "More", "Restart")
    board = await one.paste(endgame)
    assert "Those cards are today's Winery daily." in board.text.splitlines()


@pytest.mark.parametrize("was_reached", [False, True])
async def test_a_hint_on_an_endgame_makes_a_win_through_it_assisted(one, daily, was_reached):
    line, played, endgame = daily
    if was_reached:
        await one.press(await one.slash("move", moves=played), "More", "Restart")
        await one.slash("move", moves=line.split()[0])  # Redo can no longer reach it.
        await one.slash("undo")
    await one.paste(endgame)
    await one.slash("hint")
    assert await win(one, line) == (True, True, True)


async def test_an_endgame_without_help_and_help_with_other_cards_cost_nothing(one, daily):
    line, _, endgame = daily
    await one.paste(endgame)
    other = spare_deals(WINERY)[0]
    await one.paste(other.cards)
    await one.slash("hint")
    await one.slash("move", moves=other.rating.line)
    assert await win(one, line) == (False, True, False)


async def test_a_shorter_win_with_help_leaves_an_unassisted_one_banked(room, one):
    await one.press(await win_over_par(one), "Improve")
    async with room.services.database.write() as connection:
        await connection.execute(games.update().filter_by(status="playing").values(assisted=True))
    await one.play_par()
    async with room.services.database.read() as connection:
        (result,) = await player_results(connection, one.id)
    assert (result.moves, result.assisted) == ((await todays_deal(room)).rating.par + 6, False)
