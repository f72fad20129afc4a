"""The board of a sprint that is practised alone."""

from dataclasses import replace

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display.controls import Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.game.message import board_screen
from winery.bot.game.view import Board, Finish, Heading, NextGame
from winery.bot.modes.puzzle.board import PuzzleBoard, retry_buttons
from winery.bot.modes.puzzle.kinds import SOLO_SPRINT, todays_puzzle
from winery.data.game.games import Game, Status
from winery.engine.rules import find_rules
from winery.play.modes.base import Seat
from winery.play.modes.puzzle.rules import PuzzleContext
from winery.play.modes.puzzle.sprint import (
    SoloSprintState,
    has_ended,
    next_in_solo_sprint,
    solved_so_far,
    start_sprint,
)
from winery.words import tr, tr_count, tr_in

_NEXT = "next-in-solo-sprint"


class SoloSprintView(PuzzleBoard[PuzzleContext]):
    def title(self, game: Game) -> str:
        return tr("Sprint, puzzle {number}", number=SoloSprintState.of(game).index + 1)

    def heading(self, seat: Seat[PuzzleContext]) -> Heading:
        solved = solved_so_far(seat.game)
        byline = "" if has_ended(seat) else tr_count("{count} solved", "{count} solved", solved)
        return replace(super().heading(seat), byline=byline)

    def board(self, seat: Seat[PuzzleContext], note: str) -> Board:
        usual, onward = super().board(seat, note), self.next_game(seat.game).control
        if has_ended(seat):
            result = onward.button(tr_in("board button", "See my result"), ButtonStyle.success)
            return replace(usual, status="⏱️ " + tr("Time is up."), lines=[], last_row=[result])
        last_row = retry_buttons(seat, onward.button(tr_in("board button", "Skip")))
        return replace(usual, lines=[_clock(seat.game)], last_row=last_row)

    def next_game(self, game: Game) -> NextGame:
        return NextGame(Control.on(game, _NEXT), tr("Next puzzle"), tr_in("board button", "Skip"))

    def finish(self, seat: Seat[PuzzleContext]) -> Finish:
        game = seat.game
        if has_ended(seat):
            again = Control(SOLO_SPRINT, detail=game.rules.id)
            buttons = rows(again.button(tr("Sprint again"), ButtonStyle.success), todays_puzzle())
            return Finish(_result(game), buttons)
        is_solved = game.status is Status.SOLVED
        outcome = "### 🧩 " + tr("Solved!") if is_solved else tr("You skipped this one.")
        return Finish([outcome, _clock(game)], rows(self.next_game(game).button()))

    def stats_lines(self, stats: int) -> list[str]:
        return [
            tr_count(
                "**Sprints alone** · best {count} solved",
                "**Sprints alone** · best {count} solved",
                stats,
            )
        ]


@control(SOLO_SPRINT)
async def start(request: Request) -> Screen:
    seat = await start_sprint(request.services, request.caller, find_rules(request.chosen))
    return board_screen(seat)


@control(_NEXT)
async def next_puzzle(request: Request) -> Screen:
    seat = await next_in_solo_sprint(request.services, request.caller, request.control.game)
    return board_screen(seat, Where.HERE)


def _clock(game: Game) -> str:
    when = format_dt(SoloSprintState.of(game).ends_at, "R")
    # Translators: Discord writes {when} as "in 2 minutes".
    return "⏱️ " + tr("The sprint ends {when}.", when=when)


def _result(game: Game) -> list[str]:
    solved, best = solved_so_far(game), SoloSprintState.of(game).best_before
    result = tr_count("You solved {count} puzzle", "You solved {count} puzzles", solved)
    lines = [f"### ⏱️ {result}"]
    if solved > best:
        lines.append(tr("That is your best sprint yet!"))
    elif best:
        lines.append(tr("Your best is {best}.", best=best))
    return lines
