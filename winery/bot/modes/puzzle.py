"""`/winery puzzle`, and today's puzzle."""

from discord import ButtonStyle, Client, app_commands
from discord.app_commands import Choice

from winery.bot.board.keypad import alternatives
from winery.bot.board.message import board_screen
from winery.bot.board.more import question_screen
from winery.bot.board.view import ModeView
from winery.bot.core.request import Request
from winery.bot.core.router import command, control, every
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.options import GAME_CHOICES, WHICH_GAME
from winery.bot.display.screen import Screen, Where
from winery.data.playing.games import Game
from winery.engine.cards import Card
from winery.engine.history import History
from winery.engine.notation.descriptions import describe_move
from winery.engine.puzzles import TAPS, Puzzle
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
    new_puzzle,
    next_puzzle,
    open_daily_puzzle,
    show_answer,
)
from winery.play.modes.puzzle.supply import keep_daily_puzzles
from winery.play.runtime.club import Club

PuzzleSeat = Seat[PuzzleState]


class PuzzleView(ModeView[PuzzleState]):
    another_label = "Skip"
    next_label = "Next puzzle"
    restart_label = "Retry"

    def title(self, game: Game) -> str:
        return f"Puzzle for {game.day.day} {game.day:%b}" if game.day else super().title(game)

    def byline(self, seat: PuzzleSeat) -> str:
        return f"run of {seat.context.run}" if seat.context.run and not seat.game.day else ""

    def figures(self, seat: PuzzleSeat) -> str:
        puzzle = seat.context.puzzle
        return f"🎯 **Get {markup.cards(str(puzzle.goal))} home in {counted(puzzle.taps, 'tap')}**"

    def lines(self, seat: PuzzleSeat) -> list[str]:
        return [f"💡 {_answer(seat.context.puzzle)}"] if seat.game.assisted else []

    def opening(self, seat: PuzzleSeat) -> str:
        return "Only a card's button costs a tap."

    def status(self, seat: PuzzleSeat, usual: str) -> str:
        if not seat.game.history.turns:
            return f"-# {self.opening(seat)}"
        if not seat.context.taps_left:
            goal = markup.cards(str(seat.context.puzzle.goal))
            return f"**Out of taps,** and {goal} is not home. Retry is free."
        return f"{seat.context.taps_left} left · {usual.splitlines()[-1].removeprefix('-# ')}"

    def marked(self, seat: PuzzleSeat) -> tuple[Card, ...]:
        return (seat.context.puzzle.goal,)

    def last_row(self, seat: PuzzleSeat, usual: list[Button]) -> list[Button]:
        game = seat.game
        answer = [] if game.assisted else [Control.on(game, Act.ANSWER).button("Answer")]
        return retry_buttons(
            seat, *answer, *[todays_puzzle()] * (not (game.day or game.history.turns))
        )

    def another(self, game: Game) -> Control:
        return Control.on(game, Act.NEXT_PUZZLE)

    def finish_lines(self, seat: PuzzleSeat) -> list[str]:
        return [f"### 🧩 Solved in {counted(seat.context.puzzle.taps, 'tap')}!", _how(seat)]

    def finish_rows(self, seat: PuzzleSeat) -> list[Row]:
        game = seat.game
        other = Control.on(game, Act.SHARE_PUZZLE).button("Share") if game.day else todays_puzzle()
        return rows(self.another(game).button(self.next_label, ButtonStyle.success), other)


VIEW = PuzzleView()


def retry_buttons(seat: PuzzleSeat, *others: Button) -> list[Button]:
    if Ability.UNDO not in allowed(seat):
        return list(others)
    retry = Control.on(seat.game, Act.RESTART).button(VIEW.restart_label, ButtonStyle.primary)
    instead = alternatives(seat.game, autoplay=True)
    return [*instead, retry, *others] if seat.context.taps_left else [retry, *others, *instead]


def todays_puzzle() -> Button:
    return Control(Act.DAILY_PUZZLE).button("Today's puzzle")


@command("puzzle", "A one-minute puzzle: get a card home in the fewest taps")
@app_commands.describe(game=WHICH_GAME, difficulty="From 3 taps to about 12")
@app_commands.choices(game=GAME_CHOICES, difficulty=[Choice(name=one, value=one) for one in TAPS])
async def puzzle(request: Request, game: str = WINERY.id, difficulty: str | None = None) -> Screen:
    return board_screen(
        await new_puzzle(request.club, request.caller, find_rules(game), difficulty)
    )


@control(Act.NEXT_PUZZLE)
async def another(request: Request) -> Screen:
    """It takes the last one's place, unless that is the day's and may yet be shared."""
    last = await find_seat(request.club, request.caller, request.game_id)
    seat = await next_puzzle(request.club, last)
    return board_screen(seat, None if last.game.day else Where.HERE)


@control(Act.DAILY_PUZZLE, greets=True)
async def today(request: Request) -> Screen:
    return board_screen(await open_daily_puzzle(request.club, request.caller))


@control(Act.ANSWER)
async def answer(request: Request) -> Screen:
    game, seen, sure = request.control.game, request.control.revision, request.chosen == "sure"
    try:
        seat = await show_answer(request.club, request.caller, game, seen, consent=sure)
    except NeedsConsent as warning:
        yes = Control.on(warning.seat.game, Act.ANSWER, "sure").button("Show it")
        return question_screen(warning.seat, f"**See the answer?** {warning}", yes)
    return board_screen(seat, Where.HERE)


@control(Act.SHARE_PUZZLE)
async def share(request: Request) -> Screen:
    """It names no card."""
    seat = await find_seat(request.club, request.caller, request.game_id)
    if not (isinstance(seat.context, PuzzleState) and seat.game.is_over):
        raise UnknownControl
    await share_once(request.club, seat)
    squares = ("🟨" if seat.game.assisted else "🟩") * seat.context.puzzle.taps
    text = (
        f"**{VIEW.title(seat.game)}** · {markup.name(seat.caller.name)}\n{squares}🧩\n{_how(seat)}"
    )
    return Screen([text, Row(todays_puzzle())], Where.PUBLIC)


@every(3600)
async def prepare_puzzles(_client: Client, club: Club) -> None:
    keep_daily_puzzles(club)


def _how(seat: PuzzleSeat) -> str:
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
