"""The board of a sprint, in a race or alone."""

from abc import ABC, abstractmethod
from dataclasses import replace

from discord import ButtonStyle
from discord.utils import format_dt

from winery.bot.core.request import Request
from winery.bot.core.router import control
from winery.bot.display import markup
from winery.bot.display.controls import Act, Control, rows
from winery.bot.display.screen import Screen, Where
from winery.bot.game.message import Board, Finish, Heading, NextGame, board_screen
from winery.bot.modes.puzzle import board as puzzles
from winery.bot.modes.puzzle.board import SOLO_SPRINT, PuzzleBoard, next_or_skip
from winery.bot.outbox.sender import Delivery, delivers
from winery.data.game.games import Game, ModeName, Status
from winery.engine.rules import find_rules
from winery.play.game.seats import find_seat
from winery.play.modes.base import Context, Seat
from winery.play.modes.puzzle import sprint
from winery.play.modes.puzzle.sprint import EndSprint, SoloSprintState, SprintScore, SprintState
from winery.play.modes.race.mode import next_in_race_sprint
from winery.words import tr, tr_count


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
        last_row = puzzles.retry_buttons(seat, onward.control.button(onward.label_in_play))
        return replace(usual, lines=[*usual.lines, self.clock(seat)], last_row=last_row)

    def next_game(self, game: Game) -> NextGame:
        return next_or_skip(Control.on(game, Act.NEXT_IN_SPRINT))

    def finish(self, seat: Seat[Context]) -> Finish:
        is_solved = seat.game.status is Status.SOLVED
        outcome = "### 🧩 " + tr("Solved!") if is_solved else tr("You skipped this one.")
        return Finish([outcome, self.clock(seat)], rows(self.next_game(seat.game).button()))


def describe_solved(count: int) -> str:
    # Translators: {count} is a number of puzzles.
    return tr_count("{count} solved", "{count} solved", count)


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
        buttons = again.button(tr("Sprint again"), ButtonStyle.success), puzzles.todays_puzzle()
        return Finish(_result(seat.game, seat.context), rows(*buttons))

    def stats_lines(self, stats: int) -> list[str]:
        best = tr_count("best {count} solved", "best {count} solved", stats)
        return [markup.dotted("**" + tr("Sprints alone") + "**", best)]


@control(SOLO_SPRINT)
async def start(request: Request) -> Screen:
    seat = await sprint.start_sprint(request.services, request.caller, find_rules(request.chosen))
    return board_screen(seat)


@control(Act.NEXT_IN_SPRINT, "next-in-solo-sprint")  # Boards in play may still have the second.
async def next_puzzle(request: Request) -> Screen:
    seat = await find_seat(request.services, request.caller, request.control.subject)
    in_a_race = seat.game.mode == ModeName.SPRINT
    deal_next = next_in_race_sprint if in_a_race else sprint.next_in_solo_sprint
    return board_screen(await deal_next(request.services, seat), Where.HERE)


@delivers(EndSprint)
async def time_is_up(delivery: Delivery, send: EndSprint) -> None:
    await sprint.end_sprint(delivery.services, send.game_id)


def _result(game: Game, score: SprintScore) -> list[str]:
    best = [tr("Your best is {best}.", best=score.best)] if score.best else []
    if (solved := score.solved) is None:
        return ["### ⏱️ " + tr("That sprint is over."), *best]
    result = "### ⏱️ " + tr_count("You solved {count} puzzle", "You solved {count} puzzles", solved)
    is_best = solved > SoloSprintState.of(game).best_before
    return [result, tr("That is your best sprint yet!")] if is_best else [result, *best]
