"""The board of a second chance."""

from discord import ButtonStyle

from winery.bot.core.request import Request
from winery.bot.core.router import control, explains, refusal_screen
from winery.bot.display import markup
from winery.bot.display.controls import Act, Button, Control, rows
from winery.bot.display.screen import Screen
from winery.bot.display.second_press import Question
from winery.bot.game.message import Board, Finish, Heading, NextGame, board_screen
from winery.bot.modes.puzzle import board as puzzles
from winery.bot.modes.puzzle.board import PUZZLE, SECOND_CHANCE, PuzzleBoard
from winery.data.game.games import Game, Status
from winery.engine.moves import MOVES
from winery.engine.notation.descriptions import describe_move
from winery.play.modes.base import Seat
from winery.play.modes.puzzle import second_chance
from winery.play.modes.puzzle.second_chance import (
    MarksGameAssisted,
    NoSecondChance,
    SecondChanceState,
)
from winery.words import tr, tr_count


class SecondChanceView(PuzzleBoard[bool]):
    def title(self, game: Game) -> str:
        return tr("Second chance")

    def heading(self, seat: Seat[bool]) -> Heading:
        return Heading(seat.game.rules.name, "🎯 " + tr("**Keep this game winnable**"))

    def board(self, seat: Seat[bool], note: str) -> Board:
        game, last_row = seat.game, puzzles.retry_buttons(seat, puzzles.answer_button(seat.game))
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
        return [
            tr_count(
                "**Second chances** · {count} solved", "**Second chances** · {count} solved", stats
            )
        ]


@control(SECOND_CHANCE)
async def open_next(request: Request) -> Screen:
    seat = await second_chance.open_second_chance(request.services, request.caller, request.game_id)
    return board_screen(seat)


@explains(NoSecondChance)
def none_waiting(_request: Request, refusal: NoSecondChance) -> Screen:
    return refusal_screen(refusal, _other_puzzle(ButtonStyle.success))


@explains(MarksGameAssisted)
def ask_first(_request: Request, warning: MarksGameAssisted) -> Screen:
    agree = Control(SECOND_CHANCE, warning.source.id).button(tr("Open it"), ButtonStyle.success)
    return Screen([markup.refusal(warning), Question(agree, _other_puzzle(ButtonStyle.secondary))])


def _other_puzzle(style: ButtonStyle) -> Button:
    return Control(PUZZLE).button(tr("Other puzzle"), style)


def _described(game: Game, code: str) -> str:
    return markup.cards(describe_move(game.history.start, MOVES[code]))
