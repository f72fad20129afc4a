"""A puzzle's rules. Its answer is stored as its rating's line, so its par is its taps."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

from winery.data.playing.games import Game, ModeName, Status, load_game
from winery.data.playing.players import Player, lock_player, update_player
from winery.data.playing.puzzles import load_daily_puzzle, puzzle_entry, save_puzzle_result
from winery.data.records import Deal, Exercise, Rating
from winery.data.storage.database import Connection
from winery.engine.cards import CARDS
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.move_text import read_printed_moves, write_moves
from winery.engine.puzzles import TAPS, Puzzle
from winery.engine.rules import Rules
from winery.engine.text import counted, listed, quoted
from winery.play.calendar.days import closing_time, open_days, still_counts
from winery.play.calendar.zones import today_for, zone_of
from winery.play.game.actions import Ability, Action, ShowAnswer
from winery.play.game.changes import act, create, seat_in_play, start_game
from winery.play.game.fair_play import gate
from winery.play.game.seats import find_seat, take_seat
from winery.play.modes.base import Allowed, Contest, Mode, Seat, as_an_exercise
from winery.play.modes.daily.attempts import is_used_up, use_up
from winery.play.modes.puzzle.supply import MOST_TAPS, choose_puzzle, daily_puzzle
from winery.play.players.streaks import read_streak
from winery.play.runtime.club import Caller, Club
from winery.play.sending.posts import day_changed
from winery.solver.answers import Verdict


@dataclass(frozen=True)
class PuzzleState:
    puzzle: Puzzle
    taps_left: int
    run: int
    """Solved in a row without the answer, this one included if it is."""
    streak: int = 0
    """The player's, once they have solved a day's puzzle."""


def state_of(game: Game) -> PuzzleState:
    assert game.exercise
    assert game.rating
    line = read_printed_moves(game.rating.line)
    puzzle = Puzzle(game.history.start, CARDS[game.exercise.goal], line)
    run = 0 if game.assisted else game.exercise.run + game.is_over
    return PuzzleState(puzzle, puzzle.taps - len(game.history.turns), run)


class PuzzleMode(Mode[PuzzleState]):
    async def observe(self, connection: Connection, seat: Seat) -> PuzzleState:
        game = seat.game
        if game.is_over and game.day:
            today = await today_for(connection, game.owner_id, seat.now)
            streak = await read_streak(connection, game.owner_id, today)
            return replace(state_of(game), streak=streak.current)
        return state_of(game)

    async def settings(self, connection: Connection, seat: Seat) -> Player:
        return replace(seat.player, autoplay=True)

    async def create(self, connection: Connection, game: Game) -> None:
        if game.day:
            await save_puzzle_result(connection, game.owner_id, game.day, game.id, solved=False)

    def allowed(self, seat: Seat[PuzzleState]) -> Allowed:
        rights, game = as_an_exercise(super().allowed(seat), "puzzle"), seat.game
        refused = dict(rights.refused)
        del refused[Ability.ANSWER]
        if not seat.context.taps_left:
            refused[Ability.MOVE] = "There are no taps left; undo, or try again."
        warning = f"That ends your run of {seat.context.run}." if seat.context.run else None
        if game.day and still_counts(game, seat.now) and not game.assisted:
            warning = "Your result will say so."
        return Allowed(refused, hint_warning=warning)

    def amend(self, seat: Seat[PuzzleState], action: Action, after: Game) -> Game:
        puzzle, tapped = seat.context.puzzle, History(after.history.start)
        for turn in after.history.turns:
            tapped = tapped.play(turn[0], autoplay=True)
            if tapped.turns[-1] != turn:
                raise Refusal("In a puzzle each tap moves one card, and autoplay is always on.")
        if len(tapped.turns) > puzzle.taps:
            raise Refusal(f"That is too many: it takes {counted(puzzle.taps, 'tap')}.")
        return (
            replace(after, status=Status.SOLVED) if after.position.is_home(puzzle.goal) else after
        )

    async def record(
        self, connection: Connection, seat: Seat[PuzzleState], after: Game
    ) -> PuzzleState:
        state = state_of(after)
        if after.is_over and state.run > seat.player.best_run:
            await update_player(connection, after.owner_id, best_run=state.run)
        if after.is_over and after.day and still_counts(after, seat.now):
            await day_changed(connection, after.owner_id, after.day, seat.now)
            await save_puzzle_result(connection, after.owner_id, after.day, after.id, solved=True)
        return state

    async def contests(self, club: Club, connection: Connection, caller: Caller) -> list[Contest]:
        found = []
        for day in open_days(club.now()):
            if puzzle := await load_daily_puzzle(connection, day):
                entry = await load_game(
                    connection, await puzzle_entry(connection, caller.id, day) or 0
                )
                enter = partial(open_daily_puzzle, club, caller, day if entry else None)
                name = f"the puzzle for {day.day} {day:%b}"
                found.append(Contest(name, puzzle.position, enter, "its day has closed", entry))
        return found

    async def before_erasing(self, connection: Connection, player_id: int, now: datetime) -> None:
        for day in open_days(now):
            if await puzzle_entry(connection, player_id, day):
                await use_up(connection, player_id, ModeName.PUZZLE, day)


MODE = PuzzleMode()


async def new_puzzle(
    club: Club, caller: Caller, rules: Rules, difficulty: str | None
) -> Seat[PuzzleState]:
    """With no grade named, the one they were last at, if unsolved. Else a grade's shortest."""
    if difficulty not in (None, *TAPS):
        choices = listed(TAPS, "or")
        raise Refusal(f"There is no difficulty called {quoted(str(difficulty))}; choose {choices}.")
    with suppress(Refusal):
        last = await find_seat(club, caller)
        is_open = last.game.mode is ModeName.PUZZLE and not (last.game.is_over or last.game.day)
        if is_open and difficulty is None and last.game.rules == rules:
            return last
    return await _start(club, caller, rules, TAPS[difficulty or "easy"][0], run=0)


async def next_puzzle(club: Club, seat: Seat) -> Seat[PuzzleState]:
    """One tap longer, if this one was solved. Skipping it, or seeing its answer, ends the run."""
    game = seat.game
    if game.mode is not ModeName.PUZZLE:
        raise Refusal("That is not a puzzle.")
    solved = game.is_over and not game.assisted
    taps = min(seat.context.puzzle.taps + solved, MOST_TAPS)
    return await _start(club, seat.caller, game.rules, taps, seat.context.run if solved else 0)


async def open_daily_puzzle(
    club: Club, caller: Caller, day: date | None = None
) -> Seat[PuzzleState]:
    async with club.database.read() as connection:
        zone = await zone_of(connection, caller.id)
    day = day or club.now().astimezone(zone).date()
    puzzle = await daily_puzzle(club, day, caller.id)
    async with club.database.write() as connection:
        await lock_player(connection, caller.id)
        if (game_id := await puzzle_entry(connection, caller.id, day)) is None:
            deal, details = as_a_game(puzzle, 0)
            details["assisted"] = await is_used_up(connection, caller.id, ModeName.PUZZLE, day)
            details["closes_at"] = closing_time(day, zone)
            game_id = (await create(club, connection, caller.id, deal, day=day, **details)).id
    return await take_seat(club, caller, game_id)


async def show_answer(
    club: Club, caller: Caller, game_id: int, seen: int, *, consent: bool
) -> Seat[PuzzleState]:
    async with gate(
        club, await seat_in_play(club, caller, game_id, seen), Ability.ANSWER, consent=consent
    ):
        pass  # It is stored with the game.
    return await act(club, caller, ShowAnswer(), game_id, seen)


async def _start(
    club: Club, caller: Caller, rules: Rules, taps: int, run: int
) -> Seat[PuzzleState]:
    deal, details = as_a_game(await choose_puzzle(club, rules, taps, caller.id), run)
    return await start_game(club, caller, deal, **details)


def as_a_game(puzzle: Puzzle, run: int) -> tuple[Deal, dict[str, object]]:
    deal = Deal(
        puzzle.position, None, Rating(Verdict.UNKNOWN, write_moves(puzzle.line), proved=True)
    )
    exercise = Exercise(puzzle.goal.code, run)
    return deal, {"mode": ModeName.PUZZLE, "private": True, "exercise": exercise}
