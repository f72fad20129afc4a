"""Puzzles played alone: a player's own series, and each day's."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

from winery.data.game.games import Game, ModeName, Status, load_game
from winery.data.modes import puzzle as stored
from winery.data.modes.puzzle import save_puzzle_result
from winery.data.players.settings import lock_player
from winery.data.records import Deal
from winery.data.storage.database import Connection
from winery.engine.errors import Refusal
from winery.engine.position import Position
from winery.engine.puzzles import TAPS_BY_GRADE
from winery.engine.rules import Rules
from winery.engine.text import quoted
from winery.play.calendar.days import closing_time, open_days
from winery.play.game.creating import create_entry, start_game
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes.base import Allowed, Contest, Seat
from winery.play.modes.daily.attempts import mark_attempt_used, was_attempt_used
from winery.play.modes.puzzle import rules as puzzles
from winery.play.modes.puzzle.rules import GoalState, PuzzleRules, Series, puzzle_in
from winery.play.modes.puzzle.supply import MOST_TAPS, choose_puzzle, daily_puzzle
from winery.play.players.achievements import read_streak, record_milestone
from winery.play.players.zones import today_for, zone_of
from winery.play.posts import day_changed
from winery.play.runtime.services import Caller, Services
from winery.words import one_of, sentences, tr, tr_in, written_date

GRADE_NAMES = {
    "easy": tr_in("puzzle difficulty", "easy"),
    "medium": tr_in("puzzle difficulty", "medium"),
    "hard": tr_in("puzzle difficulty", "hard"),
    "expert": tr_in("puzzle difficulty", "expert"),
}


@dataclass(frozen=True)
class PuzzleState(GoalState):
    mode = ModeName.PUZZLE
    day: date | None = None
    """Set for a day's puzzle, which counts until `closes_at`."""
    closes_at: datetime | None = None

    def still_counts(self, now: datetime) -> bool:
        return self.closes_at is not None and now < self.closes_at


@dataclass(frozen=True)
class PuzzleProgress(Series):
    mode = ModeName.PUZZLE
    run: int = 0
    """How many are solved in a row. Only seeing an answer or skipping a puzzle ends it."""
    best_run: int = 0
    taps: int = TAPS_BY_GRADE["easy"][0]
    """The length of puzzle that the player has reached."""


@dataclass(frozen=True)
class PuzzleContext:
    progress: PuzzleProgress
    streak: int = 0
    """The player's streak of days, once they have solved a day's puzzle."""
    has_second_chance: bool = False
    """Whether one is waiting. It is read only before the first tap and after the last."""


class SkipResetsCount(Refusal):
    def __init__(self, seat: Seat[PuzzleContext]) -> None:
        run = seat.context.progress.run
        cost = tr("Your count of puzzles in a row goes from {number} back to 0.", number=run)
        super().__init__(cost)
        self.seat = seat


class PuzzleMode(PuzzleRules[PuzzleContext]):
    async def observe(self, connection: Connection, seat: Seat) -> Seat[PuzzleContext]:
        game, state, streak = seat.game, PuzzleState.of(seat.game), 0
        if game.is_over and state.day:
            today = await today_for(connection, game.owner_id, seat.now)
            streak = (await read_streak(connection, game.owner_id, today)).current
        progress = await PuzzleProgress.load(connection, game.owner_id)
        offers = game.is_over or not game.history.turns
        waiting = offers and bool(await stored.waiting_chances(connection, game.owner_id))
        return puzzles.with_autoplay(seat, PuzzleContext(progress, streak, waiting))

    def allowed(self, seat: Seat[PuzzleContext]) -> Allowed:
        is_ranked = PuzzleState.of(seat.game).still_counts(seat.now) and not seat.game.assisted
        costs = [tr("Your result will say so.")] if is_ranked else []
        if seat.context.progress.run:
            costs.append(SkipResetsCount(seat).words)
        return replace(super().allowed(seat), hint_warning=sentences(*costs) or None)

    async def on_create(self, connection: Connection, game: Game) -> None:
        state = PuzzleState.of(game)
        if state.day:
            await save_puzzle_result(connection, game.owner_id, state.day, game.id, solved=False)
        else:
            taps = puzzle_in(game).taps
            await PuzzleProgress.update(connection, game.owner_id, taps=taps, game_id=game.id)

    async def record(
        self, connection: Connection, seat: Seat[PuzzleContext], after: Game
    ) -> PuzzleContext:
        state, progress = PuzzleState.of(after), seat.context.progress
        if after.status is Status.GIVEN_UP or (after.assisted and not seat.game.assisted):
            progress = replace(progress, run=0)
        elif after.status is Status.SOLVED and not after.assisted:
            run, taps = progress.run + 1, max(progress.taps, puzzle_in(after).taps + 1)
            progress = replace(progress, run=run, best_run=max(progress.best_run, run), taps=taps)
        if progress != seat.context.progress:
            await progress.save(connection, after.owner_id)
        if after.status is Status.SOLVED and state.day and state.still_counts(seat.now):
            await day_changed(connection, after.owner_id, state.day, seat.now)
            await save_puzzle_result(connection, after.owner_id, state.day, after.id, solved=True)
            await record_milestone(connection, after.owner_id, ModeName.PUZZLE, state.day)
        return replace(seat.context, progress=progress)

    async def contests(
        self, services: Services, connection: Connection, caller: Caller, cards: Position | None
    ) -> list[Contest]:
        found = []
        for day in open_days(services.now()):
            if puzzle := await stored.load_daily_puzzle(connection, day):
                entry_id = await stored.puzzle_entry(connection, caller.id, day)
                entry = await load_game(connection, entry_id) if entry_id else None
                enter = partial(open_daily_puzzle, services, caller, day if entry else None)
                notice = tr("Those cards are the puzzle for {day}.", day=written_date(day, "d MMM"))
                wait = tr("Try again when that day has closed.")
                found.append(Contest(notice, puzzle.position, enter, wait, entry))
        return found

    async def stats(self, connection: Connection, player_id: int, today: date) -> int:
        return (await PuzzleProgress.load(connection, player_id)).best_run

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        for day in open_days(now):
            if await stored.puzzle_entry(connection, player_id, day):
                await mark_attempt_used(connection, player_id, ModeName.PUZZLE, day)


async def new_puzzle(
    services: Services, caller: Caller, rules: Rules, difficulty: str | None
) -> Seat:
    """Deal the shortest puzzle of a difficulty, or with none named, go on with the series.

    Leaving an unsolved puzzle for another game or difficulty skips it.
    """
    if difficulty not in (None, *TAPS_BY_GRADE):
        raise Refusal(
            tr(
                "There is no difficulty called {name}; choose {choices}.",
                name=quoted(str(difficulty)),
                choices=one_of(GRADE_NAMES.values()),
            )
        )
    progress, unsolved = await _series(services, caller)
    if unsolved and unsolved.rules == rules and not difficulty:
        return await take_seat(services, caller, unsolved.id)
    if unsolved:
        await skip(services, await find_seat(services, caller, unsolved.id))
    if progress.run and not difficulty:
        return await _start(services, caller, rules, progress.taps)
    return await _start(services, caller, rules, TAPS_BY_GRADE[difficulty or "easy"][0])


async def skip(services: Services, seat: Seat, *, confirmed: bool = False) -> None:
    """Give up the puzzle if it is unsolved. A day's puzzle is only set aside, at no cost."""
    if not (seat.game.is_over or PuzzleState.of(seat.game).day):
        if seat.context.progress.run and not confirmed:
            raise SkipResetsCount(seat)
        await puzzles.give_up_puzzle(services, seat)


async def next_puzzle(services: Services, seat: Seat) -> Seat:
    """Return the player's unsolved puzzle, or else deal the next in their series."""
    progress, unsolved = await _series(services, seat.caller)
    if unsolved:
        return await take_seat(services, seat.caller, unsolved.id)
    return await _start(services, seat.caller, seat.game.rules, progress.taps)


async def open_daily_puzzle(services: Services, caller: Caller, day: date | None = None) -> Seat:
    async with services.database.read() as connection:
        zone = await zone_of(connection, caller.id)
        day = day or await today_for(connection, caller.id, services.now())
    puzzle = await daily_puzzle(services, day, caller.id)
    async with services.database.write() as connection:
        await lock_player(connection, caller.id)
        if (game_id := await stored.puzzle_entry(connection, caller.id, day)) is None:
            state = PuzzleState(*puzzles.answer_and_goal(puzzle), day, closing_time(day, zone))
            seen = await was_attempt_used(connection, caller.id, ModeName.PUZZLE, day)
            deal = Deal(puzzle.position)
            game = await create_entry(services, connection, caller.id, deal, state, assisted=seen)
            game_id = game.id
    return await take_seat(services, caller, game_id)


async def _series(services: Services, caller: Caller) -> tuple[PuzzleProgress, Game | None]:
    """Return the player's progress, and the last puzzle dealt if it is unsolved."""
    async with services.database.read() as connection:
        progress = await PuzzleProgress.load(connection, caller.id)
        return progress, await progress.unsolved(connection)


async def _start(services: Services, caller: Caller, rules: Rules, taps: int) -> Seat:
    puzzle = await choose_puzzle(services, rules, min(taps, MOST_TAPS), caller.id)
    state = PuzzleState(*puzzles.answer_and_goal(puzzle))
    return await start_game(services, caller, Deal(puzzle.position), state, private=True)
