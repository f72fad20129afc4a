import hashlib
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.players import ONE, stored
from tests.room import Clock
from tests.stocked import spare_deals
from winery.data.columns import BOARD_TEXT, MOVE_TEXT
from winery.data.game.advice import load_review, save_review
from winery.data.records import Hint, Plan
from winery.data.storage.database import open_database
from winery.engine.deals import deal
from winery.engine.moves import MOVES
from winery.engine.notation.board_text import write_board
from winery.engine.rules import GAMES, WINERY
from winery.play.game.actions import Line, ShowHint
from winery.play.game.creating import start_game
from winery.play.game.seats import act
from winery.play.runtime.services import Services
from winery.play.runtime.upkeep import delete_expired

DEAL = spare_deals(WINERY)[0]
EVERY_MOVE = "".join(code + joint for code in sorted(MOVES) for joint in " +")


def test_every_move_takes_two_bytes():
    packed = MOVE_TEXT.pack(EVERY_MOVE)
    assert (len(packed.encode()), MOVE_TEXT.unpack(packed)) == (4 * len(MOVES), EVERY_MOVE)


@given(st.lists(st.text(st.characters(codec="ascii")) | st.sampled_from(["draw", "8D>1", " "])))
def test_any_ascii_comes_back_and_reads_the_same_if_it_was_never_packed(parts):
    text = "".join(parts)
    assert MOVE_TEXT.unpack(MOVE_TEXT.pack(text)) == MOVE_TEXT.unpack(text) == text


@pytest.mark.parametrize("rules", GAMES.values(), ids=GAMES)
def test_every_games_deal_comes_back(rules):
    board = write_board(deal(rules, 1))
    assert BOARD_TEXT.unpack(BOARD_TEXT.pack(board)) == board


def test_what_is_stored_never_changes_its_meaning():
    board = BOARD_TEXT.pack(write_board(deal(WINERY, 1)))
    digest = hashlib.sha256((board + MOVE_TEXT.pack(EVERY_MOVE)).encode()).hexdigest()
    assert (len(board.encode()), digest[:12]) == (75, "c87227b9c229")


@pytest.mark.both_databases
async def test_a_finished_game_keeps_no_plan_and_no_old_review(migrated_url, database_url):
    async with open_database(migrated_url) as database:
        services = Services(database, None, Clock())
        await start_game(services, ONE, DEAL)
        plan = Plan(write_board(DEAL.cards), DEAL.rating.line)
        hinted = (await act(services, ONE, ShowHint(Hint(1, "AD>f"), plan))).game
        assert (await stored(services, hinted.id)).plan == plan
        won = (await act(services, ONE, Line(DEAL.rating.line))).game
        async with database.write() as connection:
            await save_review(connection, ONE.id, won, DEAL.rating.line)
        for days, review in ((29, DEAL.rating.line), (2, None)):
            services.now.time += timedelta(days=days)
            await delete_expired(services)
            async with database.read() as connection:
                assert await load_review(connection, ONE.id, won) == review
        kept = await stored(services, won.id)
    assert (kept.history, kept.rating, kept.plan) == (won.history, DEAL.rating, None)
