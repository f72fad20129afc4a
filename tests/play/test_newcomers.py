"""Gentle deals, the coach, lessons and puzzles."""

from datetime import timedelta

import pytest

from tests.players import ONE, THREE, TWO, losing_game, running_race, start_coop, win_at_par
from tests.timed import do_next_chore
from winery.data.game.games import ModeName, Status
from winery.data.modes.daily import FORTRESS_DAILY, player_results
from winery.engine.errors import Refusal
from winery.engine.lessons import LESSONS, Outcome, judge, solution
from winery.engine.notation.board_text import write_board
from winery.engine.notation.move_text import write_moves
from winery.engine.rules import FORTRESS, WINERY
from winery.engine.taps import all_choices
from winery.play.game import advice
from winery.play.game.actions import Line, Rewind, Tap
from winery.play.game.dealing import choose_deal
from winery.play.game.seats import act, find_seat
from winery.play.modes import solo
from winery.play.modes.daily.attempts import open_daily
from winery.play.modes.lesson import LessonState, resume_lessons
from winery.play.modes.puzzle.mode import new_puzzle, next_puzzle, open_daily_puzzle
from winery.play.modes.puzzle.rules import puzzle_in, show_answer, taps_left
from winery.play.players.settings import set_preference
from winery.play.players.stats import read_stats
from winery.solver.answers import Verdict


@pytest.mark.both_databases
@pytest.mark.parametrize(("level", "count"), [pytest.param(1, 28, marks=pytest.mark.slow), (9, 12)])
async def test_no_deal_comes_twice_though_the_stock_is_empty(services, level, count):
    deals = [await choose_deal(services, FORTRESS, None, level) for _ in range(count)]
    await do_next_chore(services)
    deals.append(await choose_deal(services, FORTRESS, None, level))
    assert len({deal.cards for deal in deals}) == count + 1
    assert {deal.rating.level for deal in deals} == {level}


@pytest.mark.slow
async def test_races_and_shared_games_can_be_gentle(services, clock):
    assert (await start_coop(services, ONE, FORTRESS, None, 1, False)).game.rating.level == 1
    await running_race(services, ONE, TWO, level=1)
    assert (await find_seat(services, TWO)).game.rating.level == 1


async def slip_up(services):
    before, slip, _ = losing_game()
    await set_preference(services, ONE, "coach", True)
    await solo.new_game(services, ONE, FORTRESS, 3)
    sound = await act(services, ONE, Line(write_moves(turn[0] for turn in before.turns)))
    return sound, await act(services, ONE, Tap(slip))


async def test_the_coach_speaks_only_of_a_losing_move_and_that_is_help(services):
    sound, slipped = await slip_up(services)
    assert (advice.may_be_coached(slipped), await advice.check_last_move(services, sound)) == (
        True,
        None,
    )
    assert not (await find_seat(services, ONE)).game.assisted
    warned = (await advice.check_last_move(services, slipped)).game
    assert (warned.hint.back_to, warned.assisted) == (len(sound.game.history.turns), True)


async def test_the_coach_is_silent_if_it_cannot_tell_or_the_player_has_moved_on(
    services, solver, monkeypatch
):
    async def cannot_tell(*_):
        return Verdict.UNKNOWN

    _, slipped = await slip_up(services)
    with monkeypatch.context() as patch:
        patch.setattr(solver, "glance", cannot_tell)
        assert await advice.check_last_move(services, slipped) is None
    await act(services, ONE, Rewind(0))
    assert await advice.check_last_move(services, slipped) is None
    assert not (await find_seat(services, ONE)).game.assisted


async def test_the_coach_is_off_in_contests(services):
    async def is_coached():
        position = (await find_seat(services, ONE)).game.position
        return advice.may_be_coached(await act(services, ONE, Tap(all_choices(position)[0])))

    await set_preference(services, ONE, "coach", True)
    await open_daily(services, ONE, FORTRESS_DAILY)
    assert not await is_coached()
    await running_race(services, ONE, TWO)
    assert not await is_coached()


async def test_every_lesson_takes_back_a_wrong_move_and_is_remembered_once_done(services):
    taken_back = 0
    for lesson in LESSONS.values():
        seat = await resume_lessons(services, ONE)
        assert LessonState.of(seat.game).lesson == lesson
        for move in solution(lesson):
            for other in all_choices(seat.game.position):
                verdict = judge(lesson, seat.game.history.play(other, autoplay=lesson.autoplay))
                if verdict.outcome is Outcome.WRONG:
                    game = (await act(services, ONE, Tap(other))).game
                    assert (game.history, LessonState.of(game).remark(game.history)) == (
                        seat.game.history,
                        f"{verdict.say} I took it back.",
                    )
                    taken_back += 1
            seat = await act(services, ONE, Tap(move))
        assert seat.game.status is Status.SOLVED
    assert taken_back > len(LESSONS)
    assert (await read_stats(services, ONE, ONE.id)).by_game == {}


async def solve(services, seat):
    return await act(
        services, seat.caller, Line(write_moves(puzzle_in(seat.game).line)), seat.game.id
    )


@pytest.mark.both_databases
async def test_each_puzzle_solved_leads_to_a_longer_one_until_the_answer_is_seen(services):
    seat, seen = await new_puzzle(services, ONE, FORTRESS, None), []
    for peeks in (False, False, True, False):
        if peeks:
            await show_answer(services, ONE, seat.game.id, 0, consent=True)
        solved = await solve(services, seat)
        seen.append((puzzle_in(solved.game).taps, solved.game.status, solved.context.progress.run))
        seat = await next_puzzle(services, solved)
    assert seen == [(taps, Status.SOLVED, run) for taps, run in ((3, 1), (4, 2), (5, 0), (5, 1))]
    assert (await read_stats(services, ONE, ONE.id)).by_mode[ModeName.PUZZLE] == 2


async def test_a_missed_puzzle_takes_no_more_taps_and_can_be_retried(services):
    seat = start = await new_puzzle(services, ONE, WINERY, "medium")
    while taps_left(seat.game):
        seat = await act(services, ONE, Tap(seat.game.position.legal_moves()[-1]))
    with pytest.raises(Refusal, match="no taps left"):
        await act(services, ONE, Tap(seat.game.position.legal_moves()[0]))
    await act(services, ONE, Rewind(0))
    assert (await solve(services, start)).context.progress.run == 1


@pytest.mark.both_databases
async def test_the_days_puzzle_is_shared_guarded_and_keeps_a_streak_without_points(services, clock):
    await open_daily(services, ONE, FORTRESS_DAILY)
    await win_at_par(services, ONE)
    clock.time += timedelta(days=1)
    mine, theirs = [await open_daily_puzzle(services, caller) for caller in (ONE, TWO)]
    assert puzzle_in(mine.game) == puzzle_in(theirs.game)
    pasted = await solo.import_game(services, THREE, write_board(mine.game.position), WINERY)
    assert (pasted.game.mode, pasted.notice) == (
        ModeName.PUZZLE,
        "Those cards are the puzzle for 3 Mar.",
    )
    assert (await solve(services, mine)).context.streak == 2
    assert (await open_daily_puzzle(services, ONE)).game.id == mine.game.id
    stats = await read_stats(services, ONE, ONE.id)
    async with services.database.read() as connection:
        results = await player_results(connection, ONE.id)
    assert (stats.streak.current, [result.points for result in results]) == (2, [100])
