"""`/winery puzzle`, what every puzzle's board shows, and the puzzles that are played alone."""

from dataclasses import replace

from discord import ButtonStyle, app_commands
from discord.app_commands import Choice

from winery.bot.core.request import Request
from winery.bot.core.router import command, control
from winery.bot.display import markup
from winery.bot.display.choices import OPEN_GAME_CHOICES, WHICH_GAME
from winery.bot.display.controls import Act, Button, Control, Row, UnknownControl, rows
from winery.bot.display.screen import Screen, Where, for_everyone
from winery.bot.game import message, status
from winery.bot.game.keypad import corrections
from winery.bot.game.message import (
    Board,
    Finish,
    Heading,
    ModeView,
    MoreMenu,
    NextGame,
    board_screen,
)
from winery.bot.game.more import question_screen
from winery.data.game.games import Game, Status
from winery.engine.cards import Card
from winery.engine.errors import Refusal
from winery.engine.history import History
from winery.engine.notation.descriptions import describe_move
from winery.engine.puzzles import Puzzle
from winery.engine.rules import WINERY, Rules, find_rules
from winery.play.game.actions import Ability
from winery.play.game.fair_play import NeedsConsent
from winery.play.game.once import share_once
from winery.play.game.seats import find_seat
from winery.play.modes import allowed
from winery.play.modes.base import Context, Seat
from winery.play.modes.puzzle import mode as series
from winery.play.modes.puzzle.mode import GRADE_NAMES, PuzzleContext, PuzzleState, SkipResetsCount
from winery.play.modes.puzzle.rules import puzzle_in, show_answer, taps_left
from winery.play.modes.puzzle.second_chance import open_second_chance
from winery.play.modes.puzzle.sprint import start_sprint
from winery.words import tr, tr_count, tr_in, written_date

PUZZLE, SOLO_SPRINT, SECOND_CHANCE = "puzzle", "solo-sprint", "second-chance"
_RETRY = tr_in("board button", "Retry")
_KINDS = [
    Choice(name=tr("Today's puzzle"), value="today"),
    Choice(name=tr("Sprint: solve all you can in three minutes"), value="sprint"),
    Choice(name=tr("Second chance: save a game that you lost"), value="second-chance"),
]


class PuzzleBoard(ModeView[Context]):
    """The base of every puzzle's view."""

    def heading(self, seat: Seat[Context]) -> Heading:
        puzzle = puzzle_in(seat.game)
        goal = tr_count(
            "**Get {card} home in {count} tap**",
            "**Get {card} home in {count} taps**",
            puzzle.taps,
            card=markup.cards(str(puzzle.goal)),
        )
        return Heading("", f"🎯 {goal}")

    def board(self, seat: Seat[Context], note: str) -> Board:
        game, puzzle, left = seat.game, puzzle_in(seat.game), taps_left(seat.game)
        if not game.history.turns:
            last_line = ""
        elif left:
            count = tr_count("{count} tap left", "{count} taps left", left)
            last_line = markup.dotted(count, status.news(game, note))
        else:
            goal = markup.cards(str(puzzle.goal))
            last_line = tr("**Out of taps,** and {card} is not home. Retry is free.", card=goal)
        lines = [f"💡 {_answer(puzzle)}"] if game.assisted else []
        return Board(last_line, [], lines, tr("Tap a card's button. Undo is free."))

    def marked(self, seat: Seat[Context]) -> tuple[Card, ...] | None:
        return (puzzle_in(seat.game).goal,)

    def more(self, seat: Seat[Context]) -> MoreMenu:
        return replace(super().more(seat), restart_label=_RETRY)


class PuzzleView(PuzzleBoard[PuzzleContext]):
    def title(self, game: Game) -> str:
        if day := PuzzleState.of(game).day:
            return tr("Puzzle for {day}", day=written_date(day, "d MMM"))
        return tr("{game} puzzle", game=game.rules.name)

    def heading(self, seat: Seat[PuzzleContext]) -> Heading:
        solved = 0 if PuzzleState.of(seat.game).day else seat.context.progress.run
        byline = tr_count("{count} in a row", "{count} in a row", solved) if solved else ""
        return replace(super().heading(seat), byline=byline)

    def board(self, seat: Seat[PuzzleContext], note: str) -> Board:
        game = seat.game
        others = [] if game.assisted else [answer_button(game)]
        if not (PuzzleState.of(game).day or game.history.turns):
            others.append(_second_chance() if seat.context.has_second_chance else todays_puzzle())
        return replace(super().board(seat, note), last_row=retry_buttons(seat, *others))

    def more(self, seat: Seat[PuzzleContext]) -> MoreMenu:
        kinds = rows(todays_puzzle(), _solo_sprint(seat.game.rules), _second_chance())
        return replace(super().more(seat), rows=kinds)

    def next_game(self, game: Game) -> NextGame:
        return next_or_skip(Control.on(game, Act.NEXT_PUZZLE))

    def finish(self, seat: Seat[PuzzleContext]) -> Finish:
        game, onward = seat.game, self.next_game(seat.game).button()
        if game.status is not Status.SOLVED:
            return Finish([tr("You skipped this one.")], rows(onward))
        share = Control.on(game, Act.SHARE_PUZZLE).button(tr("Share"))
        other = _second_chance() if seat.context.has_second_chance else _solo_sprint(game.rules)
        taps = puzzle_in(seat.game).taps
        solved = tr_count("Solved in {count} tap!", "Solved in {count} taps!", taps)
        return Finish(
            [f"### 🧩 {solved}", _how_solved(seat)],
            rows(onward, share if PuzzleState.of(game).day else todays_puzzle(), other),
        )

    def stats_lines(self, stats: int) -> list[str]:
        best = tr_count("best {count} in a row", "best {count} in a row", stats)
        return [markup.dotted("**" + tr("Puzzles") + "**", best)]


def todays_puzzle() -> Button:
    return Control(Act.DAILY_PUZZLE).button(tr_in("board button", "Today's puzzle"))


def _solo_sprint(rules: Rules) -> Button:
    return Control(SOLO_SPRINT, detail=rules.id).button(tr("Sprint"))


def _second_chance() -> Button:
    return Control(SECOND_CHANCE).button(tr_in("board button", "Second chance"))


def next_or_skip(control: Control) -> NextGame:
    return NextGame(control, tr("Next puzzle"), tr_in("board button", "Skip"))


def answer_button(game: Game) -> Button:
    # Translators: A noun. The button shows the answer.
    return Control.on(game, Act.ANSWER).button(tr_in("board button", "Answer"))


def retry_buttons(seat: Seat, *others: Button) -> list[Button]:
    """Return `others`, with Retry and the last tap's alternatives once a tap has been made."""
    if Ability.UNDO not in allowed(seat):
        return list(others)
    has_taps = taps_left(seat.game)
    style = ButtonStyle.secondary if has_taps else ButtonStyle.success
    retry = Control.on(seat.game, Act.RESTART).button(_RETRY, style)
    instead = corrections(seat.game, allowed(seat), seat.player.autoplay)
    return [*instead, retry, *others] if has_taps else [retry, *others, *instead]


@command("puzzle", tr("A one-minute puzzle: get a card home in the fewest taps"))
@app_commands.describe(
    game=WHICH_GAME, difficulty=tr("From 3 taps to about 12"), kind=tr("Another kind of puzzle")
)
@app_commands.choices(
    game=OPEN_GAME_CHOICES,
    difficulty=[Choice(name=name, value=grade) for grade, name in GRADE_NAMES.items()],
    kind=_KINDS,
)
@control(PUZZLE)
async def puzzle(
    request: Request, game: str = WINERY.id, difficulty: str | None = None, kind: str | None = None
) -> Screen:
    if kind and difficulty:
        raise Refusal(tr("Choose a kind or a difficulty, not both."))
    services, caller = request.services, request.caller
    match kind:
        case "today":
            return await today(request)
        case "sprint":
            return board_screen(await start_sprint(services, caller, find_rules(game)))
        case "second-chance":
            return board_screen(await open_second_chance(services, caller))
    try:
        return board_screen(await series.new_puzzle(services, caller, find_rules(game), difficulty))
    except SkipResetsCount as warning:
        return _skip_question(warning, f"sure {game} {difficulty or ''}".strip())


@control(Act.NEXT_PUZZLE)
async def another(request: Request) -> Screen:
    """Show the next puzzle in the last one's place, unless that is a day's, which may be shared."""
    services, caller = request.services, request.caller
    last = await find_seat(services, caller, request.game_id)
    sure, game, difficulty, *_ = *request.chosen.split(), "", "", ""
    try:
        await series.skip(services, last, confirmed=sure == "sure")
        if game and not last.game.is_over:  # If it was over, this is a second press.
            seat = await series.new_puzzle(services, caller, find_rules(game), difficulty or None)
        else:
            seat = await series.next_puzzle(services, last)
    except SkipResetsCount as warning:
        return _skip_question(warning, request.chosen or "sure")
    return board_screen(seat, None if PuzzleState.of(last.game).day else Where.HERE)


def _skip_question(warning: SkipResetsCount, detail: str) -> Screen:
    yes = Control.on(warning.seat.game, Act.NEXT_PUZZLE, detail).button(tr("Skip it"))
    question = tr("**Skip this puzzle?**")
    return question_screen(warning.seat, f"{question}\n{warning.words}", yes)


@control(Act.DAILY_PUZZLE, enrols=True)
async def today(request: Request) -> Screen:
    return board_screen(await series.open_daily_puzzle(request.services, request.caller))


@control(Act.ANSWER, "second-chance-answer")  # Boards in play may still have the second.
async def answer(request: Request) -> Screen:
    game, seen, sure = request.control.subject, request.control.revision, request.chosen == "sure"
    try:
        seat = await show_answer(request.services, request.caller, game, seen, consent=sure)
    except NeedsConsent as warning:
        yes = Control.on(warning.seat.game, Act.ANSWER, "sure").button(tr("Show it"))
        question = tr("**See the answer?**")
        return question_screen(warning.seat, f"{question}\n{warning.words}", yes)
    return board_screen(seat, Where.HERE)


@control(Act.SHARE_PUZZLE)
async def share(request: Request) -> Screen:
    """Post a solved puzzle's result, naming no card."""
    seat = await find_seat(request.services, request.caller, request.game_id)
    if not (isinstance(seat.context, PuzzleContext) and seat.game.status is Status.SOLVED):
        raise UnknownControl
    await share_once(request.services, seat)
    taps = puzzle_in(seat.game).taps
    with for_everyone():
        heading = markup.dotted(f"**{message.title(seat.game)}**", markup.name(seat.caller.name))
        solved = tr_count("Solved in {count} tap", "Solved in {count} taps", taps)
        text = f"{heading}\n🧩 {solved}\n{_how_solved(seat)}"
        return Screen([text, Row(todays_puzzle())], Where.PUBLIC)


def _how_solved(seat: Seat[PuzzleContext]) -> str:
    game, days = seat.game, seat.context.streak
    tries = status.undos(game) if game.undos else tr("first try")
    how = tr("saw the answer") if game.assisted else tries
    streak = days and "🔥 " + tr_count("{count}-day streak", "{count}-day streak", days)
    return markup.dotted(markup.duration(game.seconds), how, streak)


def _answer(puzzle: Puzzle) -> str:
    history, steps = History(puzzle.position), []
    for move in puzzle.line:
        steps.append(markup.cards(describe_move(history.position, move)))
        history = history.play(move, autoplay=True)
    return ", ".join(steps)
