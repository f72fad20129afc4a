"""Each mode's rules, on values."""

import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa

import winery
from tests.players import (
    ONE,
    THREE,
    TWO,
    posted_challenge,
    running_race,
    start_coop,
    tap,
    win_at_par,
)
from winery.data.game.games import Status
from winery.data.modes import daily
from winery.data.modes.daily import FORTRESS_DAILY, player_results
from winery.data.modes.race import Stage
from winery.data.records import Hint
from winery.engine.cards import CARDS
from winery.engine.errors import Refusal
from winery.engine.rules import WINERY
from winery.engine.taps import all_choices
from winery.play.game.actions import (
    Ability,
    GiveUp,
    Line,
    Redirect,
    Redo,
    Rewind,
    ShowHint,
    Tap,
    Undo,
)
from winery.play.game.seats import act, find_seat
from winery.play.modes import allowed, challenge, solo
from winery.play.modes.coop import start_shared_game
from winery.play.modes.daily.attempts import open_daily
from winery.play.modes.lesson import resume_lessons
from winery.play.modes.race.starting import current_state
from winery.play.modes.vote import VoteState, count_closed_rounds
from winery.play.players.membership import record_visit
from winery.play.players.personal_data import download

pytestmark = pytest.mark.both_databases

AT_THE_DEAL = {Ability.UNDO, Ability.REDO, Ability.REPLAY, Ability.CHALLENGE}
OPENING = ["8D>10", "2H>3", "8S>a", "7S>10", "6H>10"]


def terms(seat):
    rights = allowed(seat)
    return set(rights.refused) - AT_THE_DEAL, rights.one_try, bool(rights.hint_warning)


async def test_what_each_mode_allows(services, clock):
    seat = await solo.new_game(services, ONE, WINERY, 1)
    assert (set(allowed(seat).refused), terms(seat)) == (AT_THE_DEAL, (set(), False, False))
    assert terms(await start_coop(services, ONE, WINERY, 1, None, False)) == (set(), False, True)
    taken = await challenge.take_challenge(services, TWO, (await posted_challenge(services)).id)
    assert terms(taken) == ({Ability.REVIEW}, True, True)
    daily = await open_daily(services, TWO, FORTRESS_DAILY)
    assert terms(daily) == ({Ability.REVIEW, Ability.SAME_DEAL}, True, True)
    await running_race(services, ONE, TWO)
    racing = {Ability.HINT, Ability.REVIEW, Ability.COPY, Ability.SAME_DEAL}
    race = await find_seat(services, TWO)
    assert terms(race) == (racing, True, False)
    clock.time += timedelta(days=2)
    for over in (daily, race):
        assert terms(await find_seat(services, TWO, over.game.id)) == (set(), False, False)


@pytest.mark.parametrize("action", [Undo(), Redo(), Rewind(0)])
async def test_what_a_seat_does_not_allow_is_refused_for_that_reason(services, action):
    seat = await solo.new_game(services, ONE, WINERY, 1)
    with pytest.raises(Refusal) as refusal:
        await act(services, ONE, action)
    assert str(refusal.value) == allowed(seat).refused[action.needs]


@pytest.mark.parametrize(("seconds_late", "won", "points"), [(-1, True, 100), (0, False, 0)])
async def test_a_daily_counts_until_six_hours_after_its_day(
    services, clock, seconds_late, won, points
):
    await open_daily(services, ONE, FORTRESS_DAILY)
    clock.time += timedelta(hours=18, seconds=seconds_late)
    finish = (await win_at_par(services, ONE)).context
    async with services.database.read() as connection:
        (result,) = await player_results(connection, ONE.id)
    assert (result.won, result.points, finish.counted, finish.result.points) == (
        won,
        points,
        won,
        points,
    )


async def test_a_dailys_rank_is_read_after_its_write(services, monkeypatch):
    place_on, writers, readers = daily.place_on, [], []

    async def counting(connection, *arguments):
        readers.append(connection.engine.sync_engine)
        return await place_on(connection, *arguments)

    def note_writer(connection, _cursor, statement, *_):
        if statement.startswith("UPDATE"):
            writers.append(connection.engine)

    await record_visit(services, ONE)
    await open_daily(services, ONE, FORTRESS_DAILY)
    monkeypatch.setattr(daily, "place_on", counting)
    sa.event.listen(sa.Engine, "before_cursor_execute", note_writer)
    try:
        assert (await win_at_par(services, ONE)).context.standing.day.rank == 1
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note_writer)
    assert len(set(readers)) == len(set(writers)) == 1
    assert set(readers) != set(writers)


async def test_a_racers_move_gives_the_standings_that_are_stored(services, clock):
    race_id = await running_race(services, ONE, TWO, THREE)
    line = (await find_seat(services, TWO)).game.rating.line.split()
    for racer, moves in ((TWO, 30), (THREE, 45)):
        clock.time += timedelta(minutes=15)
        seat = await act(services, racer, Line(" ".join(line[:moves])))
        assert seat.context == await current_state(services, race_id)
    assert [one.player_id for _, one in seat.context.standings] == [THREE.id, TWO.id, ONE.id]
    clock.time += timedelta(minutes=20)
    state = await current_state(services, race_id)
    assert (state.race.stage, [one.rank for one in state.entrants]) == (Stage.FINISHED, [3, 2, 1])


async def test_a_win_after_time_is_up_changes_no_place(services, clock):
    race_id = await running_race(services, ONE, TWO, minutes=10)
    await win_at_par(services, ONE)
    clock.time += timedelta(minutes=10)
    await win_at_par(services, TWO)
    state = await current_state(services, race_id)
    assert [(one.rank, one.status) for one in state.entrants] == [
        (1, Status.WON),
        (2, Status.PLAYING),
    ]


async def shared(services, *movers, take_turns=False):
    game = (await start_coop(services, ONE, WINERY, 1, None, take_turns)).game
    for mover, move in zip(movers, OPENING, strict=False):
        await act(services, mover, tap(move), game.id)
    return game.id


def credit(seat):
    return {one.player_id: one.moves for one in seat.context.credits(seat.game)}


async def test_tapping_the_card_that_was_just_undone_is_the_tappers_own_move(services):
    game_id = await shared(services, ONE, take_turns=True)
    await act(services, ONE, Undo())
    assert credit(await act(services, TWO, tap(OPENING[0]), game_id)) == {ONE.id: 0, TWO.id: 1}
    with pytest.raises(Refusal, match="twice in a row"):
        await act(services, TWO, tap(OPENING[1]))


async def test_sending_the_last_card_elsewhere_is_the_senders_own_move(services):
    seat = await start_coop(services, ONE, WINERY, 3, None, True)
    first, other = seat.game.history.choices(CARDS["3H"])[:2]
    await act(services, ONE, Tap(first))
    seat = await act(services, TWO, Redirect(other), seat.game.id)
    assert credit(seat) == {ONE.id: 0, TWO.id: 1}
    next_move = Tap(all_choices(seat.game.position)[0])
    with pytest.raises(Refusal, match="twice in a row"):
        await act(services, TWO, next_move)
    assert credit(await act(services, ONE, next_move)) == {ONE.id: 1, TWO.id: 1}


async def test_whoever_has_the_turn_may_spend_it_on_a_correction(services):
    seat = await start_coop(services, ONE, WINERY, 3, None, True)
    await act(services, TWO, Tap(seat.game.history.choices(CARDS["AH"])[0]), seat.game.id)
    first, other = (await find_seat(services, ONE)).game.history.choices(CARDS["3H"])[:2]
    await act(services, ONE, Tap(first))
    assert credit(await act(services, TWO, Redirect(other))) == {ONE.id: 0, TWO.id: 2}


async def test_by_vote_a_replaced_move_is_credited_to_those_who_replaced_it(services, clock):
    game = (await start_shared_game(services, ONE, WINERY, VoteState(ONE.channel_id), 3)).game
    first, other = game.history.choices(CARDS["3H"])[:2]
    for voter, action in ((ONE, Tap(first)), (TWO, Redirect(other))):
        await act(services, voter, action, game.id)
        clock.time += timedelta(seconds=10)
        await count_closed_rounds(services)
    assert credit(await find_seat(services, TWO)) == {ONE.id: 0, TWO.id: 1}


async def test_a_shared_games_moves_are_in_the_download_of_whoever_made_them(services):
    game_id = await shared(services, ONE, TWO, TWO)
    data = json.loads((await download(services, TWO))[0])
    assert data["shared_moves"] == [{"game_id": game_id, "moves": OPENING[1:3]}]


async def test_an_action_that_only_the_mode_forbids_is_refused_and_changes_nothing(services):
    """The engine would carry these out, so only the check of what a seat allows can stop them."""
    await running_race(services, ONE, TWO)
    lesson = await resume_lessons(services, THREE)
    for caller, action, reason in (
        (ONE, ShowHint(Hint(1), None), "You cannot do that while the race is on."),
        (lesson.caller, GiveUp(), "You cannot do that in a lesson."),
    ):
        with pytest.raises(Refusal) as refusal:
            await act(services, caller, action)
        assert (str(refusal.value), (await find_seat(services, caller)).game.revision) == (
            reason,
            0,
        )


async def test_redo_leaves_a_turn_with_whoever_made_it(services):
    await shared(services, ONE, TWO)
    await act(services, ONE, Undo())
    assert credit(await act(services, ONE, Redo())) == {ONE.id: 1, TWO.id: 1}


async def test_giving_up_a_shared_game_takes_a_majority(services):
    await shared(services, ONE, TWO, THREE)
    assert (await act(services, TWO, GiveUp())).game.status is Status.PLAYING
    with pytest.raises(Refusal, match="voted for that already"):
        await act(services, TWO, GiveUp())
    assert (await act(services, THREE, GiveUp())).game.status is Status.GIVEN_UP


@pytest.mark.parametrize(
    ("layer", "pattern"), [("play", r"/winery"), ("bot", r"services\.database\.(read|write)")]
)
def test_play_names_no_command_and_bot_opens_no_database(layer, pattern):
    files = list((Path(winery.__file__).parent / layer).rglob("*.py"))
    assert len(files) > 20
    assert [path.name for path in files if re.search(pattern, path.read_text("utf-8"))] == []
