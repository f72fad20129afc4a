import asyncio
import json
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.known import winning_line
from tests.players import (
    FORTRESS_3,
    ONE,
    THREE,
    TWO,
    posted_challenge,
    running_race,
    start_coop,
    stored,
    win_at_par,
)
from winery.data.game.games import ModeName
from winery.data.modes.daily import FORTRESS_DAILY, WINERY_DAILY, save_daily_once
from winery.data.records import Deal, Rating
from winery.data.tables import games
from winery.engine.analysis.deal_identity import same_cards
from winery.engine.cards import Card, Suit
from winery.engine.deals import deal
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import read_printed_moves
from winery.engine.notation.typed_lines import play_line
from winery.engine.rules import FORTRESS, GAMES, WINERY
from winery.play.game import advice
from winery.play.game.actions import Ability, GiveUp, Line
from winery.play.game.creating import start_game
from winery.play.game.fair_play import InContest
from winery.play.game.seats import act, find_seat
from winery.play.modes import challenge, solo
from winery.play.modes.daily.attempts import open_daily
from winery.play.modes.race.report import winning_game
from winery.play.modes.race.starting import current_state
from winery.play.players.personal_data import download, erase
from winery.play.runtime.upkeep import delete_expired

pytestmark = pytest.mark.both_databases


async def in_a_daily(services):
    return await open_daily(services, TWO, FORTRESS_DAILY)


async def in_a_race(services):
    await running_race(services, ONE, TWO)
    return await find_seat(services, TWO)


async def in_a_challenge(services):
    await solo.new_game(services, ONE, FORTRESS, 3)
    await act(services, ONE, Line(FORTRESS_3))
    await advice.par_line(services, ONE, None)
    posted = await challenge.post_challenge(services, ONE, None)
    return await challenge.take_challenge(services, TWO, posted.id)


CONTESTS = {
    in_a_daily: "today's Fortress daily",
    in_a_race: "a Fortress race that is running",
    in_a_challenge: "a Fortress challenge that you have open",
}


def hearts_for_diamonds(cards):
    suits = (Suit.CLUBS, Suit.HEARTS, Suit.DIAMONDS, Suit.SPADES)
    piles = tuple(tuple(Card(c.rank, suits[c.suit]) for c in pile) for pile in cards.piles[::-1])
    return replace(cards, piles=piles, foundations=tuple(cards.foundations[s] for s in suits))


async def paste(services, caller, cards, game):
    return await solo.import_game(services, caller, write_board(cards), GAMES[game])


@pytest.mark.parametrize("enter", CONTESTS)
async def test_the_download_has_no_line_plan_or_hint(services, enter):
    entry = (await enter(services)).game
    if enter is not in_a_race:
        await advice.give_hint(services, TWO, None, None, consent=True)
    (game,) = json.loads((await download(services, TWO))[0])["games"]
    assert (game["rating"]["line"], game["plan"], game["hint"]) == ("", None, None)
    assert game["rating"]["par"] == len(entry.rating.line.split()) >= 52
    assert game["deal"] == (None if enter is in_a_race else write_board(entry.history.start))


@pytest.mark.parametrize("enter", CONTESTS)
async def test_a_contests_cards_lead_to_it_by_name_in_every_disguise(services, enter):
    entry = (await enter(services)).game
    start = entry.history.start
    later = start.after(read_printed_moves(entry.rating.line)[:25])
    shifted = replace(start, piles=tuple(pile[1:] + pile[:1] for pile in start.piles))
    for cards in (start, *map(hearts_for_diamonds, (start, later, shifted))):
        for game in ("fortress", "bastion", "vineyard"):
            seat = await paste(services, TWO, cards, game)
            assert (seat.game.id, seat.notice) == (entry.id, f"Those cards are {CONTESTS[enter]}.")


async def test_the_winery_daily_with_both_cells_empty_is_not_a_game_of_vineyard(services):
    async with services.database.write() as connection:
        await save_daily_once(
            connection,
            WINERY_DAILY,
            services.now().date(),
            Deal(deal(WINERY, 1), None, Rating("winnable")),
        )
    cards = deal(WINERY, 1).after(read_printed_moves("8D>10 2H>3 8S>a 7S>10 6H>10 8S>b"))
    cards = replace(cards, piles=(*cards.piles[:9], (*cards.piles[9], *filter(None, cards.cells))))
    seat = await paste(services, TWO, replace(cards, cells=()), "vineyard")
    assert (seat.game.mode, seat.game.rules, seat.private) == (ModeName.DAILY, WINERY, True)


async def test_someone_outside_a_race_cannot_play_its_cards_until_it_is_over(services):
    cards = (await in_a_race(services)).game.position
    with pytest.raises(Refusal, match="race that is running, so they cannot be played"):
        await paste(services, THREE, cards, "fortress")
    await win_at_par(services, ONE)
    await win_at_par(services, TWO)
    assert (await paste(services, THREE, cards, "fortress")).game.mode is ModeName.SOLO


async def test_an_open_challenges_cards_cannot_be_dealt_shared_or_helped_with_elsewhere(services):
    earlier = (await solo.new_game(services, TWO, FORTRESS, 3)).game
    entry = (await in_a_challenge(services)).game
    assert (await solo.new_game(services, TWO, FORTRESS, 3)).game.id == entry.id
    assert (await solo.same_deal(services, TWO, earlier.id)).game.id == entry.id
    for attempt in (
        advice.give_hint(services, TWO, earlier.id, None),
        advice.review(services, TWO, earlier.id),
        advice.par_line(services, TWO, earlier.id),
        start_coop(services, TWO, FORTRESS, 3, None, False),
    ):
        with pytest.raises(InContest):
            await attempt
    assert not (await act(services, TWO, GiveUp(), entry.id)).game.assisted
    assert (await advice.give_hint(services, TWO, earlier.id, None)).game.hint.step == 1


async def hint(services):
    await solo.same_deal(services, TWO, (await find_seat(services, ONE)).game.id)
    await advice.give_hint(services, TWO, None, None)


async def par_after_giving_up(services):
    await paste(services, TWO, hearts_for_diamonds(deal(FORTRESS, 3)), "fortress")
    await act(services, TWO, GiveUp())
    await advice.par_line(services, TWO, None)


async def other_peoples_moves(services):
    shared = (await start_coop(services, THREE, FORTRESS, 3, None, False)).game
    await act(services, THREE, Line(FORTRESS_3))
    await solo.cards_to_copy(services, TWO, shared.id)


async def own_try(services):
    await solo.new_game(services, TWO, FORTRESS, 3)
    await act(services, TWO, Line(FORTRESS_3))
    await advice.seat_to_show(services, TWO, None, Ability.REPLAY)


async def hint_on_other_cards(services):
    await solo.new_game(services, TWO, FORTRESS, 4)
    await advice.give_hint(services, TWO, None, None)


@pytest.mark.parametrize("erases", [False, True])
@pytest.mark.parametrize(
    ("before", "assisted"),
    [
        (hint, True),
        (par_after_giving_up, True),
        (other_peoples_moves, True),
        (own_try, False),
        (hint_on_other_cards, False),
    ],
)
async def test_help_before_taking_a_challenge_makes_it_assisted(services, before, assisted, erases):
    posted = await posted_challenge(services)
    await before(services)
    if erases:
        await erase(services, TWO)
    await challenge.take_challenge(services, TWO, posted.id)
    won = await act(services, TWO, Line(FORTRESS_3))
    assert (won.game.assisted, won.context.entrant(TWO.id).assisted) == (assisted, assisted)


@pytest.mark.parametrize("hints", [False, True])
async def test_erasing_ones_data_buys_no_fresh_try_at_a_challenge(services, clock, hints):
    challenge_id = (await in_a_challenge(services)).context.id
    if hints:
        await advice.give_hint(services, TWO, None, None, consent=True)
    await act(services, TWO, Line(FORTRESS_3))
    await erase(services, TWO)
    clock.time += timedelta(days=400)
    await delete_expired(services)
    assert (await challenge.take_challenge(services, TWO, challenge_id)).game.assisted


@pytest.fixture
def held_solver(solver, monkeypatch):
    """The first event is set once the solver is asked for advice; the second lets it answer."""
    asked, go_on, advise = asyncio.Event(), asyncio.Event(), solver.advise

    async def held(*arguments, **named):
        asked.set()
        await go_on.wait()
        return await advise(*arguments, **named)

    monkeypatch.setattr(solver, "advise", held)
    return asked, go_on


async def test_a_win_made_while_a_review_is_worked_out_is_not_assisted(services, held_solver):
    game = (await solo.new_game(services, ONE, FORTRESS, 3)).game
    review = asyncio.create_task(advice.review(services, ONE, None))
    await held_solver[0].wait()
    await act(services, ONE, Line(FORTRESS_3))
    held_solver[1].set()
    await review
    assert not (await stored(services, game.id)).assisted


async def test_a_review_is_withheld_if_a_challenge_is_taken_meanwhile(services, held_solver):
    posted = await posted_challenge(services)
    await solo.new_game(services, TWO, FORTRESS, 3)
    review = asyncio.create_task(advice.review(services, TWO, None))
    await held_solver[0].wait()
    await challenge.take_challenge(services, TWO, posted.id)
    held_solver[1].set()
    with pytest.raises(InContest):
        await review


async def test_the_poster_of_a_challenge_is_assisted_by_help_in_an_earlier_game(services):
    await solo.new_game(services, ONE, FORTRESS, 3)
    await advice.par_line(services, ONE, None)
    assert (await posted_challenge(services)).poster.assisted


async def test_help_on_a_board_imported_halfway_outlasts_erasing(services):
    posted = await posted_challenge(services)
    await paste(
        services, TWO, deal(FORTRESS, 3).after(read_printed_moves(FORTRESS_3)[:30]), "fortress"
    )
    await advice.par_line(services, TWO, None)
    await erase(services, TWO)
    assert (await challenge.take_challenge(services, TWO, posted.id)).game.assisted


async def test_an_entrys_endgame_leads_back_to_it(services):
    line = winning_line("winery", 1)
    await solo.new_game(services, ONE, WINERY, 1)
    await act(services, ONE, Line(line))
    await challenge.take_challenge(
        services, TWO, (await challenge.post_challenge(services, ONE, None)).id
    )
    won = play_line(History(deal(WINERY, 1)), line, autoplay=True)
    entry = (await act(services, TWO, Line(" ".join(turn[0].code for turn in won.turns[:-1])))).game
    assert not same_cards(entry.history.start, entry.position)
    assert (await paste(services, TWO, entry.position, "winery")).game.id == entry.id


async def test_racers_have_seen_the_win_and_others_are_kept_from_it_by_a_challenge(services):
    race_id = await running_race(services, ONE, TWO)
    await win_at_par(services, ONE)
    await act(services, TWO, GiveUp())
    posted, state = (
        await challenge.post_challenge(services, ONE, None),
        await current_state(services, race_id),
    )
    assert (await winning_game(services, state, TWO)).owner_id == ONE.id
    seats = [await challenge.take_challenge(services, who, posted.id) for who in (TWO, THREE)]
    assert [seat.game.assisted for seat in seats] == [True, True]
    assert await winning_game(services, state, THREE) is None


async def test_once_a_dailys_result_is_final_it_can_be_practised_in_private(services):
    entry = (await in_a_daily(services)).game
    await act(services, TWO, GiveUp())
    copy = await advice.try_again(services, TWO, entry.id, 1, 0)
    assert (copy.private, copy.game.mode) == (True, ModeName.SOLO)
    assert (await advice.give_hint(services, TWO, None, None)).game.hint.step == 1
    await win_at_par(services, TWO)
    with pytest.raises(InContest):
        await challenge.post_challenge(services, TWO, None)


async def test_a_final_dailys_cards_get_no_retry_and_no_help_in_public(services):
    entry = (await in_a_daily(services)).game
    await act(services, TWO, GiveUp())
    with pytest.raises(InContest):
        await start_game(services, TWO, entry.deal, private=False, retry_of=entry.history)
    copy = (await advice.try_again(services, TWO, entry.id, 1, 0)).game
    async with services.database.write() as connection:
        await connection.execute(games.update().filter_by(id=copy.id).values(private=False))
    with pytest.raises(InContest):
        await advice.give_hint(services, TWO, copy.id, None)
