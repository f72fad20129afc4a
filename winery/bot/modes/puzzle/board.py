"""The board of each kind of puzzle: one of a series or a day's, a second chance, and a sprint's."""

from abc import ABC, abstractmethod
from dataclasses import replace

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.game import status
from winery.bot.game.keypad import corrections
from winery.bot.game.message import Board, Finish, Heading, ModeView, MoreMenu, NextGame
from winery.data.game.games import Game, Status
from winery.engine.cards import Card
from winery.engine.history import History
from winery.engine.moves import MOVES
from winery.engine.notation.descriptions import describe_move
from winery.engine.puzzles import Puzzle
from winery.engine.rules import Rules
from winery.play.game.actions import Ability
from winery.play.modes import allowed
from winery.play.modes.base import Context, Seat
from winery.play.modes.puzzle import sprint
from winery.play.modes.puzzle.mode import PuzzleContext, PuzzleState
from winery.play.modes.puzzle.rules import puzzle_in, taps_left
from winery.play.modes.puzzle.second_chance import SecondChanceState
from winery.play.modes.puzzle.sprint import SoloSprintState, SprintScore, SprintState
from winery.words import tr, tr_count, tr_in, written_date

PUZZLE, SOLO_SPRINT, SECOND_CHANCE = "puzzle", "solo-sprint", "second-chance"
_RETRY = tr_in("board button", "Retry")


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
        byline = tr("{count} in a row", count=solved) if solved else ""
        return replace(super().heading(seat), byline=byline)

    def board(self, seat: Seat[PuzzleContext], note: str) -> Board:
        game = seat.game
        others = [] if game.assisted else [_answer_button(game)]
        if not (PuzzleState.of(game).day or game.history.turns):
            others.append(_second_chance() if seat.context.has_second_chance else todays_puzzle())
        return replace(super().board(seat, note), last_row=_retry_buttons(seat, *others))

    def more(self, seat: Seat[PuzzleContext]) -> MoreMenu:
        kinds = rows(todays_puzzle(), _solo_sprint(seat.game.rules), _second_chance())
        return replace(super().more(seat), rows=kinds)

    def next_game(self, game: Game) -> NextGame:
        return _next_or_skip(Control.on(game, Act.NEXT_PUZZLE))

    def finish(self, seat: Seat[PuzzleContext]) -> Finish:
        game, onward = seat.game, self.next_game(seat.game).button()
        if game.status is not Status.SOLVED:
            return Finish([tr("You skipped this one.")], rows(onward))
        share = Control.on(game, Act.SHARE_PUZZLE).button(tr("Share"))
        other = _second_chance() if seat.context.has_second_chance else _solo_sprint(game.rules)
        taps = puzzle_in(seat.game).taps
        solved = tr_count("Solved in {count} tap!", "Solved in {count} taps!", taps)
        return Finish(
            [f"### 🧩 {solved}", how_solved(seat)],
            rows(onward, share if PuzzleState.of(game).day else todays_puzzle(), other),
        )

    def stats_lines(self, stats: int) -> list[str]:
        best = tr("best {count} in a row", count=stats)
        return [markup.dotted("**" + tr("Puzzles") + "**", best)]


def todays_puzzle() -> Button:
    return Control(Act.DAILY_PUZZLE).button(tr_in("board button", "Today's puzzle"))


def _solo_sprint(rules: Rules) -> Button:
    return Control(SOLO_SPRINT, detail=rules.id).button(tr("Sprint"))


def _second_chance() -> Button:
    return Control(SECOND_CHANCE).button(tr_in("board button", "Second chance"))


def _next_or_skip(control: Control) -> NextGame:
    return NextGame(control, tr("Next puzzle"), tr_in("board button", "Skip"))


def _answer_button(game: Game) -> Button:
    # Translators: A noun. The button shows the answer.
    return Control.on(game, Act.ANSWER).button(tr_in("board button", "Answer"))


def _retry_buttons(seat: Seat, *others: Button) -> list[Button]:
    """Return `others`, with Retry and the last tap's alternatives once a tap has been made."""
    if Ability.UNDO not in allowed(seat):
        return list(others)
    has_taps = taps_left(seat.game)
    style = ButtonStyle.secondary if has_taps else ButtonStyle.success
    retry = Control.on(seat.game, Act.RESTART).button(_RETRY, style)
    instead = corrections(seat.game, allowed(seat), seat.player.autoplay)
    return [*instead, retry, *others] if has_taps else [retry, *others, *instead]


def how_solved(seat: Seat[PuzzleContext]) -> str:
    game, days = seat.game, seat.context.streak
    tries = markup.undos(game.undos) if game.undos else tr("first try")
    how = tr("saw the answer") if game.assisted else tries
    streak = days and "🔥 " + tr("{count}-day streak", count=days)
    return markup.dotted(markup.duration(game.seconds), how, streak)


def _answer(puzzle: Puzzle) -> str:
    history, steps = History(puzzle.position), []
    for move in puzzle.line:
        steps.append(markup.cards(describe_move(history.position, move)))
        history = history.play(move, autoplay=True)
    return ", ".join(steps)


class SecondChanceView(PuzzleBoard[bool]):
    def title(self, game: Game) -> str:
        return tr("Second chance")

    def heading(self, seat: Seat[bool]) -> Heading:
        return Heading(seat.game.rules.name, "🎯 " + tr("**Keep this game winnable**"))

    def board(self, seat: Seat[bool], note: str) -> Board:
        game, last_row = seat.game, _retry_buttons(seat, _answer_button(seat.game))
        if move := game.history.last_move:
            return Board(tr("{move} loses the game.", move=_described(game, move.code)), last_row)
        return Board("", last_row, opening=tr("You lost it here. Find a better move."))

    def marked(self, seat: Seat[bool]) -> None:
        return None

    def next_game(self, game: Game) -> NextGame:
        return NextGame(Control(PUZZLE), tr("Next puzzle"), tr("Other puzzle"))

    def finish(self, seat: Seat[bool]) -> Finish:
        game, state = seat.game, SecondChanceState.of(seat.game)
        move = _described(game, game.history.moves[0].code)
        is_solved = game.status is Status.SOLVED
        lines = [
            "### 🧩 " + tr("You found one!") if is_solved else "### " + tr("Here is one answer"),
            tr("{move} keeps it winnable.", move=move),
            "-# " + tr("In your game you played {move}.", move=_described(game, state.played)),
        ]
        has_another = seat.context
        onward = NextGame(Control(SECOND_CHANCE if has_another else PUZZLE), tr("Next puzzle"))
        review = Control(Act.REVIEW, state.source_id).button(tr("Review"))
        return Finish(lines, rows(onward.button(), review))

    def stats_lines(self, stats: int) -> list[str]:
        return [tr("**Second chances** · {count} solved", count=stats)]


def _described(game: Game, code: str) -> str:
    return markup.cards(describe_move(game.history.start, MOVES[code]))


class SprintBoard(PuzzleBoard[Context], ABC):
    """A sprint's board while it runs. A subclass adds what is shown once it is over."""

    @abstractmethod
    def solved(self, seat: Seat[Context]) -> int | None:
        """Return how many puzzles the player has solved, or None to leave the count out."""

    @abstractmethod
    def clock(self, seat: Seat[Context]) -> str:
        """Return the line that says when the sprint ends."""

    def title(self, game: Game) -> str:
        return tr("Sprint, puzzle {number}", number=SprintState.of(game).index + 1)

    def heading(self, seat: Seat[Context]) -> Heading:
        solved = self.solved(seat)
        byline = "" if solved is None else describe_solved(solved)
        return replace(super().heading(seat), byline=byline)

    def board(self, seat: Seat[Context], note: str) -> Board:
        usual, onward = super().board(seat, note), self.next_game(seat.game)
        last_row = _retry_buttons(seat, onward.control.button(onward.label_in_play))
        return replace(usual, lines=[*usual.lines, self.clock(seat)], last_row=last_row)

    def next_game(self, game: Game) -> NextGame:
        return _next_or_skip(Control.on(game, Act.NEXT_IN_SPRINT))

    def finish(self, seat: Seat[Context]) -> Finish:
        is_solved = seat.game.status is Status.SOLVED
        outcome = "### 🧩 " + tr("Solved!") if is_solved else tr("You skipped this one.")
        return Finish([outcome, self.clock(seat)], rows(self.next_game(seat.game).button()))


def describe_solved(count: int) -> str:
    # Translators: {count} is a number of puzzles.
    return tr("{count} solved", count=count)


class SoloSprintView(SprintBoard[SprintScore | None]):
    def solved(self, seat: Seat[SprintScore | None]) -> int | None:
        return None if seat.context else sprint.solved_so_far(seat.game)

    def clock(self, seat: Seat[SprintScore | None]) -> str:
        when = format_dt(SoloSprintState.of(seat.game).ends_at, "R")
        # Translators: Discord writes {when} as "in 2 minutes".
        return "⏱️ " + tr("The sprint ends {when}.", when=when)

    def finish(self, seat: Seat[SprintScore | None]) -> Finish:
        if not seat.context:
            return super().finish(seat)
        again = Control(SOLO_SPRINT, detail=seat.game.rules.id)
        buttons = again.button(tr("Sprint again"), ButtonStyle.success), todays_puzzle()
        return Finish(_result(seat.game, seat.context), rows(*buttons))

    def stats_lines(self, stats: int) -> list[str]:
        best = tr("best {count} solved", count=stats)
        return [markup.dotted("**" + tr("Sprints alone") + "**", best)]


def _result(game: Game, score: SprintScore) -> list[str]:
    best = [tr("Your best is {best}.", best=score.best)] if score.best else []
    if (solved := score.solved) is None:
        return ["### ⏱️ " + tr("That sprint is over."), *best]
    result = "### ⏱️ " + tr_count("You solved {count} puzzle", "You solved {count} puzzles", solved)
    is_best = solved > SoloSprintState.of(game).best_before
    return [result, tr("That is your best sprint yet!")] if is_best else [result, *best]
