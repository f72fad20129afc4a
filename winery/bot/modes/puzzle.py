"""`/winery puzzle`, and today's puzzle."""

from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.app_commands import Choice

from winery.bot.board import status
from winery.bot.board.keypad import alternatives
from winery.bot.board.message import board_screen
from winery.bot.board.more import question_screen
from winery.bot.board.view import Board, Finish, Heading, ModeView, MoreMenu, NextGame
from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.options import OPEN_GAME_CHOICES, WHICH_GAME
from winery.bot.display.screen import Screen, Where
from winery.bot.modes.puzzle_kinds import PUZZLE, second_chance, solo_sprint, todays_puzzle
from winery.data.playing.games import Game, Status
from winery.engine.cards import Card
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.descriptions import describe_move
from winery.engine.puzzles import TAPS_BY_GRADE, Puzzle
from winery.engine.rules import WINERY, find_rules
from winery.engine.text import counted
from winery.play.game.actions import Ability
from winery.play.game.fair_play import NeedsConsent
from winery.play.game.once import share_once
from winery.play.game.seats import find_seat
from winery.play.modes import allowed
from winery.play.modes.base import Seat
from winery.play.modes.puzzle.mode import (
    PuzzleState,
    SkipResetsCount,
    SoloPuzzleContext,
    new_puzzle,
    next_puzzle,
    open_daily_puzzle,
)
from winery.play.modes.puzzle.rules import AnyPuzzleContext, show_answer
from winery.play.modes.second_chance.mode import open_second_chance
from winery.play.modes.solo_sprint import start_sprint

RETRY = "Retry"
_KINDS = [
    Choice(name="Today's puzzle", value="today"),
    Choice(name="Sprint: solve all you can in three minutes", value="sprint"),
    Choice(name="Second chance: save a game that you lost", value="second-chance"),
]


class PuzzleBoard(ModeView[AnyPuzzleContext]):
    """What every puzzle shows, alone or in a sprint."""

    def heading(self, seat: Seat[AnyPuzzleContext]) -> Heading:
        puzzle = seat.context.puzzle
        goal, taps = markup.cards(str(puzzle.goal)), counted(puzzle.taps, "tap")
        return Heading("", f"🎯 **Get {goal} home in {taps}**")

    def board(self, seat: Seat[AnyPuzzleContext], note: str) -> Board:
        game, puzzle, left = seat.game, seat.context.puzzle, seat.context.taps_left(seat.game)
        if not game.history.turns:
            last_line = ""
        elif left:
            last_line = f"{counted(left, 'tap')} left · {status.news(game, note)}"
        else:
            goal = markup.cards(str(puzzle.goal))
            last_line = f"**Out of taps,** and {goal} is not home. Retry is free."
        lines = [f"💡 {_answer(puzzle)}"] if game.assisted else []
        return Board(last_line, [], lines, "Tap a card's button. Undo is free.")

    def marked(self, seat: Seat[AnyPuzzleContext]) -> tuple[Card, ...]:
        return (seat.context.puzzle.goal,)

    def more(self, seat: Seat[AnyPuzzleContext]) -> MoreMenu:
        return replace(super().more(seat), restart_label=RETRY)


class PuzzleView(PuzzleBoard[SoloPuzzleContext]):
    def title(self, game: Game) -> str:
        day = PuzzleState.of(game).day
        return f"Puzzle for {day.day} {day:%b}" if day else super().title(game)

    def heading(self, seat: Seat[SoloPuzzleContext]) -> Heading:
        solved = 0 if PuzzleState.of(seat.game).day else seat.context.progress.run
        return replace(super().heading(seat), byline=f"{solved} in a row" if solved else "")

    def board(self, seat: Seat[SoloPuzzleContext], note: str) -> Board:
        game = seat.game
        others = [] if game.assisted else [Control.on(game, Act.ANSWER).button("Answer")]
        if not (PuzzleState.of(game).day or game.history.turns):
            others.append(second_chance() if seat.context.has_second_chance else todays_puzzle())
        return replace(super().board(seat, note), last_row=retry_buttons(seat, *others))

    def more(self, seat: Seat[SoloPuzzleContext]) -> MoreMenu:
        kinds = rows(todays_puzzle(), solo_sprint(seat.game.rules), second_chance())
        return replace(super().more(seat), rows=kinds)

    def next_game(self, game: Game) -> NextGame:
        return NextGame(Control.on(game, Act.NEXT_PUZZLE), "Next puzzle", "Skip")

    def finish(self, seat: Seat[SoloPuzzleContext]) -> Finish:
        game, onward = seat.game, self.next_game(seat.game).button()
        if game.status is not Status.SOLVED:
            return Finish(["You skipped this one."], rows(onward))
        share = Control.on(game, Act.SHARE_PUZZLE).button("Share")
        other = second_chance() if seat.context.has_second_chance else solo_sprint(game.rules)
        return Finish(
            [f"### 🧩 Solved in {counted(seat.context.puzzle.taps, 'tap')}!", _how(seat)],
            rows(onward, share if PuzzleState.of(game).day else todays_puzzle(), other),
        )

    def stats_lines(self, stats: int) -> list[str]:
        return [f"**Puzzles** · best {stats} in a row"]


VIEW = PuzzleView()


def retry_buttons(seat: Seat[AnyPuzzleContext], *others: Button) -> list[Button]:
    if Ability.UNDO not in allowed(seat):
        return list(others)
    has_taps = seat.context.taps_left(seat.game)
    style = ButtonStyle.secondary if has_taps else ButtonStyle.success
    retry = Control.on(seat.game, Act.RESTART).button(RETRY, style)
    instead = alternatives(seat.game, autoplay=True)
    return [*instead, retry, *others] if has_taps else [retry, *others, *instead]


@command("puzzle", "A one-minute puzzle: get a card home in the fewest taps")
@app_commands.describe(
    game=WHICH_GAME, difficulty="From 3 taps to about 12", kind="Another kind of puzzle"
)
@app_commands.choices(
    game=OPEN_GAME_CHOICES,
    difficulty=[Choice(name=one, value=one) for one in TAPS_BY_GRADE],
    kind=_KINDS,
)
@control(PUZZLE)
async def puzzle(
    request: Request, game: str = WINERY.id, difficulty: str | None = None, kind: str | None = None
) -> Screen:
    if kind and difficulty:
        raise Refusal("Choose a kind or a difficulty, not both.")
    match kind:
        case "today":
            return await today(request)
        case "sprint":
            return board_screen(await start_sprint(request.club, request.caller, find_rules(game)))
        case "second-chance":
            return board_screen(await open_second_chance(request.club, request.caller))
    return board_screen(
        await new_puzzle(request.club, request.caller, find_rules(game), difficulty)
    )


@control(Act.NEXT_PUZZLE)
async def another(request: Request) -> Screen:
    """It takes the last one's place, unless that is the day's and may yet be shared."""
    last = await find_seat(request.club, request.caller, request.game_id)
    try:
        seat = await next_puzzle(request.club, last, confirmed=request.chosen == "sure")
    except SkipResetsCount as warning:
        yes = Control.on(last.game, Act.NEXT_PUZZLE, "sure").button("Skip it")
        return question_screen(last, f"**Skip this puzzle?**\n{warning}", yes)
    return board_screen(seat, None if PuzzleState.of(last.game).day else Where.HERE)


@control(Act.DAILY_PUZZLE, enrols=True)
async def today(request: Request) -> Screen:
    return board_screen(await open_daily_puzzle(request.club, request.caller))


@control(Act.ANSWER)
async def answer(request: Request) -> Screen:
    game, seen, sure = request.control.game, request.control.revision, request.chosen == "sure"
    try:
        seat = await show_answer(request.club, request.caller, game, seen, consent=sure)
    except NeedsConsent as warning:
        yes = Control.on(warning.seat.game, Act.ANSWER, "sure").button("Show it")
        return question_screen(warning.seat, f"**See the answer?**\n{warning}", yes)
    return board_screen(seat, Where.HERE)


@control(Act.SHARE_PUZZLE)
async def share(request: Request) -> Screen:
    """It names no card."""
    seat = await find_seat(request.club, request.caller, request.game_id)
    if not (isinstance(seat.context, SoloPuzzleContext) and seat.game.status is Status.SOLVED):
        raise UnknownControl
    await share_once(request.club, seat)
    solved = f"🧩 Solved in {counted(seat.context.puzzle.taps, 'tap')}"
    text = f"**{VIEW.title(seat.game)}** · {markup.name(seat.caller.name)}\n{solved}\n{_how(seat)}"
    return Screen([text, Row(todays_puzzle())], Where.PUBLIC)


def _how(seat: Seat[SoloPuzzleContext]) -> str:
    game, streak = seat.game, seat.context.streak
    tries = counted(game.undos, "undo") if game.undos else "first try"
    how = "saw the answer" if game.assisted else tries
    return markup.dotted(markup.duration(game.seconds), how, streak and f"🔥 {streak}-day streak")


def _answer(puzzle: Puzzle) -> str:
    history, steps = History(puzzle.position), []
    for move in puzzle.line:
        steps.append(markup.cards(describe_move(history.position, move)))
        history = history.play(move, autoplay=True)
    return ", ".join(steps)
